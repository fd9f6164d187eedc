"""Scores are of the right rows, and folds keep episodes whole."""

import numpy as np
import pytest
from logs import FOLDER
from users import Chaser, Hand

from keepaway import InputError, imitate, run, score
from keepaway.learning.material import Material
from keepaway.observers import load_trace


class Alternating:
    """It dashes in its even cycles and turns in the others."""

    observations, actions = "qsr", "commands"

    def reset(self, rows):
        self.cycles = 0

    def act(self, obs, mask, rng):
        self.cycles += 1
        return np.eye(9)[[1 - self.cycles % 2] * len(obs)]


@pytest.mark.parametrize("policy", ["hand", Hand()], ids=["built in", "a user's"])
def test_a_teacher_predicts_its_own_decisions(hand_trace, policy):
    result, decisions = score(policy, hand_trace), load_trace(hand_trace).frames().each("decision")
    assert result.accuracy > 0.999
    assert result.counts.tolist() == np.bincount(decisions[decisions >= 0]).tolist()


def test_always_holding_is_often_right_and_tells_nothing(hand_trace):
    result = score("hold", hand_trace)
    assert result.accuracy == pytest.approx(result.counts[0] / result.counts.sum())
    assert (result.mcc, result["per_class"]["pass_1"]["f1"]) == (0, 0)


def test_policies_of_commands_are_scored_on_their_kinds(tmp_path):
    for name, teacher in (("chaser", Chaser()), ("alternating", Alternating())):
        run(
            keepers=[teacher, "hand", "hand"], episodes=3, batch_size=1, vision="true", record=tmp_path / name
        )
        assert score(teacher, tmp_path / name, players=0).accuracy == 1
    assert score(Chaser(), tmp_path / "alternating", players=0).accuracy < 0.7


def test_scoring_on_what_was_learned_is_called_out(hand_trace, caplog):
    clone = imitate(hand_trace, episodes=":15")
    unseen = score(clone, hand_trace, episodes="15:")
    assert (unseen["learned_from"], caplog.text) == (0, "")
    seen = score(clone, hand_trace, episodes="10:15")
    assert seen["learned_from"] == 5
    assert seen.accuracy > unseen.accuracy > 0.85
    assert "flatters" in caplog.text


def test_folds_learn_anew_and_hold_out_whole_episodes(hand_trace, monkeypatch):
    clone, learned, fit = imitate(hand_trace, level="decision"), [], Material.clone

    def watched(material, *arguments):
        learned.append(dict(zip(*np.unique(material.examples.episodes, return_counts=True), strict=True)))
        return fit(material, *arguments)

    monkeypatch.setattr(Material, "clone", watched)
    result = score(clone, hand_trace, hand_trace, folds=4)
    assert [len(each) for each in learned] == [15] * 4
    assert {rows for each in learned for rows in each.values()} == {*3 * load_trace(hand_trace).lengths}
    assert 0.9 < result.accuracy < score(clone, hand_trace).accuracy


def test_a_log_is_scored_from_its_states_or_from_rebuilt_beliefs(hand_clone):
    logged, rebuilt = (
        score(hand_clone, FOLDER / "3v2.rcg.gz", beliefs=each) for each in ("logged", "rebuilt")
    )
    assert (logged.counts == rebuilt.counts).all()
    assert logged.accuracy > rebuilt.accuracy > 0.7


def test_what_cannot_be_scored_is_named(hand_clone, hand_trace, tmp_path):
    run(task="4v3", episodes=1, record=tmp_path)
    for policy, data, options, message in [
        (hand_clone, tmp_path, {}, "learned for the task 3v2, and cannot play 4v3"),
        (hand_clone, hand_trace, {"team": "takers"}, "learned for keepers"),
        (hand_clone, hand_trace, {"folds": 21}, "need at least 21 episodes"),
        ("hand", hand_trace, {"folds": 2}, "is not a clone"),
        ("press", hand_trace, {}, "Only macro actions and commands"),
    ]:
        with pytest.raises(InputError, match=message):
            score(policy, data, **options)
