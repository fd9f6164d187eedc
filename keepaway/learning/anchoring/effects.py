"""What goes with each move in a situation: a tree for its effect, and where the neck turns."""

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from keepaway.learning.anchoring.evidence import Evidence, Move
from keepaway.learning.learners.preparing import library_seed
from keepaway.learning.learners.trees import leaf, trees_of
from keepaway.policies.learned.anchored.moves import ROLL
from keepaway.policies.learned.anchored.repertoire import STILL
from keepaway.policies.learned.classifiers.forest import Trees
from keepaway.policies.learned.parts import Table
from keepaway.sim.commands import DASH

_MOST_ROWS, _LEAST_ROWS_A_LEAF, _DEPTH = 4_000, 20, 4
_NEAR_DEGREES = 10.0


def fit_effect(move: Move, evidence: Evidence, features: Table, rng: np.random.Generator) -> Trees:
    """From the rows that were this move."""
    usual = np.array([move.angle, move.size])
    if len(evidence) < _LEAST_ROWS_A_LEAF:
        return leaf(usual, len(evidence))
    rows = rng.permutation(len(evidence))[:_MOST_ROWS]
    evidence = evidence[rows]
    departures = evidence.effects(move.form, move.anchor) - usual
    departures[:, 0] -= 360.0 * np.round(departures[:, 0] / 360.0)
    departures[evidence.is_cut_short & (evidence.misses([move])[:, 0] < 1.0)] = 0.0
    if move.form == ROLL and move.size >= evidence.setting.models[0].params.ball_speed_max:
        departures[evidence.is_cut_short, 1] = 0.0  # As hard as can be, from however far.
    # A hundred degrees count as much as a metre, or as the whole range of power.
    units = np.array([100.0, 100.0 if move.form == DASH else 1.0])
    model = DecisionTreeRegressor(
        min_samples_leaf=_LEAST_ROWS_A_LEAF,
        max_depth=_DEPTH,
        min_impurity_decrease=1e-6,
        random_state=library_seed(rng),
    ).fit(features[rows], departures / units)
    return trees_of(model.tree_, usual + model.tree_.value[:, :, 0] * units)


def neck_anchor(evidence: Evidence) -> int:
    """The one that accounts best for the neck's moments in these rows, unless keeping it still does."""
    evidence = evidence[:_MOST_ROWS]
    misses = np.column_stack([np.abs(evidence.sent[:, 3]), evidence.neck_misses()])
    return STILL + int(np.minimum(misses, _NEAR_DEGREES).sum(axis=0).argmin())
