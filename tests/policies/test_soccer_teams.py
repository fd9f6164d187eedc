"""The built-in soccer teams."""

import numpy as np
import pytest
from logs import FOLDER, SHARED, needs_shared

import keepaway
from keepaway.envs import soccer_v0
from keepaway.observers import load_trace
from keepaway.observers.rebuilding import percept_rows
from keepaway.policies import load_policy


def agreement(name, path):
    """The share of a proxy log's commands that a team gives too, from the picture before each."""
    policy = load_policy(name)
    env, frames = soccer_v0.parallel_env(**policy.env_options), load_trace(path).frames()
    (player,), names = frames.players, env.feature_names
    sent = frames[f"{player}_command"]
    rows = np.flatnonzero(np.isin(sent, ("dash", "turn", "kick")))
    end = names.index("match_goal_distance")
    # A log has columns for as many players as it ever saw at once.
    is_logged = [
        not own.startswith("player_") or f"{player}_senses_{'_'.join(own.split('_')[:2])}_team" in frames
        for own in names[:end]
    ]
    logged = np.flatnonzero(is_logged)
    shown = np.zeros((len(rows), len(names)), np.float32)
    shown[:, logged] = percept_rows(
        frames, rows, player, [names[at] for at in logged], env.feature_scales[logged]
    )
    ours = dict(zip(env.action_names, (policy(shown) * env.action_scales).T, strict=True))
    first, second = (frames[f"{player}_argument_{n}"][rows] for n in (1, 2))
    fits = {
        "dash": np.isclose(ours["dash_power"], first.clip(max=100), atol=0.01),
        "turn": np.isclose(ours["turn_moment"], first, atol=0.01),
        "kick": np.isclose(ours["kick_direction"], second, atol=0.01) & (ours["kick_power"] == first),
    }
    return np.mean(sum((sent[rows] == kind) & (ours[kind] > 0) & same for kind, same in fits.items()))


def test_krislet_gives_the_real_ones_commands():
    assert agreement("krislet", FOLDER / "krislet.lsf.gz") > 0.985


@needs_shared
@pytest.mark.parametrize(
    ("name", "log", "share"),
    [
        ("krislet", "krislet/game-a_l1", 0.9932),
        ("krislet", "krislet/game-a_r5", 0.9941),
        ("krislet", "krislet/game-b_l8", 0.9904),
        ("krislet", "krislet/game-b_r8", 0.9959),
        ("krislet", "krislet2/game-c_l1", 0.8685),
        ("krislet2", "krislet2/game-c_l1", 0.997),
    ],
)
def test_the_classics_fit_whole_logs_as_well_as_their_rules_do(name, log, share):
    """A few more fit here, since dashes are compared as the server caps them."""
    assert agreement(name, SHARED / "teacher-logs" / f"{log}.lsf.gz") == pytest.approx(share, abs=1.5e-3)


def frames_of(folder, **options):
    keepaway.run(game="soccer", record=folder, **{"episodes": 1} | options)
    return load_trace(folder).frames()


@pytest.mark.parametrize("vision", ["cone_sync", "cone", "true"])
def test_krislet_acts_every_second_cycle_and_does_not_cap_its_dash(tmp_path, vision):
    frames = frames_of(tmp_path, task="2v2", left="krislet", right="krislet", max_cycles=1500, vision=vision)
    for player in ("left_1", "right_0"):
        assert np.mean(frames[f"{player}_command"] != "") == pytest.approx(0.5, abs=0.01)
    assert frames["right_0_argument_1"].max() > 400
    assert frames["left_score"][-1] + frames["right_score"][-1] > 0


def test_sprinter_runs_laps_and_leaves_the_ball_alone(tmp_path):
    endless = {"half_time": -1, "drop_ball_time": 1}
    frames = frames_of(
        tmp_path, task="1v1", left="sprinter", right="sprinter", max_cycles=4000, params=endless
    )
    for player in frames.players:
        x = frames[f"{player}_x"]
        ends = np.sign(x[abs(x) > 51])
        assert np.count_nonzero(np.diff(ends)) >= 3
        assert "kick" not in frames[f"{player}_command"]


def test_formation_beats_krislet_from_either_side():
    games = [{"left": "formation", "right": "krislet"}, {"left": "krislet", "right": "formation"}]
    left, right = (keepaway.run(game="soccer", episodes=4, **teams) for teams in games)
    assert (left.wins["left"], right.wins["right"]) == (4, 4)
    assert min(left.goal_difference.mean, -right.goal_difference.mean) > 10


@pytest.mark.parametrize("team", ["formation", "krislet"])
def test_equal_teams_do_equally_well_from_either_side(team):
    result = keepaway.run(game="soccer", task="3v3", left=team, right=team, episodes=120)
    gap = result.goal_difference
    assert abs(gap.mean) < 1.5 * gap.ci95
    assert result.goals["left"].mean > 1


def test_formation_plays_something_like_soccer(tmp_path):
    frames = frames_of(tmp_path, max_cycles=3000)
    skills = np.stack([frames[f"{player}_skill"] for player in frames.players], axis=1)
    rows, kickers = np.nonzero((frames.each("events") & 0b110) == 0b010)
    is_pass = np.char.startswith(skills[rows[:-1] - 1, kickers[:-1]], "pass") & (np.diff(kickers) != 0)
    arrived = (kickers[:-1] < 11) == (kickers[1:] < 11)
    assert is_pass.sum() > 50
    assert arrived[is_pass].mean() > 0.55
    assert {"dribble", "shoot", "clear", "tackle", "catch"} <= set(skills.ravel())
    assert np.mean(frames["mode"] == "play_on") > 0.6
    x, y = frames.each("x"), frames.each("y")
    near_ball = np.hypot(x - frames["ball_x"][:, None], y - frames["ball_y"][:, None]) < 5
    assert near_ball.sum(axis=1).mean() < 4
    goalie, defence, midfield, attack = (x[:, own].mean() for own in np.split(np.arange(11), [1, 5, 8]))
    assert goalie + 10 < defence < midfield - 5 < attack - 10
    assert frames.each("recovery").min() > 0.9


def test_formation_is_never_left_holding_the_ball():
    assert keepaway.run(game="soccer", scenario="half_field", task="2v1", episodes=3000).ends["cut_off"] == 0


def test_formation_also_works_in_a_loop_of_ones_own():
    policy = load_policy("formation", role="right")
    env = soccer_v0.parallel_env(**policy.env_options | {"left": "krislet"}, task="4v3", max_cycles=1500)
    observations, _ = env.reset(seed=0)
    while env.agents:
        actions = dict(zip(observations, policy(np.array([*observations.values()])), strict=True))
        observations, _, _, _, infos = env.step(actions)
    left, right = infos["right_0"]["score"]
    assert right > left + 2


def test_the_first_kick_off_is_like_any_other_for_free_running_eyes():
    params = {"half_time": 60, "nr_extra_halfs": 0, "penalty_shoot_outs": False}
    teams = {"left": "krislet2", "right": "krislet2"}
    result = keepaway.run(game="soccer", task="3v3", vision="cone", params=params, episodes=1500, **teams)
    assert abs(result.goal_difference.mean) < 0.12
