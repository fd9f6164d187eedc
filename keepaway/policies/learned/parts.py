"""What a clone is put together from.

A player's beliefs come as rows of the observation "belief". A `Representation` makes of those the rows that
a `Classifier` reads, and that picks a class: a move or a decision.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.setting import Setting

Table = NDArray[np.float32]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Columns:
    """Those of a representation. They hold either float32 numbers, or all of them uint8 codes of relations.

    Attributes:
        values: for each column of codes, the name of each code. Empty for numbers.
        steps: for each column of codes, (codes, codes): how far apart they are in their neighbourhood graph.
    """

    names: tuple[str, ...]
    values: tuple[tuple[str, ...], ...] = ()
    steps: tuple[NDArray[np.uint8], ...] = ()

    @property
    def number_names(self) -> tuple[str, ...]:
        """Those of the columns that `as_numbers` gives."""
        pairs = zip(self.names, self.values, strict=False)
        return tuple(f"{name} is {value}" for name, values in pairs for value in values) or self.names

    def as_numbers(self, rows: NDArray[Any]) -> Table:
        """Each code gets a column of its own, which is 0 or 1."""
        if not self.values:
            return rows
        starts = np.cumsum([0, *map(len, self.values)])
        flags = np.zeros((len(rows), starts[-1]), np.float32)
        np.put_along_axis(flags, starts[:-1] + rows, 1.0, axis=1)
        return flags


class Representation(Protocol):
    kind: ClassVar[str]

    @property
    def columns(self) -> Columns: ...

    def rows(self, beliefs: Table, owners: Indices) -> NDArray[Any]:
        """A row for each, in turn. One with a history joins it to the earlier rows of the same owner.

        So learning and play make the same call: the one for whole episodes, the other a cycle at a time.
        """

    def forget(self, owners: Indices | None = None) -> None:
        """Drop the history of some owners, or of all."""

    def pack(self) -> Packed: ...

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self: ...


class Classifier(Protocol):
    kind: ClassVar[str]

    def chances(self, rows: NDArray[Any]) -> NDArray[np.floating[Any]]:
        """(rows, classes), each from 0 to 1. The largest is the choice."""

    def pack(self) -> Packed: ...

    @classmethod
    def unpack(cls, shelf: Shelf, columns: Columns, classes: int) -> Self: ...
