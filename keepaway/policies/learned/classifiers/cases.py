"""Remembered rows, and how far others are from them."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.policies.learned.classifiers.inputs import Coding, Scaling
from keepaway.policies.learned.classifiers.sums import picked_sums, squared_distances
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Columns, Table

DISTANCES = ("neighbourhood", "hamming", "euclidean")
MOST_CASES = 8192
_MOST_TABLE_BYTES = 2**28
_BLOCK = 256


def is_scaled(distance: str, columns: Columns) -> bool:
    """Between one-hot rows, the squared Euclidean distance is twice Hamming's, which stands in for it."""
    return distance == "euclidean" and not columns.values


def room_for_cases(reader: Scaling | Coding) -> int:
    """Cases of codes are played from a table with a byte for each case and code."""
    if isinstance(reader, Scaling):
        return MOST_CASES
    return min(MOST_CASES, _MOST_TABLE_BYTES // int(reader.sizes.sum()))


class Cases:
    """`rows` are as `reader` gives them."""

    def __init__(self, distance: str, reader: Scaling | Coding, rows: NDArray[Any]) -> None:
        self.distance, self.reader, self.rows = distance, reader, rows
        padded = np.pad(rows, [(0, -len(rows) % _BLOCK), (0, 0)])
        blocks = padded.reshape(-1, _BLOCK, rows.shape[1]).transpose(0, 2, 1)
        if isinstance(reader, Scaling):
            self._table = np.ascontiguousarray(blocks)
            return
        self._table = np.empty((len(blocks), reader.sizes.sum(), _BLOCK), np.uint8)
        for column, (start, size) in enumerate(zip(reader.starts, reader.sizes, strict=True)):
            costs = reader.steps(column) if distance == "neighbourhood" else ~np.eye(size, dtype=bool)
            self._table[:, start : start + size] = costs[:, blocks[:, column]].transpose(1, 0, 2)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        """The working values that a row needs."""
        return max(_BLOCK, sum(self.rows.shape))

    def distances(self, rows: NDArray[Any]) -> Table:
        """(rows, cases). Euclidean ones are squared."""
        if isinstance(self.reader, Scaling):
            return squared_distances(self._table, self.reader(rows))[:, : len(self)]
        return picked_sums(self._table, self.reader.starts + self.reader(rows))[:, : len(self)]

    def pack(self) -> Packed:
        return {"distance": self.distance, "rows": self.rows} | self.reader.pack()

    @classmethod
    def unpack(cls, shelf: Shelf, columns: Columns) -> Self:
        distance = shelf.choice("distance", DISTANCES)
        scaled = is_scaled(distance, columns)
        reader = Scaling.unpack(shelf, columns) if scaled else Coding.unpack(shelf, columns)
        rows = shelf.array("rows", np.float32 if scaled else np.uint8, [None, len(columns.names)])
        room = room_for_cases(reader)
        shelf.require(1 <= len(rows) <= room, f"rows must be from 1 to {room:,} cases")
        if isinstance(reader, Coding):
            shelf.require((rows < reader.sizes).all(), "rows has codes that its columns lack")
        return cls(distance, reader, rows)
