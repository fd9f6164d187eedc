"""The experts of one situation as one function, from a table of all their features to a move."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.learning.examples import Examples
from keepaway.policies.learned.choosing import picks
from keepaway.policies.learned.classifiers.forest import Forest
from keepaway.policies.learned.parts import Classifier, Indices, Representation
from keepaway.policies.learned.pupil import ANY, Pupil

_VALUES_AT_ONCE = 10_000_000
_WORK_OF_A_STEP = 100  # Down a tree, against one number of a dense product.


class Panel:
    """Attributes:
    moves: their names. Classes that read alike are one move.
    names, values: for each column of the table, its feature and the names of its codes, if it has any.
    work: roughly the arithmetic of one choice. Budgets go by it, since a clock would make results vary.
    """

    def __init__(self, pupil: Pupil, situation: int) -> None:
        self.experts = [expert for expert in pupil.experts if expert.situation in (ANY, situation)]
        self.moves, self._kinds = [*dict.fromkeys(pupil.actor.names)], pupil.actor.kinds
        self._move_of_class = np.array([*map(self.moves.index, pupil.actor.names)])
        self.names: list[str] = []
        self.values: list[tuple[str, ...]] = []
        self._spans: list[slice] = []
        for expert in self.experts:
            columns, start = expert.representation.columns, len(self.names)
            self.names += columns.names
            self.values += columns.values or [()] * len(columns.names)
            self._spans.append(slice(start, len(self.names)))
        self.work = sum(_work(expert.classifier) for expert in self.experts) + 20 * len(self.names)

    @property
    def only_tree(self) -> Forest | None:
        match [expert.classifier for expert in self.experts]:
            case [Forest(boosted=False) as forest] if len(forest.trees.roots) == 1:
                return forest
        return None

    def table(self, examples: Examples, rows: Indices) -> NDArray[Any]:
        """`rows` are rising."""
        return np.hstack([_rows_of(expert.representation, examples, rows) for expert in self.experts])

    def choose(self, table: NDArray[Any]) -> Indices:
        shown = (
            np.ascontiguousarray(table[:, span], np.uint8 if self.values[span.start] else np.float32)
            for span in self._spans
        )
        return self.moves_for(
            [*map(lambda expert, rows: expert.classifier.chances(rows), self.experts, shown)]
        )

    def moves_for(self, opinions: list[NDArray[Any]]) -> Indices:
        """From the chances that each expert gives its own classes."""
        chances = np.zeros((len(opinions[0]), len(self._kinds) + 1), np.float32)  # The last is THE_REST's.
        for expert, opinion in zip(self.experts, opinions, strict=True):
            chances[:, expert.labels] = opinion
        return np.asarray(self._move_of_class[picks(chances, self._kinds)])

    def tested(self) -> NDArray[np.float64] | None:
        """If all experts are trees, how many examples met a test of each column while they grew."""
        counts = np.zeros(len(self.names))
        for expert, span in zip(self.experts, self._spans, strict=True):
            if not isinstance(expert.classifier, Forest):
                return None
            trees = expert.classifier.trees
            splits = trees.children > 0
            np.add.at(counts[span], trees.features[splits], 1.0 + trees.counts[splits])
        return counts


def _rows_of(shown: Representation, examples: Examples, rows: Indices) -> NDArray[Any]:
    """One with a history is led through the whole of each run."""
    has_history = getattr(shown, "history", 1) > 1
    led = np.flatnonzero(np.isin(examples.runs, examples.runs[rows])) if has_history else rows
    parts = np.array_split(led, -(-len(led) * len(shown.columns.names) // _VALUES_AT_ONCE))
    shown.forget()
    return np.concatenate(
        [shown.rows(examples.beliefs[part], examples.runs[part])[np.isin(part, rows)] for part in parts]
    )


def _work(classifier: Classifier) -> int:
    if isinstance(classifier, Forest):
        return int(_WORK_OF_A_STEP * classifier.groves["trees"][0] * (1 + classifier.groves["depth"][0]))
    return _numbers_in(classifier.pack())


def _numbers_in(packed: object) -> int:
    if isinstance(packed, dict | list):
        return sum(map(_numbers_in, packed.values() if isinstance(packed, dict) else packed))
    return packed.size if isinstance(packed, np.ndarray) else 1
