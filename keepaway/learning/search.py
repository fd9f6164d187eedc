"""The self-configuring representation of Young and Hawes (2015, section 5): granularities for each class."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway import checks
from keepaway.checks import InputError
from keepaway.learning import measures
from keepaway.learning.examples import Examples
from keepaway.learning.learners import Learner
from keepaway.learning.learners.preparing import stratified_sample
from keepaway.policies.learned.parts import Classifier, Indices
from keepaway.policies.learned.relational.qualitative import Qualitative
from keepaway.qsr.calculi import Calculi

CANDIDATES = 20
PENALTY = 2e-5  # In MCC, for each unit of complexity.
_EPISODE_ROWS = 40_000
_SCORED_ROWS = 5_000
_LEAST_EVIDENCE = 10  # Held-out rows of a class, before any candidate is dropped.
_DRAWS_A_CANDIDATE = 20


@dataclass(frozen=True, eq=False)
class _Candidate:
    representation: Qualitative
    rows: NDArray[Any]


def search_representations(
    examples: Examples,
    labels: Indices,
    classes: int,
    learner: Learner,
    *,
    base: Qualitative,
    seed: int,
    candidates: int = CANDIDATES,
    folds: int = 10,
    penalty: float = PENALTY,
    progress: Callable[[int, int], object] | None = None,
) -> list[tuple[Qualitative, Classifier]]:
    """For each class, its own representation with no history yet, and a classifier whose class 1 it is.

    `base` is the first candidate. With fewer episodes than `folds`, each episode is a fold.
    """
    candidates = checks.whole_number("candidates", candidates, 1, 1000)
    penalty = checks.number("penalty", penalty, 0, 1)
    if len(np.unique(examples.episodes)) < 2:
        raise InputError(
            "a search tries each candidate on episodes that it was not fitted to, so it needs two"
        )
    folds = min(
        checks.whole_number("folds", folds, 2, measures.MOST_FOLDS), len(np.unique(examples.episodes))
    )
    rng = np.random.default_rng(seed)
    related = _whole_episodes(examples.episodes, folds, rng)
    scored = _thinned(examples.episodes[related], labels[related], rng)
    sample, sample_labels = examples[related], labels[related[scored]]
    splits = measures.folds(sample.episodes[scored], folds, seed)
    pool = [_Candidate(each, _rows(each, sample)[scored]) for each in _drawn(base, candidates, rng)]

    steps = count(1)

    def advance() -> None:
        if progress:
            progress(next(steps), classes * (folds + 1))

    winners = [
        _race(pool, (sample_labels == label).astype(np.intp), splits, learner, seed, penalty, advance)
        for label in range(classes)
    ]
    pairs = {}
    for winner in dict.fromkeys(winners):
        rows = _rows(winner, examples)
        for label in (label for label in range(classes) if winners[label] is winner):
            classifier = learner(rows, (labels == label).astype(np.intp), 2, winner.columns, seed)
            pairs[label] = _with(winner, winner.calculi), classifier
            advance()
    return [pairs[label] for label in range(classes)]


def _race(
    pool: list[_Candidate],
    labels: Indices,
    splits: list[tuple[Indices, Indices]],
    learner: Learner,
    seed: int,
    penalty: float,
    advance: Callable[[], None],
) -> Qualitative:
    """Cross-validation, in which only the best 1 / n of the candidates go on to the n-th fold."""
    predicted = {candidate: np.zeros_like(labels) for candidate in pool}
    is_judged, running = np.zeros(len(labels), bool), pool

    def loss(candidate: _Candidate) -> float:
        scores = measures.Scores(labels[is_judged], predicted[candidate][is_judged], ("others", "class"))
        return penalty * candidate.representation.calculi.complexity - scores.mcc

    for next_fold, (fitted, held) in enumerate(splits, 2):
        for candidate in running if labels.any() and len(running) > 1 else ():
            columns = candidate.representation.columns
            classifier = learner(candidate.rows[fitted], labels[fitted], 2, columns, seed)
            predicted[candidate][held] = classifier.chances(candidate.rows[held]).argmax(axis=1)
        is_judged[held] = True
        if labels[is_judged].sum() >= _LEAST_EVIDENCE:
            running = sorted(running, key=loss)[: max(2, -(-len(pool) // next_fold))]
        advance()
    return min(running, key=loss).representation


def _drawn(base: Qualitative, wanted: int, rng: np.random.Generator) -> Iterator[Qualitative]:
    """All differ, so there may be fewer than wanted when most calculi are switched off."""
    yield _with(base, base.calculi)
    model, allowed, met = base.setting.models[0], base.calculi, {base.calculi}
    span = max(model.params.keepaway_length, model.params.keepaway_width)
    for _ in range(wanted * _DRAWS_A_CANDIDATE):
        if len(met) == wanted:
            return
        drawn = Calculi.draw(rng, model.reach, span)
        with suppress(InputError):  # The draw leaves no calculus, or too many relations.
            calculi = replace(
                drawn,
                sectors=allowed.sectors and drawn.sectors,
                rings=allowed.rings and drawn.rings,
                qtc=drawn.qtc if allowed.qtc == "C" else drawn.qtc and allowed.qtc,
                speed=allowed.speed and drawn.speed,
                rcc=allowed.rcc and drawn.rcc,
            )
            if calculi not in met:
                yield _with(base, calculi)
                met.add(calculi)


def _whole_episodes(episodes: Indices, least: int, rng: np.random.Generator) -> Indices:
    """The rows of random episodes."""
    marks, lengths = np.unique(episodes, return_counts=True)
    order = rng.permutation(len(marks))
    taken = max(least, int(np.count_nonzero(np.cumsum(lengths[order]) <= _EPISODE_ROWS)))
    return np.flatnonzero(np.isin(episodes, marks[order[:taken]]))


def _thinned(episodes: Indices, labels: Indices, rng: np.random.Generator) -> Indices:
    """Scattered rows tell more than as many in a row. Each episode keeps one, so that no fold is empty."""
    _, firsts = np.unique(episodes, return_index=True)
    return np.union1d(firsts, stratified_sample(labels, _SCORED_ROWS, rng))


def _with(base: Qualitative, calculi: Calculi) -> Qualitative:
    return Qualitative(base.setting, calculi, base.history, base.collapsed)


def _rows(representation: Qualitative, examples: Examples) -> NDArray[Any]:
    rows = representation.rows(examples.beliefs, examples.runs)
    representation.forget()
    return rows
