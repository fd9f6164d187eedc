"""Represent examples once, and score many learners on whole held-out episodes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from experiments.lab import Sizes
from experiments.reports import Row
from keepaway.apps.estimates import estimate
from keepaway.learning import measures
from keepaway.learning.examples import Examples
from keepaway.learning.learners import LEARNERS
from keepaway.learning.predicting import Questions
from keepaway.policies.learned.actors import COMMAND_KINDS
from keepaway.policies.learned.anchored.aims import NO_AIMS
from keepaway.policies.learned.anchored.egocentric import Egocentric, outlook_of
from keepaway.policies.learned.anchored.surroundings import SITUATIONS
from keepaway.policies.learned.parts import Columns, Indices, Representation
from keepaway.policies.learned.relational.metric import Metric
from keepaway.policies.learned.relational.qualitative import Qualitative
from keepaway.sim.commands import DASH

Split = tuple[Indices, Indices]  # The rows to fit on, and the rows to score.

MAJORITY = "majority class"


class Input(NamedTuple):
    rows: NDArray[Any]
    columns: Columns


def commands_in(examples: Examples) -> Questions:
    return Questions(examples, examples.kinds - DASH, tuple(COMMAND_KINDS.values()))


def represented(examples: Examples, shown: Representation) -> Input:
    return Input(shown.rows(examples.beliefs, examples.runs), shown.columns)


def papers_inputs(examples: Examples) -> dict[str, Input]:
    return {
        "qualitative": represented(examples, Qualitative(examples.setting)),
        "metric": represented(examples, Metric(examples.setting)),
    }


def egocentric(examples: Examples) -> Input:
    """One table for all situations, as the other inputs are: a row has its own's features, and else zeros."""
    situations = outlook_of(examples.setting, NO_AIMS, examples.beliefs).situations
    columns = {"situation": situations.astype(np.float32)}
    for situation in range(len(SITUATIONS)):
        shown, own = Egocentric(examples.setting, NO_AIMS, situation), situations == situation
        if own.any():
            for name, values in zip(shown.columns.names, shown.rows(examples.beliefs[own]).T, strict=True):
                columns.setdefault(name, np.zeros(len(examples), np.float32))[own] = values
    return Input(np.column_stack([*columns.values()]), Columns(tuple(columns)))


def thinned(held: Indices, sizes: Sizes) -> Indices:
    return np.sort(np.random.default_rng(0).permutation(held)[: sizes.held_rows])


def folds_of(examples: Examples, sizes: Sizes) -> list[Split]:
    splits = measures.folds(examples.episodes, sizes.folds, seed=0)
    return [(fitted, thinned(held, sizes)) for fitted, held in splits]


def about_folds(sizes: Sizes) -> str:
    return (
        f"{sizes.folds} folds of whole episodes, each scored on up to {sizes.held_rows:,} of its rows. "
        "95% intervals are over folds."
    )


def scores_of(method: str, shown: Input, questions: Questions, split: Split, seed: int) -> measures.Scores:
    (fitted, held), answers = split, questions.answers
    if method == MAJORITY:
        predicted = np.full(len(held), np.bincount(answers[fitted]).argmax())
    else:
        learn, classes = LEARNERS[method], len(questions.names)
        classifier = learn(shown.rows[fitted], answers[fitted], classes, shown.columns, seed)
        predicted = classifier.chances(shown.rows[held]).argmax(axis=1)
    return measures.Scores(answers[held], predicted, questions.names)


def summary(scores: Sequence[measures.Scores]) -> Row:
    samples = {"accuracy": [each.accuracy for each in scores], "MCC": [each.mcc for each in scores]}
    for label, name in enumerate(scores[0].names):
        samples[f"F1 {name}"] = [each.f1[label] for each in scores]
    return {name: estimate(np.array(values)) for name, values in samples.items()}


def cross_validated(method: str, shown: Input, questions: Questions, splits: list[Split]) -> Row:
    return summary([scores_of(method, shown, questions, split, seed) for seed, split in enumerate(splits)])


def each_learner(questions: Questions, methods: Sequence[str], sizes: Sizes) -> list[Row]:
    """On each input, and last the majority class."""
    splits = folds_of(questions.examples, sizes)
    inputs = papers_inputs(questions.examples) | {"egocentric": egocentric(questions.examples)}
    cases = [(method, name, shown) for method in methods for name, shown in inputs.items()]
    return [
        {"learner": method, "input": name} | cross_validated(method, shown, questions, splits)
        for method, name, shown in [*cases, (MAJORITY, "none", inputs["metric"])]
    ]
