"""What rules may speak of: the modes of each way of learning, and the program that answers them."""

import logging
from itertools import pairwise

import numpy as np

from keepaway.learning.reactive.lessons import Lessons
from keepaway.learning.reactive.study import LIST, Study
from keepaway.logic.coverage import Coverage
from keepaway.logic.kernels.cells import number_cells
from keepaway.logic.modes import INPUT, OUTPUT, Mode
from keepaway.logic.probes import NUMBER
from keepaway.logic.problem import Background
from keepaway.logic.prover import Prover
from keepaway.logic.terms import Clause
from keepaway.logic.writing import term_text
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.reactive.scene import FLAGS, GOALS, MATES, THINGS
from keepaway.policies.learned.reactive.vocabulary import KEYS, derived, vocabulary
from keepaway.sim.task import SOCCER

HEAD = Mode(1, ("action", ("+", "scene")))
Boundaries = tuple[tuple[float, ...], tuple[float, ...]]

# The types `$fixed`, `$mover` and so on list the constants to try. Earlier modes win ties.
_NUMERIC = """
distance(+scene, self, #'$fixed', -number). direction(+scene, self, #'$fixed', -number).
separation(+scene, self, #'$aim', -number).
sees(+scene, #'$group', -thing). numbered(+scene, +thing).
distance(+scene, self, +thing, -number). direction(+scene, self, +thing, -number).
distance_change(+scene, #'$mover', -number). direction_change(+scene, ball, -number).
age(+scene, ball, -number).
speed(+scene, -number). stamina(+scene, -number). lead(+scene, -number). heard(+scene, #call).
"""
_NUMERIC_BETWEEN = """
distance(+scene, +thing, #'$anchor', -number). separation(+scene, #'$aim', +thing, -number).
distance(+scene, ball, #'$landmark', -number). distance(+scene, #'$mate', #'$landmark', -number).
bearing(+scene, #'$marker', self, -number).
"""
_HISTORY = " last_action(+scene, #kind, -number). since_kick(+scene, -number)."
_REGIONS = "dir_region(+scene, FROM, TO, #direction). dist_region(+scene, FROM, TO, #distance)."
_ABOUT_THINGS = "is_a(+thing, #concept). +thing = #thing. shirt(+scene, +thing, #shirt)."


def modes_of(study: Study) -> list[Mode]:
    own = study.background.body_modes
    if study.modes == "own":
        return own
    if study.way == LIST:
        usual = _modes(_NUMERIC + _NUMERIC_BETWEEN * (study.frames == "all") + _HISTORY * (study.history > 1))
        return [*own, *usual, *_looking_back(study.history)]
    thing = "#thing" if study.arguments == "constants" else "-thing"
    regions = _modes(
        _REGIONS.replace("FROM", "self" if study.frames == "egocentric" else thing).replace("TO", thing)
    )
    unseen = Mode(1, _modes("not_seen(+scene, -thing).")[0].template)
    history = _modes("last_action(+scene, #kind, -amount). previous(+scene, -scene)." * (study.history > 1))
    return [*own, *regions, unseen, *_modes(_ABOUT_THINGS), *history]


def _modes(templates: str) -> list[Mode]:
    return [Mode(1_000, clause.head) for clause in Background().add(templates, "the modes").clauses]


def _looking_back(history: int) -> list[Mode]:
    """Each step back has a type of its own, which ends the chain."""
    types = ["scene", *(f"scene_before{'_that' * back}" for back in range(history - 1))]
    return _modes(
        "".join(
            f"previous(+{later}, -{earlier}). last_action(+{earlier}, #kind, -number). "
            f"distance(+{earlier}, self, #'$aim', -number). direction(+{earlier}, self, #'$aim', -number). "
            for later, earlier in pairwise(types)
        )
    )


def _types(lessons: Lessons) -> list[Clause]:
    is_soccer, decides = lessons.setting.game == SOCCER, lessons.manner.level == "decision"
    # Any team-mate can be passed to. Otherwise only the nearest are worth a name.
    mates = [*THINGS[MATES:][: min(5, lessons.setting.team_size - 1) if decides else 1]]
    landmarks = [*THINGS[GOALS:FLAGS]] if is_soccer else ["centre"]
    listed = {
        "$fixed": [
            "ball",
            *(THINGS[GOALS:MATES] if is_soccer else landmarks),
            *mates,
            "opponent1",
            "opponent2",
        ],
        "$aim": ["ball", *landmarks[:1], *mates * decides],
        "$group": ["teammate", "opponent", *["goal", "player"] * (lessons.manner.senses == "picture")],
        "$mover": ["ball", "opponent1"],
        "$anchor": ["ball", *mates * decides],
        "$landmark": landmarks,
        "$mate": mates,
        "$marker": ["opponent1"],
    }
    return [Clause((kind, each)) for kind, own in listed.items() for each in own]


def coverage_of(lessons: Lessons, rows: Indices, study: Study, boundaries: Boundaries) -> Coverage:
    own, foreign = study.background, vocabulary(*boundaries, lessons.scenes.reshape(-1))
    prover = Prover([*derived(), *_types(lessons), *own.clauses], own.dynamic, foreign)
    slots = [slot for mode in modes_of(study) for slot in mode.slots]
    given, taken = ({slot.type for slot in slots if slot.sign == sign} for sign in (OUTPUT, INPUT))
    for mode in own.body_modes:
        prover.check_goals([mode.goal], own.places[mode])
        for sign, kind, _ in mode.slots:
            if sign == INPUT and kind not in {*given, "scene"}:
                raise own.places[mode].fault(f"no mode gives a {kind}; a mode begins from +scene", kind)
            if sign == OUTPUT and study.way == LIST and kind not in {*taken, NUMBER}:
                logging.getLogger("keepaway").warning(
                    f"No mode takes a {term_text(kind)}. To have it compared, write -number."
                )
    return Coverage(prover, HEAD, number_cells(KEYS * np.asarray(rows))[:, None])
