"""What a policy chooses in the scenes of traces and logs."""

from typing import Any

import numpy as np

from keepaway.apps.result import Stages, silently
from keepaway.checks import InputError
from keepaway.learning import measures
from keepaway.learning.predicting import actions_of
from keepaway.learning.reactive.classes import commands_in, numbers_of
from keepaway.learning.reactive.lessons import Lessons
from keepaway.learning.reactive.study import Study
from keepaway.learning.reactive.teaching import teach
from keepaway.policies import Policy
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.reactive.policy import Reactive
from keepaway.policies.soccer.scripts import Classic


def choices_of(policy: Policy, lessons: Lessons) -> tuple[Indices, Any]:
    """The kinds and their numbers."""
    if isinstance(policy, Reactive):
        choices = policy.for_game(lessons.setting).pupil.choose(lessons.scenes, np.arange(len(lessons.kinds)))
        return choices["kind"], numbers_of(choices)
    actions = [
        policy.as_sent(piece.shown)
        if isinstance(policy, Classic)
        else actions_of(policy, piece.setting, piece.shown, piece.runs)
        for piece in lessons.pieces
        if len(piece.shown)
    ]
    return commands_in(lessons.setting, np.concatenate(actions))


def held_out_choices(
    policy: Policy, lessons: Lessons, folds: int, seed: int, progress: Stages | None
) -> tuple[Indices, Any]:
    if not isinstance(policy, Reactive) or not policy.origin["examples"]:
        raise InputError(f"folds learn a policy anew by its recipe, and {policy.name} has none: give an .npz")
    recipe = {name: policy.origin.get(name) for name in ("method", "settings", "seed")}
    history = {} if recipe["method"] == "cases" else {"history": policy.origin.get("history")}
    study = Study.checked(recipe | history, str(policy.origin.get("background", "")))
    kinds, numbers = np.zeros_like(lessons.kinds), np.zeros_like(lessons.numbers)
    for done, (fitted, held) in enumerate(splits := measures.folds(lessons.episodes, folds, seed)):
        (progress or silently)("Learning each fold", done / len(splits))
        choices = teach(lessons, fitted, study, lambda share: None)[0].choose(lessons.scenes, held)
        kinds[held], numbers[held] = choices["kind"], numbers_of(choices)
    return kinds, numbers
