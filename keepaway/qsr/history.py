"""States joined to earlier ones, in simulation time or in collapsed time (Young and Hawes 2013)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway import checks
from keepaway.checks import InputError
from keepaway.jit import entry, kernel

Indices = NDArray[np.intp]

LONGEST_HISTORY = 64
METRIC_CHANGE = 0.15


class History:
    """The latest states of any number of owners, each being a row of uint8 codes or of float32 numbers.

    In collapsed time a stretch of like states counts as one, for which its first stands. Codes are alike if
    they are equal, and numbers if they are nearer to the stretch's first than `change` times its length.
    """

    def __init__(self, length: int, collapsed: bool = False, change: float = METRIC_CHANGE) -> None:
        self.length = checks.whole_number("history", length, 1, LONGEST_HISTORY)
        self.collapsed = checks.switch("collapsed", collapsed)
        self._change = checks.number("change", change, 0.0, 1e6)
        self.forget()

    def names(self, names: Sequence[str]) -> tuple[str, ...]:
        return tuple(f"{name}[-{back}]" if back else name for back in range(self.length) for name in names)

    def joined(self, states: NDArray[Any], owners: Indices) -> NDArray[Any]:
        """Each state in turn, followed by its owner's earlier ones. The first fills any gap."""
        if np.shape(owners) != states.shape[:1]:
            raise InputError(
                f"{len(states):,} rows need an owner each, not owners of shape {np.shape(owners)}"
            )
        if self.length == 1:
            return states
        if not len(states):
            return np.tile(states, self.length)
        places = self._places(np.asarray(owners, np.intp), states)
        rows = np.empty((len(states), self.length * states.shape[1]), states.dtype)
        join, change = (_join_codes, 0.0) if states.dtype == np.uint8 else (_join_numbers, self._change)
        join(np.ascontiguousarray(states), places, self._kept, self._begun, self.collapsed, change, rows)
        return rows

    def forget(self, owners: Indices | None = None) -> None:
        if owners is None:
            self._owners, self._begun = np.zeros(0, np.intp), np.zeros(0, np.bool_)
            self._kept: NDArray[Any] = np.zeros(0, np.uint8)
        else:
            self._begun[np.isin(self._owners, owners)] = False

    def _places(self, owners: Indices, states: NDArray[Any]) -> Indices:
        """Where each owner's states are kept. Room is made for owners that are new."""
        places = np.searchsorted(self._owners, owners)
        if len(self._owners) and (self._owners.take(places, mode="clip") == owners).all():
            return places
        everyone = np.union1d(self._owners, owners)
        kept = np.zeros((len(everyone), self.length * states.shape[1]), states.dtype)
        begun, old = np.zeros(len(everyone), np.bool_), np.searchsorted(everyone, self._owners)
        kept[old], begun[old] = self._kept.reshape(-1, kept.shape[1]), self._begun
        self._owners, self._kept, self._begun = everyone, kept, begun
        return np.searchsorted(everyone, owners)


@kernel
def _differs(states: Any, at: int, kept: Any, place: int, change: float) -> bool:
    apart, size = 0.0, 0.0
    for column in range(states.shape[1]):
        before = np.float64(kept[place, column])
        step = states[at, column] - before
        apart, size = apart + step * step, size + before * before
    return apart > 0.0 and apart >= change * change * size


@kernel
def _join(
    states: Any, places: Indices, kept: Any, begun: Any, collapsed: bool, change: float, rows: Any
) -> None:
    width, whole = states.shape[1], rows.shape[1]
    for at in range(len(states)):
        place = places[at]
        if not begun[place]:
            begun[place] = True
            for column in range(whole):
                kept[place, column] = states[at, column % width]
        moves_on = not collapsed or _differs(states, at, kept, place, change)
        for column in range(width):
            rows[at, column] = states[at, column]
        first = 0 if moves_on else width
        for column in range(whole - width):
            rows[at, width + column] = kept[place, first + column]
        for column in range(whole if moves_on else 0):
            kept[place, column] = rows[at, column]


@entry
def _join_codes(*arguments: Any) -> None:
    _join(*arguments)


@entry
def _join_numbers(*arguments: Any) -> None:
    _join(*arguments)
