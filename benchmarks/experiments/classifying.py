"""How well the teacher's next command is predicted: dash, turn or kick."""

from collections import defaultdict

import numpy as np

import keepaway
from experiments import plots, scoring
from experiments.lab import UNSEEN_SEED, Lab
from experiments.playing import PAPERS_QUALITATIVE
from experiments.reports import Report, Row, Table
from keepaway.apps.estimates import estimate
from keepaway.learning.examples import joined
from keepaway.learning.learners import LEARNERS
from keepaway.policies.learned.clone import Clone
from keepaway.policies.learned.pupil import Pupil
from keepaway.policies.learned.relational.metric import Metric
from keepaway.policies.learned.relational.qualitative import Qualitative
from keepaway.qsr import Calculi

_CURVE_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500)
_CURVE_LEARNERS = ("tree", "bayes", "knn", "network-pca")
_NEIGHBOURS = {"qualitative": "knn-neighbourhood", "metric": "knn-euclidean"}
_HISTORY = 3
_TIMES = {"no history": (1, False), "simulation time": (_HISTORY, False), "collapsed time": (_HISTORY, True)}
_GRANULARITIES = (
    Calculi(sectors=4, rings=(1.085, 5.0)),
    Calculi(),
    Calculi(sectors=64),
)


def learners(lab: Lab) -> Report:
    sizes = lab.sizes
    rows = [
        {"task": task} | row
        for task in sizes.tasks
        for row in scoring.each_learner(scoring.commands_in(lab.examples(task=task)), [*LEARNERS], sizes)
    ]
    method = f"{sizes.episodes:,} episodes of each task. {scoring.about_folds(sizes)}"
    drawn = [row for row in rows if row["learner"] != scoring.MAJORITY]
    axis = "accuracy on dash, turn or kick, with its 95% interval over folds"
    return Report(
        {"learners": Table("Each learner on each input", method, rows)},
        plots.dots(drawn, "learner", "accuracy", "input", "task", axis),
    )


def curves(lab: Lab) -> Report:
    sizes, scores = lab.sizes, defaultdict(list)
    counts = [*(count for count in _CURVE_STEPS if count < sizes.episodes), sizes.episodes]
    unseen = lab.examples(UNSEEN_SEED)
    for seed in range(sizes.folds):
        watched = lab.examples(seed)
        both = joined([watched, unseen])
        questions, inputs = scoring.commands_in(both), scoring.papers_inputs(both)
        held = scoring.thinned(np.arange(len(watched), len(both)), sizes)
        marks = np.random.default_rng(seed).permutation(np.unique(watched.episodes))
        for learner in _CURVE_LEARNERS:
            for name, shown in inputs.items():
                for count in counts:
                    split = np.flatnonzero(np.isin(watched.episodes, marks[:count])), held
                    found = scoring.scores_of(_method(learner, name), shown, questions, split, seed)
                    scores[learner, name, count].append(found)
    rows = [
        {"learner": learner, "input": name, "episodes": count} | scoring.summary(own)
        for (learner, name, count), own in scores.items()
    ]
    method = (
        f"3v2, scored on {len(held):,} rows of {sizes.episodes:,} other episodes. "
        f"95% intervals are over {sizes.folds} training seeds, each with its own episodes."
    )
    axis = "episodes watched (95% intervals over training seeds)"
    return Report(
        {"curves": Table("Learning curves", method, rows)},
        plots.lines(rows, "episodes", "accuracy", "input", "learner", axis, log=True),
    )


def _method(learner: str, input_name: str) -> str:
    return _NEIGHBOURS[input_name.split(",")[0]] if learner == "knn" else learner


def kinds_of_time(lab: Lab) -> Report:
    examples, rows, merged = lab.examples(), [], []
    setting, questions = examples.setting, scoring.commands_in(examples)
    splits = scoring.folds_of(examples, lab.sizes)
    makers = {
        "qualitative, with QTC": lambda *time: Qualitative(setting, Calculi(), *time),
        "qualitative, no QTC": lambda *time: Qualitative(setting, Calculi(qtc=None, speed=False), *time),
        "metric": lambda *time: Metric(setting, *time),
    }
    for name, make in makers.items():
        inputs = {time: scoring.represented(examples, make(*how)) for time, how in _TIMES.items()}
        differ = (inputs["simulation time"].rows != inputs["collapsed time"].rows).any(axis=1)
        merged.append({"input": name, "share of rows": float(differ.mean())})
        # The 2013 paper gives its networks only metric input, and on relations they are slow.
        for learner in _CURVE_LEARNERS if name == "metric" else _CURVE_LEARNERS[:-1]:
            rows += [
                {"input": name, "learner": learner, "time": time}
                | scoring.cross_validated(_method(learner, name), shown, questions, splits)
                for time, shown in inputs.items()
            ]
    method = (
        f"{lab.sizes.episodes:,} episodes of 3v2, and histories of {_HISTORY} states. "
        + scoring.about_folds(lab.sizes)
    )
    tables = {
        "time": Table("Simulation time against collapsed time", method, rows),
        "merged": Table("Histories that collapsing changes", "Counted over all rows.", merged),
    }
    axis = "accuracy, with its 95% interval over folds"
    return Report(tables, plots.dots(rows, "learner", "accuracy", "time", "input", axis))


def search(lab: Lab) -> Report:
    sizes, searched = lab.sizes, lab.clones(PAPERS_QUALITATIVE)
    unseen = lab.recording(sizes.episodes, UNSEEN_SEED)
    teams = {"searched for each class": searched}
    for calculi in _GRANULARITIES:
        name = f"{calculi.sectors} sectors, {len(calculi.rings) + 1} rings"
        teams[name] = lab.clones(PAPERS_QUALITATIVE | {"representation": "qsr", "calculi": calculi})
    scores = {name: [keepaway.score(clone, unseen) for clone in clones] for name, clones in teams.items()}
    best = np.array([each.mcc for each in scores["searched for each class"]])
    rows = [
        {"granularity": name}
        | scoring.summary(own)
        | {"MCC less the search's": estimate(np.array([each.mcc for each in own]) - best)}
        for name, own in scores.items()
    ]
    method = (
        f"Trees from {sizes.watched:,} episodes of 3v2, scored on {sizes.episodes:,} others. "
        f"95% intervals are over {sizes.seeds} training seeds."
    )
    chosen = [row for seed, clone in enumerate(searched) for row in _choices(seed, clone)]
    return Report(
        {
            "search": Table("Searched against fixed granularities", method, rows),
            "chosen": Table("What the search chose", "Each class has its own tree.", chosen),
        }
    )


def _choices(seed: int, clone: Clone) -> list[Row]:
    pupil: Pupil = clone.pupils[0]
    found = {pupil.actor.names[each.labels[-1]]: each.representation.calculi for each in pupil.experts}
    return [
        {"seed": seed, "class": name, "sectors": calculi.sectors, "rings": len(calculi.rings) + 1}
        | {"QTC": calculi.qtc or "none", "speed": calculi.speed, "RCC5": calculi.rcc}
        for name, calculi in found.items()
    ]
