"""How long clones keep the ball."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import keepaway
from experiments import plots
from experiments.lab import UNSEEN_SEED, Lab, Sizes
from experiments.reports import Report, Row, Table
from experiments.scoring import thinned
from keepaway.apps.estimates import Estimate, estimate
from keepaway.learning.recovery import TOLERANCE, recovery_error

PAPERS_QUALITATIVE = {"method": "tree", "representation": "qsr-search", "parameters": "simulated"}
PAPERS_METRIC = PAPERS_QUALITATIVE | {"representation": "metric"}
DEFAULT: dict[str, Any] = {}

TEACHER, QUALITATIVE, METRIC = "teacher", "qualitative tree, simulated", "metric tree, simulated"
LENGTH, PAPER = "mean length", "2015 paper"
_MAIN_RECIPES = {QUALITATIVE: PAPERS_QUALITATIVE, METRIC: PAPERS_METRIC}
# As printed in Young and Hawes (2015), Figures 7 and 8.
_FIGURE_7 = (131, 127, 124, 121)
_FIGURE_8 = {TEACHER: 131, QUALITATIVE: 121, METRIC: 65, "random": 60}
AXIS = "mean episode length in cycles, with its 95% interval over episodes"


def played(teams: Sequence[Any], sizes: Sizes, **game: Any) -> Row:
    """`teams` has the keepers for each training seed. All play the same episodes: the samples."""
    results = [keepaway.run(keepers=each, episodes=sizes.played, seed=UNSEEN_SEED, **game) for each in teams]
    row: Row = {LENGTH: estimate(np.mean([result.lengths for result in results], axis=0))}
    return row | ({"each training seed": [result.mean_length for result in results]} if teams[1:] else {})


def about_play(sizes: Sizes) -> str:
    return (
        f"Each of {sizes.seeds} training seeds plays {sizes.played:,} episodes that none was trained on. "
        "Lengths are in cycles, and 95% intervals are over episodes."
    )


def trees_with_moves(sizes: Sizes) -> dict[str, dict[str, Any]]:
    """The papers' two trees, for classes that hold their own parameters."""
    relations = "qsr-search" if sizes.searches_moves else "qsr"
    return {
        "qualitative tree": {"method": "tree", "representation": relations},
        "metric tree": {"method": "tree", "representation": "metric"},
    }


def team(lab: Lab) -> Report:
    rows, teacher = [], played(["hand"], lab.sizes)
    for name, recipe in {QUALITATIVE: PAPERS_QUALITATIVE, "default": DEFAULT}.items():
        for count, printed in enumerate(_FIGURE_7):
            teams = [[clone] * count + ["hand"] * (3 - count) for clone in lab.clones(recipe)]
            row = {"method": name, "clones": count} | (played(teams, lab.sizes) if count else teacher)
            rows.append(row | ({PAPER: printed} if name == QUALITATIVE else {}))
    drawn = [row | {"panel": "Clones among three keepers"} for row in rows]
    drawn += [row | {"method": PAPER, LENGTH: Estimate(row[PAPER], None)} for row in drawn if PAPER in row]
    axis = "clones in the team (95% intervals over episodes)"
    figure = plots.lines(drawn, "clones", LENGTH, "method", "panel", axis, log=False)
    return Report({"team": Table("Zero to three clones", _about(lab.sizes), rows, digits=1)}, figure)


def play(lab: Lab) -> Report:
    anchored = {
        f"{name}, anchors": recipe | {"parameters": "anchors"}
        for name, recipe in trees_with_moves(lab.sizes).items()
    }
    ours = anchored | {"default": DEFAULT, "default, decision level": {"level": "decision"}}
    return _figure_8(lab, ours, "v19")


def play_v15(lab: Lab) -> Report:
    """The papers' server still had the backward dash."""
    return _figure_8(lab, {"default": DEFAULT}, "v15")


def _figure_8(lab: Lab, ours: dict[str, dict[str, Any]], preset: str) -> Report:
    clones = {name: lab.clones(recipe, preset) for name, recipe in (_MAIN_RECIPES | ours).items()}
    rows = [
        {"keepers": name}
        | played(teams, lab.sizes, preset=preset)
        | ({PAPER: _FIGURE_8[name]} if name in _FIGURE_8 else {})
        for name, teams in ({TEACHER: ["hand"]} | clones | {"random": ["random"]}).items()
    ]
    drawn = [row | {"source": "measured here", "panel": f"3v2, preset {preset}"} for row in rows]
    drawn += [row | {"source": PAPER, LENGTH: Estimate(row[PAPER], None)} for row in drawn if PAPER in row]
    figure = plots.dots(drawn, "keepers", LENGTH, "source", "panel", AXIS)
    figure.axes[0].set_xlim(left=0)
    table = Table(f"Three clones in play, preset {preset}", _about(lab.sizes), rows, digits=1)
    return Report({"play": table, "recovery": _recovery(lab, preset)}, figure)


def _about(sizes: Sizes) -> str:
    return f"Clones learn from {sizes.watched:,} episodes of 3v2. {about_play(sizes)}"


def _recovery(lab: Lab, preset: str) -> Table:
    unseen = lab.examples(UNSEEN_SEED, preset=preset)
    asked, errors = unseen[thinned(np.arange(len(unseen)), lab.sizes)], []
    for seed, clone in enumerate(lab.clones(PAPERS_QUALITATIVE, preset)):
        found = recovery_error(clone.pupils[0].actor.recovery, asked, seed)
        errors.append({"all": found} | found["kinds"])
    rows = [
        {
            "commands": kind,
            "count": errors[0][kind]["commands"],
            "error (%)": estimate(np.array([100 * each[kind]["error"] for each in errors])),
            "median miss": estimate(np.array([each[kind]["median_miss"] for each in errors])),
        }
        for kind in errors[0]
    ]
    method = (
        f"Given the teacher's kind of command, in unseen episodes. An error is a miss of over {TOLERANCE:g} "
        f"degrees or units of power. 95% intervals are over {lab.sizes.seeds} training seeds."
    )
    return Table("Parameter recovery", method, rows, digits=1)
