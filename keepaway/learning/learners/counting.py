"""The counts of codes by class, from which both Bayesian learners are made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.learning.learners.preparing import fit_coding, stratified_sample
from keepaway.policies.learned.classifiers.bayes import NO_MEMBER, Bayes
from keepaway.policies.learned.classifiers.inputs import Codes, Coding, in_chunks
from keepaway.policies.learned.classifiers.sums import IMPOSSIBLE
from keepaway.policies.learned.parts import Columns, Indices

Reals = NDArray[np.float64]
Group = tuple[int, ...]

MOST_COLUMNS = 128
STRUCTURE_ROWS = 30_000
PRIOR_ROWS = 2.0
_ROWS_A_CELL = 10


@dataclass(frozen=True, eq=False)
class Tally:
    """Labelled rows. `codes` is (columns, rows), since it is read a column at a time."""

    coding: Coding
    codes: Codes
    labels: Indices
    classes: int

    @classmethod
    def of(cls, rows: NDArray[Any], labels: Indices, classes: int, columns: Columns) -> Self:
        coding = fit_coding(rows, columns)
        codes = in_chunks(coding, rows, rows.shape[1]) if coding.edges is not None else rows
        return cls(coding, codes.T, labels.astype(np.intp), classes)

    def sample(self, seed: int) -> "Tally":
        """Enough rows to choose a structure by."""
        chosen = stratified_sample(self.labels, STRUCTURE_ROWS, np.random.default_rng(seed))
        codes = np.ascontiguousarray(self.codes.T[chosen].T)
        return Tally(self.coding, codes, self.labels[chosen], self.classes)

    def size(self, group: Group) -> int:
        return int(self.coding.sizes[[*group]].prod())

    def can_fill(self, group: Group) -> bool:
        """Whether there are rows enough for a table over these columns."""
        return self.size(group) * _ROWS_A_CELL <= len(self.labels)

    def cells(self, group: Group) -> Indices:
        """Each row's joint code, in which the first column counts up fastest."""
        cells: Indices = self.codes[group[-1]].astype(np.intp)
        for column in group[-2::-1]:
            cells *= self.coding.sizes[column]
            cells += self.codes[column]
        return cells

    def counts(self, group: Group) -> Reals:
        """(cells, classes)."""
        places = self.cells(group) * self.classes + self.labels
        counts = np.bincount(places, minlength=self.size(group) * self.classes)
        return counts.reshape(-1, self.classes).astype(np.float64)

    def correlations(self, group: Group) -> Reals:
        """For each class, the share of its variance that the joint code explains: the correlation ratio²."""
        counts = self.counts(group)
        in_cells, shares = counts.sum(axis=1, keepdims=True), counts.sum(axis=0) / len(self.labels)
        explained = (np.square(counts - in_cells * shares) / np.maximum(in_cells, 1)).sum(axis=0)
        ratios: Reals = explained / np.maximum(len(self.labels) * shares * (1 - shares), 1e-9)
        # Two classes always tie, and rounding errors must not part them.
        return ratios.round(9)

    def shortlist(self) -> dict[int, int]:
        """Columns that vary, each with the class that it correlates with most. Classes take turns to pick."""
        varying = np.flatnonzero(np.ptp(self.codes, axis=1))
        ratios = np.array([self.correlations((column,)) for column in varying.tolist()]).reshape(
            -1, self.classes
        )
        order = np.argsort(-ratios.max(axis=1), kind="stable")
        owners = ratios.argmax(axis=1)[order]
        turns = [np.count_nonzero(owners[:place] == owner) for place, owner in enumerate(owners)]
        kept = np.argsort(turns, kind="stable")[:MOST_COLUMNS]
        return dict(zip(varying[order[kept]].tolist(), owners[kept].tolist(), strict=True))

    def priors(self) -> Reals:
        counts = np.bincount(self.labels, minlength=self.classes)
        return np.where(counts > 0, np.log(np.maximum(counts, 1) / len(self.labels)), IMPOSSIBLE)

    def classifier(self, groups: Sequence[Group], chances: Sequence[Reals]) -> Bayes:
        """`chances` has a table of (cells, classes) for each group."""
        members = np.full((len(groups), max(map(len, groups), default=1)), NO_MEMBER, np.int64)
        for places, group in zip(members, groups, strict=True):
            places[: len(group)] = group
        table = np.log(np.concatenate([np.ones((0, self.classes)), *chances]))
        return Bayes(self.coding, members, table.astype(np.float32), self.priors().astype(np.float32))


def smoothed(counts: Reals) -> Reals:
    """(..., codes, classes): each code's chance in each class, drawn towards its chance in all classes.

    Laplace's rule draws towards even chances, and so holds every lopsided column against a rare class.
    """
    pooled = counts.sum(axis=-1, keepdims=True) + 1
    padded = counts + PRIOR_ROWS * pooled / pooled.sum(axis=-2, keepdims=True)
    chances: Reals = padded / padded.sum(axis=-2, keepdims=True)
    return chances
