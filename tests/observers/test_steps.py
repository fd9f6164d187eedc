"""An episode's steps are those that an environment gave and took."""

import re

import numpy as np
import pytest

from keepaway import InputError, run
from keepaway.envs import keepaway_v0
from keepaway.observers import Recorder, load_trace

# Both keepers can reach the ball at once.
CROWDED = {"ball": (0, 0), "keeper_0": (-0.5, 0, 0), "keeper_1": (0.5, 0, 180)}
# A taker has the ball before any keeper can reach it.
HOPELESS = {"ball": (0, 0), "taker_0": (0.5, 0, 180), "keeper_0": (-9, -9)}


def play(env, episodes, seed=3, choose=None):
    """For each episode: its observations, and each step's actions, rewards, decider and end flags."""
    played = []
    for number in range(episodes):
        observations, infos = env.reset(seed=None if number else seed)
        shown, taken = [observations], []
        while env.agents:
            decides, actions = infos[env.agents[0]].get("decides"), (choose or env.scripted_actions)()
            observations, rewards, terminated, truncated, infos = env.step(actions)
            shown.append(observations)
            taken.append((actions, rewards, decides, (all(terminated.values()), all(truncated.values()))))
        played.append((shown, *zip(*taken, strict=True)))
    env.close()
    return played


def by_agent(steps, agent):
    return np.array([step[agent] for step in steps])


def has_tie(observations, names):
    """Which rows of features have two players equally far from K1, counting K1 itself."""
    distances = np.sort(observations[:, [bool(re.fullmatch(r"dist_K1_[KT]\d", name)) for name in names]])
    return ((np.diff(distances, prepend=0) < 1e-6) & (distances >= 0)).any(axis=1)


def assert_same_steps(steps, played, tolerance=0.0, skipped=0):
    shown, actions, rewards, decides, flags = played
    assert steps.agents == tuple(shown[0])
    assert len(steps) == len(actions)
    assert (steps.terminated, steps.truncated) == flags[-1]
    assert steps.decides in (None, decides)
    for agent in steps.agents:
        acts = [steps.decides is None or who == agent for who in decides]
        given = by_agent(actions, agent)
        assert steps.observations[agent].dtype == np.float32
        seen = by_agent(shown, agent)
        may_swap = (
            has_tie(seen, steps.feature_names) & (np.array([*decides, None]) != agent) & bool(tolerance)
        )
        rows = np.flatnonzero(~may_swap)[int(skipped) :]
        assert len(rows) > len(seen) / 4
        assert steps.observations[agent].shape == seen.shape
        errors = abs(steps.observations[agent][rows] - seen[rows])
        is_angle = np.char.endswith(steps.feature_names, "_angle") & bool(tolerance)  # -1 and 1 are the same.
        np.testing.assert_allclose(
            np.where(is_angle, np.minimum(errors, 2 - errors), errors), 0, atol=tolerance
        )
        np.testing.assert_array_equal(steps.actions[agent][acts], given[acts])
        np.testing.assert_array_equal(steps.rewards[agent], by_agent(rewards, agent))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"observations": "see", "keepers": ["hand", "agent", "agent"], "max_cycles": 60},
        {"actions": "skills", "observations": "belief", "takers": "agent", "vision": "cone"},
        {"actions": "skills", "observations": "qsr", "max_cycles": 30},
        {"actions": "commands", "task": "4v3", "max_cycles": 50},
    ],
    ids=str,
)
def test_a_recorded_environment_is_given_back_exactly(options, tmp_path):
    played = play(Recorder(keepaway_v0.parallel_env(**options), tmp_path), 4)
    trace = load_trace(tmp_path)
    assert [(episode.seed, episode.number) for episode in trace] == [(3, number) for number in range(4)]
    for episode, expected in zip(trace, played, strict=True):
        assert_same_steps(episode.steps(), expected)


def test_commands_beyond_the_box_are_kept_as_given(tmp_path):
    env, rng = keepaway_v0.parallel_env(actions="commands", max_cycles=9), np.random.default_rng(0)
    (played,) = play(
        Recorder(env, tmp_path),
        1,
        choose=lambda: {agent: rng.normal(size=9).astype(np.float32) for agent in env.agents},
    )
    assert_same_steps(load_trace(tmp_path).episodes[0].steps(), played)


def test_two_keepers_who_decide_in_one_cycle_take_a_step_each(tmp_path):
    (played,) = play(Recorder(keepaway_v0.parallel_env(starts=CROWDED, vision="true"), tmp_path), 1)
    steps = load_trace(tmp_path).episodes[0].steps()
    assert (steps.decides[:2], steps.cycles[:2].tolist()) == (("keeper_0", "keeper_1"), [0, 0])
    assert_same_steps(steps, played)


def test_an_episode_without_a_decision_is_one_step(tmp_path):
    (played,) = play(Recorder(keepaway_v0.parallel_env(starts=HOPELESS), tmp_path), 1)
    episode = load_trace(tmp_path).episodes[0]
    steps = episode.steps()
    assert (steps.decides, steps.rewards["keeper_2"].tolist()) == ((None,), [episode.length])
    assert_same_steps(steps, played)


def test_an_episode_that_was_left_is_truncated_at_its_last_step(tmp_path):
    with Recorder(keepaway_v0.parallel_env(), tmp_path) as env:
        env.reset(seed=1)
        env.reset(seed=1)
        rewards = [env.step(env.scripted_actions())[1]["keeper_0"] for _ in range(2)]
    untouched, left = (episode.steps() for episode in load_trace(tmp_path).unfinished)
    assert (len(untouched), untouched.observations["keeper_0"].shape) == (0, (1, 13))
    assert (left.rewards["keeper_0"].tolist(), left.terminated, left.truncated) == (rewards, False, True)


@pytest.mark.parametrize(
    ("vision", "actions", "observations"),
    [
        ("360", "macro", "features"),
        ("cone", "macro", "belief"),
        ("360", "macro", "see"),
        ("cone", "skills", "features"),
        ("360", "commands", "belief"),
        ("true", "skills", "belief"),
    ],
)
def test_scripted_play_gives_the_steps_of_an_agent_who_follows_the_script(
    vision, actions, observations, tmp_path
):
    run(episodes=3, seed=3, vision=vision, record=tmp_path, percepts=observations == "see")
    takers = "hand" if actions == "macro" else "agent"
    env = keepaway_v0.parallel_env(vision=vision, actions=actions, observations=observations, takers=takers)
    # A player who acts from cycle 0 is first shown an extra look, which no trace has.
    skipped = actions != "macro" and vision != "true"
    for episode, played in zip(load_trace(tmp_path), play(env, 3), strict=True):
        steps = episode.steps(actions, observations, agents=env.possible_agents)
        assert_same_steps(steps, played, tolerance=1e-4, skipped=skipped)


def test_a_macro_recording_can_be_had_cycle_by_cycle(tmp_path):
    play(Recorder(keepaway_v0.parallel_env(), tmp_path), 1)
    (played,) = play(keepaway_v0.parallel_env(actions="skills"), 1)
    assert_same_steps(load_trace(tmp_path).episodes[0].steps("skills"), played, tolerance=1e-4, skipped=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"actions": "skills"}, "keeper_0 gave commands itself"),
        ({"actions": "macro"}, "keeper_0 gave commands itself"),
        ({"actions": "macro", "agents": "taker_0"}, "a taker needs skills or commands"),
        ({"observations": "see"}, "percepts are recorded only on request"),
        ({"observations": "pixels"}, "choose from features, belief, see"),
        ({"agents": ["keeper_7"]}, "unknown agent 'keeper_7'"),
    ],
)
def test_steps_that_a_trace_cannot_give_are_refused(arguments, cause, tmp_path):
    play(Recorder(keepaway_v0.parallel_env(actions="commands", max_cycles=3), tmp_path), 1)
    with pytest.raises(InputError, match=cause):
        load_trace(tmp_path).episodes[0].steps(**arguments)
