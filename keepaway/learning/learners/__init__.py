"""The ways to fit a classifier, by name."""

from collections.abc import Callable
from functools import partial
from typing import Any

from numpy.typing import NDArray

from keepaway.learning.learners.bayes import fit_bayes
from keepaway.learning.learners.bayes_net import fit_bayes_net
from keepaway.learning.learners.neighbours import fit_neighbours
from keepaway.learning.learners.network import fit_network
from keepaway.learning.learners.svm import fit_svm
from keepaway.learning.learners.trees import fit_boosted, fit_forest, fit_tree
from keepaway.policies.learned.parts import Classifier, Columns, Indices

# (rows, labels, classes, columns, seed). There is at least one row, and labels are from 0 to classes - 1.
Learner = Callable[[NDArray[Any], Indices, int, Columns, int], Classifier]

LEARNERS: dict[str, Learner] = {
    "forest": fit_forest,
    "tree": fit_tree,
    "boosted": fit_boosted,
    "svm": fit_svm,
    "bayes": fit_bayes,
    "bayes-net": fit_bayes_net,
    "knn-neighbourhood": partial(fit_neighbours, distance="neighbourhood"),
    "knn-hamming": partial(fit_neighbours, distance="hamming"),
    "knn-euclidean": partial(fit_neighbours, distance="euclidean"),
    "network": fit_network,
    "network-pca": partial(fit_network, pca=True),
}
