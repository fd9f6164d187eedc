"""Either kind of row as a classifier needs it: as standard numbers, or as codes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Columns, Indices, Table

Codes = NDArray[np.uint8]

LEAST_SPREAD = 1e-6
UNUSED_EDGE = 2.0**39
_MOST_BINS = 32
_MOST_SPREADS = 1e3
_CHUNK_VALUES = 2**20


def chunks(count: int, width: int) -> Iterator[slice]:
    """Slices of `count` rows, so short that `width` working values a row take a few megabytes."""
    step = max(1, _CHUNK_VALUES // max(1, width))
    return (slice(first, first + step) for first in range(0, count, step))


def in_chunks(work: Callable[[NDArray[Any]], NDArray[Any]], rows: NDArray[Any], width: int) -> NDArray[Any]:
    """`work(rows)`, in bounded memory."""
    if len(rows) * width <= _CHUNK_VALUES:
        return work(rows)
    return np.concatenate([work(rows[part]) for part in chunks(len(rows), width)])


@dataclass(frozen=True, eq=False)
class Scaling:
    """Standardises numbers."""

    means: Table
    spreads: Table

    def __call__(self, rows: Table) -> Table:
        scaled = (rows.astype(np.float64) - self.means) / self.spreads
        # Unlike clip, these also take NaN away.
        bounded: NDArray[np.float64] = np.fmin(np.fmax(scaled, -_MOST_SPREADS), _MOST_SPREADS)
        return bounded.astype(np.float32, order="C")

    def pack(self) -> Packed:
        return {"means": self.means, "spreads": self.spreads}

    @classmethod
    def unpack(cls, shelf: Shelf, columns: Columns) -> Self:
        shape = [len(columns.names)]
        return cls(
            shelf.array("means", np.float32, shape),
            shelf.array("spreads", np.float32, shape, LEAST_SPREAD / 2),
        )


@dataclass(frozen=True, eq=False)
class Coding:
    """Passes codes on, and gives a number the code of its bin.

    Attributes:
        edges: for numbers, (bins - 1, columns). A number's code is how many of its edges are below it.
    """

    columns: Columns
    edges: Table | None = None

    @cached_property
    def sizes(self) -> Indices:
        """How many codes each column has."""
        if self.edges is None:
            return np.array([*map(len, self.columns.values)], np.intp)
        return np.array(1 + (self.edges < UNUSED_EDGE).sum(axis=0), np.intp)

    @cached_property
    def starts(self) -> Indices:
        """Where each column begins in a list of all codes."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def _last_codes(self) -> Codes:
        return (self.sizes - 1).astype(np.uint8)

    def steps(self, column: int) -> Codes:
        """(codes, codes): their distances in the neighbourhood graph, which for bins is a chain."""
        if self.edges is None:
            return self.columns.steps[column]
        bins = np.arange(self.sizes[column])
        return np.array(np.abs(bins[:, None] - bins), np.uint8)

    def __call__(self, rows: NDArray[Any]) -> Codes:
        """Every code is below its column's size, so kernels may index by it."""
        if self.edges is not None:
            rows = (rows > self.edges[:, None]).sum(axis=0, dtype=np.uint8)
        codes: Codes = np.minimum(rows.astype(np.uint8, copy=False), self._last_codes, order="C")
        return codes

    def pack(self) -> Packed:
        return {} if self.edges is None else {"edges": self.edges}

    @classmethod
    def unpack(cls, shelf: Shelf, columns: Columns) -> Self:
        if columns.values:
            return cls(columns)
        edges = shelf.array("edges", np.float32, [None, len(columns.names)])
        shelf.require(len(edges) < _MOST_BINS, f"edges make more than {_MOST_BINS} bins")
        return cls(columns, edges)
