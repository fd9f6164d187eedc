import copy
import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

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
    del infos[first]["action_mask"]
    return total, terminated[first], truncated[first], infos[first]


@pytest.mark.parametrize(
    "options", [{}, {"task": "5v4", "vision": "cone"}, {"keepers": ["hand", "agent", "hand"]}]
)
def test_pettingzoo_accepts_it(options):
    parallel_api_test(keepaway_v0.parallel_env(**options), num_cycles=300)
    parallel_seed_test(lambda: keepaway_v0.parallel_env(**options))


@pytest.mark.filterwarnings("ignore:Environment has not defined a render")
def test_pettingzoos_stricter_aec_check_accepts_it():
    api_test(parallel_to_aec(keepaway_v0.parallel_env()), num_cycles=300)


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


def test_a_lost_ball_terminates_and_a_time_limit_truncates():
    env = keepaway_v0.parallel_env()
    length, *flags, info = finish(env, *env.reset(seed=1))
    assert (flags, info["decides"], info["ending"] in ("out", "taken")) == ([True, False], None, True)
    env.max_cycles = int(length)
    assert finish(env, *env.reset(seed=1)) == (length, True, False, info)
    env.max_cycles = int(length) - 1
    assert finish(env, *env.reset(seed=1)) == (
        length - 1,
        False,
        True,
        {"decides": None, "ending": "cut_off"},
    )


def test_an_episode_with_no_decision_ends_on_its_first_step():
    env = keepaway_v0.parallel_env(max_cycles=1, vision="cone")
    _, infos = env.reset(seed=0)
    assert (infos["keeper_0"]["decides"], len(env.agents)) == (None, 3)
    _, rewards, _, truncated, _ = env.step({})
    assert (rewards["keeper_0"], truncated["keeper_0"], env.agents) == (1, True, [])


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


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_in_mid_episode_plays_on_alike(clone):
    env = keepaway_v0.parallel_env()
    start = env.reset(seed=3)
    twin = clone(env)
    twin.max_cycles = 5000
    assert finish(twin, *start) == finish(env, *start)
    assert finish(twin, *twin.reset()) == finish(env, *env.reset())


@pytest.mark.parametrize("action", [3, -1, 0.5, float("nan"), "hold", None, np.zeros(2)])
def test_a_bad_action_is_refused_and_loses_nothing(action):
    env = keepaway_v0.parallel_env()
    start = env.reset(seed=3)
    with pytest.raises(InputError, match="must be a whole number from 0 to 2"):
        env.step(dict.fromkeys(env.agents, action))
    with pytest.raises(InputError, match="must decide"):
        env.step({})
    assert finish(env, *start)[0] == keepaway.run(episodes=1, seed=3).lengths[0]


def test_step_needs_an_episode():
    with pytest.raises(InputError, match="call reset"):
        keepaway_v0.parallel_env().step({})
