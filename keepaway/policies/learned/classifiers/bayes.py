"""A class's chance as a product of factors, each a table over the joint codes of a few columns.

Both the classifier over clusters of relations and the Bayesian network come to that.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.policies.learned.classifiers.inputs import Coding, in_chunks
from keepaway.policies.learned.classifiers.sums import picked_sums, softmax
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Columns, Indices, Table

MOST_MEMBERS = 6  # So the cells of a factor can be counted in 48 bits.
NO_MEMBER = -1
_MOST_FACTORS = 4096


@dataclass(frozen=True, eq=False)
class Bayes:
    """The choice is the class that is likeliest after the evidence.

    Attributes:
        members: (factors, places): the columns of each factor, and NO_MEMBER in spare places.
        table: (cells, classes): logarithms, factor after factor. The first member's code counts up fastest.
        priors: the logarithm of each class's share.
    """

    kind: ClassVar[str] = "bayes"

    coding: Coding
    members: NDArray[np.int64]
    table: Table
    priors: Table

    @cached_property
    def _layout(self) -> tuple[Indices, Indices]:
        """Each factor's first cell, and (places, factors): the stride of each member."""
        sizes = _member_sizes(self.coding, self.members)
        cells, strides = sizes.prod(axis=1), sizes.cumprod(axis=1) // sizes
        return np.cumsum(cells) - cells, np.where(self.members == NO_MEMBER, 0, strides).T

    def chances(self, rows: NDArray[Any]) -> Table:
        return in_chunks(self._chances, rows, rows.shape[1] + self.members.size + len(self.priors))

    def _chances(self, rows: NDArray[Any]) -> Table:
        starts, strides = self._layout
        cells = starts + (self.coding(rows).take(self.members.T, axis=1) * strides).sum(axis=1)
        return softmax(picked_sums(self.table[None], cells) + self.priors)

    def pack(self) -> Packed:
        return {"members": self.members, "table": self.table, "priors": self.priors} | self.coding.pack()

    @classmethod
    def unpack(cls, shelf: Shelf, columns: Columns, classes: int) -> Self:
        coding = Coding.unpack(shelf, columns)
        members = shelf.array("members", np.int64, [None, None], NO_MEMBER, len(columns.names) - 1)
        shelf.require(
            len(members) <= _MOST_FACTORS and 1 <= members.shape[1] <= MOST_MEMBERS,
            f"members must be at most {_MOST_FACTORS:,} factors of 1 to {MOST_MEMBERS} columns",
        )
        cells = int(_member_sizes(coding, members).prod(axis=1).sum())
        table = shelf.array("table", np.float32, [cells, classes])
        return cls(coding, members, table, shelf.array("priors", np.float32, [classes]))


def _member_sizes(coding: Coding, members: NDArray[np.int64]) -> Indices:
    return np.where(members == NO_MEMBER, 1, coding.sizes[members])
