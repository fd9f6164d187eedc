"""Rules and cases from teachers whose own rules are known."""

import json
from pathlib import Path

import numpy as np
import pytest
from logs import FOLDER, SHARED, needs_shared

import keepaway
from keepaway import InputError, explain, imitate, score
from keepaway.cli.commands import dispatch
from keepaway.learning.reactive.classes import class_names
from keepaway.policies import load_policy
from keepaway.sim.commands import DASH, KICK, TURN

GAME = {"game": "soccer", "task": "2v2", "max_cycles": 3000}
LOG = FOLDER / "krislet.lsf.gz"


@pytest.fixture(autouse=True)
def _elsewhere(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    """Two traces of a teacher, in the second of which it plays on the right."""
    folder = tmp_path_factory.mktemp("games")

    def of(teacher):
        paths = [folder / f"{Path(teacher).stem}-{side}" for side in ("left", "right")]
        for seed, (path, teams) in enumerate(
            zip(paths, [(teacher, "krislet"), ("krislet", teacher)], strict=True)
        ):
            if not path.exists():
                keepaway.run(
                    **GAME, left=teams[0], right=teams[1], episodes=3, seed=seed, record=path, percepts=True
                )
        return paths

    return of


def f1(policy, test):
    return score(policy, test, team="right", classes="qualitative").macro_f1


@pytest.mark.parametrize("teacher", ["krislet", "krislet2", "sprinter"])
def test_a_few_rules_from_one_side_predict_the_other(games, teacher):
    train, test = games(teacher)
    clone = imitate(train, method="rules")
    assert clone.report()["rules"] <= 6
    assert f1(clone, test) > 0.95
    assert ("distance(S, Teammate, ball, " in str(explain(clone))) == (teacher == "krislet2")


def test_the_clone_of_krislet_plays_its_very_game(games):
    clone = imitate(games("krislet")[0], method="rules", output="clone.pl")
    assert clone.digest == load_policy("clone.pl").digest
    played = (
        keepaway.run(**GAME | {"task": "4v4"}, left="formation", right=each, episodes=4)
        for each in (clone, "clone.pl", "krislet")
    )
    assert len({json.dumps(each["goals"]) for each in played}) == 1


def test_thresholds_and_formulas_come_from_the_data(games):
    Path("odd.pl").write_text("""
        action(S, turn(T)) :- direction(S, self, ball, D), D > 12, T is 0.5 * D + 7.
        action(S, dash(P)) :- distance(S, self, ball, M), M > 6, P is 120 - 2 * M.
        action(_, turn(-33)).""")
    train, test = games("odd.pl")
    text = str(explain(clone := imitate(train, method="rules")))
    assert all(part in text for part in ("> 12", "0.5 * Direction + 7", "-2 * Distance + 120", "turn(-33)"))
    assert score(clone, test, team="right").accuracy > 0.999


def test_a_teacher_with_memory_needs_a_history(games):
    Path("swing.pl").write_text("action(S, dash(70)) :- last_action(S, turn, _). action(_, turn(30)).")
    train, test = games("swing.pl")
    assert f1(imitate(train, method="rules", history=2), test) == 1
    assert f1(imitate(train, method="rules", settings={"rules": 2}), test) < 1


def test_a_users_predicate_makes_the_rules_exact_and_travels_with_them(hand_trace):
    Path("mine.pl").write_text(r"""
        :- modeb(1, best(+scene, #thing)). :- modeb(1, distance(+scene, self, opponent1, -number)).
        :- set(modes, own).
        nearest(S, M, D) :- distance(S, M, opponent1, A), distance(S, M, opponent2, B), D is min(A, B).
        lane(S, M, L) :- separation(S, M, opponent1, A), separation(S, M, opponent2, B), L is min(A, B).
        worth(S, M, W) :- sees(S, teammate, M), nearest(S, M, D), lane(S, M, L), W is 4 * D + L.
        best(S, M) :- worth(S, M, W), W > 90, \+ (worth(S, _, V), V > W).""")
    imitate(hand_trace, method="rules", background="mine.pl", output="a.npz")
    Path("mine.pl").unlink()
    assert score("a.npz", hand_trace, folds=2).accuracy > 0.99
    assert keepaway.run(keepers="a.npz").mean_length > 0.95 * keepaway.run().mean_length


@pytest.mark.parametrize("method", ["rules", "cases"])
def test_keepers_last_far_longer_than_those_who_only_hold(method):
    keepaway.run(episodes=120, record="games")
    clone = imitate("games", method=method)
    assert keepaway.run(keepers=clone).mean_length > 80
    assert imitate("games", method=method).content == clone.content


@pytest.mark.parametrize(
    "options",
    [
        {"method": "cases"},
        {"method": "descriptive"},
        *({"method": "rules", "settings": {"search": search}} for search in ("bf", "df", "heuristic")),
        {
            "method": "rules",
            "settings": {"search": "heuristic", "arguments": "variables", "nodes": 300, "minpos": 30},
        },
    ],
    ids=str,
)
def test_the_thesiss_methods_learn_krislet(games, options):
    train, test = games("krislet")
    imitate(train, output="a.npz", episodes="0:1", **options)
    assert score("a.npz", test, team="right", classes="qualitative").accuracy > (
        0.5 if "variables" in str(options) else 0.9
    )
    assert str(explain("a.npz")).count("\n") > 8


def test_learned_boundaries_beat_unaligned_ones(games):
    train, test = games("krislet")
    clones = [
        imitate(train, method="rules", settings={"search": "bf", "boundaries": each, "nodes": 200})
        for each in ("learned", "unaligned")
    ]
    assert clones[0].pupil.file.boundaries[1][1:3] == (-0.5, 0.5)
    assert f1(clones[0], test) > f1(clones[1], test) + 0.1


def test_a_search_out_of_time_gives_a_policy_all_the_same(caplog):
    clone = imitate(LOG, method="rules", settings={"seconds": 0})
    assert "limit of 0 seconds" in caplog.text
    assert clone.report()["rules"] == 1


def test_the_commands_from_a_proxy_log_to_an_edited_file(capsys):
    def cli(*words):
        assert dispatch([*map(str, words)]) == 0
        return capsys.readouterr().out

    assert "keepaway explain a.npz" in cli("imitate", LOG, "--method", "rules", "-o", "a.npz")
    text = cli("explain", "a.npz")
    assert "dash with a power of 10 times the distance to the ball" in text.replace("\n%", "")
    Path("b.pl").write_text(text)
    Path("c.pl").write_text(text.replace("10 *", "1 *"))
    a, b, c = (
        json.loads(cli("score", name, LOG, "--classes", "qualitative", "--json"))
        for name in ("a.npz", "b.pl", "c.pl")
    )
    assert a["confusion"] == b["confusion"]
    assert a["accuracy"] > 0.95 > c["accuracy"]
    assert (
        sum(rule["fires"] for rule in json.loads(cli("explain", "b.pl", LOG, "--json"))["rules"])
        == a["examples"]
    )
    assert "dash_far" in cli("score", "krislet", LOG, "--classes", "qualitative", "--plot", "a.png")
    assert "compiled" in cli("info", "b.pl")


def test_the_classes_are_those_of_the_thesis():
    rows = [
        (TURN, -23, 0),
        (TURN, -1, 0),
        (TURN, 22, 0),
        (DASH, 9, 0),
        (DASH, 50, 0),
        (DASH, 300, 0),
        (KICK, 10, 0),
        (KICK, 100, 23),
    ]
    names = (
        "turn_farleft turn_left turn_right dash_same dash_far dash_veryfar kick_front_close kick_farright_far"
    )
    assert class_names(np.array(rows)[:, 0], np.array(rows, float)[:, 1:], True).tolist() == names.split()


def test_a_clone_is_scored_by_qualitative_classes_too(hand_clone, hand_trace):
    result = score(hand_clone, hand_trace, classes="qualitative")
    assert 0.3 < result.accuracy < score(hand_clone, hand_trace).accuracy


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": {"nodes": 5}}, "it needs search=bf"),
        ({"settings": {"search": "best"}}, "unknown search"),
        ({"settings": {"modes": "own"}}, "needs a background"),
        ({"representation": "qsr"}, "has no option representation"),
        ({"level": "decision"}, "decisions are learned from beliefs"),
        ({"background": "absent.pl"}, "no file"),
        ({"background": "bad.pl"}, "bad.pl, line 1, column 13: there is no predicate nope/1"),
        ({"team": "nobody"}, "none of these logs"),
        ({"game": "keepaway"}, "is of soccer"),
        ({"method": "cases", "output": "a.pl"}, "must end in .npz"),
        ({"method": "forest"}, "use the method rules or cases"),
        ({"method": "forest", "settings": {"nodes": 5}}, "is for the methods rules"),
    ],
)
def test_bad_options_are_refused(options, message):
    Path("bad.pl").write_text(":- modeb(1, nope(+scene)).")
    with pytest.raises(InputError, match=message):
        imitate(LOG, **{"method": "rules"} | options)


@needs_shared
def test_real_krislet_is_learned_to_its_own_rules_score():
    train, test = (
        sorted((SHARED / "teacher-logs" / "krislet").glob(f"game-{name}*")) for name in ("a_l", "b")
    )
    clone = imitate(train, method="rules")
    assert clone.report()["rules"] == 4
    scores = (score(each, test, classes="qualitative").macro_f1 for each in (clone, load_policy("krislet")))
    assert next(scores) == next(scores) > 0.99


def test_a_stopped_clock_does_not_hide_a_teachers_pace():
    assert imitate(LOG, method="rules").report()["pace"] == "picture"


def test_descriptions_are_no_worse_than_the_commonest_decision(hand_trace):
    clone = imitate(hand_trace, method="descriptive", settings={"nodes": 300})
    assert score(clone, hand_trace).accuracy >= score("hold", hand_trace).accuracy


def test_a_mode_that_can_never_be_used_is_refused():
    Path("mine.pl").write_text(":- modeb(1, speed(+state, -number)).")
    with pytest.raises(InputError, match="column 20: no mode gives a state"):
        imitate(LOG, method="rules", background="mine.pl")
