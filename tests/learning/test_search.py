"""The search, on made-up teachers who look only at the ball."""

import numpy as np
import pytest

from keepaway.checks import InputError
from keepaway.learning import search
from keepaway.learning.examples import Examples
from keepaway.learning.learners import LEARNERS
from keepaway.players.egocentric import belief_scales
from keepaway.policies.learned.relational.qualitative import Qualitative
from keepaway.policies.learned.setting import Setting
from keepaway.qsr.calculi import Calculi
from keepaway.sim.state import LEFT

SETTING = Setting.of(2, 1, LEFT, {})
SIMPLE = Calculi(sectors=24, qtc=None, speed=False, rcc=False)


def scattered_balls(episodes=20, length=100, seed=0):
    """Examples, with the ball's angle and whether it is within reach."""
    rng, count, scales = np.random.default_rng(seed), episodes * length, belief_scales(SETTING.models[0], 3)
    angles, distances = rng.uniform(-180, 180, count), rng.uniform(0.5, 2, count)
    ball = distances * np.exp(1j * np.radians(angles))
    beliefs = np.zeros((count, len(scales)), np.float32)
    given = {"self_known": 1, "self_cos": 1, "ball_known": 1, "ball_x": ball.real, "ball_y": ball.imag}
    for name, values in given.items():
        beliefs[:, [*scales].index(name)] = values / scales[name]
    runs, cycles = np.divmod(np.arange(count), length)
    nothing = np.zeros(count, np.int64)
    sent = nothing, np.zeros((count, 2)), np.zeros(count), nothing
    examples = Examples(SETTING, beliefs, beliefs, *sent, runs * -977, runs, nothing, cycles)
    return examples, angles, distances < 1.085


def found(examples, labels, classes=2, base=None, learner=LEARNERS["bayes"], **options):
    options = {"seed": 0, "folds": 4, "base": base or Qualitative(SETTING, SIMPLE)} | options
    return search.search_representations(examples, labels.astype(np.intp), classes, learner, **options)


def test_each_class_gets_the_granularity_that_its_rule_needs():
    """One rule needs only the ring at reach. The other needs 20 sectors, of 18 degrees."""

    def teacher(angles, in_reach):
        return np.where(in_reach, 0, np.where(np.abs(angles) < 9, 1, 2))

    examples, *ball = scattered_balls()
    pairs = found(
        examples,
        teacher(*ball),
        3,
        Qualitative(SETTING, Calculi(4, (5.0,), None, False, False)),
        candidates=40,
    )
    assert pairs[0][0].calculi.sectors <= 8
    assert 18 <= pairs[1][0].calculi.sectors <= 22
    fresh, *ball = scattered_balls(seed=1)
    chances = [classifier.chances(each.rows(fresh.beliefs, fresh.runs))[:, 1] for each, classifier in pairs]
    assert np.mean(np.argmax(chances, axis=0) == teacher(*ball)) > 0.98


def test_only_the_penalty_prefers_coarse_sectors_where_fine_ones_buy_nothing():
    examples, _, in_reach = scattered_balls()
    assert found(examples, in_reach)[1][0].calculi.sectors <= 8
    assert found(examples, in_reach, penalty=0)[1][0].calculi == SIMPLE


@pytest.mark.parametrize(
    "calculi", [Calculi(0, qtc="B", speed=False, rcc=False), Calculi(0, (), None, False, True)]
)
def test_candidates_keep_the_history_and_what_is_switched_off(calculi):
    examples, _, in_reach = scattered_balls(4, 30)
    base, names = Qualitative(SETTING, calculi, history=2, collapsed=True), set()

    def learner(rows, labels, classes, columns, seed):
        names.update(columns.names)
        return LEARNERS["bayes"](rows, labels, classes, columns, seed)

    pairs = found(examples, in_reach, base=base, learner=learner)
    assert names == set(base.columns.names)
    assert {(each.history, each.collapsed) for each, _ in pairs} == {(2, True)}
    # Each is fed every cycle, so two classes cannot share a history, nor start with one.
    assert len({id(each) for each in (base, pairs[0][0], pairs[1][0])}) == 3
    first = pairs[0][0].rows(examples.beliefs[:1], examples.runs[:1])
    np.testing.assert_array_equal(*np.split(first, 2, axis=1))


def test_the_search_is_bounded_seeded_and_reported_and_the_last_fit_sees_all(monkeypatch):
    monkeypatch.setattr(search, "_EPISODE_ROWS", 1000)
    monkeypatch.setattr(search, "_SCORED_ROWS", 300)
    (examples, _, in_reach), sizes, reports = scattered_balls(), [], []

    def learner(rows, *rest):
        sizes.append(len(rows))
        return LEARNERS["bayes"](rows, *rest)

    pairs = found(
        examples, in_reach, 3, learner=learner, candidates=5, progress=lambda *at: reports.append(at)
    )
    assert max(sizes[:-3]) < 300
    assert sizes[-3:] == [len(examples)] * 3
    assert reports == [(done, 15) for done in range(1, 16)]
    unseen, classifier = pairs[2]
    assert not classifier.chances(unseen.rows(examples.beliefs, examples.runs))[:, 1].any()
    again = found(examples, in_reach, 3, candidates=5)
    assert [each.calculi for each, _ in again] == [each.calculi for each, _ in pairs]


def test_two_episodes_are_enough_and_one_is_not():
    examples, _, in_reach = scattered_balls(2)
    assert 1.085 in found(examples, in_reach, folds=10, candidates=3)[1][0].calculi.rings
    with pytest.raises(InputError, match="so it needs two"):
        found(examples[:100], in_reach[:100])
