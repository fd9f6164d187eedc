"""The compiled sums that classifiers spend their time in. Each row is summed alone, and in a fixed order.

Tables come in blocks, (blocks, entries, width), so that a block stays in the cache while all rows use it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry, kernel
from keepaway.policies.learned.parts import Indices, Table

# As a score: its class has no chance at all.
IMPOSSIBLE = -1e9
# So many bytes add up within 16 bits, which is much quicker than adding floats.
_BYTES_A_SUM = 256


def picked_sums(table: NDArray[Any], picks: Indices) -> Table:
    """(rows, blocks * width): the sum of the entries that each row picks. Nothing checks the picks.

    That is the product of one-hot rows and the table, without the zeros. The table is uint8 or float32.
    """
    if table.dtype != np.uint8:
        return _summed(_add_picked_numbers, table, picks, np.float32)
    parts = (
        _summed(_add_picked_bytes, table, picks[:, first : first + _BYTES_A_SUM], np.uint16)
        for first in range(0, picks.shape[1], _BYTES_A_SUM)
    )
    sums = next(parts).astype(np.float32)
    for part in parts:
        sums += part
    return sums


def squared_distances(points: Table, rows: Table) -> Table:
    """(rows, blocks * width). The entries of `points` are their coordinates, as many as a row has."""
    return _summed(_add_squares, points, rows, np.float32)


def softmax(scores: Table) -> Table:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Table = odds / odds.sum(axis=1, keepdims=True)
    return chances


def _summed(add: Any, table: NDArray[Any], rows: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    blocks, _, width = table.shape
    sums = np.zeros((len(rows), blocks, width), dtype)
    add(table, np.ascontiguousarray(rows), sums)
    return sums.reshape(len(rows), blocks * width)


@kernel
def _add_picked(table: NDArray[Any], picks: Indices, sums: NDArray[Any]) -> None:
    count = picks.shape[1]
    for block in range(len(table)):
        entries = table[block]
        for row in range(len(picks)):
            picked, total = picks[row], sums[row, block]
            # Four at a time, to load and store the total less often.
            for at in range(0, count - 3, 4):
                a, b = entries[picked[at]], entries[picked[at + 1]]
                c, d = entries[picked[at + 2]], entries[picked[at + 3]]
                for place in range(len(total)):
                    total[place] += a[place] + b[place] + c[place] + d[place]
            for at in range(count - count % 4, count):
                a = entries[picked[at]]
                for place in range(len(total)):
                    total[place] += a[place]


@entry
def _add_picked_bytes(table: NDArray[np.uint8], picks: Indices, sums: NDArray[np.uint16]) -> None:
    _add_picked(table, picks, sums)


@entry
def _add_picked_numbers(table: Table, picks: Indices, sums: Table) -> None:
    _add_picked(table, picks, sums)


@entry
def _add_squares(points: Table, rows: Table, sums: Table) -> None:
    for block in range(len(points)):
        for row in range(len(rows)):
            total = sums[row, block]
            for column in range(points.shape[1]):
                value, others = rows[row, column], points[block, column]
                for place in range(len(total)):
                    gap = others[place] - value
                    total[place] += gap * gap
