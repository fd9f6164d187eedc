"""A tree-augmented Bayesian network: each column depends on the class and on at most one other column."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
from scipy.special import xlogy

from keepaway.learning.learners.counting import Group, Reals, Tally, smoothed
from keepaway.policies.learned.classifiers.bayes import Bayes
from keepaway.policies.learned.parts import Columns, Indices


def fit_bayes_net(rows: NDArray[Any], labels: Indices, classes: int, columns: Columns, seed: int) -> Bayes:
    tally = Tally.of(rows, labels, classes, columns)
    families = _families(tally.sample(seed))
    return tally.classifier(families, [_given_parent(tally, family) for family in families])


def _families(tally: Tally) -> list[Group]:
    """(child, parent), or a root alone, in the forest with the most mutual information given the class."""
    nodes = [*tally.shortlist()]
    entropies = [_entropy(tally, (node,)) for node in nodes]
    # One more node, with the worst edges, makes a tree of the forest. SciPy reads a cost of 0 as no edge.
    top = len(nodes)
    costs = np.zeros((top + 1, top + 1))
    costs[:top, top] = -0.5
    for first, second in combinations(range(top), 2):
        if tally.can_fill(pair := (nodes[first], nodes[second])):
            costs[first, second] = -1 - (entropies[first] + entropies[second] - _entropy(tally, pair))
    order, parents = breadth_first_order(minimum_spanning_tree(costs), top, directed=False)
    return [tuple(nodes[at] for at in (child, parents[child]) if at != top) for child in order[1:]]


def _entropy(tally: Tally, group: Group) -> float:
    """Given the class."""
    counts = tally.counts(group)
    return -float(xlogy(counts, counts / counts.sum(axis=0).clip(1)).sum()) / len(tally.labels)


def _given_parent(tally: Tally, family: Group) -> Reals:
    counts = tally.counts(family)
    return smoothed(counts.reshape(-1, tally.size(family[:1]), tally.classes)).reshape(counts.shape)
