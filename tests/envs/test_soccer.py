"""Soccer's environments: steps, rewards, scenarios and options."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

import keepaway
from keepaway import InputError
from keepaway.envs import keepaway_v0, soccer_v0
from keepaway.envs.sb3 import make_vec_env

QUIET = {"player_rand": 0, "ball_rand": 0, "kick_rand": 0}
BRIEF = {"half_time": 20, "extra_half_time": 5}


def play_scripts(env, seed=0, **scripts):
    """The returns and the last info."""
    env.reset(seed=seed)
    returns = dict.fromkeys(env.agents, 0.0)
    while env.agents:
        _, rewards, _, _, infos = env.step(env.scripted_actions(**scripts))
        returns = {agent: total + rewards[agent] for agent, total in returns.items()}
    return returns, next(iter(infos.values()))


def commands(env, **parts):
    row = {name: parts.get(name, 0.0) for name in env.action_names}
    return np.array([*row.values()], np.float32)


def named(env, observation):
    return dict(zip(env.feature_names, (observation * env.feature_scales).tolist(), strict=True))


def test_the_defaults_are_a_full_match_against_formation():
    env = soccer_v0.parallel_env()
    assert env.possible_agents == [f"left_{n}" for n in range(11)]
    assert (env.options.vision, set(env.options.right), env.metadata["name"]) == (
        "cone_sync",
        {"formation"},
        "soccer_v0",
    )


@pytest.mark.parametrize("actions", ["macro", "skills", "commands"])
@pytest.mark.parametrize(
    "game", [{"task": "4v3", "max_cycles": 1200}, {"scenario": "half_field", "task": "3v3"}]
)
def test_following_the_script_plays_the_game_of_run_and_pays_its_goals(actions, game):
    result = keepaway.run(game="soccer", episodes=1, seed=5, **game)
    returns, info = play_scripts(soccer_v0.parallel_env(actions=actions, right="agent", **game), seed=5)
    left, right = result.scores[0].tolist()
    assert info["score"] == [left, right]
    assert info["winner"] == {1: "left", -1: "right", 0: None}[result.winners[0]]
    assert (returns["left_1"], returns["right_0"]) == (left - right, right - left)
    assert result.ends[info["ending"]] == 1


def test_krislet_can_be_asked_where_its_percepts_are_shown():
    game = {"task": "2v2", "max_cycles": 1500, "left": "krislet2"}
    env = soccer_v0.parallel_env(**game, right="agent", observations="see", actions="commands")
    scores = keepaway.run(game="soccer", **game, right="krislet", episodes=1).scores
    assert play_scripts(env, right="krislet")[1]["score"] == scores[0].tolist() != [0, 0]
    with pytest.raises(InputError, match="observations='see'"):
        play_scripts(soccer_v0.parallel_env(task="2v2"), left="krislet")


@pytest.mark.parametrize("observations", ["features", "belief", "see", "qsr"])
def test_a_game_turned_half_round_looks_the_same_to_the_other_team(observations):
    places = {
        "left_0": (-45, 2, 10),
        "left_1": (3.3, -8.1, 35),
        "right_0": (44, 1, 170),
        "right_1": (9, -2, -150),
    }
    swapped = {"left": "right", "right": "left"}
    turned = {
        swapped[name[:-2]] + name[-2:]: (-x, -y, (body + 360) % 360 - 180)
        for name, (x, y, body) in places.items()
    }
    seen = []
    for team, starts in (("left", places | {"ball": (6, -5)}), ("right", turned | {"ball": (-6, 5)})):
        env = soccer_v0.parallel_env(
            task="2v2",
            starts=starts,
            right="agent",
            actions="commands",
            observations=observations,
            params=QUIET,
        )
        seen.append(env.reset(seed=0)[0][f"{team}_1"])
    # Whether a far player's number is read is left to chance.
    near = [not name.startswith(("other_1", "other_3", "player_2", "player_3")) for name in env.feature_names]
    np.testing.assert_allclose(seen[0][near], seen[1][near], atol=2e-3)
    assert observations != "see" or named(env, seen[1])["g_r_seen"] == 1


def test_observations_tell_the_mode_the_score_and_the_role():
    env = soccer_v0.parallel_env(task="2v2", right="agent", actions="skills", params={"start_goal_r": 2})
    shown = {agent: named(env, row) for agent, row in env.reset(seed=0)[0].items()}
    left, right = shown["left_1"], shown["right_0"]
    assert (left["match_our_restart"], right["match_their_restart"], left["match_play_on"]) == (1, 1, 0)
    assert (left["match_lead"], right["match_lead"]) == pytest.approx((-2, 2))
    assert (left["self_is_keeper"], right["self_is_keeper"], left["self_has_ball"]) == (0, 1, 1)
    assert right["match_goal_distance"] == pytest.approx(101.5, abs=0.5)


def test_the_goal_opening_is_the_widest_gap_between_posts_and_opponents():
    starts = {"ball": (0, 0), "left_0": (42.5, 0, 0), "right_0": (52.5, 2, 180)}
    env = soccer_v0.parallel_env(task="1v1", starts=starts, vision="true", actions="skills")
    shown = named(env, env.reset(seed=0)[0]["left_0"])
    assert shown["self_goal_opening"] == pytest.approx(
        np.degrees(np.arctan(0.701) + np.arctan(0.2)), abs=0.01
    )


def test_a_goalie_catches_and_a_tackle_wins_the_ball_and_costs_cycles():
    starts = {"ball": (-48, 0), "left_0": (-49, 0, 0), "left_1": (-46.5, 0.3, 180)}
    env = soccer_v0.parallel_env(
        task="2v1", actions="commands", starts=starts, params=QUIET, right="sprinter"
    )

    def after(*steps):
        env.reset(seed=1)
        for agent, parts in steps:
            observations = env.step(
                dict.fromkeys(env.agents, commands(env)) | {agent: commands(env, **parts)}
            )[0]
        state = dict(zip(env.state_names, env.state() * env.state_scales, strict=True))
        return state, named(env, observations["left_0"])

    assert after(("left_0", {"catch": 1}))[1]["match_our_restart"] == 1
    tackle, dash = ("left_1", {"tackle": 1}), ("left_1", {"dash": 1, "dash_power": 1})
    assert after(tackle)[0]["ball_vx"] < -1
    assert after(tackle, dash)[0]["left_1_vx"] == 0 > after(dash)[0]["left_1_vx"]


def test_each_shaping_term_pays_what_it_names():
    starts = {"ball": (0.5, 0), "left_0": (0, 0, 0), "right_0": (-40, 20, 0)}
    paid = {}
    for term in ("ball_to_goal", "to_ball", "possession", "kick", "win"):
        env = soccer_v0.parallel_env(
            task="1v1",
            right="agent",
            actions="commands",
            starts=starts,
            params=QUIET,
            shaping={term: 2},
            max_cycles=1,
        )
        env.reset(seed=0)
        rewards = env.step({"left_0": commands(env, kick=1, kick_power=0.5), "right_0": commands(env)})[1]
        paid[term] = rewards["left_0"], rewards["right_0"]
    rolled = 50 * 0.027 * (1 - 0.25 * 0.115 / 0.7)
    assert paid["ball_to_goal"] == pytest.approx((2 * rolled, -2 * rolled))
    assert paid["to_ball"][0] == pytest.approx(-2 * rolled)
    assert (paid["possession"], paid["kick"], paid["win"]) == ((2, -2), (2, 0), (0, 0))


def test_a_level_match_goes_through_extra_time_to_a_shoot_out_that_pays_only_for_the_win():
    level = {"task": "5v5", "params": {"half_time": 1, "extra_half_time": 1}, "shaping": {"win": 3}}
    returns, info = play_scripts(soccer_v0.parallel_env(**level), seed=2)
    assert (info["ending"], info["score"]) == ("time_over", [0, 0])
    assert returns["left_0"] == {"left": 3, "right": -3, None: 0}[info["winner"]]
    result = keepaway.run(game="soccer", **level, episodes=40)
    assert min(result.wins.values()) > 5
    assert not result.scores.any()


def test_half_field_offence_starts_and_ends_as_described():
    env = gymnasium.make_vec("keepaway/Soccer-v0", 300, scenario="half_field", task="3v2", actions="skills")
    env.reset(seed=0)
    state = dict(zip(env.state_names, (env.state() * env.state_scales).T, strict=True))
    assert 0 <= state["ball_x"].min() < 1 < 9.5 < state["ball_x"].max() <= 10.5
    assert 25 < abs(state["ball_y"]).max() <= 27.2
    assert (state["right_0_x"] == pytest.approx(52.5), state["right_1_x"].min() >= 42) == (True, True)
    ends = keepaway.run(game="soccer", scenario="half_field", episodes=300).ends
    assert min(ends["goal"], ends["taken"], ends["out"]) > 10
    idle = keepaway.run(game="soccer", scenario="half_field", task="1v0", left="sprinter", episodes=20)
    assert (idle.ends["untouched"] > 15, idle.lengths.min(), idle.wins["right"]) == (True, 101, 20)


def test_player_types_differ_on_request_and_their_players_allow_for_it():
    assert soccer_v0.parallel_env(task="3v2", player_types="mixed").options.types()[1] == [0, 1, 2, 0, 1]
    game = {"game": "soccer", "task": "5v5", "right": "krislet", "episodes": 2, "max_cycles": 2000}
    usual, mixed = (keepaway.run(**game, player_types=types) for types in ("default", "mixed"))
    assert usual.scores.tolist() != mixed.scores.tolist()
    assert mixed.goals["left"].mean > 0.6 * usual.goals["left"].mean


def test_stable_baselines3_is_told_each_rows_own_return():
    env = make_vec_env(
        3, seed=0, game="soccer", scenario="half_field", actions="skills", shaping={"to_ball": 1}
    )
    env.reset()
    totals, reported = np.zeros(env.num_envs), 0
    for _ in range(200):
        _, rewards, dones, infos = env.step(env.scripted_actions())
        totals += rewards
        for row in np.flatnonzero(dones):
            assert infos[row]["episode"]["r"] == pytest.approx(totals[row], abs=1e-3)
            totals[row], reported = 0, reported + 1
    assert reported > 6


def test_a_copy_or_a_saved_state_plays_on_alike():
    env = gymnasium.make(
        "keepaway/Soccer-v0", task="3v3", actions="skills", right="krislet", params=BRIEF
    ).unwrapped
    env.reset(seed=0)

    def onward(own):
        return [own.step(own.scripted_actions())[0].tolist() for _ in range(130)]

    onward(env)
    twins, state = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))], env.get_state()
    expected = onward(env)
    env.set_state(state)
    assert [onward(own) for own in (*twins, env)] == [expected] * 3


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"keepers": "hand"}, "left and right"),
        ({"task": "12v11"}, "LvR"),
        ({"task": "3v0"}, "half_field"),
        ({"task": "0v3", "scenario": "half_field"}, "LvR"),
        ({"scenario": "hfo"}, "match, half_field"),
        ({"right": "hand"}, "formation, krislet"),
        ({"right": "learned"}, "learned for keepaway"),
        ({"right": 5}, "task"),
        ({"left": ["agent"] * 3}, "11 on the left"),
        ({"left": "formation"}, "at least one"),
        ({"actions": "kicks"}, "macro, skills, commands"),
        ({"region": 30}, "whole pitch"),
        ({"region": 10, "scenario": "half_field"}, "20 x 20"),
        ({"starts": "random_corner"}, "usual"),
        ({"starts": {"keeper_0": (0, 0)}}, "left_0"),
        ({"starts": {"ball": (-5, 0)}, "scenario": "half_field"}, "in the region"),
        ({"shaping": {"speed": 1}}, "ball_to_goal"),
        ({"shaping": {"kick": float("nan")}}, "weight of kick"),
        ({"shaping": "to_ball"}, "weights by name"),
        ({"player_types": {"left_0": 18}}, "0 to 17"),
        ({"player_types": True}, "default, mixed"),
        ({"goalies": "yes"}, "true or false"),
        ({"params": {"keepaway": True}}, "keepaway=false"),
        ({"params": {"nr_normal_halfs": -1}}, "nr_normal_halfs"),
        ({"game": "keepaway"}, "soccer_v0 plays soccer"),
    ],
    ids=str,
)
def test_bad_options_are_named(options, words):
    with pytest.raises(InputError, match=words):
        soccer_v0.parallel_env(**options)


def test_soccers_options_point_to_soccer():
    with pytest.raises(InputError, match="option of soccer"):
        keepaway_v0.parallel_env(left="krislet")
    with pytest.raises(InputError, match="one team"):
        gymnasium.make("keepaway/Soccer-v0", right="agent")
