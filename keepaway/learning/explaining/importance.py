"""The features that a clone's choices turn on, by permutation (Breiman 2001)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier

from keepaway.learning.explaining.panel import Panel
from keepaway.learning.explaining.wording import feature_in_words
from keepaway.learning.learners.preparing import library_seed
from keepaway.learning.learners.trees import fit_quietly
from keepaway.policies.learned.parts import Indices

_WORK = 6_000_000_000  # Of one situation, as `Panel.work` counts it.
_LEAST_ROWS, _ENOUGH_ROWS, _MOST_ROWS = 100, 500, 2_000
_LEAST_FEATURES = 16


@dataclass(frozen=True)
class Importance:
    """`changed` is the share of the choices that change when the feature is shuffled among the rows."""

    feature: str
    words: str
    changed: float


def importances(
    panel: Panel, table: NDArray[Any], moves: Indices, rng: np.random.Generator
) -> list[Importance]:
    """Of those that change any, the greatest first. Experts that share a feature are shuffled alike."""
    names, features = np.unique(panel.names, return_inverse=True)
    tried = _shortlist(panel, features, table, moves, rng) if len(np.unique(moves)) > 1 else []
    count = int(np.clip(_WORK // (panel.work * max(1, len(tried))), _LEAST_ROWS, _MOST_ROWS))
    rows, found = rng.permutation(len(table))[:count], []
    sample, donors = table[rows], rng.permutation(len(table))[:count]
    for feature in tried:
        columns, name = np.flatnonzero(features == feature), str(names[feature])
        sample[:, columns] = table[np.ix_(donors, columns)]
        if changed := float(np.mean(panel.choose(sample) != moves[rows])):
            found.append(Importance(name, feature_in_words(name)[0], changed))
        sample[:, columns] = table[np.ix_(rows, columns)]
    return sorted(found, key=lambda each: -each.changed)


def _shortlist(
    panel: Panel, features: Indices, table: NDArray[Any], moves: Indices, rng: np.random.Generator
) -> list[int]:
    """As many as there is time for: those that its trees test most, or that predict its choices best."""
    room, promise = max(_LEAST_FEATURES, _WORK // (panel.work * _ENOUGH_ROWS)), panel.tested()
    if promise is None:
        if features.max() < room:
            return [*range(features.max() + 1)]
        model = ExtraTreesClassifier(20, max_depth=10, max_features=0.3, random_state=library_seed(rng))
        rows = rng.permutation(len(table))[:_MOST_ROWS]
        fit_quietly(model, table[rows], moves[rows])
        promise = model.feature_importances_
    totals = np.bincount(features, promise)
    return [int(feature) for feature in np.argsort(-totals, kind="stable")[:room] if totals[feature] > 0]
