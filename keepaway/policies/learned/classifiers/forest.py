"""Trees as arrays: one tree, a forest of them, or a boosted series."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry, kernel
from keepaway.players.features import Row
from keepaway.policies.learned.classifiers.inputs import chunks
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Columns, Indices, Table
from keepaway.records import Record, Rows, zeros

MOST_TREES = 1_024
MOST_NODES = 1 << 19
MOST_VALUES = 1 << 22
MOST_CLASSES = 128
DEEPEST = 64

Numbers = NDArray[np.int32]


class Node(Record):
    """A leaf leads to itself, so that all trees can take each step together, with no branch to guess."""

    threshold: np.float32  # Above it, a row goes to `child + 1`.
    feature: np.uint32
    child: np.uint32
    values: np.uint32  # Where a leaf's begin.


class Grove(Record):
    """How the trees of a forest are read."""

    trees: int
    depth: int
    width: int  # Values in a leaf. If they are fewer than the classes, the trees take turns at those.
    classes: int
    boosted: bool  # Their sums are then logits, and otherwise shares.


@dataclass(frozen=True, eq=False)
class Trees:
    """Nodes come after their parents, and two children are side by side.

    Attributes:
        roots: (trees,), rising.
        features, thresholds: (nodes,), which a leaf does not use.
        children: (nodes,), the first of the two, or 0 at a leaf.
        values: (leaves, width), in the order of the nodes.
        counts: (nodes,), the examples that reached each.
    """

    roots: Numbers
    features: Numbers
    thresholds: Table
    children: Numbers
    values: Table
    counts: Numbers

    @classmethod
    def joined(cls, parts: Sequence["Trees"]) -> "Trees":
        starts = np.cumsum([0, *(len(part.children) for part in parts[:-1])], dtype=np.int32)
        moved = [
            part.pack()
            | {"roots": part.roots + start, "children": part.children + start * (part.children > 0)}
            for part, start in zip(parts, starts, strict=True)
        ]
        return cls(**{name: np.concatenate([part[name] for part in moved]) for name in moved[0]})

    @cached_property
    def compact(self) -> tuple[Any, Row]:
        """`Node`s and their values. Most leaves are pure, and sharing values keeps them in the cache."""
        width, is_leaf = self.values.shape[1], self.children == 0
        distinct, places = np.unique(self.values.view(f"V{4 * width}")[:, 0], return_inverse=True)
        nodes = zeros(Node, len(is_leaf))
        nodes["threshold"] = np.where(is_leaf, np.inf, self.thresholds)
        nodes["child"] = np.where(is_leaf, np.arange(len(nodes)), self.children)
        nodes["feature"], nodes["values"][is_leaf] = self.features, places * width
        return nodes, distinct.view(np.float32)

    def levels(self) -> list[Indices]:
        """The nodes at each depth, as far as DEEPEST and one more."""
        levels = [self.roots.astype(np.intp)]
        while len(levels) <= DEEPEST + 1 and len(firsts := np.setdiff1d(self.children[levels[-1]], 0)):
            levels.append(np.union1d(firsts, firsts + 1))
        return levels

    def outputs(self, rows: Table, trees: Indices) -> Table:
        """(rows, width): each row's leaf in a tree of its own."""
        (nodes, values), starts = self.compact, np.empty(len(rows), np.int64)
        _find_leaves(nodes, self.roots[trees], rows, starts)
        return np.asarray(values[starts[:, None] + np.arange(self.values.shape[1])])

    def pack(self) -> Packed:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def unpack(cls, shelf: Shelf, features: int, width: int, trees: int | None = None) -> "Trees":
        children = shelf.array("children", np.int32, (None,), 0, MOST_NODES)
        count, is_leaf = len(children), children == 0
        shelf.require(0 < count <= MOST_NODES, f"children must number from 1 to {MOST_NODES:,}")
        shelf.require(
            (is_leaf | (children > np.arange(count)) & (children < count - 1)).all(), "children are misplaced"
        )
        found = cls(
            roots=shelf.array("roots", np.int32, (trees,), 0, count - 1),
            features=shelf.array("features", np.int32, (count,), 0, features - 1),
            thresholds=shelf.array("thresholds", np.float32, (count,)),
            children=children,
            values=shelf.array("values", np.float32, (int(is_leaf.sum()), width)),
            counts=shelf.array("counts", np.int32, (count,), 0),
        )
        shelf.require(0 < len(found.roots) <= MOST_TREES, f"roots must number from 1 to {MOST_TREES:,}")
        shelf.require(found.values.size <= MOST_VALUES, f"values number over {MOST_VALUES:,}")
        reached = np.concatenate([found.roots, children[~is_leaf], children[~is_leaf] + 1])
        shelf.require(np.array_equal(np.sort(reached), np.arange(count)), "children do not make trees")
        shelf.require(len(found.levels()) <= DEEPEST + 1, f"children go deeper than {DEEPEST}")
        return found


class Forest:
    """It reads codes as numbers, so a test can take a whole run of rings or sectors."""

    kind: ClassVar[str] = "trees"

    def __init__(self, trees: Trees, features: int, classes: int, boosted: bool) -> None:
        self.trees = trees
        self.groves = zeros(Grove, 1)
        self.groves[0] = len(trees.roots), len(trees.levels()) - 1, trees.values.shape[1], classes, boosted
        self.features, self.classes, self.boosted = features, classes, boosted

    def chances(self, rows: NDArray[Any]) -> Table:
        chances, trees = np.empty((len(rows), self.classes), np.float32), self.trees
        walk = np.empty(len(trees.roots), np.uint32)
        for part in chunks(*rows.shape):
            numbers = np.nan_to_num(np.ascontiguousarray(rows[part], np.float32))
            _vote_on_rows(self.groves, *trees.compact, trees.roots, walk, numbers, chances[part])
        return chances

    def pack(self) -> Packed:
        return self.trees.pack() | {"columns": self.features, "boosted": self.boosted}

    @classmethod
    def unpack(cls, shelf: Shelf, columns: Columns, classes: int) -> Self:
        boosted, features = shelf.switch("boosted"), len(columns.names)
        shelf.whole_number("columns", features, features)
        trees = Trees.unpack(shelf, features, 1 if boosted else classes)
        are_shares = trees.values.min() >= 0 and np.allclose(trees.values.sum(axis=1), 1.0, atol=1e-3)
        shelf.require(boosted or are_shares, "values are not shares")
        return cls(trees, features, classes, boosted)


@kernel
def _step(nodes: Rows[Node], at: Any, row: Row) -> Any:
    node = nodes[at]
    return node.child + np.uint32(row[node.feature] > node.threshold)


@kernel
def leaf_values(nodes: Rows[Node], root: Any, row: Row) -> int:
    """Where they begin, in one tree."""
    at: Any = np.uint32(root)
    while nodes[at].child != at:
        at = np.uint32(_step(nodes, at, row))
    return int(nodes[at].values)


@kernel
def vote(
    grove: Grove, nodes: Rows[Node], values: Row, roots: Numbers, walk: Any, row: Row, chances: Row
) -> None:
    """`walk` is room for a node of each tree."""
    trees, width, classes = grove.trees, grove.width, grove.classes
    for tree in range(trees):
        walk[tree] = roots[tree]
    for _ in range(grove.depth):
        for tree in range(trees):
            walk[tree] = _step(nodes, walk[tree], row)
    for label in range(classes):
        chances[label] = 0.0
    first = np.uint64(0)
    for tree in range(trees):
        start = nodes[walk[tree]].values
        for place in range(np.uint64(width)):
            chances[first + place] += values[start + place]
        first = first + np.uint64(width) if first + width < classes else np.uint64(0)
    _normalise(chances, classes, grove.boosted)


@kernel
def _normalise(chances: Row, classes: int, are_logits: bool) -> None:
    most, total = chances[0], np.float32(1e-30)
    for label in range(classes if are_logits else 0):
        most = max(most, chances[label])
    for label in range(classes):
        if are_logits:
            chances[label] = math.exp(chances[label] - most)
        total += chances[label]
    for label in range(classes):
        chances[label] /= total


@entry
def _vote_on_rows(
    groves: Rows[Grove],
    nodes: Rows[Node],
    values: Row,
    roots: Numbers,
    walk: Any,
    rows: Table,
    chances: Table,
) -> None:
    for at in range(len(rows)):
        vote(groves[0], nodes, values, roots, walk, rows[at], chances[at])


@entry
def _find_leaves(nodes: Rows[Node], roots: Numbers, rows: Table, starts: NDArray[np.int64]) -> None:
    for at in range(len(rows)):
        starts[at] = leaf_values(nodes, roots[at], rows[at])
