"""Trees grown by scikit-learn: one pruned tree, a small forest, and a boosted series."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from keepaway.learning.learners.preparing import library_seed, stratified_sample
from keepaway.policies.learned.classifiers.forest import DEEPEST, Forest, Trees
from keepaway.policies.learned.parts import Columns, Indices, Table

_CONFIDENCE = 0.27  # Of the pruning, as in Young and Hawes (2015).
_MOST_VALUES = 25_000_000  # Rows times columns, for one fit.
_MOST_LEAVES = 20_000
# These keep a clone's choice under half a microsecond.
_ROWS_A_TREE, _ROWS_A_LEAF_MORE = 20_000, 9_000
_BOOSTED_DEPTH = 5
_IMPOSSIBLE = -1e4  # The logit of a class that has no examples.


def fit_tree(rows: NDArray[Any], labels: Indices, classes: int, columns: Columns, seed: int) -> Forest:
    rows, labels, state = _sample(rows, labels, seed)
    model = DecisionTreeClassifier(
        criterion="entropy",
        min_samples_leaf=2,
        max_depth=DEEPEST,
        max_leaf_nodes=_MOST_LEAVES,
        random_state=state,
    )
    fit_quietly(model, rows, labels)
    shares = _shares(model.tree_, np.unique(labels), classes)
    return Forest(trees_of(model.tree_, shares, _pruned(model.tree_)), rows.shape[1], classes, False)


def fit_forest(
    rows: NDArray[Any],
    labels: Indices,
    classes: int,
    columns: Columns,
    seed: int,
    trees: int = 16,
    depth: int = 14,
) -> Forest:
    rows, labels, state = _sample(rows, labels, seed)
    model = RandomForestClassifier(
        trees,
        max_depth=depth,
        min_samples_leaf=1 + min(len(rows), _ROWS_A_TREE) // _ROWS_A_LEAF_MORE,
        max_features=0.3 if rows.shape[1] < 100 else "sqrt",
        max_samples=_ROWS_A_TREE if len(rows) > _ROWS_A_TREE else None,
        n_jobs=-1 if len(rows) > 1_000 else None,
        random_state=state,
    )
    fit_quietly(model, rows, labels)
    parts = [trees_of(each.tree_, _shares(each.tree_, model.classes_, classes)) for each in model.estimators_]
    return Forest(Trees.joined(parts), rows.shape[1], classes, False)


def fit_boosted(
    rows: NDArray[Any], labels: Indices, classes: int, columns: Columns, seed: int, trees: int = 160
) -> Forest:
    rows, labels, state = _sample(rows, labels, seed)
    present, logits = np.unique(labels), np.full(classes, _IMPOSSIBLE)
    logits[present], rounds = 0.0, []
    if len(present) > 1:
        model = HistGradientBoostingClassifier(
            max_iter=max(3, trees // classes),
            learning_rate=0.3,
            max_depth=_BOOSTED_DEPTH,
            min_samples_leaf=min(10, 1 + len(rows) // 50),
            l2_regularization=3.0,
            early_stopping=False,
            random_state=state,
        )
        fit_quietly(model, rows, labels)
        # With two classes, only the second has trees. The library has no public way to read them.
        grown = present[-len(model._predictors[0]) :]
        logits[grown] = model._baseline_prediction.ravel()
        rounds = [dict(zip(grown, map(_boosted_tree, each), strict=True)) for each in model._predictors]
    parts = [leaf([logit]) for logit in logits]
    parts += [own.get(label) or leaf([0.0]) for own in rounds for label in range(classes)]
    return Forest(Trees.joined(parts), rows.shape[1], classes, True)


def fit_quietly(model: Any, rows: Table, labels: Indices) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")  # As it may be in one episode.
        model.fit(rows, labels)


def leaf(values: Any, count: int = 0) -> Trees:
    """A tree with no test."""
    zero = np.zeros(1, np.int32)
    return Trees(
        zero, zero, zero.astype(np.float32), zero, np.array([values], np.float32), zero + np.int32(count)
    )


def trees_of(tree: Any, values: NDArray[Any], is_leaf: NDArray[np.bool_] | None = None) -> Trees:
    """From scikit-learn's `tree_`, with a row of `values` for each of its nodes."""
    children = np.column_stack([tree.children_left, tree.children_right])
    is_leaf = children[:, 0] < 0 if is_leaf is None else is_leaf
    return _laid_out(children, is_leaf, tree.feature, tree.threshold, values, tree.weighted_n_node_samples)


def _boosted_tree(predictor: Any) -> Trees:
    nodes = predictor.nodes
    children, is_leaf = np.column_stack([nodes["left"], nodes["right"]]), nodes["is_leaf"] > 0
    return _laid_out(
        children,
        is_leaf,
        nodes["feature_idx"],
        nodes["num_threshold"],
        nodes["value"][:, None],
        nodes["count"],
    )


def _laid_out(children: Any, is_leaf: Any, features: Any, thresholds: Any, values: Any, counts: Any) -> Trees:
    """Level by level, which puts children side by side."""
    levels = [np.zeros(1, np.intp)]
    while len(parents := levels[-1][~is_leaf[levels[-1]]]):
        levels.append(children[parents].ravel())
    order = np.concatenate(levels)
    splits = ~is_leaf[order]
    # Rounded down, a threshold parts single-precision numbers just as it did.
    exact = thresholds[order] * splits
    rounded = exact.astype(np.float32)
    return Trees(
        roots=np.zeros(1, np.int32),
        features=(features[order] * splits).astype(np.int32),
        thresholds=np.where(rounded > exact, np.nextafter(rounded, np.float32(-np.inf)), rounded),
        children=((2 * np.cumsum(splits) - 1) * splits).astype(np.int32),
        values=values[order[~splits]].astype(np.float32),
        counts=counts[order].astype(np.int32),
    )


def _pruned(tree: Any) -> NDArray[np.bool_]:
    """C4.5's rule (Quinlan 1993): a node becomes a leaf if the upper bound of its errors is no higher so."""
    rows, is_leaf = tree.weighted_n_node_samples, tree.children_left < 0
    errors = np.round(rows * (1.0 - tree.value[:, 0].max(axis=1)))
    bounds = (rows * betaincinv(errors + 1, rows - errors, 1.0 - _CONFIDENCE)).tolist()
    lefts, rights = tree.children_left.tolist(), tree.children_right.tolist()
    for node in np.flatnonzero(~is_leaf)[::-1].tolist():
        below = bounds[lefts[node]] + bounds[rights[node]]
        is_leaf[node], bounds[node] = bounds[node] <= below, min(bounds[node], below)
    return np.asarray(is_leaf)


def _shares(tree: Any, present: Indices, classes: int) -> NDArray[np.float64]:
    shares = np.zeros((tree.node_count, classes))
    shares[:, present] = tree.value[:, 0]
    return shares


def _sample(rows: NDArray[Any], labels: Indices, seed: int) -> tuple[Table, Indices, int]:
    rng = np.random.default_rng(seed)
    chosen = np.sort(stratified_sample(labels, _MOST_VALUES // rows.shape[1], rng))
    return np.asfortranarray(rows[chosen], np.float32), labels[chosen], library_seed(rng)
