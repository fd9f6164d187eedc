"""`Recorder` for stable-baselines3, which is imported only by those who use it."""

from typing import Any

from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvWrapper

from keepaway.observers.recorder import Recorder

__all__ = ["VecEnv", "VecRecorder"]


class VecRecorder(Recorder, VecEnvWrapper):
    def reset(self) -> Any:
        return self.venv.reset()

    def step_wait(self) -> Any:
        return self.venv.step_wait()
