"""A clone is the same policy in the loop, in a user's hands, and in its file."""

import copy
import gc
import io
import json
import pickle
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from mutants import mutants, unpacked

from keepaway import InputError, imitate, info, run
from keepaway.envs import keepaway_v0
from keepaway.learning.gathering import Gathering
from keepaway.policies import load_policy
from keepaway.policies.learned import storage
from keepaway.policies.learned.packing import Shelf
from keepaway.policies.learned.reading import unpack_policy

STORED = Path(__file__).parents[2] / "data" / "policy-format-1"


@pytest.mark.parametrize("level", ["command", "decision"])
def test_the_loop_sends_what_learning_would_predict_from_its_trace(level, hand_trace, tmp_path):
    clone = imitate(hand_trace, level=level)
    run(keepers=clone, episodes=10, record=tmp_path)
    examples, (pupil,) = Gathering([tmp_path]).examples, clone.pupils
    examples = examples if level == "command" else examples[examples.decisions >= 0]
    slowly = pupil.actor.actions(examples.beliefs, pupil.choose(examples.beliefs, examples.runs), None)
    np.testing.assert_allclose(clone(examples.beliefs), slowly, atol=1e-6)
    if level == "decision":
        assert np.mean(slowly == examples.decisions) > 0.995
    else:
        kinds = slowly[:, :3].argmax(axis=1)
        powers = slowly[np.arange(len(kinds)), np.array([3, 5, 6])[kinds]] * np.array([100, 180, 100])[kinds]
        assert (
            np.mean((1 + kinds == examples.kinds) & (np.abs(powers - examples.arguments[:, 0]) < 0.1)) > 0.995
        )


def test_episodes_do_not_depend_on_threads_or_batches(hand_clone):
    team = {"keepers": [hand_clone, "hand", str(hand_clone)], "episodes": 100}
    assert (run(threads=1, batch_size=1, **team).lengths == run(threads=2, **team).lengths).all()


def test_threads_can_share_a_clone(hand_clone, hand_trace):
    policy, beliefs = load_policy(hand_clone), Gathering([hand_trace]).examples.beliefs
    with ThreadPoolExecutor(4) as pool:
        for actions in pool.map(policy, [beliefs] * 12):
            np.testing.assert_array_equal(actions, policy(beliefs))


@pytest.mark.parametrize(
    "recipe",
    [{}, {"level": "decision"}, {"per_player": True}, {"team": "takers"}, {"method": "bayes"}],
    ids=str,
)
def test_a_clone_plays_in_a_users_own_loop(recipe, hand_trace, tmp_path):
    imitate(hand_trace, output=tmp_path / "c.npz", **recipe)
    policy = load_policy(tmp_path / "c.npz")
    env, cycles = keepaway_v0.parallel_env(**policy.env_options, max_cycles=300), 0
    for seed in range(8):
        observations, _ = env.reset(seed=seed)
        while env.agents:
            actions = {agent: policy(observations[agent], rows=row) for row, agent in enumerate(env.agents)}
            assert all(actions[agent] in env.action_space(agent) for agent in actions)
            observations, rewards, *_ = env.step(actions)
            cycles += abs(next(iter(rewards.values())))
    assert 8 * (15 if "method" in recipe else 45) < cycles < 8 * 250


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_an_environment_with_clones_can_be_copied(hand_clone, duplicate):
    env = keepaway_v0.parallel_env(keepers=["agent", hand_clone, hand_clone], actions="skills")
    env.reset(seed=1)

    def later_state(env):
        for _ in range(15):
            env.step(env.scripted_actions())
        return env.state()

    twin, expected = duplicate(env), later_state(env)
    del env  # The copy must need nothing of it.
    gc.collect()
    np.testing.assert_array_equal(later_state(twin), expected)


def test_a_clone_reads_another_regions_observations(hand_clone):
    def first_action(region):
        policy = load_policy(hand_clone, region=region)
        starts = {
            name: [x, -4.0, 0]
            for name, x in zip(keepaway_v0.parallel_env().possible_agents, (-5, 0, 5), strict=True)
        }
        starts |= {"ball": [-4.4, -4], "taker_0": [-5, 0, 0], "taker_1": [-3, 2, 0]}
        return policy(
            keepaway_v0.parallel_env(**policy.env_options, starts=starts, vision="true").reset(seed=0)[0][
                "keeper_0"
            ]
        )

    np.testing.assert_allclose(first_action(20), first_action(32), atol=1e-3)


def test_the_wrong_task_is_named(hand_clone):
    with pytest.raises(InputError, match="was learned for the task 3v2, and cannot play 4v3"):
        run(keepers=hand_clone, task="4v3")
    with pytest.raises(InputError, match="cannot play 4v3"):
        load_policy(hand_clone, task="4v3")
    with pytest.raises(InputError, match="cannot read an observation of 13 values"):
        load_policy(hand_clone)(np.zeros(13))
    takers = keepaway_v0.parallel_env(
        keepers="hand", takers="agent", actions="commands", observations="belief"
    )
    with pytest.raises(InputError, match="plays keepers, and was shown a taker's beliefs"):
        load_policy(hand_clone)(takers.reset(seed=0)[0]["taker_0"])


def test_a_result_names_the_files_hash(hand_clone):
    assert run(keepers=hand_clone, episodes=1)["policy_hashes"][str(hand_clone)] == info(hand_clone)["hash"]


@pytest.mark.parametrize("path", sorted(STORED.glob("*.npz")), ids=lambda path: path.stem)
def test_files_of_format_1_choose_as_they_always_did(path):
    expected = json.loads((STORED / "actions.json").read_text())
    actions = load_policy(path, seed=0)(np.array(expected["beliefs"]), rows=[0] * len(expected["beliefs"]))
    np.testing.assert_allclose(actions, expected[path.stem], atol=2e-3)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(f"{name}.npy", member)
    return content.getvalue()


def npy(array):
    content = io.BytesIO()
    np.save(content, array)
    return content.getvalue()


def test_damaged_and_hostile_files_are_refused_and_run_nothing(hand_clone, tmp_path, monkeypatch):
    whole, sprung, packed = hand_clone.read_bytes(), tmp_path / "sprung", unpacked(hand_clone.read_bytes())
    (tmp_path / "evil.py").write_text(f"open({str(sprung)!r}, 'w')")
    game = packed["origin"]["game"] | {"takers": f"{tmp_path / 'evil.py'}:X"}
    monkeypatch.setattr(storage, "MOST_BYTES", 5 << 20)
    files = [
        (b"", "not a zip"),
        (whole[: len(whole) // 2], "not a zip"),
        (whole[:5000] + bytes(50) + whole[5050:], "CRC|decompress"),
        (pickle.dumps(Trap(sprung)), "not a zip"),
        (zipped(header=npy(np.array([Trap(sprung)]))), "Object arrays"),
        (zipped(weights=npy(np.zeros(3))), "has no header"),
        (zipped(header=npy(np.array(2**50))), "Expecting value"),
        (zipped(header=npy(np.frombuffer(b"[" * 10**5, np.uint8))), "recursion"),
        (
            zipped(header=npy(np.zeros(3)).replace(b"(3,), }" + b" " * 13, b"(10000000000000,), }")),
            "allocate|EOF",
        ),
        (zipped(header=npy(np.zeros(10**6))), "unzips to over"),
        (bytes(6 << 20), "at most 5 MB"),
        (storage.to_bytes(packed | {"format": 2}), "of format 2.*upgrade"),
        (storage.to_bytes(packed | {"origin": packed["origin"] | {"game": game}}), "game must have just"),
    ]
    for content, message in files:
        (tmp_path / "bad.npz").write_bytes(content)
        with pytest.raises(InputError, match=f"bad.npz is not a policy.*({message})"):
            load_policy(tmp_path / "bad.npz")
    assert not sprung.exists()


@pytest.mark.parametrize("name", ["forest", "decisions"])
def test_a_file_with_any_field_changed_is_refused_or_plays(name):
    beliefs, played, refused = np.array(json.loads((STORED / "actions.json").read_text())["beliefs"]), 0, 0
    for packed in mutants(unpacked((STORED / f"{name}.npz").read_bytes())):
        try:
            actions = unpack_policy(Shelf(packed), "mutant")(beliefs)
        except InputError:
            refused += 1
        else:
            assert (np.abs(actions) <= 2).all()
            played += 1
    assert refused > played > 0
