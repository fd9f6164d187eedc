"""Clones play like their teachers, whoever those were."""

import gzip
import logging

import numpy as np
import pytest
from logs import FOLDER, SHARED, copies, needs_shared
from users import Chaser

import keepaway
from keepaway import InputError, imitate, run, score
from keepaway.envs import keepaway_v0
from keepaway.learning import gathering, material
from keepaway.learning.gathering import Gathering
from keepaway.learning.learners import LEARNERS
from keepaway.learning.material import Material
from keepaway.observers import Recorder, load_trace

LOG = FOLDER / "3v2.rcg.gz"
FRESH = {"episodes": 4000, "seed": 900}


class CommandControls:
    """A script in a person's place, with a person's few commands: it runs to the ball and taps it on."""

    observations, actions = "belief", "commands"

    def act(self, obs, mask, rng):
        angle, commands = obs[:, 16], np.zeros((len(obs), 9))
        commands[:, 1], commands[:, 2] = np.abs(angle) > 0.1, obs[:, 10]
        commands[:, 1] *= 0.5
        commands[:, 3], commands[:, 5], commands[:, 6] = 1, np.sign(angle) * 30 / 180, 0.15
        return commands


class MacroControls:
    """It always passes to the nearest."""

    observations, actions = "features", "macro"

    def act(self, obs, mask, rng):
        return np.where(obs[:, 3] < 0.15, 1, 0)


def recorded(folder, episodes=20, **options):
    run(episodes=episodes, record=folder, **{"seed": 3} | options)
    return folder


@pytest.fixture(scope="module")
def long_trace(tmp_path_factory):
    return recorded(tmp_path_factory.mktemp("long"), 200)


@pytest.mark.parametrize(("level", "share"), [("command", 0.92), ("decision", 0.98)])
def test_clones_of_hand_last_about_as_long_as_it_does(long_trace, level, share):
    teacher, clone = run(**FRESH), run(keepers=imitate(long_trace, level=level), **FRESH)
    assert share < clone.mean_length / teacher.mean_length < 1.15


@pytest.mark.parametrize(
    "options", [{"keepers": "hold"}, {"keepers": "random"}, {"vision": "cone"}, {"task": "5v4"}], ids=str
)
def test_clones_of_other_teachers_are_as_good_and_as_bad(options, tmp_path):
    clone = imitate(recorded(tmp_path, 100, **options))
    teacher, pupil = (run(episodes=1000, **options | changes) for changes in ({}, {"keepers": clone}))
    assert pupil.mean_length == pytest.approx(teacher.mean_length, rel=0.15)


def test_takers_can_be_cloned(hand_trace):
    clone = imitate(hand_trace, team="takers")
    assert run(takers=clone).mean_length == pytest.approx(run().mean_length, rel=0.2)
    with pytest.raises(InputError, match="learned for takers, and cannot play a keeper"):
        run(keepers=clone)


@needs_shared
def test_the_real_teams_logs_give_a_clone_that_plays_and_predicts():
    log = load_trace(SHARED / "keepaway" / "logs" / "3v2_hand.rcg.gz")
    clone = imitate(log, episodes="0:240")
    assert run(keepers=clone, **FRESH).mean_length > 90
    assert score(clone, log, episodes="240:").accuracy > 0.88


def test_a_log_is_learned_both_ways_and_the_better_is_kept():
    both = imitate(LOG)
    trials = both.origin["trials"]
    assert set(trials) == {"logged", "rebuilt"}
    assert both.origin["beliefs"] == max(trials, key=trials.get)
    alone = imitate(LOG, beliefs=both.origin["beliefs"])
    assert (run(keepers=alone, episodes=50).lengths == run(keepers=both, episodes=50).lengths).all()
    takers = imitate(LOG, team="takers").origin
    assert takers["beliefs"] == min(takers["trials"], key=takers["trials"].get)


RECIPES = [
    *({"method": method} for method in LEARNERS),
    {"method": "tree", "representation": "qsr", "history": 3, "time": "collapsed", "calculi": {"qtc": None}},
    {"method": "tree", "representation": "metric", "history": 2, "parameters": "fixed"},
    {"method": "tree", "representation": "qsr-search", "parameters": "simulated"},
    {"method": "bayes", "level": "decision", "history": 2},
    {"method": "svm", "level": "decision"},
]


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: " ".join(map(str, recipe.values())))
def test_every_recipe_learns_and_its_file_plays_as_it_does(hand_trace, recipe, tmp_path):
    clone = imitate(hand_trace, episodes=":6", output=tmp_path / "c.npz", **recipe)
    assert score(clone, hand_trace, episodes="6:9").mcc > 0.1
    games = {"episodes": 4, "max_cycles": 40}
    played, saved = run(keepers=clone, **games), run(keepers=tmp_path / "c.npz", batch_size=1, **games)
    assert (played.lengths == saved.lengths).all()


def test_one_seed_gives_one_file(hand_trace):
    first, again, other = (imitate(hand_trace, episodes=":5", seed=seed).content for seed in (1, 1, 2))
    assert first == again != other


def test_a_persons_slot_and_fixed_commands_are_the_defaults(tmp_path):
    trace = recorded(tmp_path, 60, keepers=["hand", CommandControls(), "hand"])
    clone = imitate(trace, episodes=":50")
    assert (clone.origin["watched"], clone.origin["recipe"]["parameters"]) == ([1], "fixed")
    assert {"dash 100", "turn +30", "turn -30", "kick 15"} <= set(clone.pupils[0].actor.names)
    assert score(clone, trace, episodes="50:").accuracy > 0.97
    assert imitate(trace, episodes=":5", players=[0, "keeper_2"]).origin["watched"] == [0, 2]


def test_a_person_who_only_passed_is_cloned_at_that_level(tmp_path):
    trace = recorded(tmp_path, keepers=[MacroControls(), "hand", "hand"])
    assert (imitate(trace).actions, imitate(trace, level="command").actions) == ("macro", "commands")


def test_players_learned_apart_keep_their_own_ways(tmp_path):
    team = ["hold", MacroControls(), "hand"]
    trace = recorded(tmp_path, 100, keepers=team)
    apart, together = (
        imitate(trace, players=[1, 2], level="decision", episodes=":70", per_player=each)
        for each in (True, False)
    )
    held_out = {"players": [1, 2], "episodes": "70:"}
    errors = [1 - score(clone, trace, **held_out).accuracy for clone in (apart, together)]
    assert errors[0] < errors[1] / 2
    assert run(keepers=["hold", apart, apart]).mean_length == pytest.approx(
        run(keepers=team).mean_length, rel=0.1
    )
    with pytest.raises(InputError, match="was learned for keeper_1, keeper_2 only, and not for keeper_0"):
        run(keepers=apart)


def test_a_refit_learns_from_old_and_new_episodes_once_each(hand_trace, monkeypatch):
    first = imitate(hand_trace, episodes=":2", level="decision")
    second = first.refit(hand_trace, episodes="1:")
    whole = imitate(hand_trace, level="decision")
    assert (first.origin["episodes"], second.origin["examples"]) == (2, whole.origin["examples"])
    assert score(second, hand_trace).accuracy > score(first, hand_trace).accuracy
    monkeypatch.setattr(material, "MOST_ROWS", whole.origin["examples"] - 1)
    assert set(whole.episodes) - set(first.refit(hand_trace).episodes) <= set(first.episodes)


def test_episodes_count_through_all_the_data(hand_trace, tmp_path):
    other = recorded(tmp_path, 3)
    clone = imitate(hand_trace, other, episodes="18:22", level="decision")
    lengths = [*load_trace(hand_trace).lengths[18:], *load_trace(other).lengths[:2]]
    assert (clone.origin["episodes"], clone.origin["examples"]) == (4, 3 * sum(lengths))


def test_too_much_data_is_thinned_by_whole_episodes(hand_trace, monkeypatch, caplog):
    monkeypatch.setattr(gathering, "MOST_ROWS", 3000)
    with caplog.at_level(logging.WARNING):
        assert 1 < imitate(hand_trace, level="decision").origin["episodes"] < 15
    assert "of the 20 episodes, evenly spread" in caplog.text


def test_commands_that_a_clone_lacks_are_counted(tmp_path, caplog):
    log = copies(tmp_path, "3v2.rcg")
    text = gzip.decompress((FOLDER / "3v2.rcl.gz").read_bytes())
    (tmp_path / "3v2.rcl").write_bytes(text.replace(b"keepers_1: (turn 0)", b"keepers_1: (tackle 0)", 2))
    imitate(log, level="decision", beliefs="logged")
    assert "a clone can only dash, turn and kick: 2 tackle" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "c45"}, "unknown method 'c45'; choose from forest"),
        ({"depth": 3}, "unknown option 'depth'"),
        ({"episodes": "30:40"}, "picks none of the 20"),
        ({"episodes": 5}, "must be A:B"),
        ({"players": [3]}, "unknown player '3'"),
        ({"players": []}, "one or more"),
        ({"players": ["keeper_0", "taker_0"]}, "all be keepers, or all takers"),
        ({"team": "reds"}, "unknown team"),
        ({"team": "takers", "level": "decision"}, "only keepers decide"),
        ({"history": 2}, "history needs"),
        ({"representation": "qsr", "time": "collapsed"}, "needs a history"),
        ({"representation": "metric", "calculi": {}}, "has no calculi"),
        ({"calculi": {"sector": 4}}, "unknown setting"),
        ({"level": "decision", "parameters": "fixed"}, "has no parameters"),
        ({"level": ""}, "unknown level"),
        ({"output": "clone.pkl"}, "must end in .npz"),
        ({"output": "nowhere/clone.npz"}, "there is no folder"),
    ],
    ids=str,
)
def test_bad_options_are_named(hand_trace, options, message):
    with pytest.raises(InputError, match=message):
        imitate(hand_trace, **options)


def test_data_that_cannot_teach_is_named(hand_trace, tmp_path):
    def refused(message, *data, **options):
        with pytest.raises(InputError, match=message):
            imitate(*data, **options)

    refused("give a trace or a log")
    refused("is not a trace", tmp_path)
    refused("has no positions", FOLDER / "3v2.kwy.gz")
    refused(r"no commands to learn from: commands are in an \.rcl", copies(tmp_path, "3v2.rcg"))
    refused("has the task 4v3", hand_trace, recorded(tmp_path / "4v3", 1, task="4v3"))
    refused("a kick was never seen", recorded(tmp_path / "chaser", 3, keepers=Chaser()))
    refused("keeper_0: a kick was never seen", tmp_path / "chaser", per_player=True)
    refused("a pass was never seen", recorded(tmp_path / "hold", 3, keepers="hold"), level="decision")
    env = Recorder(keepaway_v0.parallel_env(actions="commands"), tmp_path / "empty")
    env.reset(seed=0)
    env.close()
    refused("there is no file or folder", tmp_path / "empty")


def test_a_file_is_replaced_only_on_request(hand_trace, tmp_path):
    path = tmp_path / "clone.npz"
    path.write_bytes(b"mine")
    with pytest.raises(InputError, match="exists already"):
        imitate(hand_trace, output=path)
    assert path.read_bytes() == b"mine"
    clone = imitate(hand_trace, output=path, overwrite=True, level="decision")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [clone.content]
    assert str(hand_trace.parent) not in str(clone.origin)


def test_an_episode_is_known_again_in_its_log_and_counts_once(tmp_path):
    trace, log = recorded(tmp_path / "games", 4, preset="v15"), tmp_path / "games.rcg"
    keepaway.convert(trace, log)
    once = imitate(trace, level="decision")
    assert keepaway.score(once, log)["learned_from"] == 4
    twice = imitate(trace, log, trace, level="decision", beliefs="logged")
    assert (twice.origin["episodes"], twice.origin["examples"]) == (4, once.origin["examples"])
    with pytest.raises(InputError, match="has the vision cone"):
        imitate(trace, recorded(tmp_path / "cone", 1, preset="v15", vision="cone"))


def test_a_clone_of_each_player_must_be_told_whose_turn_it_is(tmp_path):
    trace = recorded(tmp_path / "games", 30, keepers=["hand", "random", "hand"])
    clone = imitate(trace, level="decision", per_player=True)
    beliefs = Gathering([trace]).examples.beliefs[::10]
    with pytest.raises(InputError, match="give the player's number as rows"):
        clone(beliefs[0])
    first, second = (clone(beliefs, rows=np.full(len(beliefs), number)) for number in (0, 1))
    assert (first != second).any()
    alone = imitate(trace, level="decision", per_player=True, players=1)
    np.testing.assert_array_equal(alone(beliefs), second)


def test_a_clone_is_scored_on_the_players_that_it_watched(tmp_path):
    trace = recorded(tmp_path / "games", 30, keepers=["hand", "random", "hand"])
    clone = imitate(trace, level="decision", players="0,2")
    result = keepaway.score(clone, trace, folds=2)
    assert result["players"] == ["keeper_0", "keeper_2"]
    assert result.accuracy > 0.95 > keepaway.score(clone, trace, players=[0, 1, 2]).accuracy


def test_folds_keep_each_logs_game_whole(tmp_path, monkeypatch):
    logs = [tmp_path / f"{seed}.rcg" for seed in range(2)]
    for seed, log in enumerate(logs):
        keepaway.convert(recorded(tmp_path / str(seed), 3 + 2 * seed, seed=seed), log)
    clone, sizes, fit = imitate(*logs, level="decision", beliefs="logged"), [], Material.clone

    def noted(material, *arguments):
        sizes.append(len(np.unique(material.examples.episodes)))
        return fit(material, *arguments)

    monkeypatch.setattr(Material, "clone", noted)
    keepaway.score(clone, *logs, folds=2)
    assert sorted(sizes) == [3, 5]


def test_unsaved_clones_have_names_of_their_own(hand_trace):
    one, other = (imitate(hand_trace, level="decision", episodes=span) for span in (":5", "5:10"))
    hashes = keepaway.run(keepers=[one, other, "hand"], episodes=1)["policy_hashes"]
    assert (hashes[one.name], hashes[other.name]) == (one.digest, other.digest)
