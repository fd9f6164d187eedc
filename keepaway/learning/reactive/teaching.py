"""Learn a policy of rules or cases, and see how its choices agree with a teacher's."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from keepaway.learning.reactive.classes import class_names, numbers_of
from keepaway.learning.reactive.inducing import TOLERANCES, induce_rules
from keepaway.learning.reactive.lessons import Lessons
from keepaway.learning.reactive.study import Study
from keepaway.logic.settings import Watch
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.reactive.choices import PASS
from keepaway.policies.learned.reactive.reactor import Reactor
from keepaway.policies.learned.reactive.rules import Rules


def teach(
    lessons: Lessons, rows: Indices, study: Study, progress: Callable[[float], None]
) -> tuple[Reactor, list[str]]:
    """With the limits that the search met."""
    watch = Watch(study.limits.seconds, progress)
    if study.way == "cases":
        from keepaway.learning.reactive.weighing import find_cases  # Rules are learned sooner without it.

        pupil: Reactor = find_cases(lessons, rows, study, watch)
    else:
        pupil = Rules(lessons.setting, str(induce_rules(lessons, rows, study, watch)))
    for limit in watch.limits:
        logging.getLogger("keepaway").warning(limit)
    return pupil, watch.limits


def origin_of(lessons: Lessons, study: Study) -> dict[str, Any]:
    # A policy is passed on to others, who need not learn where its data was kept.
    data = [Path(name).name for name in lessons.names]
    return study.as_json() | {"game": lessons.game, "data": data, "examples": len(lessons.kinds)}


def coverage_of_rules(pupil: Reactor, lessons: Lessons) -> Indices:
    """For each rule, the scenes in which it fires first, and those in which the teacher did about so."""
    if not isinstance(pupil, Rules):
        return np.zeros((0, 2), np.int64)
    choices = pupil.choose(lessons.scenes, np.arange(len(lessons.kinds)))
    allowed = np.array([(*TOLERANCES.get(kind, ()), 0.0, 0.0)[:2] for kind in range(PASS + 1)])[lessons.kinds]
    is_near = (np.abs(numbers_of(choices) - lessons.numbers) <= allowed).all(axis=1)
    is_near |= class_names(choices["kind"], numbers_of(choices), True) == class_names(
        lessons.kinds, lessons.numbers, True
    )
    fired, count = choices["miss"] == 0, len(pupil.file.rules)
    right = fired & is_near & (choices["kind"] == lessons.kinds)
    return np.column_stack([np.bincount(choices["source"][own], minlength=count) for own in (fired, right)])
