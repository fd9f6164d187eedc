"""Learn, score and explain policies of rules and of cases."""

import time
from collections.abc import Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from keepaway import __version__
from keepaway.apps.result import Stages
from keepaway.apps.saving import policy_destination, write_whole
from keepaway.checks import InputError, printable
from keepaway.learning.gathering import check_game
from keepaway.learning.reactive.lessons import Lessons, lessons_in
from keepaway.learning.reactive.listing import facts_about, listing
from keepaway.learning.reactive.study import Study
from keepaway.learning.reactive.teaching import coverage_of_rules, origin_of, teach
from keepaway.observers.loading import Source
from keepaway.policies.interface import names_a_rule_file
from keepaway.policies.learned.reactive.policy import Reactive
from keepaway.policies.learned.storage import to_bytes


class Reaction(Reactive):
    """A policy of rules or cases that has just been learned.

    Attributes:
        seconds: with the reading of the data.
        limits: those that the search met, in words.
    """

    def __init__(
        self, data: Sequence[Source], whom: dict[str, Any], study: Study, game: str | None, progress: Stages
    ) -> None:
        began = time.perf_counter()
        lessons = lessons_in(data, **whom, senses=study.senses, level=study.level, seed=study.seed)
        check_game(lessons.names[0], lessons.setting.game, game)
        pupil, self.limits = teach(
            lessons, np.arange(len(lessons.kinds)), study, partial(progress, "Learning")
        )
        super().__init__(
            pupil, origin_of(lessons, study), np.unique(lessons.episodes), coverage_of_rules(pupil, lessons)
        )
        self.seconds = time.perf_counter() - began

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """As an .npz, or rules as a .pl. The file is whole or absent."""
        destination = policy_destination(path, overwrite, self.kind == "rules")
        is_text = names_a_rule_file(str(path))
        content = f"{Listing(self, None)}\n".encode() if is_text else to_bytes(self.pack())
        write_whole(destination, content, overwrite)
        self.content, self.name = content, str(path)  # So that a result names the file by its own hash.


def lessons_for(policy: Reactive, data: Sequence[Source], whom: dict[str, Any], seed: int) -> Lessons:
    """In soccer, both teams play alike, so the left is watched unless the user says otherwise."""
    manner = policy.pupil.manner
    whom = whom | {"team": whom["team"] or (policy.setting.team if policy.setting.role == "taker" else None)}
    return lessons_in(data, **whom, senses=manner.senses, level=manner.level, seed=seed)


class Listing:
    """The outcome of `explain` for rules and cases. `str` gives its text, which for rules is a rule file."""

    def __init__(self, policy: Reactive, lessons: Lessons | None) -> None:
        coverage, data, scenes = policy.coverage, policy.origin["data"], policy.origin["examples"]
        if lessons and policy.kind == "rules":
            coverage = coverage_of_rules(policy.for_game(lessons.setting).pupil, lessons)
            data, scenes = [Path(name).name for name in lessons.names], len(lessons.kinds)
        facts = facts_about(policy, coverage)
        self._text = listing(policy, facts, data, scenes)
        self._about = {"policy": policy.name, "hash": policy.digest, "method": policy.origin["method"]}
        self._about |= vars(policy.pupil.manner) | {"data": data, "states": scenes} | facts

    def report(self) -> dict[str, Any]:
        return self._about | {"version": __version__}

    def __getitem__(self, name: str) -> Any:
        return self.report()[name]

    def __repr__(self) -> str:
        return f"<Explanation of {printable(self._about['policy'])}>"

    def __str__(self) -> str:
        return self._text

    def save_plot(self, path: str | PathLike[str]) -> None:
        raise InputError("rules and cases are explained in text, and have no plot")
