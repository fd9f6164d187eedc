"""The Bayesian classifier of Young and Hawes (2013), whose features are clusters of relations."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.learning.learners.counting import PRIOR_ROWS, Group, Reals, Tally, smoothed
from keepaway.policies.learned.classifiers.bayes import MOST_MEMBERS, Bayes
from keepaway.policies.learned.parts import Columns, Indices

_LEAST_GAIN = 1e-3  # In nats a row.


def fit_bayes(rows: NDArray[Any], labels: Indices, classes: int, columns: Columns, seed: int) -> Bayes:
    tally = Tally.of(rows, labels, classes, columns)
    sample = tally.sample(seed)
    groups = _selected(sample, _hierarchy(sample))
    return tally.classifier(groups, [smoothed(tally.counts(group)) for group in groups])


def _hierarchy(tally: Tally) -> list[Group]:
    """Every cluster that single linkage forms, single columns included.

    Columns of one class are the nearer, the more their joint code correlates with it. A link is passed over
    if its cluster would have too many cells to fill, which is what SciPy's linkage cannot do.
    """
    owners = tally.shortlist()
    links = [pair for pair in combinations(owners, 2) if owners[pair[0]] == owners[pair[1]]]
    links.sort(key=lambda pair: -tally.correlations(pair)[owners[pair[0]]])
    cluster_of: dict[int, Group] = {column: (column,) for column in owners}
    formed = [*cluster_of.values()]
    for first, second in links:
        merged = cluster_of[first] + cluster_of[second]
        is_new = second not in cluster_of[first]
        if is_new and len(merged) <= MOST_MEMBERS and tally.can_fill(merged):
            cluster_of |= dict.fromkeys(merged, merged)
            formed.append(merged)
    return formed


def _selected(tally: Tally, clusters: list[Group]) -> list[Group]:
    """The best alone is tried first. One is kept if it shares no column and makes the labels likelier."""
    scores = tally.priors().astype(np.float32)[:, None]
    alone = {group: _likelihood(tally, scores + _evidence(tally, group)) for group in clusters}
    best = _likelihood(tally, np.repeat(scores, len(tally.labels), axis=1))
    kept: list[Group] = []
    for group in sorted(clusters, key=lambda group: -alone[group]):
        if all(set(group).isdisjoint(other) for other in kept):
            trial = scores + _evidence(tally, group)
            if (likelihood := _likelihood(tally, trial)) > best + _LEAST_GAIN:
                scores, best = trial, likelihood
                kept.append(group)
    return kept


def _evidence(tally: Tally, group: Group) -> NDArray[np.float32]:
    """(classes, rows): the logarithm of the chance of each row's cell, had that row not been counted."""
    counts, cells, labels = tally.counts(group), tally.cells(group), tally.labels
    totals = counts.sum(axis=0) + PRIOR_ROWS
    # As `smoothed`, with one row fewer in the cell.
    padded = counts + PRIOR_ROWS * counts.sum(axis=1, keepdims=True).clip(1) / (len(labels) + len(counts) - 1)
    evidence: NDArray[np.float32] = np.log(padded / totals).T.astype(np.float32).take(cells, axis=1)
    evidence[labels, np.arange(len(labels))] = np.log((padded[cells, labels] - 1) / (totals[labels] - 1))
    return evidence


def _likelihood(tally: Tally, scores: NDArray[np.float32]) -> float:
    """The mean logarithm of the chance that the true class gets."""
    scores = scores - scores.max(axis=0)
    true: Reals = scores[tally.labels, np.arange(len(tally.labels))] - np.log(np.exp(scores).sum(axis=0))
    return float(true.mean(dtype=np.float64))
