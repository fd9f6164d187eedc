"""Checks of users' input. Kernels trust their arguments, so everything passes through here first."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

import numpy as np

MAX_SEED = 2**63 - 1


class InputError(ValueError):
    """Input that cannot be used. The message is one line that names the cause and what is valid."""


class MissingExtraError(ModuleNotFoundError, InputError):
    """The message names the command that installs it."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of a library that comes with an extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'{error.name} is not installed: in the keepaway folder, run pip install ".[{extra}]"'
        raise MissingExtraError(advice, name=error.name) from None


def plain(value: Any) -> Any:
    """Turn numpy's arrays and scalars into Python's lists and numbers."""
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def choice(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")
    return value


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def number(name: str, value: object, low: float, high: float) -> float:
    given = plain(value)
    if not _is_number(given) or not low <= given <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {given!r}")
    return float(given)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    given = plain(value)
    if not _is_number(given) or not low <= given <= high or given % 1:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {given!r}")
    return int(given)


def switch(name: str, value: object) -> bool:
    if plain(value) not in (0, 1):
        raise InputError(f"{name} must be true or false, not {value!r}")
    return bool(value)


def seed(value: object) -> int:
    return whole_number("seed", value, 0, MAX_SEED)


def nearest_names(name: object, names: Collection[str]) -> str:
    """Suggest what was meant, where the valid names are too many for one line."""
    close = get_close_matches(str(name), names, n=3)
    return f"did you mean {' or '.join(close)}? " if close else ""


def printable(text: str, can_show: Callable[[str], bool] = str.isprintable) -> str:
    """Names from a file may hold anything, and must not steer the terminal."""
    return "".join(mark if can_show(mark) else ascii(mark)[1:-1] for mark in text)
