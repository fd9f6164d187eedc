"""Whatever the checks let through is safe in the kernels."""

import os
import random
import subprocess
import sys
from typing import get_args, get_type_hints

import numpy as np

from keepaway import InputError
from keepaway.envs.batch import Batch
from keepaway.envs.options import VISIONS, check_options
from keepaway.sim.params import Params

GAMES = 600


def extreme_options(rng):
    hints = get_type_hints(Params, include_extras=True)
    params = {}
    for name in rng.sample(sorted(hints), rng.choice([0, 3, 10, 30])):
        limits = None if hints[name] is bool else get_args(hints[name])[1]
        params[name] = rng.choice((limits.low, limits.high) if limits else (False, True))
    task = f"{rng.choice([1, 2, 3, 11])}v{rng.choice([1, 2, 4, 11])}"
    keepers, vision = rng.choice(["hand", "random"]), rng.choice(list(VISIONS))
    return {"task": task, "keepers": keepers, "vision": vision, "params": params, "max_cycles": 300}


def assert_finite(records, options):
    if records.dtype.names:
        for name in set(records.dtype.names) - {"congestion"}:
            assert_finite(records[name], options)
    else:
        assert np.isfinite(records).all(), options


def play_extreme_games():
    rng, played = random.Random(0), 0
    while played < GAMES:
        options = extreme_options(rng)
        try:
            batch = Batch(check_options(options, agents=False), 2)
        except InputError:
            continue
        batch.start(played, [0, 1])
        while not batch.advance():
            pass
        for records in (batch.worlds, batch.players, batch.minds, batch.tracks):
            assert_finite(records, options)
        assert (np.abs(batch.observations) <= 1).all(), options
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
