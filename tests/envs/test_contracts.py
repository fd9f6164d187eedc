"""The libraries' own checks, for every registered environment and every option. Warnings are errors."""

import itertools
from functools import partial

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo import test as zoo
from pettingzoo.test.state_test import state_test
from pettingzoo.utils import aec_to_parallel
from stable_baselines3.common import env_checker as sb3
from users import Chaser, Coin

import keepaway

pytestmark = pytest.mark.usefixtures("unpaced_windows")

IDS = [name for name in gymnasium.registry if name.startswith(f"{keepaway.__name__}/")]
OPTIONS = [
    *(
        {"actions": actions, "observations": observations, "vision": vision}
        for actions, observations, vision in itertools.product(
            ("macro", "skills", "commands"),
            ("features", "belief", "see"),
            ("360", "cone", "cone_sync", "true"),
        )
        if (observations, vision) != ("see", "true")
    ),
    {"observations": "qsr"},
    {"observations": "qsr", "actions": "skills", "vision": "true", "task": "4v3"},
    {"observations": "qsr", "actions": "commands", "vision": "cone", "takers": "agent"},
    {"task": "1v1"},
    {"actions": "kicks"},
    {
        "actions": "kicks",
        "task": "4v3",
        "observations": "belief",
        "keepers": ["agent", "hand", "agent", Coin()],
    },
    {"task": "4v3", "takers": "press", "preset": "v15", "starts": "random_corner"},
    {"task": "5v4", "region": (40, 25), "params": {"ball_decay": 0.9}, "starts": {"ball": (0, 0)}},
    {"task": "11v11", "actions": "skills", "observations": "belief", "takers": "agent"},
    {"task": "2v4", "actions": "skills", "takers": "agent", "overlay": "taker_3"},
    {"actions": "commands", "takers": "agent", "max_cycles": 20},
    {"actions": "commands", "observations": "see", "keepers": "hand", "takers": ["agent", "press"]},
    {"keepers": ["random", "agent", Coin()], "takers": Chaser()},
]
_SMALL = {"task": "3v2", "max_cycles": 150}
SOCCER_OPTIONS = [
    {"max_cycles": 300},
    *(
        _SMALL | {"actions": actions, "observations": observations, "vision": vision}
        for (actions, observations), vision in zip(
            itertools.product(("macro", "skills", "commands"), ("features", "belief", "see", "qsr")),
            itertools.cycle(("cone_sync", "true", "cone", "360")),
        )
    ),
    {"actions": "skills", "right": "agent", "player_types": "mixed", "max_cycles": 40, "overlay": "right_3"},
    {
        "task": "1v1",
        "actions": "commands",
        "params": {"half_time": 2, "extra_half_time": 1},
        "right": "krislet",
    },
    {"scenario": "half_field", "shaping": {"ball_to_goal": 0.1, "to_ball": 0.1}},
    {"scenario": "half_field", "task": "1v0", "actions": "commands", "region": (30, 40)},
    {"scenario": "half_field", "task": "3v3", "actions": "skills", "left": "krislet2", "right": "agent"},
    _SMALL | {"left": ["random", "agent", Coin()], "goalies": False, "starts": {"ball": (-9, 0)}},
]
each_game = pytest.mark.parametrize(
    ("name", "options"),
    [
        pytest.param(name, options, id="-".join(map(str, options.values()))[:40])
        for name, choices in zip(IDS, (OPTIONS, SOCCER_OPTIONS), strict=True)
        for options in choices
    ],
)


def test_it_is_registered():
    assert IDS == ["keepaway/Keepaway-v0", "keepaway/Soccer-v0"]


@each_game
def test_pettingzoo_accepts_it(name, options):
    options = {"max_cycles": 150} | options
    parallel, aec = (partial(pettingzoo.make, kind, name, **options) for kind in ("parallel", "aec"))
    zoo.parallel_api_test(parallel(), num_cycles=160)
    zoo.parallel_api_test(aec_to_parallel(aec()), num_cycles=30)
    zoo.api_test(aec(), num_cycles=160)
    zoo.parallel_seed_test(parallel, num_cycles=20)
    zoo.seed_test(aec, num_cycles=20)
    state_test(aec(), parallel())
    zoo.render_test(aec)


@each_game
def test_gymnasium_and_stable_baselines3_accept_it(name, options):
    check_env(gymnasium.make(name, **options).unwrapped)
    sb3.check_env(gymnasium.make(name, render_mode="rgb_array", **options), skip_render_check=False)


@each_game
def test_the_batch_is_what_gymnasium_makes_of_single_environments(name, options):
    options = options | {"max_cycles": 25}
    for mode in ("NextStep", "SameStep"):
        native = gymnasium.make_vec(name, 3, autoreset_mode=mode, **options)
        usual = gymnasium.make_vec(name, 3, "sync", {"autoreset_mode": mode}, **options)
        assert native.metadata["autoreset_mode"] == usual.metadata["autoreset_mode"]
        assert (native.observation_space, native.action_space) == (
            usual.observation_space,
            usual.action_space,
        )
        np.testing.assert_equal(native.reset(seed=4)[0], usual.reset(seed=4)[0])
        native.action_space.seed(0)
        for _ in range(55):
            actions = native.action_space.sample()
            ours, theirs = native.step(actions), usual.step(actions)
            assert ours[0] in native.observation_space
            np.testing.assert_equal(ours[:4], theirs[:4])
            assert by_world(native, ours[4]) == by_world(usual, theirs[4])


def by_world(env, infos):
    return repr(
        [
            sorted_items(info)
            for info in gymnasium.wrappers.vector.DictInfoToList(env)._convert_info_to_list(infos)
        ]
    )


def sorted_items(value):
    if isinstance(value, dict):
        return sorted((key, sorted_items(item)) for key, item in value.items())
    return np.asarray(value).tolist()
