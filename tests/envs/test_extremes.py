"""Whatever the checks let through is safe in the kernels."""

import os
import random
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import get_args, get_type_hints

import gymnasium
import numpy as np
from mutants import mutants, unpacked

from keepaway import InputError, run
from keepaway.envs.batch import Batch
from keepaway.envs.options import VISIONS, check_options
from keepaway.envs.soccer.options import FIXED_PARAMS
from keepaway.policies import load_policy
from keepaway.policies.interface import LEVELS, VIEWS
from keepaway.policies.learned.packing import Shelf
from keepaway.policies.learned.reading import unpack_policy
from keepaway.sim.params import Params
from keepaway.sim.soccer.rules import Rules
from keepaway.sim.task import KEEPAWAY, ROLES

GAMES, MATCHES = 600, 250
TESTS = Path(__file__).parents[1]
POLICIES = TESTS / "data" / "policy-format-1"


def extreme_values(rng, record):
    hints, values = get_type_hints(record, include_extras=True), {}
    for name in rng.sample(sorted(hints), rng.choice([0, 3, 10, min(30, len(hints))])):
        limits = None if hints[name] is bool else get_args(hints[name])[1]
        values[name] = rng.choice((limits.low, limits.high) if limits else (False, True))
    return values


def extreme_options(rng):
    params = extreme_values(rng, Params)
    task = f"{rng.choice([1, 2, 3, 11])}v{rng.choice([1, 2, 4, 11])}"
    actions = rng.choice([*LEVELS])
    return {
        "task": task,
        "keepers": rng.choice(["hand", "random", "agent"]),
        "takers": rng.choice(["hand", "press"] if actions in ("macro", "kicks") else ["press", "agent"]),
        "vision": rng.choice(list(VISIONS)),
        "actions": actions,
        "observations": rng.choice(VIEWS),
        "params": params,
        "max_cycles": 300,
    }


def extreme_soccer(rng):
    options, actions = extreme_options(rng), rng.choice(["macro", "skills", "commands"])
    del options["keepers"], options["takers"]
    params = {name: value for name, value in options["params"].items() if name not in FIXED_PARAMS}
    short = {"half_time": 3, "extra_half_time": 1} if rng.random() < 0.5 else {}
    teams = ["formation", "krislet", "krislet2", "sprinter", "random"]
    return options | {
        "game": "soccer",
        "scenario": rng.choice(["match", "match", "half_field"]),
        "goalies": rng.random() < 0.7,
        "player_types": rng.choice(["default", "default", "mixed"]),
        "actions": actions,
        "left": rng.choice([*teams, *["agent"] * 3]),
        "right": rng.choice(teams),
        "params": params | short | extreme_values(rng, Rules),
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
    env = gymnasium.make_vec(f"keepaway/{options.get('game', KEEPAWAY).title()}-v0", 2, **options)
    env.reset(seed=seed)
    env.action_space.seed(seed)
    for step in range(80):
        actions = env.scripted_actions() if step < 30 else env.action_space.sample()
        assert actions in env.action_space, options
        assert env.step(actions)[0] in env.observation_space, options
    assert env.state()[0] in env.state_space, options
    return env._session.batch


def play_extreme_games(draw, games):
    rng, played = random.Random(0), 0
    while played < games:
        options = draw(rng)
        try:
            batch = play_out(options, played)
        except InputError as error:
            assert re.search("must not exceed|is played with|sensed|a player type's", str(error))  # noqa: PT017
            continue
        for records in (batch.worlds, batch.players, batch.minds, batch.tracks):
            assert_finite(records, options)
        played += 1
    print(played, "games")


def play_clones():
    """At the parameters' limits, on any observation, and from files with any one field changed."""
    rng, played = random.Random(0), 0
    for path in sorted(POLICIES.rglob("*.npz")):
        clone = load_policy(path)
        width, team = clone.setting.width_of(clone.observations), f"{ROLES[KEEPAWAY][clone.setting.side]}s"
        beliefs = np.random.default_rng(0).uniform(-1, 1, (50, width)).astype(np.float32)
        assert np.isfinite(clone(beliefs)).all()
        for seed in range(15):
            options = extreme_options(rng) | {
                "task": "3v2",
                "keepers": "hand",
                "takers": "hand",
                team: clone,
                "max_cycles": 40,
            }
            with suppress(InputError):
                played += run(episodes=2, seed=seed, **options).episodes
        changed = [*mutants(unpacked(clone.content))]
        for packed in rng.sample(changed, 150):
            with suppress(InputError):
                mutant = unpack_policy(Shelf(packed), "mutant")
                assert np.isfinite(mutant(beliefs[:4])).all()
                played += run(**{team: mutant}, episodes=1, max_cycles=12).episodes
    print("clones played" if played > 200 else played)


def test_parameters_at_their_limits_keep_state_finite_and_indices_in_range():
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1", "PYTHONPATH": os.pathsep.join([str(TESTS), *sys.path])}
    done = subprocess.run(
        [sys.executable, __file__], env=checked, capture_output=True, text=True, check=False
    )
    assert done.stdout == f"{GAMES} games\n{MATCHES} games\nclones played\n", done.stderr


if __name__ == "__main__":
    play_extreme_games(extreme_options, GAMES)
    play_extreme_games(extreme_soccer, MATCHES)
    play_clones()
