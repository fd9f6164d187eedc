"""Prediction and play from a trace of people, with and without the episodes in which they were learning."""

from pathlib import Path

import numpy as np

import keepaway
from experiments import playing, plots, scoring
from experiments.lab import Lab, Sizes
from experiments.reports import Report, Row, Table
from keepaway import InputError
from keepaway.apps.estimates import estimate
from keepaway.learning.decisions import decisions_in
from keepaway.learning.gathering import Gathering
from keepaway.learning.predicting import Questions
from keepaway.observers.loading import load_trace
from keepaway.policies.interface import PEOPLE, names_a_file

PRACTICE = 20  # Young and Hawes (2015) saw their people improve after so many episodes.
_FIRSTS = {"all episodes": 0, f"without the first {PRACTICE}": PRACTICE}
_LEARNERS = ("tree", "svm", "bayes-net", "forest")  # Those of the paper's Figure 6, and our default.


class Players:
    """The trace is checked at once, since its experiment comes last."""

    def __init__(self, path: Path, sizes: Sizes) -> None:
        self._trace = load_trace(path)
        options = self._trace.header.options or {"keepers": []}
        self._keepers = options["keepers"]
        if not any(name in PEOPLE for name in self._keepers):
            raise InputError(f"no person played in {path}: record one with `keepaway play --record`")
        for name in self._keepers + options["takers"]:
            # A name in a trace must not get a file of Python run.
            if name not in PEOPLE and (names_a_file(name) or name.startswith("<")):
                raise InputError(f"the people in {path} played with {name}, which is not a built-in policy")
        if (count := len(self._trace.episodes)) < PRACTICE + sizes.folds:
            raise InputError(
                f"{path} has {count} finished episodes, and needs {PRACTICE} and one for each of "
                f"{sizes.folds} folds"
            )
        self._game = {name: options[name] for name in ("takers", "max_cycles")}

    def experiment(self, lab: Lab) -> Report:
        sizes, predicted, played = lab.sizes, [], []
        for name, first in _FIRSTS.items():
            gathering = Gathering([self._trace], episodes=slice(first, None))
            learners = scoring.each_learner(_questions(gathering), _LEARNERS, sizes)
            predicted += [{"data": name} | row for row in learners]
            played += [{"data": name} | row for row in self._play(gathering, first, sizes)]
        tables = {
            "prediction": Table("Predicting the recorded players", scoring.about_folds(sizes), predicted),
            "play": Table(
                "Clones in the recorded players' slots",
                f"{playing.about_play(sizes)} The recorded players' own are those of the trace.",
                played,
                digits=1,
            ),
        }
        drawn = [row | {"panel": "In the recorded players' slots"} for row in played]
        return Report(tables, plots.dots(drawn, "keepers", playing.LENGTH, "data", "panel", playing.AXIS))

    def _play(self, gathering: Gathering, first: int, sizes: Sizes) -> list[Row]:
        own = [episode.length for episode in self._trace.all_episodes[first:] if episode.ending]
        policies = {
            name: [
                keepaway.imitate(self._trace, episodes=slice(first, None), seed=seed, **recipe)
                for seed in range(sizes.seeds)
            ]
            for name, recipe in (playing.trees_with_moves(sizes) | {"default": playing.DEFAULT}).items()
        }
        rows = [{"keepers": "as recorded", playing.LENGTH: estimate(np.array(own)), "episodes": len(own)}]
        for name, each_seed in (policies | {"random": ["random"]}).items():
            teams = [[policy if slot in PEOPLE else slot for slot in self._keepers] for policy in each_seed]
            rows.append({"keepers": name} | playing.played(teams, sizes, **gathering.game, **self._game))
        return rows


def _questions(gathering: Gathering) -> Questions:
    if gathering.only_decided:
        return Questions(*decisions_in(gathering.examples), gathering.setting.action_names("macro"))
    return scoring.commands_in(gathering.examples)
