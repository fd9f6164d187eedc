"""Every command, with soccer."""

import json
from pathlib import Path

import numpy as np
import pygame
import pytest
from windows import NO_NOISE, shown_by, tap

import keepaway
from keepaway import InputError
from keepaway.cli.commands import dispatch
from keepaway.envs import soccer_v0
from keepaway.observers import Recorder, load_trace
from keepaway.policies import load_policy

SMALL = {"game": "soccer", "task": "3v3", "right": "krislet"}
ATTACK = {"game": "soccer", "scenario": "half_field", "task": "2v1"}


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("soccer")
    return folder, keepaway.run(**SMALL, episodes=3, record=folder)


def printed_json(capsys, line):
    assert dispatch([*line.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_run_reports_wins_and_goals_and_can_be_repeated(capsys, tmp_path):
    line = "run --game soccer --task 3v3 --left krislet --right krislet2,krislet,sprinter --episodes 12"
    report = printed_json(capsys, f"{line} --player-types left_1=4 --goalies false --params half_time=60")
    assert sum(report["wins"].values()) + report["draws"] == report["episodes"] == 12
    rate = report["win_rates"]["left"]
    assert rate["low"] < rate["rate"] == report["wins"]["left"] / 12 <= rate["high"]
    goals = report["goals"]
    assert goals["left"]["mean"] - goals["right"]["mean"] == pytest.approx(report["goal_difference"]["mean"])
    (tmp_path / "run.json").write_text(json.dumps(report))
    again = printed_json(capsys, f"run --config {tmp_path / 'run.json'} --threads 1 --batch-size 5")
    assert [again[name] for name in ("goals", "cycles", "options")] == [
        report[name] for name in ("goals", "cycles", "options")
    ]


def test_a_team_that_always_wins_has_clopper_and_pearsons_interval(games):
    assert games[1].win_rates["left"] == pytest.approx((1, 0.025 ** (1 / 3), 1))


def test_compare_pairs_goal_differences(capsys, tmp_path):
    line = "compare krislet formation --game soccer --task 2v2 --right krislet --episodes 5"
    assert dispatch([*line.split(), "--csv", str(tmp_path / "a.csv"), "--plot", str(tmp_path / "a.png")]) == 0
    table = np.loadtxt(tmp_path / "a.csv", delimiter=",", skiprows=1)
    assert f"{(table[:, 2] - table[:, 1]).mean():+.2f}" in capsys.readouterr().out
    assert (tmp_path / "a.png").stat().st_size > 10_000


def test_a_trace_has_the_clock_the_modes_and_the_score(games):
    folder, result = games
    trace = load_trace(folder)
    assert (trace.header.game, [*trace.header.teams]) == ("soccer", ["formation", "krislet"])
    assert trace.lengths.tolist() == result.lengths.tolist()
    assert keepaway.info(folder)["goals"] == result.scores.sum(axis=0).tolist()
    episode = trace.episodes[0]
    assert (episode["mode"][[0, -1]].tolist(), episode["time"][-1], episode.ending) == (
        ["kick_off_l", "time_over"],
        6000,
        "time_over",
    )
    assert episode["stoppage"].max() == 50
    # A frame shows the moment before its commands, though a kick ends a set piece at once.
    kicks = (episode.each("command") == "kick").any(axis=1)
    assert "kick_off_l" in episode["mode"][kicks]


@pytest.mark.parametrize("observations", ["features", "belief", "see", "qsr"])
def test_a_recorded_game_gives_the_steps_that_the_environment_gave(tmp_path, observations):
    game = {"task": "2v3", "params": {"half_time": 1, "extra_half_time": 1}, "max_cycles": 900}
    keepaway.run(game="soccer", **game, episodes=1, record=tmp_path, percepts=True)
    (episode,) = load_trace(tmp_path).episodes
    assert {"penalty_taken_l", "penalty_taken_r"} <= set(episode["mode"])
    env = soccer_v0.parallel_env(**game, right="agent", actions="commands", observations=observations)
    steps = episode.steps("commands", observations, env.possible_agents)
    shown, _ = env.reset(seed=0)
    differences = []
    for step in range(len(steps)):
        differences += [abs(shown[agent] - steps.observations[agent][step]) > 2e-3 for agent in env.agents]
        shown, *_ = env.step({agent: actions[step] for agent, actions in steps.actions.items()})
    assert not env.agents
    # Rounding to 32 bits can move an angle across 180 degrees, and seen distances often lie on a border.
    assert np.mean(differences) < (3e-3 if observations == "qsr" else 1e-3)
    assert not np.array(differences)[:, -11:].any()


def test_a_recorder_keeps_an_agents_rewards(tmp_path):
    with Recorder(soccer_v0.parallel_env(task="3v3", right="krislet", max_cycles=800), tmp_path) as env:
        env.reset(seed=0)
        paid = []
        while env.agents:
            paid.append(env.step(env.scripted_actions())[1]["left_0"])
    assert load_trace(tmp_path).episodes[0].steps().rewards["left_0"].tolist() == paid
    assert sum(paid) > 0


def test_one_match_converts_to_the_servers_logs(games, tmp_path):
    folder, result = games
    with pytest.raises(InputError, match="one game of soccer"):
        keepaway.convert(folder, tmp_path / "all.rcg")
    keepaway.convert(folder, tmp_path / "one.rcg", episodes="1:2")
    report, episode = keepaway.info(tmp_path / "one.rcg"), load_trace(folder).episodes[1]
    assert (report["game"], report["score"], report["commands"]["lost"]) == (
        "soccer",
        result.scores[1].tolist(),
        0,
    )
    for log in ("one.rcg", "one.rcl"):
        assert set(load_trace(tmp_path / log).frames()["mode"]) >= {"goal_l", "kick_off_r", "play_on"}
    assert load_trace(tmp_path / "one.rcg").frames()["mode"].tolist() == episode["mode"].tolist()
    clone = keepaway.imitate(tmp_path / "one.rcg", game="soccer")
    assert keepaway.run(**SMALL, left=clone, episodes=2).wins["left"] == 2


@pytest.mark.usefixtures("unseen_display")
def test_a_replay_shows_what_was_watched(tmp_path):
    game = SMALL | {"episodes": 1, "max_cycles": 400}
    _, watched = shown_by(keepaway.run, watch=True, record=tmp_path, **game)
    script = {len(watched) - 1: lambda: pygame.event.post(pygame.Event(pygame.QUIT))}
    _, replayed = shown_by(lambda: keepaway.replay(tmp_path), script)
    assert [(own.time, own.scoreboard) for own in replayed[: len(watched)]] == [
        (own.time, own.scoreboard) for own in watched
    ]
    assert (watched[-1].scoreboard.teams, watched[-1].scoreboard.score[0] > 0) == (
        ("formation", "krislet"),
        True,
    )
    assert [player.goalie for player in watched[0].players] == [True, False, False] * 2


@pytest.mark.usefixtures("unseen_display")
@pytest.mark.parametrize(("actions", "key"), [(None, pygame.K_m), ("macro", pygame.K_c)])
def test_a_person_plays_the_last_forward_and_can_score(actions, key):
    starts = {"ball": (40.6, 0), "left_0": (5, 0), "left_1": (40, 0, 0)}
    game = ATTACK | {"task": "2v0", "starts": starts, "params": NO_NOISE, "episodes": 1, "max_cycles": 9}
    result, scenes = shown_by(keepaway.play, {0: lambda: tap(key)}, actions=actions, **game)
    assert (result.ends["goal"], scenes[0].players[1].label) == (1, "You")


def test_a_clone_of_formation_beats_krislet_from_the_other_side(games, tmp_path):
    keepaway.imitate(games[0], output=tmp_path / "clone.npz", episodes="0:2")
    clone = load_policy(tmp_path / "clone.npz")
    assert keepaway.score(clone, games[0], episodes="2:3").accuracy > 0.9
    assert keepaway.run(**SMALL | {"left": "krislet", "right": clone}, episodes=4).goal_difference.mean < -5
    env = soccer_v0.parallel_env(**clone.env_options)
    observations, _ = env.reset(seed=0)
    assert clone(observations["left_2"]) in env.action_space("left_2")
    for options, words in (
        ({"task": "3v2"}, "cannot play the left of 3v2"),
        ({"game": "keepaway"}, "soccer"),
    ):
        with pytest.raises(InputError, match=words):
            keepaway.run(**{"game": "soccer", "keepers" if "game" in options else "left": clone} | options)
    with pytest.raises(InputError, match="is of soccer"):
        keepaway.imitate(games[0], game="keepaway")


def test_a_clone_of_krislet_plays_about_as_it_does(tmp_path):
    keepaway.run(**SMALL, left="krislet", episodes=3, record=tmp_path)
    result = keepaway.run(**SMALL, left=keepaway.imitate(tmp_path, team="right"), episodes=20)
    own, teachers = (goals.mean for goals in result.goals.values())
    assert min(own, teachers) > 3
    assert 0.7 < own / teachers < 1.4


def test_training_from_formation_starts_near_it_and_saves_a_policy_for_soccer(capsys, tmp_path):
    out = tmp_path / "attack.npz"
    line = f"train --game soccer --scenario half_field --task 2v1 --from formation --steps 20000 -o {out}"
    report = printed_json(capsys, line)
    assert report["goal_difference"] > 0.8 * report["teacher_goal_difference"] > 0.5
    assert report["curve"][0]["goal_difference"] > 0.5
    more = printed_json(capsys, f"train --resume --steps 40000 -o {out}")
    assert more["steps"] > report["steps"]
    assert dispatch(["info", str(out)]) == 0
    advice = capsys.readouterr().out.partition("keepaway run ")[2].strip()
    assert printed_json(capsys, f"run {advice} --episodes 200")["wins"]["left"] > 100


def test_defenders_can_be_trained_at_the_level_of_commands():
    settings = {"lesson_steps": 4000, "worlds": 16, "units": 32}
    trained = keepaway.train(
        "formation", **ATTACK, team="right", actions="commands", steps=1000, settings=settings
    )
    assert -1 <= trained.goal_difference.mean <= 0
    assert (trained.env_options["right"], len(trained.pupils[0].layers[-1][1])) == ("agent", 13)


@pytest.mark.parametrize(
    ("start", "options", "words"),
    [
        ((), {"method": "sarsa"}, "by ppo"),
        (("krislet",), {"actions": "macro"}, "only commands"),
        (("hand",), {}, "formation"),
        (("learned",), {}, "keepaway"),
        ((), {"team": "takers"}, "left, right"),
    ],
)
def test_training_that_cannot_be_done_is_refused(start, options, words):
    with pytest.raises(InputError, match=words):
        keepaway.train(*start, **ATTACK, **options, steps=10)


def test_a_clone_of_formations_decisions_holds_its_own_against_it(tmp_path):
    game = {"game": "soccer", "task": "4v4"}
    keepaway.run(**game, episodes=4, record=tmp_path)
    clone = keepaway.imitate(tmp_path, level="decision", episodes="0:3")
    assert keepaway.score(clone, tmp_path, episodes="3:").accuracy > 0.7
    assert keepaway.run(**game, left=clone, episodes=20).goal_difference.mean > -4
    assert "shoot" in str(keepaway.explain(clone))


def test_waits_are_learned_but_not_scored(games):
    clone, frames = keepaway.imitate(games[0], team="krislet"), load_trace(games[0]).frames()
    sent = sum(np.count_nonzero(frames[f"right_{number}_command"] != "") for number in range(3))
    assert keepaway.score(clone, games[0])["examples"] == sent
    assert "wait" in str(keepaway.explain(clone))


def test_small_teams_take_penalties_in_rounds_and_the_tally_is_kept(capsys, tmp_path):
    params = {"nr_normal_halfs": 0, "nr_extra_halfs": 0}
    keepaway.run(game="soccer", task="2v2", params=params, episodes=6, record=tmp_path)
    assert max(episode["left_penalties"][-1] for episode in load_trace(tmp_path).episodes) > 2
    assert min(keepaway.info(tmp_path)["shoot_out_goals"]) > 6
    assert dispatch(["info", str(tmp_path)]) == 0
    assert "Shoot-outs" in capsys.readouterr().out


def test_attackers_start_around_a_ball_that_is_placed():
    policy = load_policy("formation", task="2v0")
    env = soccer_v0.parallel_env(**policy.env_options, starts={"ball": (45, 0)})
    env.reset(seed=0)
    assert 20 < (env.state() * env.state_scales)[env.state_names.index("left_0_x")] <= 52.5


def test_the_first_soccer_files_still_open_and_play():
    folder = Path(__file__).parents[1] / "data" / "soccer-format-1"
    (episode,) = load_trace(folder / "trace").episodes
    assert (episode.length, episode.ending, episode["left_score"][-1]) == (67, "goal", 1)
    for level, least in (("command", 40), ("decision", 140)):
        assert keepaway.run(**ATTACK, left=folder / f"{level}.npz", episodes=200).wins["left"] > least
