"""Where the regions of distance and direction begin."""

import numpy as np

from keepaway.learning.reactive.bias import Boundaries
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.reactive.scene import BALL, DIRECTION, DISTANCE, NONE, THING_COUNT, column
from keepaway.policies.learned.reactive.vocabulary import ALIGNED

# Wai's (2011) Figure 50 has a wide front, and shifts the powers. Here the distances shift instead.
UNALIGNED = (0.95, 10.0, 50.0), (-22.5, -2.5, 2.5, 22.5)
_LEAST_SEEN = 10


def learned_boundaries(scenes: Table, rows: Indices, labels: Indices) -> Boundaries:
    return _cuts(scenes, rows, labels, DISTANCE, ALIGNED[0]), _cuts(
        scenes, rows, labels, DIRECTION, ALIGNED[1]
    )


def _cuts(
    scenes: Table, rows: Indices, labels: Indices, part: int, usual: tuple[float, ...]
) -> tuple[float, ...]:
    """Those that tell most about the class, for the thing of which they do (after Fayyad and Irani 1993)."""
    from sklearn.tree import DecisionTreeClassifier  # The usual rules are learned sooner without it.

    best, most, weights = usual, 0.0, np.bincount(labels)[labels] ** -0.5
    for thing in range(BALL, THING_COUNT):
        values = scenes[rows, column(thing, part)]
        if (seen := values != NONE).sum() < _LEAST_SEEN:
            continue
        model = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=len(usual) + 1, random_state=0)
        tree = model.fit(values[seen, None], labels[seen], weights[seen]).tree_
        is_leaf, disorder = tree.children_left < 0, tree.impurity * tree.weighted_n_node_samples
        cuts = np.unique(tree.threshold[~is_leaf].round(2).clip(0.01 if part == DISTANCE else -180, 180))
        if len(cuts) == len(usual) and (gain := disorder[0] - disorder[is_leaf].sum()) > most:
            best, most = (*cuts.tolist(),), gain
    return best
