"""What users get: a row for each frame, with named columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keepaway import checks
from keepaway.checks import InputError
from keepaway.qsr.calculi import MINUS, NO_SIGN, PLUS, SIGNS, Calculus
from keepaway.qsr.history import METRIC_CHANGE, History
from keepaway.qsr.relating import Codes, column_name


@dataclass(frozen=True, eq=False, repr=False)
class Relations:
    """`relations["distance(a, b)"]` gives one column in words.

    Attributes:
        codes: (frames, columns).
        calculi: for each column, the names of its codes and their conceptual neighbourhood.
    """

    codes: Codes
    names: tuple[str, ...]
    calculi: tuple[Calculus, ...]

    def __len__(self) -> int:
        return len(self.codes)

    def __repr__(self) -> str:
        return f"<Relations: {len(self):,} frames of {len(self.names):,} columns>"

    def __getitem__(self, name: str) -> NDArray[np.str_]:
        column = _place(name, self.names)
        return np.array(self.calculi[column].values)[self.codes[:, column]]

    def qtc(self, one: str, other: str) -> list[str]:
        """For each frame the usual signs, such as "-+0": motions, sides and speed. "?" is unknown."""
        both = (one, other), (other, one)
        wanted = [column_name(calculus, *pair) for calculus in ("motion", "side") for pair in both]
        columns = [self.codes[:, self.names.index(name)] for name in wanted if name in self.names]
        for pair, codes in zip(both, (range(4), (PLUS, 1, MINUS, NO_SIGN)), strict=True):
            if (name := column_name("speed", *pair)) in self.names:
                columns.append(np.take(codes, self.codes[:, self.names.index(name)]))
        if not columns:
            raise InputError(
                f"there is no QTC between {one!r} and {other!r}: check their names, and the calculi"
            )
        return ["".join(signs) for signs in np.array([*SIGNS, "?"])[np.stack(columns, axis=1)]]

    def steps(self, one: int, other: int) -> int:
        """The conceptual neighbourhood distance between two frames, summed over the columns."""
        frames = [checks.whole_number("frame", at, -len(self), len(self) - 1) for at in (one, other)]
        columns = zip(self.calculi, *self.codes[frames], strict=True)
        return sum(int(calculus.steps[first, second]) for calculus, first, second in columns)

    def history(self, length: int, collapsed: bool = False) -> Self:
        """Each frame with the `length - 1` states before it. If `collapsed`, each differs from the next."""
        history = History(length, collapsed)
        codes = history.joined(self.codes, np.zeros(len(self), np.intp))
        return type(self)(codes, history.names(self.names), self.calculi * history.length)


@dataclass(frozen=True, eq=False, repr=False)
class States:
    """The metric counterpart of `Relations`. `values` is (frames, columns), and 0 for what is not known."""

    values: NDArray[np.float32]
    names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"<States: {len(self):,} frames of {len(self.names):,} columns>"

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return self.values[:, _place(name, self.names)]

    def history(self, length: int, collapsed: bool = False, change: float = METRIC_CHANGE) -> Self:
        """If `collapsed`, states that differ by less than the share `change` count as one."""
        history = History(length, collapsed, change)
        return type(self)(
            history.joined(self.values, np.zeros(len(self), np.intp)), history.names(self.names)
        )


def _place(name: Any, names: Sequence[str]) -> int:
    if name not in names:
        raise InputError(
            f"there is no column {name!r}; {checks.nearest_names(name, names)}`names` lists them"
        )
    return names.index(name)
