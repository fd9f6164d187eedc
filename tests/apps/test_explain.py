"""Explanations name a known teacher's rule, and are true to every kind of clone."""

import json
import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from keepaway import InputError, explain, imitate, run
from keepaway.cli.commands import dispatch
from keepaway.learning.explaining.outline import Leaf, _merged, _Split, leaves_of
from keepaway.learning.explaining.picture import draw
from keepaway.learning.explaining.wording import feature_in_words, number_test, relation_test
from keepaway.learning.gathering import Gathering
from keepaway.learning.learners.trees import fit_tree
from keepaway.learning.predicting import questions_for
from keepaway.players.features import feature_names
from keepaway.policies import load_policy
from keepaway.policies.learned.clone import Clone
from keepaway.policies.learned.pupil import ANY, THE_REST, Expert, Pupil
from keepaway.policies.learned.relational.qualitative import Qualitative
from keepaway.qsr import Calculi

LOG = Path(__file__).parents[1] / "data" / "logs" / "3v2.rcg.gz"
METRES = 40.0  # What 1 stands for in the features of 3v2.


class Teacher:
    """It passes when a distance is under some metres, or with no distance by chance."""

    observations, actions = "features", "macro"

    def __init__(self, distance, metres):
        self.column, self.metres = distance and feature_names(3, 2).index(distance), metres

    def act(self, obs, mask, rng):
        passes = obs[:, self.column] * METRES < self.metres if self.column else rng.random(len(obs)) < 0.5
        return passes.astype(int)


def pupil_of(teacher, folder, **recipe):
    run(keepers=teacher, episodes=30, max_cycles=200, vision="true", record=folder / "trace")
    return imitate(folder / "trace", level="decision", **recipe)


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hand")
    run(episodes=8, max_cycles=80, record=folder)
    return folder


@pytest.fixture(scope="module")
def clone(trace):
    return imitate(trace)


@pytest.fixture(scope="module")
def saved(clone, tmp_path_factory):
    path = tmp_path_factory.mktemp("clone") / "clone.npz"
    path.write_bytes(clone.content)
    return str(path)


@pytest.mark.parametrize("method", ["tree", "forest"])
@pytest.mark.parametrize(
    ("distance", "metres", "name"), [("dist_K1_T1", 4.0, "opponent_1"), ("dist_K1_T2", 7.0, "opponent_2")]
)
def test_a_known_rule_comes_out(tmp_path, method, distance, metres, name):
    result = explain(pupil_of(Teacher(distance, metres), tmp_path, method=method), depth=1)
    (situation,) = result.portraits[0].situations
    found = re.search(rf"if distance to {name} <= ([\d.]+) m: pass.*\n +else: hold", str(result))
    assert float(found[1]) == pytest.approx(metres, abs=0.1)
    assert situation.features[0].feature == f"{name}_distance"
    assert situation.tree.agreement > 0.995 > situation.tree.baseline
    assert ("own tree" in str(result)) == (method == "tree") != ("held-out" in str(result))


def test_the_rules_feature_matters_most_to_a_learner_with_no_trees(tmp_path):
    clone = pupil_of(Teacher("dist_K1_T1", 6.0), tmp_path, method="svm")
    (situation,) = explain(clone, tmp_path / "trace", episodes=":15").portraits[0].situations
    assert situation.features[0].feature in ("opponent_1_distance", "rival_to_ball")


def test_a_teacher_with_no_rule_gets_no_trusted_tree(tmp_path):
    (situation,) = explain(pupil_of(Teacher(None, None), tmp_path)).portraits[0].situations
    assert situation.tree.agreement < 0.75


def test_a_feature_that_a_tree_never_tests_does_not_matter(tmp_path):
    clone = pupil_of(Teacher("dist_K1_T1", 4.0), tmp_path, method="tree")
    (situation,) = explain(clone, tmp_path / "trace", depth=6).portraits[0].situations
    assert [each.feature for each in situation.features] == ["opponent_1_distance"]
    assert [leaf.purity for leaf in leaves_of(situation.tree.root)] == [1.0, 1.0]


def check_true_to(clone, result, data, **watched):
    """The moves are those that the clone itself chooses, and the leaves account for all rows."""
    examples = questions_for(clone, Gathering([data], **watched).examples).examples
    for portrait in result.portraits:
        number = int(portrait.player[-1]) if portrait.player else 0
        own, pupil = (
            examples[examples.players == number] if portrait.player else examples,
            clone.pupil_of(number),
        )
        pupil.reset()
        chosen = np.array(pupil.actor.names)[pupil.choose(own.beliefs, own.runs)]
        assert portrait.moves == pytest.approx({move: np.mean(chosen == move) for move in pupil.actor.names})
        for situation in filter(lambda each: each.rows, portrait.situations):
            assert sum(leaf.share for leaf in leaves_of(situation.tree.root)) == pytest.approx(1)
        assert any(situation.features for situation in portrait.situations)
    json.dumps(result.report(), allow_nan=False)


@pytest.mark.parametrize(
    "recipe",
    [
        {},
        {"method": "tree", "per_player": True, "players": [0, 2]},
        {"method": "boosted", "level": "decision"},
        {"method": "tree", "team": "takers"},
        {
            "method": "tree",
            "representation": "qsr",
            "history": 3,
            "time": "collapsed",
            "parameters": "simulated",
        },
        {"method": "knn-euclidean", "representation": "metric", "history": 2, "parameters": "fixed"},
        {"method": "bayes"},
    ],
    ids=lambda recipe: "-".join(map(str, recipe.values())),
)
def test_each_kind_of_clone_is_described_as_it_chooses(trace, recipe):
    clone, watched = imitate(trace, **recipe), {name: recipe.get(name) for name in ("team", "players")}
    result = explain(clone, trace, episodes=":3")
    assert [each.player for each in result.portraits] == ([f"keeper_{n}" for n in clone.players] or [None])
    check_true_to(clone, result, trace, episodes=":3", **watched)


def test_experts_one_against_all_are_described_together(trace):

    base = imitate(trace, level="decision")
    examples, answers, _ = questions_for(base, Gathering([trace]).examples)
    experts = []
    for label, sectors in enumerate((4, 8, 12)):
        shown = Qualitative(base.setting, Calculi(sectors=sectors))
        rows, wanted = shown.rows(examples.beliefs, examples.runs), (answers == label).astype(np.intp)
        experts.append(
            Expert(ANY, shown, fit_tree(rows, wanted, 2, shown.columns, 0), np.array([THE_REST, label]))
        )
    clone = Clone([Pupil(base.setting, base.pupils[0].actor, experts)], [], base.origin, base.episodes)
    result = explain(clone, trace)
    check_true_to(clone, result, trace)
    (situation,) = result.portraits[0].situations
    assert not situation.tree.is_own
    assert len({each.feature for each in situation.features}) == len(situation.features)


def test_one_seed_gives_one_result(clone):
    first, again, other = (explain(clone, seed=seed, depth=2)["players"] for seed in (1, 1, 2))
    assert first == again != other


def test_places_and_taste_are_the_clones_own(clone, trace):
    result = explain(clone, trace, depth=1)
    places, lane = result.portraits[0].places, clone.pupils[0].actor.aims.taste[1]
    assert f"{lane:+.3g} x least angle from mate to an opponent (deg)" in str(result)
    assert places
    assert [complex(place.x, place.y) for place in places] == [*clone.pupils[0].actor.aims.places]


def test_branches_that_end_alike_are_merged():
    assert _merged(0, 1.0, 7, 7) == 7
    assert _merged(0, 1.0, 7, _Split(0, 2.0, 7, 8)) == _Split(0, 2.0, 7, 8)
    assert _merged(0, 2.0, _Split(0, 1.0, 7, 8), 8) == _Split(0, 1.0, 7, 8)
    assert _merged(0, 1.0, 7, _Split(1, 2.0, 7, 8)) == _Split(0, 1.0, 7, _Split(1, 2.0, 7, 8))


def test_tests_read_with_units_and_names():
    kinds = Calculi(sectors=4, rings=(1, 3)).by_name
    assert number_test("ball_offset", 23.84) == "angle to ball <= 23.8 deg"
    assert number_test("self_vx[-2]", -0.25) == "my speed along x (2 back) <= -0.25 m/cycle"
    assert feature_in_words("goal_post_distance") == ("goal_post_distance", "m")
    for kind, first, last, words in [
        ("distance", 0, 1, "distance from me to ball is under 3 m"),
        ("distance", 0, 2, "distance from me to ball is known"),
        ("direction", 1, 2, "direction from me to ball is 90 clockwise to 180 deg (of 4 sectors)"),
        ("motion", 0, 1, 'my motion relative to ball is "towards" or "neither"'),
    ]:
        assert relation_test(f"{kind}(self, ball)", kinds[kind].values, first, last) == words


def test_no_text_in_the_picture_overlaps_or_is_clipped(clone, trace):
    result = explain(clone, trace, depth=4)
    assert not isinstance(result.portraits[0].situations[0].tree.root, Leaf)
    figure = draw("W" * 200, "long " * 60, result.portraits, result["region"])
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [(text.get_text(), text.get_window_extent(renderer)) for text in figure.axes[0].texts]
    assert [text for text, box in boxes if not all(figure.bbox.contains(*at) for at in box.corners())] == []
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)] == []


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_a_name_is_neither_maths_nor_a_command_to_the_terminal(trace, tmp_path, capsys, suffix, start):
    policy, plot = tmp_path / "$\\no{$ \x1b[2J 球.npz", tmp_path / f"picture.{suffix}"
    imitate(trace, level="decision", output=policy)
    assert dispatch(["explain", str(policy), str(trace), "--plot", str(plot)]) == 0
    assert "$\\no{$ \\x1b[2J 球.npz: 3v2 keepers" in capsys.readouterr().out
    assert plot.read_bytes().startswith(start)


def test_the_command_takes_a_log_and_prints_json(saved, capsys):
    assert dispatch(["explain", saved, str(LOG), "--episodes", ":1", "--players", "1", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["episodes"] == 1
    assert report["states"] == len(Gathering([LOG], None, [1], ":1").examples)
    assert sum(each["share"] for each in report["players"][0]["situations"]) == pytest.approx(1)


@pytest.mark.parametrize("policy", ["hand", "absent.py:Name", load_policy("hold"), Teacher(None, None)])
def test_only_clones_are_explained(policy):
    with pytest.raises(InputError, match="only clones can be explained"):
        explain(policy)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--depth", "0"], "depth must be a whole number from 1 to 6"),
        (["--episodes", ":3"], "pick from a trace or a log"),
        (["--plot", "picture.txt"], "cannot tell the plot's format"),
        ([str(LOG), "--team", "takers"], "cannot play a taker"),
    ],
)
def test_mistakes_get_one_line(saved, capsys, words, message):
    assert dispatch(["explain", saved, *words]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
