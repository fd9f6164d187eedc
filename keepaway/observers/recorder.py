"""The wrapper that records an environment."""

import os
import sys
import weakref
from contextlib import ExitStack
from typing import Any, Self

import gymnasium
from gymnasium.vector import VectorEnv, VectorWrapper
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.wrappers.base import BaseWrapper
from pettingzoo.utils.wrappers.base_parallel import BaseParallelWrapper

from keepaway.checks import InputError
from keepaway.envs.adapter import Adapter
from keepaway.envs.session import Session
from keepaway.observers.recording import Recording


class Recorder:
    """Record every cycle that an environment plays into the folder `path`. See docs/traces.md.

    It gives a wrapper of the environment's own kind. Closing that, or the end of the program, writes the
    last frames.

    Args:
        env: one of ours for PettingZoo, Gymnasium or stable-baselines3, in any wrappers.
        percepts: also record every player's raw senses.
        overwrite: replace a trace that is at `path`.
    """

    def __new__(cls, env: Any = None, *arguments: Any, **options: Any) -> Any:
        return object.__new__(_wrapper_for(env) if cls is Recorder else cls)

    def __init__(
        self, env: Any, path: str | os.PathLike[str], *, percepts: bool = False, overwrite: bool = False
    ) -> None:
        sessions = _sessions_in(env)
        options = sessions[0].options
        if any(session.options.as_json() != options.as_json() for session in sessions):
            raise InputError("the environments of one recording must have the same options")
        if any(session.batch.tape for session in sessions):
            raise InputError("this environment is being recorded already")
        super().__init__(env)  # type: ignore[call-arg]
        with ExitStack() as stack:
            recording = Recording(options, path, percepts, overwrite)
            stack.callback(recording.close)
            stack.enter_context(recording.taping(*(session.batch for session in sessions), by_number=False))
            self.path, self._spare_old = recording.folder, recording.spare_old
            if members := getattr(env.unwrapped, "__dict__", {}).get("envs"):
                members[:] = map(_TimeLimitWatch, members)
            self._finish: Any = weakref.finalize(sessions[0], _finish, stack.pop_all(), os.getpid())

    def close(self, **options: Any) -> None:
        try:
            if self._finish and (pending := self._finish.detach()):
                _, _, (stack, _), _ = pending
                stack.close()
        finally:
            super().close(**options)  # type: ignore[misc]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        if isinstance(error, Exception) and self._finish:
            self._spare_old()
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        """A copy plays on unrecorded."""
        return vars(self) | {"_finish": None, "_spare_old": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


class _SeeThrough:
    """Gymnasium's wrappers hide methods such as `scripted_actions`, which a recorder must not."""

    env: Any

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or "env" not in vars(self):
            raise AttributeError(name)
        return getattr(self.env, name)


def _finish(stack: ExitStack, process: int) -> None:
    if os.getpid() == process:  # A forked worker must not write its parent's frames again.
        stack.close()


class _ParallelRecorder(Recorder, BaseParallelWrapper[Any, Any, Any]):
    pass


class _AECRecorder(Recorder, BaseWrapper[Any, Any, Any]):
    pass


class _TimeLimitWatch(_SeeThrough, gymnasium.Wrapper[Any, Any, Any, Any]):
    """The game itself does not hear of a `TimeLimit`, and must do so before anything resets it."""

    def step(self, action: Any) -> Any:
        outcome = self.env.step(action)
        for session in _sessions_in(self.env) if outcome[3] else ():
            session.batch.leave(cut_off=True)
        return outcome


class _GymRecorder(Recorder, _TimeLimitWatch):  # type: ignore[misc]
    pass


class _VectorRecorder(Recorder, _SeeThrough, VectorWrapper):
    pass


def _wrapper_for(env: object) -> type[Recorder]:
    kinds: dict[type, type[Recorder]] = {
        ParallelEnv: _ParallelRecorder,
        AECEnv: _AECRecorder,
        gymnasium.Env: _GymRecorder,
        VectorEnv: _VectorRecorder,
    }
    if "stable_baselines3" in sys.modules:
        from keepaway.observers.sb3 import VecEnv, VecRecorder

        kinds[VecEnv] = VecRecorder
    for kind, wrapper in kinds.items():
        if isinstance(env, kind):
            return wrapper
    raise InputError(f"Recorder takes an environment, not a {type(env).__name__}")


def _sessions_in(env: Any) -> list[Session]:
    """Look through wrappers, and through batches whose environments are in this process."""
    if isinstance(env, Adapter):
        return [env._session]
    fields = getattr(env, "__dict__", {})
    for name in ("env", "venv", "aec_env", "envs"):
        if name in fields:
            inner = fields[name] if name == "envs" else [fields[name]]
            return [session for each in inner for session in _sessions_in(each)]
    raise InputError(
        f"Recorder needs one of keepaway's environments in this process, and found a {type(env).__name__}; "
        "with worker processes, wrap each worker's environment with a folder of its own"
    )
