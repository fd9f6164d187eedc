"""k-nearest neighbours (Young and Hawes, 2013): fitting is only a choice of cases."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.learning.learners.preparing import choose_cases
from keepaway.policies.learned.classifiers.cases import MOST_CASES
from keepaway.policies.learned.classifiers.neighbours import Neighbours
from keepaway.policies.learned.parts import Columns, Indices


def fit_neighbours(
    rows: NDArray[Any], labels: Indices, classes: int, columns: Columns, seed: int, *, distance: str
) -> Neighbours:
    cases, chosen = choose_cases(rows, labels, columns, distance, MOST_CASES, seed)
    return Neighbours(cases, labels[chosen].astype(np.int64), classes)
