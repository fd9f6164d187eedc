"""How well predictions match the truth, and folds to measure that on."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn import metrics

from keepaway import checks
from keepaway.checks import InputError
from keepaway.policies.learned.parts import Indices

MOST_FOLDS = 1000


class Scores:
    """Labels are places in `names`. A ratio with nothing to divide by is 0.

    Attributes:
        macro_f1: the mean over the classes that occur, and unless `only_true` those that are predicted.
        mcc: Matthews' correlation coefficient.
        precision, recall, f1, counts: for each class. `counts` are of the true labels.
        confusion: rows are true classes, and columns predicted ones.
    """

    def __init__(
        self, true: Indices, predicted: Indices, names: Sequence[str], only_true: bool = False
    ) -> None:
        if not len(true):
            raise InputError("there are no rows to score")
        self.names, labels = tuple(names), np.arange(len(names))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "A single label was found|The number of unique classes")
            self.accuracy = float(metrics.accuracy_score(true, predicted))
            self.mcc = float(metrics.matthews_corrcoef(true, predicted))
            self.confusion = metrics.confusion_matrix(true, predicted, labels=labels)
            self.precision, self.recall, self.f1, _ = metrics.precision_recall_fscore_support(
                true, predicted, labels=labels, zero_division=0
            )
        self.counts = self.confusion.sum(axis=1)
        self.macro_f1 = float(self.f1[self.counts + self.confusion.sum(axis=0) * (not only_true) > 0].mean())

    def report(self) -> dict[str, Any]:
        """In JSON's types. `per_class` is by name, and in the order of the confusion matrix."""
        measures = {"precision": self.precision, "recall": self.recall, "f1": self.f1, "count": self.counts}
        return {
            "accuracy": self.accuracy,
            "macro_f1": self.macro_f1,
            "mcc": self.mcc,
            "per_class": {
                name: {measure: values[label].item() for measure, values in measures.items()}
                for label, name in enumerate(self.names)
            },
            "confusion": self.confusion.tolist(),
        }


def folds(episodes: Indices, count: int, seed: int) -> list[tuple[Indices, Indices]]:
    """For each fold, the rows to fit on and the rows held out, in order. Episodes are dealt out whole."""
    count = checks.whole_number("folds", count, 2, MOST_FOLDS)
    marks, places = np.unique(episodes, return_inverse=True)
    if len(marks) < count:
        raise InputError(f"{count} folds need at least {count} episodes, and the data has {len(marks)}")
    dealt = (np.random.default_rng(seed).permutation(len(marks)) % count)[places]
    return [(np.flatnonzero(dealt != fold), np.flatnonzero(dealt == fold)) for fold in range(count)]
