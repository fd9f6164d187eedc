"""A 2D soccer and keepaway simulator with rcssserver's physics and senses."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from keepaway.checks import InputError

if TYPE_CHECKING:
    from keepaway.apps.compare import compare
    from keepaway.apps.run import run

__version__ = "0.1.0"
__all__ = ["InputError", "compare", "run"]


def __getattr__(name: str) -> Any:
    """Load a command's function on first use, so that importing the package does not import numba."""
    if name in __all__:
        return getattr(import_module(f"keepaway.apps.{name}"), name)
    raise AttributeError(f"module 'keepaway' has no attribute {name!r}")
