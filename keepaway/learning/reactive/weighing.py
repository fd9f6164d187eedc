"""Cases from lessons: a weight for each kind of thing, and prototypes (Floyd and Esfandiari 2008)."""

import warnings
from typing import Any

import numpy as np
from cmaes import CMA
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from keepaway.learning.reactive.inducing import labelled
from keepaway.learning.reactive.lessons import Lessons
from keepaway.learning.reactive.study import Study
from keepaway.logic.settings import Watch
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.reactive import scene as s
from keepaway.policies.learned.reactive.cases import FARTHEST, Cases, features_of

_MATCHED = 3  # Of each group of players.
_KINDS = {"ball": [s.BALL], "their goal": [s.GOALS], "our goal": [s.GOALS + 1]}
_KINDS |= {"flags": [*range(s.FLAGS, s.LINES)], "lines": [*range(s.LINES, s.MATES)]}
_KINDS |= {
    name: [*range(first, first + _MATCHED)]
    for name, first in (("team-mates", s.MATES), ("opponents", s.OPPONENTS), ("strangers", s.STRANGERS))
}
GROUPS = {
    f"{s.PARTS[part]} of {name}": np.array([s.column(thing, part) for thing in things])
    for name, things in _KINDS.items()
    for part in (s.DISTANCE, s.DIRECTION)
}
_SAMPLE, _GENERATIONS = 900, 40
_LEAST_WEIGHT, _PRICE = 0.02, 0.002  # Beside the greatest; and in F1, for each weight that is kept.
_MOST_CLUSTERED = 4_000


def find_cases(lessons: Lessons, rows: Indices, study: Study, watch: Watch) -> Cases:
    rng, labels = np.random.default_rng(study.seed), labelled(lessons, rows, True)[0]
    members = [rng.permutation(np.flatnonzero(labels == label)) for label in range(labels.max() + 1)]
    sample = np.concatenate(
        [own[:quota] for own, quota in zip(members, _quotas(members, _SAMPLE), strict=True)]
    )
    by_group = _weights(lessons.scenes, rows[sample], labels[sample], study.seed, watch)
    kept = [(own, weight) for own, weight in zip(GROUPS.values(), by_group, strict=True) if weight]
    columns = np.concatenate([own for own, _ in kept])
    weights = np.concatenate([np.full(len(own), weight / len(own), np.float32) for own, weight in kept])
    pool = np.concatenate([own[:_MOST_CLUSTERED] for own in members])
    features = features_of(lessons.scenes, rows[pool], columns)
    places = _prototypes(features, weights, labels[pool], _quotas(members, study.prototypes), study.seed)
    chosen = rows[pool[places]]
    return Cases(
        lessons.setting,
        lessons.manner,
        study.neighbours,
        columns=columns.astype(np.int64),
        weights=weights,
        features=features[places],
        labels=labels[pool[places]].astype(np.int64),
        actions=np.column_stack([lessons.kinds[chosen], lessons.numbers[chosen]]).astype(np.float32),
    )


def _quotas(members: list[Indices], total: int) -> list[int]:
    """By the root of each class's size, so that rare actions keep their cases."""
    roots = np.sqrt([*map(len, members)])
    return [max(1, int(share)) for share in total * roots / roots.sum()]


def _gaps(one: Table, other: Table, weights: Any) -> Table:
    return np.asarray(np.minimum(np.abs(one[:, None] - other), FARTHEST) @ np.asarray(weights, np.float32))


def _weights(scenes: Table, rows: Indices, labels: Indices, seed: int, watch: Watch) -> Any:
    """Those under which each case's nearest other is most often of its class, by macro F1.

    Cases from the same moment would be each other's nearest under any weights, so they are kept apart.
    """
    features = [features_of(scenes, rows, columns) for columns in GROUPS.values()]
    gaps = np.stack([_gaps(own, own, np.full(own.shape[1], 1 / own.shape[1])).ravel() for own in features])
    too_close, counts = (
        (np.abs(rows[:, None] - rows) < min(5, len(rows) // 20 + 1)).ravel(),
        np.bincount(labels),
    )

    def shaped(point: Any) -> Any:
        weights = np.exp(point - point.max())
        return (weights * (weights >= _LEAST_WEIGHT)).astype(np.float32)

    def loss(point: Any) -> float:
        whole = shaped(point) @ gaps
        whole[too_close] = np.inf
        guessed = labels[whole.reshape(len(rows), -1).argmin(axis=1)]
        right, made = (
            np.bincount(each, minlength=len(counts)) for each in (labels[guessed == labels], guessed)
        )
        return float(_PRICE * np.count_nonzero(shaped(point)) - np.mean(2 * right / (counts + made)))

    search, best = CMA(np.zeros(len(GROUPS)), 2.0, seed=seed % 2**32), (np.inf, np.zeros(len(GROUPS)))
    for generation in range(_GENERATIONS):
        if watch.is_over():
            break
        tried = [(point := search.ask(), loss(point)) for _ in range(search.population_size)]
        search.tell(tried)
        best = min([best, *((value, point) for point, value in tried)], key=lambda each: each[0])
        watch.progress(generation / _GENERATIONS)
    return shaped(best[1])


def _prototypes(features: Table, weights: Table, labels: Indices, quotas: list[int], seed: int) -> Indices:
    """For each class, the middle case of each of its clusters, unless others' cases surround it."""
    spread, found = np.minimum(features, features[features < 50].max(initial=0) + FARTHEST) * weights, []
    for label, quota in enumerate(quotas):
        own = np.flatnonzero(labels == label)
        if len(own) > quota:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)  # Many scenes are alike.
                clusters = KMeans(quota, n_init=1, max_iter=20, random_state=seed % 2**32)
                own = own[np.unique(clusters.fit_transform(spread[own]).argmin(axis=0))]
        is_typical = np.array([_is_typical(features, weights, labels, case) for case in own.tolist()])
        found.append(own[is_typical] if is_typical.any() else own)
    return np.concatenate(found)


def _is_typical(features: Table, weights: Table, labels: Indices, case: int) -> bool:
    """Wilson's (1972) editing, against wrong labels: one of its three nearest must be of its class."""
    gaps = _gaps(features[case : case + 1], features, weights)[0]
    gaps[case] = np.inf
    return bool((labels[np.argpartition(gaps, min(3, len(gaps) - 1))[:3]] == labels[case]).any())
