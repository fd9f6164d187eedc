"""The parts of a policy as plain data, and the checks that they pass on their way back."""

import json
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway import checks
from keepaway.checks import InputError

# By name: arrays of numbers, whatever JSON can hold, and more of these, alone or in lists.
Packed = dict[str, Any]

# No sum of products of such numbers overflows, even in single precision.
_LARGEST = 1e12


class Shelf:
    """Hands out what was packed, once it has proved to be as the caller expects. A file may hold anything."""

    def __init__(self, packed: object, place: str = "") -> None:
        if not isinstance(packed, dict):
            raise InputError(f"{place.rstrip('.') or 'its header'} is not a set of named parts")
        self._packed, self._place = packed, place

    def __contains__(self, name: str) -> bool:
        return self._packed.get(name) is not None

    def require(self, condition: object, fault: str) -> None:
        if not condition:
            raise InputError(f"{self._place}{fault}")

    def value(self, name: str) -> Any:
        """Unchecked."""
        self.require(name in self._packed, f"{name} is missing")
        return self._packed[name]

    def plain(self, name: str) -> Any:
        """Whatever JSON can hold."""
        try:
            json.dumps(self.value(name), allow_nan=False)
        except (TypeError, ValueError, RecursionError):
            self.require(False, f"{name} is missing, or is not plain data")
        return self.value(name)

    def part(self, name: str) -> "Shelf":
        return Shelf(self.value(name), f"{self._place}{name}.")

    def parts(self, name: str, count: int | None = None) -> list["Shelf"]:
        listed = self._list(name, count)
        return [Shelf(part, f"{self._place}{name}.{at}.") for at, part in enumerate(listed)]

    def texts(self, name: str, count: int | None = None) -> list[str]:
        listed = self._list(name, count)
        self.require(all(isinstance(text, str) for text in listed), f"{name} is not a list of texts")
        return listed

    def choice(self, name: str, choices: Collection[str]) -> str:
        return checks.choice(self._place + name, self.value(name), choices)

    def switch(self, name: str) -> bool:
        self.require(isinstance(self.value(name), bool), f"{name} is not true or false")
        return bool(self.value(name))

    def whole_number(self, name: str, low: int, high: int) -> int:
        return checks.whole_number(self._place + name, self.value(name), low, high)

    def number(self, name: str, low: float = -_LARGEST, high: float = _LARGEST) -> float:
        return checks.number(self._place + name, self.value(name), low, high)

    def array(
        self,
        name: str,
        dtype: type[np.generic],
        shape: Sequence[int | None],
        low: float = -_LARGEST,
        high: float = _LARGEST,
    ) -> NDArray[Any]:
        """Every value is from `low` to `high`, and so not NaN. None in `shape` stands for any length."""
        array = self.value(name)
        self.require(
            isinstance(array, np.ndarray) and array.dtype == dtype,
            f"{name} is not an array of {dtype.__name__}",
        )
        fits = array.ndim == len(shape) and all(
            wanted in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
        )
        self.require(fits, f"{name} has the shape {array.shape}, and not {tuple(shape)}")
        in_range = not array.size or low <= array.min().item() <= array.max().item() <= high
        self.require(in_range, f"{name} has values that are not from {low:g} to {high:g}")
        return np.array(array, order="C")

    def _list(self, name: str, count: int | None) -> list[Any]:
        listed = self.value(name)
        self.require(isinstance(listed, list), f"{name} is not a list")
        self.require(count in (None, len(listed)), f"{name} has {len(listed)} entries, and not {count}")
        return list(listed)
