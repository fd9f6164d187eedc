"""Rule files as a person writes them."""

import copy
import gc
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import keepaway
from keepaway import InputError
from keepaway.envs import soccer_v0
from keepaway.logic import Prover
from keepaway.logic.terms import predicate_of
from keepaway.policies import load_policy
from keepaway.policies.learned.reactive import scene
from keepaway.policies.learned.reactive.choices import KIND_NAMES
from keepaway.policies.learned.reactive.vocabulary import ALIGNED, PREDICATES, derived, vocabulary

KRISLET = r"""
action(S, kick(100, D)) :- distance(S, self, ball, M), M =< 1, direction(S, self, their_goal, D).
action(S, dash(P)) :- direction(S, self, ball, 0), distance(S, self, ball, M), M > 1, P is 10 * M.
action(S, turn(D)) :- distance(S, self, ball, M), M > 1, direction(S, self, ball, D).
action(_, turn(40)).
"""
REMEMBERING = r"""
action(S, turn(A)) :- previous(S, P), previous(P, Q), direction(Q, self, ball, A), A > 5.
action(S, dash(80)) :- last_action(S, turn, _).
action(_, turn(25)).
"""
MATCH = {"game": "soccer", "task": "3v3", "max_cycles": 1500, "episodes": 4}
STORED = Path(__file__).parents[2] / "data" / "rules-format-1"


@pytest.fixture
def rules(tmp_path):
    def written(text):
        (path := tmp_path / "my rules.pl").write_text(text)
        return str(path)

    return written


def scene_with(**things):
    row = np.full((1, scene.WIDTH), scene.NONE, np.float32)
    row[0, : scene.HEAD] = 0
    for name, values in ({"self": (0, 0, 0, 0, 0)} | things).items():
        for part, value in enumerate(values):
            row[0, scene.column(scene.THINGS.index(name), part)] = value
    return row


@pytest.mark.parametrize(
    ("query", "answers"),
    [
        ("seen(0, X)", ["ball", "their_goal", "mate1", "opponent1"]),
        ("sees(0, player, X)", ["mate1", "opponent1"]),
        ("not_seen(0, X), is_a(X, goal)", ["our_goal"]),
        ("distance(0, self, ball, X)", [1.1]),
        ("distance(0, mate1, opponent1, X)", [5]),
        ("distance(0, mate1, X, 5)", ["opponent1"]),
        ("distance(0, self, centre, X)", []),
        ("direction(0, opponent1, mate1, X)", [-90]),
        ("separation(0, opponent1, mate1, X)", [90]),
        ("bearing(0, mate1, self, X)", [30]),
        ("bearing(0, opponent1, self, X)", []),
        ("dir_region(0, self, _, X)", ["front", "right", "farleft", "farright"]),
        ("dist_region(0, self, _, X)", ["close", "veryfar", "close", "close"]),
        ("sector(0, self, opponent1, X)", [1]),
        ("shirt(0, _, X)", [7]),
        ("numbered(0, X)", ["mate1"]),
        ("distance_change(0, mate1, X)", [-0.5]),
        ("previous(0, X)", []),
        ("seen(4, X) ; seen(-1, X) ; seen(a, X) ; distance(0, 3, ball, X)", []),
    ],
)
def test_the_vocabulary(query, answers):
    row = scene_with(ball=(1.1, 0), their_goal=(30, 22), mate1=(3, -30, -0.5, 0, 120, 7), opponent1=(4, 60))
    prover = Prover(derived(), foreign=vocabulary(*ALIGNED, row.ravel()))
    assert [each["X"] for each in prover.ask(query)] == answers


def test_the_manual_has_every_predicate():
    manual = (Path(__file__).parents[3] / "docs" / "rules.md").read_text(encoding="utf-8")
    names = {name for name, _ in (*PREDICATES, *(predicate_of(each.head) for each in derived()))}
    assert [name for name in names if f"`{name}(" not in manual and name[0] != "$"] == []


@pytest.mark.parametrize("vision", ["cone_sync", "cone"])
@pytest.mark.parametrize(("side", "other"), [("left", "right"), ("right", "left")])
def test_krislets_rules_play_the_very_game_that_it_plays(rules, vision, side, other):
    own, script = (
        keepaway.run(**MATCH, vision=vision, **{side: each, other: "formation"})
        for each in (rules(KRISLET), "krislet")
    )
    assert own["goals"] == script["goals"]
    assert own["goals"][other]["mean"] > 0


def played(policy, team, **options):
    """Where the players are after a while, if the caller plays `team` by calling the policy."""
    env = soccer_v0.parallel_env(
        task="2v2", observations="see", actions="commands", left=team, right="agent", **options
    )
    observations, _ = env.reset(seed=1)
    for _ in range(120):
        actions = {name: np.zeros(13, np.float32) for name in env.agents}
        actions |= {
            name: policy(observations[name], rows=int(name[-1])) for name in env.agents if "left" in name
        }
        observations = env.step(actions)[0]
    return env.state()


@pytest.mark.parametrize("text", [KRISLET, REMEMBERING, ":- set(pace, cycle)." + REMEMBERING])
def test_rules_in_a_users_loop_do_as_in_the_compiled_one(rules, text):
    policy = load_policy(rules(text), task="2v2")
    np.testing.assert_allclose(played(copy.deepcopy(policy), "agent"), played(None, policy), atol=1e-5)


def test_memory_does_not_leak_between_episodes(rules):
    name = rules(
        REMEMBERING.replace(
            "action(_,", "action(S, kick(60, 0)) :- distance(S, self, ball, D), D < 1.\naction(_,"
        )
    )
    options = {"keepers": name, "episodes": 30, "max_cycles": 200}
    assert (keepaway.run(**options, batch_size=1, threads=1).lengths == keepaway.run(**options).lengths).all()


@pytest.mark.parametrize(
    ("things", "chosen"),
    [
        ({"ball": (0.5, 9), "their_goal": (9, 3)}, ("kick", 0, 0)),
        ({"ball": (3, 9), "their_goal": (9, 3)}, ("kick", 0, 0.5)),
        ({"ball": (3, 9), "mate1": (2, 0), "opponent1": (2, 0)}, ("dash", 1, 1 / 3)),
        ({}, ("dash", 1, 1)),
    ],
)
def test_the_closest_rule_acts_where_none_fires(rules, things, chosen):
    text = """action(S, kick(50, D)) :- distance(S, self, ball, M), M < 1, direction(S, self, their_goal, D).
        action(S, dash(9)) :- seen(S, mate1), seen(S, opponent1), seen(S, centre)."""
    (choice,) = load_policy(rules(text)).pupil.choose(scene_with(**things), np.arange(1))
    assert (KIND_NAMES[choice.kind], choice.source, choice.miss) == chosen


def test_decisions_play_in_any_team_and_a_missing_mate_is_passed_over(rules):
    name = rules("action(_, pass(mate4)). action(_, shoot). action(_, hold).")
    assert (
        keepaway.run(keepers=name, episodes=50).lengths == keepaway.run(keepers="hold", episodes=50).lengths
    ).all()
    assert (
        keepaway.run(keepers=name, episodes=50, task="5v4").mean_length
        != keepaway.run(keepers="hold", episodes=50, task="5v4").mean_length
    )
    assert keepaway.run(**MATCH, left=name, right="sprinter")["goals"]["left"]["mean"] > 0


def test_endless_recursion_is_told_of_and_the_game_goes_on(rules, caplog):
    name = rules("stuck(S) :- stuck(S).\naction(S, pass(mate1)) :- stuck(S).\naction(_, hold).")
    assert (
        keepaway.run(keepers=name, episodes=9).lengths == keepaway.run(keepers="hold", episodes=9).lengths
    ).all()
    assert "is a recursion endless" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("% nothing", "has no rule"),
        (
            "action(S, turn(1)) :-\n  seen(S, bal).",
            "line 2, column 11: there is no bal here; did you mean ball",
        ),
        (
            "action(S, turn(1)) :- sen(S, ball).",
            "column 23: there is no predicate sen/2; did you mean seen/2",
        ),
        ("action(S, turn(D)) :- seen(S, ball).", "column 16: D has no value"),
        ("action(S, turn(1)) :- D < 1, speed(S, D).", "column 23: D has no value"),
        ("action(S, turn(1)) :- seen(T, ball).", "T has no value"),
        ("action(S, dash(2 * D)) :- speed(S, D).", "work a formula out with is"),
        ("action(_, jump).", "column 11: jump is not an action"),
        ("action(_, kick(100)).", "kick/2"),
        (
            "action(_, hold).\naction(_, turn(1)).",
            "line 2, .*turn is a command, and these rules give decisions",
        ),
        ("action(_, hold). seen(_, ball).", "seen/2 is built in"),
        (":- set(sense, picture). action(_, hold).", "unknown setting 'sense'"),
        (":- set(distances, [3, 2, 1]). action(_, hold).", "3 rising numbers"),
        (":- set(pace, picture). action(_, hold).", "only for commands from pictures"),
        (":- py_call(os:system(ls)). action(_, hold).", "a directive is never run"),
        (":- [other]. action(_, hold).", "a directive is never run"),
        ("action(_, hold) :- '__import__'(os).", "no predicate __import__/1"),
    ],
)
def test_a_bad_rule_file_is_refused_with_the_place(rules, text, message):
    with pytest.raises(InputError, match=message):
        load_policy(rules(text))


@pytest.mark.parametrize("name", ["rules.npz", "rules.pl", "cases.npz"])
def test_stored_policies_still_choose_as_they_did(name):
    policy = load_policy(STORED / name)
    expected = json.loads((STORED / "confusions.json").read_text())[name]
    assert (
        keepaway.score(policy, STORED.parent / "logs" / "krislet.lsf.gz", classes="qualitative")["confusion"]
        == expected
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("acton(_, pass(mate1)). action(_, hold).", "nothing calls acton/2"),
        ("near(S, X) :- seen(S, X). action(S, hold) :- near(S, oponent1).", "did you mean opponent1"),
        ("action(S, dash(P)) :- speed(S, V), P = 10 * V.", "column 38: = does not work a formula out"),
        (r"action(S, turn(D)) :- \+ direction(S, self, ball, D).", "D has no value"),
        ("go(_, run). action(S, A) :- go(S, A).", "say what these rules give"),
    ],
)
def test_a_rule_that_could_never_fire_is_refused(rules, text, message):
    with pytest.raises(InputError, match=message):
        load_policy(rules(text))


def test_a_file_tells_its_level_and_role_and_another_task_has_its_own_region(rules):
    policy = load_policy(rules("go(_, hold). action(S, A) :- go(S, A)."), task="4v3")
    assert (policy.actions, policy.env_options["region"]) == ("macro", [25, 25])
    assert load_policy(rules(":- set(role, taker). action(_, dash(9)).")).env_options["takers"] == "agent"


def test_a_recursion_that_only_play_meets_is_told_of(rules, caplog):
    name = rules(
        "a :- a. action(S, hold) :- distance(S, self, opponent1, D), D > 2, D < 3, a. action(_, hold)."
    )
    keepaway.run(keepers=name, episodes=5)
    gc.collect()
    assert "is a recursion endless" in caplog.text


def test_threads_can_share_a_policy(rules):
    policy = load_policy(rules(":- set(pace, cycle)." + KRISLET), task="2v2")
    rows = np.random.default_rng(0).uniform(-1, 1, (4, 3000, policy.setting.width_of("see")))
    with ThreadPoolExecutor(4) as threads:
        np.testing.assert_array_equal([*threads.map(policy, rows)], [*map(policy, rows)])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "speed(S, V), W is 10 * (V + 2), W > 1",
            "its own speed is known and 10 times (its own speed plus 2) is over 1",
        ),
        ("last_action(S, turn, 40)", "its last action was to turn by 40"),
        ("dir_region(S, self, ball, left)", "the direction to the ball is from -22.5 to -0.5 degrees"),
        (
            "speed(S, V), (V < 2 ; V > 9)",
            "(its own speed is under 2 m a cycle or its own speed is over 9 m a cycle)",
        ),
        ("previous(S, _)", "it has acted 1 or more times"),
        ("speed(S, V), member(V, [0])", "member(V, [0]) (where V is its own speed)"),
        (r"\+ (sees(S, goal, G), seen(S, G))", "it sees no goal such that (it sees that goal)"),
        (
            r"sees(S, goal, A), sees(S, goal, B), A \= B",
            "it sees a goal and it sees a goal B and that goal is not B",
        ),
    ],
)
def test_the_words_say_what_the_rule_does(rules, body, words):
    assert (
        keepaway.explain(rules(f"action(S, hold) :- {body}."))["rules"][0]["words"]
        == f"If {words}, hold the ball."
    )
