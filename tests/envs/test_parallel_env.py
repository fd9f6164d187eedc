import numpy as np
import pytest

import keepaway
from keepaway import InputError
from keepaway.envs import keepaway_v0


def hand(env, observation):
    """The benchmark's rule, written from its description."""
    values = dict(zip(env.feature_names, observation * env.feature_scales.astype(float), strict=True))
    mates = range(2, len(env.options.keepers) + 1)
    scores = [90] + [4 * values[f"min_dist_K{k}_T"] + values[f"min_angle_K{k}_T"] for k in mates]
    return 0 if values["dist_K1_T1"] > 5.001 else int(np.argmax(scores))


def finish(env, observations, infos):
    """Play to the end by hand. Give the return, and the last step's flags and info."""
    total, first = 0, env.possible_agents[0]
    while env.agents:
        agent = infos[first]["decides"]
        actions = {agent: hand(env, observations[agent])} if agent else {}
        observations, rewards, terminated, truncated, infos = env.step(actions)
        assert all(env.observation_space(name).contains(row) for name, row in observations.items())
        assert len(set(rewards.values())) == 1
        total += rewards[first]
    return total, terminated[first], truncated[first], infos[first]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"task": "4v3"},
        {"vision": "cone_sync"},
        {"vision": "true"},
        {"keepers": ["agent", "hand", "agent"]},
    ],
)
def test_returns_are_the_lengths_that_run_gives_for_the_seed(options):
    env = keepaway_v0.parallel_env(**options)
    returns = [finish(env, *env.reset(seed=None if episode else 5))[0] for episode in range(30)]
    assert returns == keepaway.run(episodes=30, seed=5, **options | {"keepers": "hand"}).lengths.tolist()


@pytest.mark.parametrize(("task", "size"), [("1v1", 3), ("3v2", 13), ("4v3", 19), ("5v4", 25), ("11v11", 63)])
def test_the_first_observation_is_filled_in_and_named(task, size):
    env = keepaway_v0.parallel_env(task=task)
    observations, infos = env.reset(seed=0)
    row = observations[infos["keeper_0"]["decides"]]
    assert row.shape == (size,) == (len(set(env.feature_names)),)
    assert (row > 0).sum() > 0.8 * size


def test_unseeded_envs_differ():
    first, second = (keepaway_v0.parallel_env().reset()[0]["keeper_0"] for _ in range(2))
    assert not np.array_equal(first, second)


def test_only_the_keeper_who_decides_needs_an_action():
    env = keepaway_v0.parallel_env()
    decides = env.reset(seed=3)[1]["keeper_0"]["decides"]
    with pytest.raises(InputError, match=f"{decides} must decide"):
        env.step({agent: 0 for agent in env.agents if agent != decides})
    assert env.step(dict.fromkeys(env.agents) | {decides: 0})[1][decides] > 0
