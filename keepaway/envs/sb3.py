"""The native stable-baselines3 VecEnv. See docs/environment.md."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.checks import InputError, needs_extra
from keepaway.envs.accounts import STEPS
from keepaway.envs.adapter import metadata
from keepaway.envs.rows import RowAdapter, Turn, check_worlds
from keepaway.envs.session import Session

with needs_extra("train"):
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

__all__ = ["KeepawayVecEnv", "make_vec_env"]


class KeepawayVecEnv(RowAdapter, VecEnv):
    """Under macro actions a row is a world. Otherwise each agent of each world is a row, world by world.

    Like an environment in a `Monitor`, it reports each episode's return and steps in `info["episode"]`.
    """

    def __init__(self, worlds: int, render_mode: str | None = None, **options: Any) -> None:
        RowAdapter.__init__(self, Session(check_worlds(worlds), render_mode, **options), row_per_agent=True)
        VecEnv.__init__(self, self._row_count, self._observation_space, self._action_space)
        self.metadata = metadata(self.options.game)
        self._next_seeds: NDArray[np.int64] | None = None
        self._waiting, self._began = False, time.time()

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Take effect at the next reset."""
        self._next_seeds = None if seed is None else self._seeds_from(seed)
        seeds = self._session.batch.episodes["seed"] if self._next_seeds is None else self._next_seeds
        return list(seeds.repeat(self._rows_per_world).tolist())

    def reset(self) -> NDArray[np.float32]:
        turn = self._as_rows(self._session.reset(self._next_seeds))
        self._next_seeds, self._waiting, self.reset_infos = None, False, self._infos(turn)
        return turn.observations

    def step_async(self, actions: NDArray[Any]) -> None:
        if self._waiting:
            raise InputError("step_async was called twice; call step_wait in between")
        self._hand_in(actions, (self.num_envs,))
        self._waiting = True

    def step_wait(self) -> VecEnvStepReturn:
        if not self._waiting:
            raise InputError("step_wait needs step_async first")
        session, self._waiting = self._session, False
        last = turn = self._as_rows(session.play())
        _, terminated, truncated = self._endings(last)
        if (ended := terminated | truncated).any():
            returns = session.returns()[:, self._payees]
            verdicts = session.verdicts(np.flatnonzero(ended))
            turn = self._as_rows(session.reset(None, ended))
        infos, dones = self._infos(turn), ended.repeat(self._rows_per_world)
        for row in np.flatnonzero(dones).tolist():
            world, place = divmod(row, self._rows_per_world)
            infos[row] |= {
                **verdicts[world],
                "terminal_observation": last.observations[row].copy(),
                "TimeLimit.truncated": bool(truncated[world]),
                "episode": {
                    "r": float(returns[world, place]),
                    "l": int(last.accounts[world, STEPS]),
                    "t": round(time.time() - self._began, 6),
                },
            }
        return turn.observations, self._rewards(last).astype(np.float32), dones, infos

    def action_masks(self) -> NDArray[np.bool_]:
        return self._masks()

    def state(self) -> NDArray[np.float32]:
        """The true state of each row's world, whatever the players can sense."""
        return self._session.states().repeat(self._rows_per_world, axis=0)

    def scripted_actions(self, *scripts: str, **by_team: str) -> NDArray[Any]:
        """What built-in policies would do now in the agents' places, as `step` takes it."""
        return self._advice(scripts, by_team)

    def get_images(self) -> list[Any]:
        """One for each world."""
        return self._frames()

    def close(self) -> None:
        self._session.display.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if len(set(self._get_indices(indices))) != self.num_envs:
            raise InputError(f"all rows share {attr_name}, so it cannot be set for only some")
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Call a method that gives a value for each row, and share those out."""
        if method_name == "render":
            values: Any = [frame for frame in self._frames() for _ in range(self._rows_per_world)]
        elif method_name in ("action_masks", "state", "scripted_actions"):
            values = getattr(self, method_name)(*args, **kwargs)
        else:
            raise InputError(f"rows are not separate environments: call {method_name} on the VecEnv itself")
        return [values[row] for row in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def _infos(self, turn: Turn) -> list[dict[str, Any]]:
        if self._session.is_macro:
            return [{"decides": name, "TimeLimit.truncated": False} for name in self._decides(turn).tolist()]
        return [{"TimeLimit.truncated": False} for _ in range(self.num_envs)]


def make_vec_env(num_envs: int = 1, *, seed: int | None = None, **options: Any) -> KeepawayVecEnv:
    """Make a VecEnv of `num_envs` worlds. The options are in docs/options.md."""
    env = KeepawayVecEnv(num_envs, **options)
    env.seed(seed)
    return env
