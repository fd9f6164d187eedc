"""Train keepers with PPO in about ten seconds, and set them beside the built-in ones."""

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

import keepaway
from keepaway.envs.sb3 import make_vec_env

torch.set_num_threads(1)
env = VecNormalize(make_vec_env(64))
model = PPO("MlpPolicy", env, n_steps=128, batch_size=1024, n_epochs=4, ent_coef=0.01, seed=0)
model.learn(400_000)


class Learned:
    observations, actions = "features", "macro"

    def act(self, obs, mask, rng):
        return model.predict(env.normalize_obs(obs), deterministic=True)[0]


comparison = keepaway.compare("random", "hand", Learned(), episodes=1000, seed=1000)
for name, result in zip(comparison.names, comparison.results, strict=True):
    print(f"{name:10} {result.mean_length:6.1f} +/- {result.ci95:.1f} cycles")
