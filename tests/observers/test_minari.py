"""Datasets load in Minari, and play again in the environment that it recovers."""

import sys
from types import SimpleNamespace

import gymnasium
import minari
import numpy as np
import pytest
from logs import copies

from keepaway import InputError, convert, run
from keepaway.envs import keepaway_v0
from keepaway.observers import Recorder, load_trace


@pytest.fixture(autouse=True)
def root(monkeypatch, tmp_path):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "root"))
    return tmp_path / "root"


@pytest.fixture(scope="module")
def scripted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripted")
    run(episodes=5, seed=2, max_cycles=90, vision="true", params={"ball_decay": 0.93}, record=folder)
    return folder


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"actions": "skills", "observations": "belief"},
        {"observations": "qsr"},
        {"actions": "skills", "agents": ["taker_0"]},
        {"actions": "commands", "agents": ["taker_0", "taker_1"]},
    ],
    ids=str,
)
def test_the_recovered_environment_repeats_the_dataset(arguments, scripted):
    convert(scripted, "keepaway/hand-v0", to="minari", **arguments)
    dataset = minari.load_dataset("keepaway/hand-v0")
    env = dataset.recover_environment()
    assert (env.spec.id, env.spec.kwargs["params"]) == ("keepaway/Keepaway-v0", {"ball_decay": 0.93})
    assert (env.observation_space, env.action_space) == (dataset.observation_space, dataset.action_space)
    assert {episode.truncations[-1] for episode in dataset} == {False, True}
    for episode in dataset:
        first, _ = env.reset(seed=None if episode.id else 2)
        observations, rewards, terminations, truncations, _ = zip(
            *map(env.step, episode.actions), strict=True
        )
        np.testing.assert_allclose(episode.observations, [first, *observations], rtol=0, atol=1e-4)
        assert episode.rewards.tolist() == [*rewards]
        assert (episode.terminations.tolist(), episode.truncations.tolist()) == (
            [*terminations],
            [*truncations],
        )


def test_a_gymnasium_recording_is_kept_exactly(tmp_path):
    with Recorder(gymnasium.make("keepaway/Keepaway-v0"), tmp_path / "trace") as env:
        observations, over = [env.reset(seed=8)[0]], False
        while not over:
            observation, _, over, *_ = env.step(env.unwrapped.scripted_actions())
            observations.append(observation)
        env.reset()
    done = convert(tmp_path / "trace", "mine-v1", to="minari")
    (episode,) = minari.load_dataset("mine-v1")
    np.testing.assert_array_equal(episode.observations, observations)
    assert done.notes == ["Unfinished episodes are left out: 1."]


def test_a_multi_agent_episode_reloads_with_its_seed_settings_and_flags(tmp_path):
    env = keepaway_v0.parallel_env(actions="skills", takers="agent", max_cycles=12)
    with Recorder(env, tmp_path / "trace") as env:
        shown, taken = [env.reset(seed=41)[0]], []
        while env.agents:
            taken.append(env.scripted_actions())
            shown.append(env.step(taken[-1])[0])
    convert(tmp_path / "trace", "teams-v0", to="minari", by_agent=True)
    dataset = minari.load_dataset("teams-v0")
    (episode,), (facts,) = dataset, dataset.storage.get_episode_metadata([0])
    for agent in env.possible_agents:
        np.testing.assert_array_equal(episode.observations[agent], [step[agent] for step in shown])
        assert episode.actions[agent].tolist() == [step[agent] for step in taken]
    assert episode.rewards.tolist() == [[1, 1, 1, -1, -1]] * 12
    assert (episode.terminations.any(), episode.truncations.tolist()) == (False, [False] * 11 + [True])
    assert (facts["seed"], facts["options"]) == (41, {"episode": 0})
    assert dataset.storage.metadata["keepaway"]["header"]["options"] == env.options.as_json()


def test_a_dataset_is_replaced_only_on_request(scripted, root):
    assert convert(scripted, root / "folder", to="minari").dataset_id == "folder-v0"
    with pytest.raises(InputError, match="holds a dataset already"):
        convert(scripted, root / "folder", to="minari", episodes="1:3")
    assert len(minari.MinariDataset(root / "folder" / "data")) == 5
    convert(scripted, root / "folder", to="minari", episodes="1:3", overwrite=True)
    returns = [episode.rewards.sum() for episode in minari.MinariDataset(root / "folder" / "data")]
    assert returns == load_trace(scripted).lengths[1:3].tolist()
    with pytest.raises(InputError, match="name a new or empty folder"):
        convert(scripted, root, to="minari", overwrite=True)


def test_a_source_within_a_dataset_is_spared(scripted, tmp_path):
    convert(scripted, tmp_path / "d", to="minari")
    convert(scripted, tmp_path / "d/data/trace")
    with pytest.raises(InputError, match="would harm the source"):
        convert(tmp_path / "d/data/trace", tmp_path / "d", to="minari", overwrite=True)


def test_a_dataset_that_fails_leaves_nothing(scripted, tmp_path):
    with pytest.raises(InputError, match="percepts are recorded only on request"):
        convert(scripted, tmp_path / "new" / "eyes-v0", to="minari", observations="see")
    assert [*tmp_path.iterdir()] == []


def test_a_disk_that_fills_up_leaves_the_old_dataset(scripted, root, monkeypatch):
    convert(scripted, "hand-v0", to="minari", episodes=":1")
    free = iter([1 << 30, 1 << 30, 1 << 20])
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=next(free)))
    with pytest.raises(OSError, match=r"cannot write .*hand-v0 \(No space left"):
        convert(scripted, "hand-v0", to="minari", overwrite=True)
    assert (len(minari.load_dataset("hand-v0")), [*(root / "hand-v0").iterdir()]) == (
        1,
        [root / "hand-v0/data"],
    )


def test_a_missing_extra_is_named(scripted, monkeypatch):
    monkeypatch.setitem(sys.modules, "minari", None)
    monkeypatch.delitem(sys.modules, "keepaway.observers.writers.minari", raising=False)
    monkeypatch.delattr("keepaway.observers.writers.minari", raising=False)
    with pytest.raises(InputError, match=r'pip install "\.\[minari\]"'):
        convert(scripted, "hand-v0", to="minari")


def test_episodes_with_lost_commands_are_left_out_and_told(tmp_path):
    copies(tmp_path, "3v2.rcl", change=lambda text: text[: text.index(b"\n100,0")])
    done = convert(copies(tmp_path, "3v2.rcg"), "cut-v0", to="minari")
    assert (minari.load_dataset("cut-v0").total_episodes, done.episodes, done.mean_length) == (1, 1, 89)
    assert "are left out: 2." in done.notes[-1]
