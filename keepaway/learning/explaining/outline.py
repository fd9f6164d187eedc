"""A small tree for a clone's choices: the top of its own, or one that is fitted to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from keepaway.learning import measures
from keepaway.learning.explaining.panel import Panel
from keepaway.learning.explaining.wording import number_test, relation_test
from keepaway.learning.learners.preparing import library_seed
from keepaway.learning.learners.trees import fit_quietly, trees_of
from keepaway.policies.learned.classifiers.forest import Forest, Trees
from keepaway.policies.learned.parts import Indices

_FOLDS = 4  # One is held out.
_LEAST_ROWS_OF_A_LEAF, _LEAST_SHARE_OF_A_LEAF = 5, 0.005


@dataclass(frozen=True)
class Leaf:
    """`share` of the rows end here, and in `purity` of those the clone makes this move."""

    move: str
    share: float
    purity: float | None


@dataclass(frozen=True)
class Fork:
    """A row goes to `yes` if its feature, or that relation's code, is no more than `threshold`."""

    test: str
    feature: str
    threshold: float
    yes: "Fork | Leaf"
    no: "Fork | Leaf"


@dataclass(frozen=True)
class Outline:
    """Attributes:
    is_own: whether it is the top of the clone's own tree.
    agreement: with the clone, on `judged` rows to which no test was fitted. None if there are none.
    baseline: that of always making the commonest move.
    """

    root: Fork | Leaf
    is_own: bool
    judged: int
    agreement: float | None
    baseline: float | None


class _Split(NamedTuple):
    """A fork with no words yet. A leaf is the number of its move."""

    column: int
    threshold: float
    yes: "_Split | int"
    no: "_Split | int"


def leaves_of(node: Fork | Leaf) -> Iterator[Leaf]:
    if isinstance(node, Leaf):
        yield node
    else:
        yield from leaves_of(node.yes)
        yield from leaves_of(node.no)


def outline_of(
    panel: Panel, table: NDArray[Any], moves: Indices, episodes: Indices, depth: int, rng: np.random.Generator
) -> Outline:
    """`moves` are the panel's own for the rows of `table`."""
    fitted = held = np.arange(len(table))
    if own := panel.only_tree:
        trees, shares = own.trees, _node_shares(own)
        unreached = panel.moves_for([shares])
    else:
        fitted, held = _parted(episodes, rng)
        trees = _fitted(table[fitted], moves[fitted], depth, rng)
        unreached = np.zeros(len(trees.children), np.intp)

    def cut(node: int, rows: Indices, levels: int) -> _Split | int:
        if not (levels and (child := trees.children[node])):
            return int(np.bincount(moves[rows]).argmax() if len(rows) else unreached[node])
        column, threshold = int(trees.features[node]), float(trees.thresholds[node])
        yes = table[rows, column] <= threshold
        return _merged(
            column, threshold, cut(child, rows[yes], levels - 1), cut(child + 1, rows[~yes], levels - 1)
        )

    shape, guesses = cut(trees.roots[0], fitted, depth), np.empty_like(moves)

    def word(node: _Split | int, rows: Indices, least_codes: dict[int, int]) -> Fork | Leaf:
        if isinstance(node, int):
            guesses[rows] = node
            return Leaf(panel.moves[node], len(rows) / len(table), _share(moves[rows] == node))
        column, threshold = node.column, node.threshold
        name, values, yes = panel.names[column], panel.values[column], table[rows, column] <= threshold
        code = int(np.clip(threshold, 0, max(0, len(values) - 1)))
        return Fork(
            relation_test(name, values, least_codes.get(column, 0), code)
            if values
            else number_test(name, threshold),
            name,
            threshold,
            word(node.yes, rows[yes], least_codes),
            word(node.no, rows[~yes], least_codes | {column: code + 1}),
        )

    root, commonest = word(shape, np.arange(len(table)), {}), np.bincount(moves[fitted]).argmax()
    agreement, baseline = _share(guesses[held] == moves[held]), _share(moves[held] == commonest)
    return Outline(root, own is not None, len(held), agreement, baseline)


def _share(hits: NDArray[np.bool_]) -> float | None:
    return float(hits.mean()) if len(hits) else None


def _merged(column: int, threshold: float, yes: _Split | int, no: _Split | int) -> _Split | int:
    """Without the test if both sides are alike, or if one only moves its threshold."""
    if yes == no or (isinstance(yes, _Split) and yes.column == column and yes.no == no):
        return yes
    if isinstance(no, _Split) and no.column == column and no.yes == yes:
        return no
    return _Split(column, threshold, yes, no)


def _parted(episodes: Indices, rng: np.random.Generator) -> tuple[Indices, Indices]:
    """Rows to fit on and rows held out: whole episodes if there are enough, or else the last rows."""
    if len(np.unique(episodes)) >= _FOLDS:
        return measures.folds(episodes, _FOLDS, library_seed(rng))[0]
    kept = len(episodes) - len(episodes) // _FOLDS
    return np.arange(kept), np.arange(kept, len(episodes))


def _fitted(table: NDArray[Any], moves: Indices, depth: int, rng: np.random.Generator) -> Trees:
    """So few levels are grown greedily that either criterion can be far the better."""
    models = [
        DecisionTreeClassifier(
            criterion=criterion,
            max_depth=depth,
            min_samples_leaf=max(_LEAST_ROWS_OF_A_LEAF, round(_LEAST_SHARE_OF_A_LEAF * len(table))),
            random_state=library_seed(rng),
        )
        for criterion in ("entropy", "gini")
    ]
    for model in models:
        fit_quietly(model, table, moves)
    best = max(models, key=lambda model: (model.predict(table) == moves).sum()).tree_
    return trees_of(best, best.value[:, 0])


def _node_shares(forest: Forest) -> NDArray[np.float64]:
    """(nodes, classes): the examples of each class that reached each node while the tree grew."""
    trees = forest.trees
    shares, is_leaf = np.zeros((len(trees.children), forest.classes)), trees.children == 0
    shares[is_leaf] = trees.values * np.maximum(1, trees.counts[is_leaf, None])
    for level in trees.levels()[::-1]:
        forks = level[~is_leaf[level]]
        shares[forks] = shares[trees.children[forks]] + shares[trees.children[forks] + 1]
    return shares
