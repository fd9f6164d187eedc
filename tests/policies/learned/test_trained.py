"""A trained policy is the same in the loop, in a user's hands, and in its file."""

import json
from pathlib import Path

import numpy as np
import pytest
from mutants import mutants, unpacked

from keepaway import InputError, explain, run
from keepaway.envs import keepaway_v0
from keepaway.policies import load_policy
from keepaway.policies.learned.packing import Shelf
from keepaway.policies.learned.reading import unpack_policy

STORED = Path(__file__).parents[2] / "data" / "policy-format-1" / "trained"

every_file = pytest.mark.parametrize("path", sorted(STORED.glob("*.npz")), ids=lambda path: path.stem)


class FromPython:
    def __init__(self, policy):
        self.observations, self.actions, self.act = policy.observations, policy.actions, policy.act


@every_file
def test_files_of_format_1_choose_as_they_always_did(path):
    expected = json.loads((STORED / "actions.json").read_text())[path.stem]
    np.testing.assert_allclose(load_policy(path)(expected["observations"]), expected["actions"], atol=2e-3)


@every_file
def test_the_loop_plays_it_as_python_does(path):
    """With true vision, since a player who is played from Python gets an extra first look."""
    policy = load_policy(path)
    team, game = (
        "keepers" if policy.setting.side == 1 else "takers",
        {"vision": "true", "episodes": 40, "max_cycles": 25},
    )
    compiled, called = (run(**{team: each}, **game).lengths for each in (policy, FromPython(policy)))
    assert np.mean(compiled == called) > 0.8


@every_file
def test_a_file_with_any_field_changed_is_refused_or_plays(path):
    shown = json.loads((STORED / "actions.json").read_text())[path.stem]["observations"][:4]
    played = refused = 0
    for mutant in mutants(unpacked(path.read_bytes())):
        try:
            actions = unpack_policy(Shelf(mutant), "mutant")(shown)
        except InputError:
            refused += 1
        else:
            assert np.isfinite(actions).all()
            played += 1
    assert refused > played > 0


def test_learned_keepers_outlast_hand_also_against_takers_that_they_never_met():
    assert run(keepers="learned", episodes=100, max_cycles=1000).mean_length > 3 * 113.5
    assert run(keepers="learned", takers="press").mean_length > 1.3 * run(takers="press").mean_length


def test_learned_keepers_play_in_a_users_own_loop():
    policy = load_policy("learned")
    env, cycles = keepaway_v0.parallel_env(**policy.env_options, max_cycles=300), 0
    for seed in range(6):
        observations, _ = env.reset(seed=seed)
        while env.agents:
            observations, *_ = env.step({agent: policy(observations[agent]) for agent in env.agents})
            cycles += 1
    assert cycles > 6 * 180


def test_learned_is_for_keepers_in_its_own_task():
    with pytest.raises(InputError, match="learned was learned for the task 3v2, and cannot play 4v3"):
        run(keepers="learned", task="4v3")
    with pytest.raises(InputError, match="cannot play a taker"):
        run(takers="learned")
    with pytest.raises(InputError, match="only clones can be explained"):
        explain("learned")
