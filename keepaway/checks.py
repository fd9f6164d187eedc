"""Checks of users' input. Kernels trust their arguments, so everything passes through here first."""

from collections.abc import Collection
from difflib import get_close_matches
from numbers import Integral, Real

import numpy as np

MAX_SEED = 2**63 - 1


class InputError(ValueError):
    """Input that cannot be used. The message is one line that names the cause and what is valid."""


def choice(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")
    return value


def number(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= value <= high:  # type: ignore[operator]
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")
    return float(value)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not whole or not low <= value <= high:  # type: ignore[operator]
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)  # type: ignore[call-overload, no-any-return]


def switch(name: str, value: object) -> bool:
    if not isinstance(value, Real | np.bool_) or value not in (0, 1):
        raise InputError(f"{name} must be true or false, not {value!r}")
    return bool(value)


def seed(value: object) -> int:
    return whole_number("seed", value, 0, MAX_SEED)


def nearest_names(name: object, names: Collection[str]) -> str:
    """Suggest what was meant, where the valid names are too many for one line."""
    close = get_close_matches(str(name), names, n=3)
    return f"did you mean {' or '.join(close)}? " if close else ""
