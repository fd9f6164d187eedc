"""A 2D soccer and keepaway simulator with rcssserver's physics and senses."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import gymnasium
import pettingzoo

from keepaway.checks import InputError

if TYPE_CHECKING:
    from keepaway.apps.compare import compare
    from keepaway.apps.connect import connect
    from keepaway.apps.convert import convert
    from keepaway.apps.explain import explain
    from keepaway.apps.imitate import imitate
    from keepaway.apps.info import info
    from keepaway.apps.play import play
    from keepaway.apps.proxy import proxy
    from keepaway.apps.replay import replay
    from keepaway.apps.run import run
    from keepaway.apps.score import score
    from keepaway.apps.serve import serve
    from keepaway.apps.train import train

__version__ = "0.5.0"
__all__ = [
    "InputError",
    "compare",
    "connect",
    "convert",
    "explain",
    "imitate",
    "info",
    "play",
    "proxy",
    "replay",
    "run",
    "score",
    "serve",
    "train",
]

for _game in ("keepaway", "soccer"):
    _id = f"keepaway/{_game.title()}-v0"
    gymnasium.register(
        _id,
        "keepaway.envs.single:KeepawayGymEnv",
        vector_entry_point="keepaway.envs.vector:KeepawayVectorEnv",
        kwargs={"game": _game} if _game == "soccer" else {},
    )
    pettingzoo.register("parallel", _id, f"keepaway.envs.{_game}_v0:parallel_env")
    pettingzoo.register("aec", _id, f"keepaway.envs.{_game}_v0:env")


def __getattr__(name: str) -> Any:
    """Load a command's function on first use, so that importing the package does not import numba."""
    if name in __all__:
        return getattr(import_module(f"keepaway.apps.{name}"), name)
    raise AttributeError(f"module 'keepaway' has no attribute {name!r}")
