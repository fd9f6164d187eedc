"""The predicates about a scene. docs/rules.md defines them.

Among the facts, which are scenes end to end, a scene is known by a number: its place times four, plus how
many steps back it was reached.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from keepaway.jit import entry, kernel
from keepaway.lanes import nearest_whole
from keepaway.logic.kernels.cells import (
    NAME,
    VARIABLE,
    Question,
    has_tag,
    is_number,
    name_cell,
    name_in,
    number_cell,
    number_in,
)
from keepaway.logic.kernels.machine import Facts
from keepaway.logic.prover import Foreign
from keepaway.logic.reading import parse
from keepaway.logic.terms import Clause
from keepaway.plugs import Plug
from keepaway.policies.learned.reactive import scene as s
from keepaway.policies.learned.reactive.choices import KIND_NAMES, PAST
from keepaway.policies.learned.reactive.scene import NONE, THING_COUNT, WIDTH, column
from keepaway.qsr.calculi import Calculi
from keepaway.qsr.relating import Scheme, ring_of, schemes_of, sector_of
from keepaway.records import Record, zeros
from keepaway.sim.geometry import angle_of, length, unit, wrap

DISTANCES = ("same", "close", "far", "veryfar")
DIRECTIONS = ("farleft", "left", "front", "right", "farright")
# Where each region after the first begins. These are Wai's (2011), for the digits that the server sends.
ALIGNED: tuple[tuple[float, ...], tuple[float, ...]] = (1.05, 5.0, 30.0), (-22.5, -0.5, 0.5, 22.5)
KEYS = PAST + 1

_OWN = {"speed": s.SPEED, "stamina": s.STAMINA, "neck": s.NECK, "lead": s.LEAD, "since_kick": s.SINCE_KICK}
_OWN_COLUMNS = np.array([*_OWN.values()])
_RELATIONS = ("distance", "direction", "bearing", "dist_region", "dir_region", "sector")
_PREDICATES = [
    *((name, 4) for name in _RELATIONS),
    *((name, 3) for name in s.PARTS[s.DISTANCE_CHANGE :]),
    *(("$among", 4), ("seen", 2), ("heard", 2), ("previous", 2), ("last_action", 3)),
    *((name, 2) for name in _OWN),
]
PREDICATES = {predicate: number for number, predicate in enumerate(_PREDICATES)}
_DISTANCE, _DIRECTION, _BEARING, _DIST_REGION, _DIR_REGION, _SECTOR, _FIRST_PART = range(7)
_AMONG, _SEEN, _HEARD, _PREVIOUS, _LAST_ACTION, _FIRST_OWN = PREDICATES["$among", 4] + np.arange(6)

ATOMS = tuple(dict.fromkeys((*s.THINGS, *DISTANCES, *DIRECTIONS, *s.CALLS, *KIND_NAMES)))
_FIRST_DISTANCE, _FIRST_DIRECTION, _FIRST_CALL = (
    ATOMS.index(each[0]) for each in (DISTANCES, DIRECTIONS, s.CALLS)
)
_KIND_ATOMS = np.array([*map(ATOMS.index, KIND_NAMES)])
_SECTORS = 8
_SHIFT = 181.0  # Makes every direction a distance from 0, for the rings to divide.

_DERIVED = r"""
sees(S, Concept, X) :- '$span'(Concept, First, End), '$among'(S, First, End, X).
not_seen(S, X) :- is_a(X, object), \+ seen(S, X).
numbered(S, X) :- shirt(S, X, _).
separation(S, A, B, Angle) :- direction(S, A, B, D), Angle is abs(D).
"""


@cache
def derived() -> list[Clause]:
    """The predicates that are written in Prolog."""
    spans = [Clause(("$span", name, *span)) for name, span in s.CONCEPTS.items()]
    members = [
        Clause(("is_a", thing, name)) for name, span in s.CONCEPTS.items() for thing in s.THINGS[slice(*span)]
    ]
    return [*parse(_DERIVED).clauses, *spans, *members]


class Regions(Record):
    distances: Scheme
    directions: Scheme


def vocabulary(distances: Sequence[float], directions: Sequence[float], facts: Facts) -> Foreign:
    regions = zeros(Regions)
    regions.distances = schemes_of(Calculi(_SECTORS, (*distances,)))[0]
    regions.directions = schemes_of(Calculi(_SECTORS, tuple(edge + _SHIFT for edge in directions)))[0]
    return Foreign(PREDICATES, ATOMS, Plug(_answer, regions, zeros(Question), facts), facts)


@entry
def _answer(regions: Regions, question: Question, facts: Facts) -> None:
    cells, cursor, predicate = question.arguments, question.cursor, question.predicate
    question.cursor = 0
    key = number_in(cells[0]) if is_number(cells[0]) else -1.0
    if not 0.0 <= key < KEYS * (len(facts) // WIDTH):
        return
    back = int(key) % KEYS
    start = max(0, int(key) // KEYS - back) * WIDTH
    scene = facts[start : start + WIDTH]
    if predicate < _FIRST_PART:
        _relate(regions, question, scene, cursor)
    elif predicate <= _SEEN:
        _describe(question, scene, cursor)
    elif predicate == _HEARD:
        cells[1], question.found = name_cell(_FIRST_CALL + int(scene[s.CALL]), 0), True
    elif predicate == _PREVIOUS:
        cells[1], question.found = number_cell(key + 1.0), back < PAST and scene[s.EARLIER] > 0.0
    elif predicate == _LAST_ACTION:
        cells[1], cells[2] = (
            name_cell(_KIND_ATOMS[int(scene[s.LAST_KIND])], 0),
            _rounded(scene[s.LAST_AMOUNT]),
        )
        question.found = scene[s.EARLIER] > 0.0
    else:
        cells[1], question.found = _rounded(scene[_OWN_COLUMNS[predicate - _FIRST_OWN]]), True


@kernel
def _rounded(value: float) -> int:
    """So that 1.1 in single precision is the 1.1 that a rule has."""
    return number_cell(nearest_whole(value * 1000.0) / 1000.0)


@kernel
def _span(cell: int, first: int) -> tuple[int, int]:
    """The things that an argument may stand for."""
    if has_tag(cell, VARIABLE):
        return first, THING_COUNT
    is_thing = has_tag(cell, NAME) and name_in(cell) < THING_COUNT
    return (name_in(cell), name_in(cell) + 1) if is_thing else (0, 0)


@kernel
def _describe(question: Question, scene: Facts, cursor: int) -> None:
    cells, predicate = question.arguments, question.predicate
    place, part = (3 if predicate == _AMONG else 1), s.DISTANCE
    first, end = _span(cells[place], s.BALL)
    if predicate == _AMONG and is_number(cells[1]) and is_number(cells[2]):
        first, end = max(first, int(number_in(cells[1]))), min(end, int(number_in(cells[2])))
    elif predicate < _AMONG:
        part = s.DISTANCE_CHANGE + predicate - _FIRST_PART
    for thing in range(max(first, cursor), end):
        if scene[column(thing, part)] != NONE:
            cells[place], question.found = name_cell(thing, 0), True
            cells[2] = _rounded(scene[column(thing, part)]) if predicate < _AMONG else cells[2]
            question.cursor = thing + 1 if thing + 1 < end else 0
            return


@kernel
def _relate(regions: Regions, question: Question, scene: Facts, cursor: int) -> None:
    cells, predicate = question.arguments, question.predicate
    (first, end), (other_first, other_end) = _span(cells[1], s.SELF), _span(cells[2], s.BALL)
    needed = s.FACING if predicate == _BEARING else s.DISTANCE
    for one in range(max(first, cursor >> 8), end):
        resumed = cursor & 255 if one == cursor >> 8 else 0
        for other in range(max(other_first, resumed), other_end if scene[column(one, needed)] != NONE else 0):
            if other != one and scene[column(other, s.DISTANCE)] != NONE:
                cells[1], cells[2] = name_cell(one, 0), name_cell(other, 0)
                cells[3], question.found = _relation(regions, predicate, scene, one, other), True
                question.cursor = one << 8 | other + 1 if one + 1 < end or other + 1 < other_end else 0
                return


@kernel
def _relation(regions: Regions, predicate: int, scene: Facts, one: int, other: int) -> int:
    if predicate in (_DISTANCE, _DIST_REGION):
        distance = scene[column(other, s.DISTANCE)] if one == s.SELF else length(_offset(scene, one, other))
        if predicate == _DISTANCE:
            return _rounded(distance)
        return name_cell(_FIRST_DISTANCE + ring_of(regions.distances, number_in(_rounded(distance)) ** 2), 0)
    angle = wrap(scene[column(other, s.DIRECTION)] - float(scene[column(one, s.DIRECTION)]))
    if predicate == _DIR_REGION:
        return name_cell(_FIRST_DIRECTION + ring_of(regions.directions, (angle + _SHIFT) ** 2), 0)
    if predicate == _SECTOR:
        return number_cell(sector_of(regions.directions, angle))
    if predicate == _BEARING:
        angle = wrap(angle_of(_offset(scene, one, other)) - scene[column(one, s.FACING)])
    return _rounded(angle)


@kernel
def _offset(scene: Facts, one: int, other: int) -> complex:
    there = unit(scene[column(other, s.DIRECTION)]) * scene[column(other, s.DISTANCE)]
    return complex(there - unit(scene[column(one, s.DIRECTION)]) * scene[column(one, s.DISTANCE)])
