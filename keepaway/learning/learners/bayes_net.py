"""A tree-augmented Bayesian network: each column depends on the class and on one other column."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
from scipy.special import xlogy

from keepaway.learning.learners.counting import Group, Reals, Tally, smoothed
from keepaway.policies.learned.bayes import Bayes
from keepaway.policies.learned.parts import Columns, Indices


def fit_bayes_net(rows: NDArray[Any], labels: Indices, classes: int, columns: Columns, seed: int) -> Bayes:
    tally = Tally.of(rows, labels, classes, columns)
    families = _families(tally.sample(seed))
    return tally.classifier(families, [_given_parent(tally, family) for family in families])


def _families(tally: Tally) -> list[Group]:
    """The root alone, then (child, parent), in the tree with the most mutual information given the class."""
    nodes = [*tally.shortlist()]
    if not nodes:
        return []
    entropies = [_entropy(tally, (node,)) for node in nodes]
    costs = np.zeros((len(nodes), len(nodes)))
    for first, second in combinations(range(len(nodes)), 2):
        information = entropies[first] + entropies[second] - _entropy(tally, (nodes[first], nodes[second]))
        costs[first, second] = -1 - information  # Never 0, which SciPy reads as no edge.
    order, parents = breadth_first_order(minimum_spanning_tree(costs), 0, directed=False)
    return [(nodes[0],), *((nodes[child], nodes[parents[child]]) for child in order[1:])]


def _entropy(tally: Tally, group: Group) -> float:
    """Given the class."""
    counts = tally.counts(group)
    return -float(xlogy(counts, counts / counts.sum(axis=0).clip(1)).sum()) / len(tally.labels)


def _given_parent(tally: Tally, family: Group) -> Reals:
    counts = tally.counts(family)
    return smoothed(counts.reshape(-1, tally.size(family[:1]), tally.classes)).reshape(counts.shape)
