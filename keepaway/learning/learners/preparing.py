"""What learners do to their rows first: sample, standardise and bin them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.policies.learned.classifiers.cases import Cases, is_scaled, room_for_cases
from keepaway.policies.learned.classifiers.inputs import LEAST_SPREAD, UNUSED_EDGE, Coding, Scaling, chunks
from keepaway.policies.learned.parts import Columns, Indices, Table

BINS = 12
_LEAST_OF_A_CLASS = 10


def library_seed(rng: np.random.Generator) -> int:
    """scikit-learn takes only 32 bits."""
    return int(rng.integers(2**32))


def stratified_sample(labels: Indices, most: int, rng: np.random.Generator) -> Indices:
    """Up to `most` rows, shuffled. Classes keep their shares, but a rare one keeps a few rows at least."""
    order = rng.permutation(len(labels))
    if len(labels) <= most:
        return order
    counts = np.bincount(labels)
    quotas = np.minimum(counts, min(_LEAST_OF_A_CLASS, most // int(np.count_nonzero(counts))))
    spare = counts - quotas
    quotas += spare * (most - quotas.sum()) // spare.sum()
    by_class = np.argsort(labels[order], kind="stable")
    ranks = np.arange(len(labels)) - np.repeat(np.cumsum(counts) - counts, counts)
    return order[np.sort(by_class[ranks < np.repeat(quotas, counts)])]


def fit_scaling(rows: Table) -> Scaling:
    means = rows.mean(axis=0, dtype=np.float64)
    squares = sum(np.square(rows[part] - means).sum(axis=0) for part in chunks(*rows.shape))
    spreads = np.sqrt(squares / len(rows))
    return Scaling(means.astype(np.float32), np.where(spreads < LEAST_SPREAD, 1, spreads).astype(np.float32))


def fit_coding(rows: NDArray[Any], columns: Columns) -> Coding:
    """Numbers are cut at their quantiles, into fewer bins where those coincide."""
    if columns.values:
        return Coding(columns)
    edges = np.full((BINS - 1, rows.shape[1]), UNUSED_EDGE, np.float32)
    for column, values in enumerate(rows.T):
        ordered = np.sort(values)
        if below_top := np.searchsorted(ordered, ordered[-1]):
            # An edge at the top would part nothing, so it moves to the next value down.
            places = np.minimum((np.arange(1, BINS) * len(ordered) - 1) // BINS, below_top - 1)
            cuts = np.unique(ordered[places])
            edges[: len(cuts), column] = cuts
    return Coding(columns, edges)


def choose_cases(
    rows: NDArray[Any], labels: Indices, columns: Columns, distance: str, most: int, seed: int
) -> tuple[Cases, Indices]:
    """With the rows that they are."""
    reader = fit_scaling(rows) if is_scaled(distance, columns) else fit_coding(rows, columns)
    chosen = stratified_sample(labels, min(most, room_for_cases(reader)), np.random.default_rng(seed))
    return Cases(distance, reader, reader(rows[chosen])), chosen
