"""Support vector machines with a radial basis function, one for each pair of classes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.policies.learned.classifiers.cases import Cases
from keepaway.policies.learned.classifiers.inputs import in_chunks
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Columns, Table

# Anything smaller is as good as 0, and subnormal numbers are slow.
_LEAST_EXPONENT = -50.0


def radial_basis(distances: Table, gamma: float) -> Table:
    exponents = np.maximum(distances * np.float32(-gamma), np.float32(_LEAST_EXPONENT))
    likeness: Table = np.exp(exponents, out=exponents)
    return likeness


@dataclass(frozen=True, eq=False)
class SupportVectors:
    """The class that wins most pairs is chosen, and margins break ties. Chances rank, but are not calibrated.

    Attributes:
        vectors: in the order of their classes.
        counts: the vectors of each class. Those that have any are the known classes.
        weights: (vectors, known): what a vector adds to the margin of its own class over each other.
        offsets: (known, known): what is added to the first class's margin, and taken from the second's.
    """

    kind: ClassVar[str] = "svm"

    vectors: Cases
    counts: NDArray[np.int64]
    weights: Table
    offsets: Table
    gamma: float

    @cached_property
    def _spans(self) -> list[slice]:
        ends = np.cumsum(self.counts).tolist()
        return [
            slice(end - count, end) for end, count in zip(ends, self.counts.tolist(), strict=True) if count
        ]

    def chances(self, rows: NDArray[Any]) -> Table:
        return in_chunks(self._chances, rows, self.vectors.width + self.offsets.size + len(self.counts))

    def _chances(self, rows: NDArray[Any]) -> Table:
        likeness = radial_basis(self.vectors.distances(rows), self.gamma)
        pulls = np.stack([likeness[:, span] @ self.weights[span] for span in self._spans], axis=1)
        pulls += self.offsets
        margins = pulls - pulls.transpose(0, 2, 1)
        leads = margins.sum(axis=2, dtype=np.float64)
        # The lead is worth less than one win, and the last term keeps every known class above 0.
        scores = (margins > 0).sum(axis=2) + leads / (3 * (np.abs(leads) + 1)) + 0.34
        chances = np.zeros((len(rows), len(self.counts)), np.float32)
        chances[:, self.counts > 0] = scores / scores.sum(axis=1, keepdims=True)
        return chances

    def pack(self) -> Packed:
        arrays = {"counts": self.counts, "weights": self.weights, "offsets": self.offsets}
        return {"vectors": self.vectors.pack(), "gamma": self.gamma} | arrays

    @classmethod
    def unpack(cls, shelf: Shelf, columns: Columns, classes: int) -> Self:
        vectors = Cases.unpack(shelf.part("vectors"), columns)
        counts = shelf.array("counts", np.int64, [classes], 0, len(vectors))
        shelf.require(counts.sum() == len(vectors), "counts do not add up to the vectors")
        known = int(np.count_nonzero(counts))
        weights = shelf.array("weights", np.float32, [len(vectors), known])
        offsets = shelf.array("offsets", np.float32, [known, known])
        return cls(vectors, counts, weights, offsets, shelf.number("gamma", 0, 1e6))
