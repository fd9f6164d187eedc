"""Gymnasium's vector environment, and stable-baselines3's."""

import random
import runpy
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from adapters_alike import COMMANDS, ID, MACRO, SKILLS
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO, SAC
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize
from users import Chaser, Coin

from keepaway import InputError
from keepaway.envs.sb3 import make_vec_env

torch.set_num_threads(1)


def history(env, world, steps, disturb=lambda: None):
    rows = []
    for _ in range(steps):
        disturb()
        rows.append(
            [np.asarray(part[world]).tolist() for part in env.step(env.scripted_actions("random"))[:4]]
        )
    return rows


@pytest.mark.parametrize("options", [{"keepers": ["agent", Coin(), "agent"]}, SKILLS])
def test_a_world_is_the_same_in_any_batch_whatever_else_goes_on(options):
    def disturb():
        other.reset()
        random.seed()
        np.random.seed()  # noqa: NPY002

    alone, many, other = (gymnasium.make_vec(ID, size, **options) for size in (1, 64, 2))
    alone.reset(seed=47)
    many.reset(seed=10)
    expected = history(alone, 0, 150)
    assert history(many, 37, 150, disturb) == expected
    assert sum(row[2] for row in expected) > 1


def test_a_masked_reset_leaves_the_other_worlds_alone():
    env, twin = (gymnasium.make_vec(ID, 4, **SKILLS) for _ in range(2))
    for one in (env, twin):
        first = one.reset(seed=[5, 6, 7, 8])[0]
        history(one, 0, 5)
    before, mask = env.state(), np.array([False, True, False, True])
    observations, infos = env.reset(seed=[None, 5, None, None], options={"reset_mask": mask})
    assert (env.state() != before).any(axis=1).tolist() == infos["_action_mask"].tolist() == mask.tolist()
    assert observations[1].tolist() == first[0].tolist()
    assert history(env, 2, 100) == history(twin, 2, 100)


def test_without_autoreset_an_ended_world_must_be_reset():
    env = gymnasium.make_vec(
        ID, 2, autoreset_mode=gymnasium.vector.AutoresetMode.DISABLED, max_cycles=1, **SKILLS
    )
    env.reset(seed=0)
    assert env.step(env.scripted_actions())[3].all()
    env.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(InputError, match="world 1 is over"):
        env.step(env.scripted_actions())


def test_the_batch_enforces_gymnasiums_limit_on_steps():
    env = gymnasium.make_vec(ID, 2, max_episode_steps=3)
    env.reset(seed=0)
    assert [row[3] for row in history(env, 1, 7)] == [False, False, True, False, False, False, True]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gymnasium.make_vec(ID, 0), "num_envs must be a whole number from 1"),
        (lambda: make_vec_env(10**9), "num_envs must be a whole number from 1"),
        (lambda: gymnasium.make_vec(ID, 2, autoreset_mode="later"), "choose from NextStep"),
        (lambda: gymnasium.make_vec(ID, 2).reset(seed=[1]), "one for each of the 2 worlds"),
        (lambda: gymnasium.make_vec(ID, 2).reset(seed=-1), "seed must be"),
        (lambda: gymnasium.make_vec(ID, 2).reset(options={"reset_mask": [0]}), "2 booleans"),
        (lambda: gymnasium.make_vec(ID, 2).reset(options={"reset_mask": [True, False]}), "first reset"),
        (lambda: make_vec_env(2).set_attr("max_cycles", 5, 0), "all rows share"),
    ],
)
def test_bad_use_of_a_batch_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_each_agent_is_a_row_and_its_last_observation_survives():
    env = make_vec_env(2, seed=0, max_cycles=2, **SKILLS)
    assert (env.num_envs, env.reset().shape) == (10, (10, 64))
    env.step(env.scripted_actions())
    observations, rewards, dones, infos = env.step(env.scripted_actions())
    kept = [info["terminal_observation"].copy() for info in infos]
    env.step(env.scripted_actions())
    np.testing.assert_equal([info["terminal_observation"] for info in infos], kept)
    assert (observations != kept).any(axis=1).all()
    assert (dones.all(), rewards.tolist()) == (True, [1, 1, 1, -1, -1] * 2)
    assert [(info["episode"]["r"], info["episode"]["l"]) for info in infos[2:4]] == [(2, 2), (-2, 2)]


def test_without_stable_baselines3_the_import_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "stable_baselines3.common.monitor", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[train\]"'):
        runpy.run_path(sys.modules[make_vec_env.__module__].__file__)


@pytest.mark.parametrize("others", [{}, {"keepers": ["agent", Coin(), Coin()]}, {"takers": Chaser()}])
def test_a_window_shows_every_cycle_of_the_first_world(others, unpaced_windows, monkeypatch):
    times = []
    monkeypatch.setattr("keepaway.render.window.Window.show", lambda window, scene: times.append(scene.time))
    env = gymnasium.make_vec(ID, 4, render_mode="human", **others)
    env.reset(seed=0)
    while not env.step(env.scripted_actions())[2][0]:
        pass
    env.close()
    assert times == list(range(max(20, len(times))))


def weights(model):
    return torch.cat([part.ravel() for part in model.policy.parameters()]).tolist()


@pytest.mark.parametrize("options", [MACRO, SKILLS, COMMANDS])
@pytest.mark.parametrize("make", [lambda **o: make_vec_env(4, **o), lambda **o: gymnasium.make(ID, **o)])
def test_seeded_ppo_trains_alike_twice(make, options):
    def trained(seed):
        model = PPO("MlpPolicy", make(**options), n_steps=32, batch_size=32, n_epochs=1, seed=seed)
        return weights(model.learn(1))

    assert trained(0) == trained(0) != trained(1)


def test_seeded_worlds_differ_from_each_other():
    assert len(np.unique(make_vec_env(16, seed=0).reset(), axis=0)) == 16


@pytest.mark.parametrize("make", [lambda **o: make_vec_env(4, **o), lambda **o: gymnasium.make(ID, **o)])
def test_maskable_ppo_keeps_to_the_masks(make):
    model = MaskablePPO("MlpPolicy", make(**SKILLS), n_steps=32, batch_size=32, n_epochs=1, seed=0).learn(1)
    buffer = model.rollout_buffer
    masks = buffer.action_masks.reshape(buffer.actions.size, -1)
    assert masks[np.arange(len(masks)), buffer.actions.ravel().astype(int)].all()
    assert not masks.all()


@pytest.mark.parametrize(("learner", "options"), [(DQN, MACRO), (SAC, COMMANDS)])
def test_other_learners_and_wrappers_need_no_glue(learner, options):
    env = VecNormalize(make_vec_env(4, max_cycles=12, **options))
    model = learner("MlpPolicy", env, buffer_size=999, learning_starts=50, batch_size=8, seed=0).learn(160)
    assert model.ep_info_buffer
    assert evaluate_policy(model, env, n_eval_episodes=8)[0] == 12


def test_the_example_beats_random_keepers():
    example = Path(__file__).parents[2] / "examples" / "train_ppo.py"
    assert len(example.read_text().splitlines()) < 30
    gain = runpy.run_path(str(example))["comparison"].differences[2]
    assert gain.mean > 3 * gain.ci95
