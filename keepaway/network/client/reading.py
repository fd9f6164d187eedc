"""A server's `see` and `sense_body` messages, as the senses that the simulator gives."""

import math
import re
from typing import Any

import numpy as np

from keepaway.rcss import sexp
from keepaway.rcss.names import BALL_NAME, PLAYER_NAME, read_name
from keepaway.rcss.parsing import number
from keepaway.records import DTYPES
from keepaway.sim.body_sense import BodySense
from keepaway.sim.field import LANDMARK_COUNT
from keepaway.sim.geometry import wrap
from keepaway.sim.state import BALL_COLLIDE, PLAYER_COLLIDE, POST_COLLIDE
from keepaway.sim.vision import BALL, LANDMARK, LINE, PLAYER, Sighting

_COLLISIONS = {"ball": BALL_COLLIDE, "player": PLAYER_COLLIDE, "post": POST_COLLIDE}
_OBJECT = re.compile(r"\((\([^()]*\))((?: -?\d[-+.e\d]*)+)")
_FARTHEST = 1e3


def read_picture(text: str, team: str, side: int, sizes: tuple[int, int]) -> tuple[Any, int]:
    """Its sightings, and how many of them are landmarks. `sizes` are of the own team and the other.

    Raises ValueError if it is malformed.
    """
    rows: list[tuple[Any, ...]] = []
    for label, measures in _OBJECT.findall(text):
        thing, in_view, is_mate, shirt = read_name(label, team)
        numbers = [*map(float, measures.split())]
        if len(numbers) < 2 or max(map(abs, numbers)) > _FARTHEST:
            continue
        if thing == PLAYER_NAME:
            kind, which = PLAYER, shirt if is_mate and shirt <= sizes[is_mate < 0] else 0
        elif thing == BALL_NAME:
            kind, which = BALL, 0
        elif thing >= 0:
            kind, which = LINE if thing >= LANDMARK_COUNT else LANDMARK, thing % LANDMARK_COUNT
        else:
            continue
        detailed = len(numbers) >= (6 if kind == PLAYER else 4)
        distance, direction, *changes = (numbers[: 6 if detailed else 2] + [0.0] * 4)[:6]
        flags = in_view, detailed, False, False, False, False
        rows.append((kind, which, is_mate * side, *flags, distance, direction, *changes, 0.0))
    rows.sort(key=lambda row: (row[0], -row[9] * (row[0] == LANDMARK)))
    return np.array(rows, DTYPES[Sighting]), sum(row[0] == LANDMARK for row in rows)


def read_body(text: str) -> tuple[int, BodySense, float]:
    """Its time, the sense, and what is left of stamina's capacity. Raises ValueError if it is malformed."""
    _, time, *lists = next(sexp.parse(text))
    parts = {str(part[0]): part[1:] for part in lists if part}
    try:
        (stamina, effort, *capacity), (speed, direction) = (
            [*map(number, parts[name])] for name in ("stamina", "speed")
        )
        collisions = sum(_COLLISIONS.get(str(hit[0]), 0) for hit in parts.get("collision", ()) if hit)
        neck, kicks = number(parts["head_angle"][0]), int(number(parts["kick"][0]))
    except LookupError:
        raise ValueError("a part is missing") from None
    sense = BodySense(speed, wrap(direction), wrap(neck), stamina, effort, collisions, kicks)
    return int(number(time)), sense, capacity[0] if capacity else math.inf
