"""A vote of the nearest cases (Young and Hawes, 2013)."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.policies.learned.classifiers.cases import Cases
from keepaway.policies.learned.classifiers.inputs import in_chunks
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Columns, Table

VOTERS = 3


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A chance is a share of the votes. Of cases that are equally far, the earlier is nearer."""

    kind: ClassVar[str] = "neighbours"

    cases: Cases
    labels: NDArray[np.int64]
    classes: int

    def chances(self, rows: NDArray[Any]) -> Table:
        return in_chunks(self._chances, rows, self.cases.width + self.classes)

    def _chances(self, rows: NDArray[Any]) -> Table:
        distances, each = self.cases.distances(rows), np.arange(len(rows))
        votes, voters = np.zeros((len(rows), self.classes), np.float32), min(VOTERS, len(self.cases))
        for _ in range(voters):
            nearest = distances.argmin(axis=1)
            votes[each, self.labels[nearest]] += 1
            distances[each, nearest] = np.inf
        return votes / np.float32(voters)

    def pack(self) -> Packed:
        return {"cases": self.cases.pack(), "labels": self.labels}

    @classmethod
    def unpack(cls, shelf: Shelf, columns: Columns, classes: int) -> Self:
        cases = Cases.unpack(shelf.part("cases"), columns)
        return cls(cases, shelf.array("labels", np.int64, [len(cases)], 0, classes - 1), classes)
