"""Cases as a policy: do what the teacher did in the most similar scenes (Floyd, Esfandiari and Lam 2008).

Things of one kind are matched in order of their distance, which is how a scene holds them.
"""

import math
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry, kernel
from keepaway.players.features import Row
from keepaway.plugs import Plug
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.reactive.choices import PASS, Choice
from keepaway.policies.learned.reactive.reactor import Manner, Reactor
from keepaway.policies.learned.reactive.scene import DIRECTION, HEAD, NONE, THING_COUNT, WIDTH
from keepaway.policies.learned.setting import Setting
from keepaway.records import Fixed, Record, zeros

MOST_CASES, MOST_COLUMNS, MOST_NEIGHBOURS = 20_000, 64, 15
FARTHEST = 6.0  # The most that one feature counts for, as when a thing is in only one of two scenes.
_UNSEEN = 100.0
_DIRECTIONS = HEAD + DIRECTION * THING_COUNT


class Casebook(Record):
    """`features` has all cases' values of one column after another, and `actions` three numbers for each."""

    cases: int
    width: int
    neighbours: int
    columns: Annotated[NDArray[np.int64], Fixed(MOST_COLUMNS, np.int64)]
    weights: Annotated[Row, Fixed(MOST_COLUMNS, np.float32)]
    nearest: Annotated[NDArray[np.int64], Fixed(MOST_NEIGHBOURS, np.int64)]
    labels: Annotated[NDArray[np.int64], Fixed(MOST_CASES, np.int64)]
    actions: Annotated[Row, Fixed(3 * MOST_CASES, np.float32)]
    gaps: Annotated[Row, Fixed(MOST_CASES, np.float32)]
    features: Annotated[Row, Fixed(MOST_COLUMNS * MOST_CASES, np.float32)]


class Cases(Reactor):
    """Attributes:
    columns, weights: those of a scene that count, and how much.
    features, labels, actions: for each case, its values of those, its class, and its kind and two numbers.
    """

    def __init__(self, setting: Setting, manner: Manner, neighbours: int, **arrays: Any) -> None:
        super().__init__(setting, manner)
        self.neighbours, self.arrays = min(neighbours, len(arrays["labels"])), arrays

    def chooser(self) -> Plug:
        book = zeros(Casebook)
        (book.cases, book.width), book.neighbours = self.arrays["features"].shape, self.neighbours
        for name, values in (self.arrays | {"features": self.arrays["features"].T}).items():
            book[name][: values.size] = values.ravel()
        return Plug(_choose, book, np.zeros(0, np.float32), zeros(Choice))

    def pack(self) -> Packed:
        return super().pack() | {"neighbours": self.neighbours} | self.arrays

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        columns = shelf.array("columns", np.int64, (None,), HEAD, WIDTH - 1)
        labels = shelf.array("labels", np.int64, (None,), 0)
        shelf.require(
            len(columns) <= MOST_COLUMNS and 0 < len(labels) <= MOST_CASES, "has too many cases, or none"
        )
        actions = shelf.array("actions", np.float32, (len(labels), 3))
        shelf.require(np.isin(actions[:, 0], range(PASS + 1)).all(), "actions has one of no known kind")
        return cls(
            setting,
            Manner.unpack(shelf),
            shelf.whole_number("neighbours", 1, MOST_NEIGHBOURS),
            columns=columns,
            weights=shelf.array("weights", np.float32, (len(columns),), 0),
            features=shelf.array("features", np.float32, (len(labels), len(columns))),
            labels=labels,
            actions=actions,
        )


def features_of(scenes: Table, rows: Indices, columns: Indices) -> Table:
    features = np.ascontiguousarray(scenes[rows[:, None], columns])
    _convert(features, columns)
    return features


@kernel
def _feature(value: float, column: int) -> float:
    """Differences count for more near the player and straight ahead, where they change what it does."""
    if value == NONE:
        return _UNSEEN
    return math.asinh(value) if column >= _DIRECTIONS else 2.0 * math.log(abs(value) + 0.3)


@entry
def _convert(values: Table, columns: Indices) -> None:
    for row in range(len(values)):
        for at in range(len(columns)):
            values[row, at] = _feature(values[row, at], columns[at])


@entry
def _choose(book: Casebook, facts: Row, choice: Choice) -> None:
    gaps, nearest = book.gaps[: book.cases], book.nearest
    for case in range(len(gaps)):
        gaps[case] = 0.0
    for at in range(book.width):
        own = np.float32(_feature(facts[choice.scene * WIDTH + book.columns[at]], book.columns[at]))
        values, weight = book.features[at * book.cases :], book.weights[at]
        for case in range(len(gaps)):
            gaps[case] += weight * min(abs(values[case] - own), np.float32(FARTHEST))
    for rank in range(book.neighbours):
        best, least = 0, gaps[0]
        for case in range(len(gaps)):
            if gaps[case] < least:
                best, least = case, gaps[case]
        nearest[rank], gaps[best] = best, np.inf
        choice.miss = least if rank == 0 else choice.miss
    # The nearest case of the class with most votes.
    most = 0
    for rank in range(book.neighbours):
        votes = 0
        for other in range(book.neighbours):
            votes += book.labels[nearest[other]] == book.labels[nearest[rank]]
        if votes > most:
            choice.source, most = nearest[rank], votes
    at = 3 * choice.source
    choice.kind, choice.first, choice.second = (
        int(book.actions[at]),
        book.actions[at + 1],
        book.actions[at + 2],
    )
