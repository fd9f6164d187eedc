"""Whatever the checks let through is safe in the kernels."""

import os
import random
import subprocess
import sys
from typing import get_args, get_type_hints

import gymnasium
import numpy as np

from keepaway import InputError
from keepaway.envs.batch import Batch
from keepaway.envs.options import VISIONS, check_options
from keepaway.policies.interface import LEVELS, VIEWS
from keepaway.sim.params import Params

GAMES = 600


def extreme_options(rng):
    hints = get_type_hints(Params, include_extras=True)
    params = {}
    for name in rng.sample(sorted(hints), rng.choice([0, 3, 10, 30])):
        limits = None if hints[name] is bool else get_args(hints[name])[1]
        params[name] = rng.choice((limits.low, limits.high) if limits else (False, True))
    task = f"{rng.choice([1, 2, 3, 11])}v{rng.choice([1, 2, 4, 11])}"
    actions = rng.choice(LEVELS)
    return {
        "task": task,
        "keepers": rng.choice(["hand", "random", "agent"]),
        "takers": rng.choice(["hand", "press"] if actions == "macro" else ["press", "agent"]),
        "vision": rng.choice(list(VISIONS)),
        "actions": actions,
        "observations": rng.choice(VIEWS),
        "params": params,
        "max_cycles": 300,
    }


def assert_finite(records, options):
    if records.dtype.names:
        for name in set(records.dtype.names) - {"congestion"}:
            assert_finite(records[name], options)
    else:
        assert np.isfinite(records).all(), options


def play_out(options, seed):
    if "agent" not in options.values():
        batch = Batch(check_options(options, agents=False), 2)
        batch.start(seed, [0, 1])
        while not batch.advance():
            pass
        return batch
    env = gymnasium.make_vec("keepaway/Keepaway-v0", 2, **options)
    env.reset(seed=seed)
    env.action_space.seed(seed)
    for step in range(80):
        actions = env.scripted_actions() if step < 30 else env.action_space.sample()
        assert actions in env.action_space, options
        assert env.step(actions)[0] in env.observation_space, options
    assert env.state()[0] in env.state_space, options
    return env._session.batch


def play_extreme_games():
    rng, played = random.Random(0), 0
    while played < GAMES:
        options = extreme_options(rng)
        try:
            batch = play_out(options, played)
        except InputError as error:
            assert "must not exceed" in str(error) or "is played with" in str(error) or "sensed" in str(error)  # noqa: PT017
            continue
        for records in (batch.worlds, batch.players, batch.minds, batch.tracks):
            assert_finite(records, options)
        played += 1
    print(played, "games")


def test_parameters_at_their_limits_keep_state_finite_and_indices_in_range():
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run(
        [sys.executable, __file__], env=checked, capture_output=True, text=True, check=False
    )
    assert done.stdout == f"{GAMES} games\n", done.stderr


if __name__ == "__main__":
    play_extreme_games()
