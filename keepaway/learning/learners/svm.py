"""A support vector machine with the settings of Young and Hawes (2015), by scikit-learn's libsvm."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import SVC

from keepaway.learning.learners.preparing import choose_cases
from keepaway.policies.learned.classifiers.cases import Cases
from keepaway.policies.learned.classifiers.inputs import in_chunks
from keepaway.policies.learned.classifiers.svm import SupportVectors, radial_basis
from keepaway.policies.learned.parts import Columns, Indices, Table

MOST_ROWS = 6000
_COST = 1.0
_LEAST_MEAN_DISTANCE = 1e-4


def fit_svm(rows: NDArray[Any], labels: Indices, classes: int, columns: Columns, seed: int) -> SupportVectors:
    cases, chosen = choose_cases(rows, labels, columns, "euclidean", MOST_ROWS, seed)
    distances = in_chunks(cases.distances, rows[chosen], cases.width)
    # One over the summed variances: scikit-learn's "scale", but unmoved by constant columns.
    gamma = 2 / max(float(distances.mean(dtype=np.float64)), _LEAST_MEAN_DISTANCE)
    support, weights, offsets = _solve(radial_basis(distances, gamma), labels[chosen])
    vectors = Cases(cases.distance, cases.reader, cases.rows[support])
    counts = np.bincount(labels[chosen[support]], minlength=classes).astype(np.int64)
    return SupportVectors(vectors, counts, weights, offsets, gamma)


def _solve(likeness: Table, labels: Indices) -> tuple[Indices, Table, Table]:
    """The supporting rows, with their weights and the offsets. libsvm's own kernel is slow on wide rows."""
    known = len(np.unique(labels))
    offsets = np.zeros((known, known), np.float32)
    if known == 1:
        return np.zeros(1, np.intp), np.zeros((1, 1), np.float32), offsets
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        machine = SVC(C=_COST, kernel="precomputed").fit(likeness, labels)
    # With two classes, scikit-learn turns libsvm's signs round.
    offsets[np.triu_indices(known, 1)] = -machine.intercept_ if known == 2 else machine.intercept_
    is_rival = np.repeat(np.arange(known), machine.n_support_)[:, None] != np.arange(known)
    weights = np.zeros(is_rival.shape, np.float32)
    weights[is_rival] = np.abs(machine.dual_coef_).T.ravel()
    return machine.support_, weights, offsets
