"""A player's raw senses as a row in [-1, 1]: its body's of this cycle, and its latest picture."""

import numpy as np

from keepaway.jit import kernel, routine
from keepaway.lanes import nearest_whole, select
from keepaway.overrides import overridable
from keepaway.players.egocentric import AGE_SCALE, stamina_scale
from keepaway.players.features import ANGLE_SCALE, UNKNOWN, Row, distance_scale
from keepaway.players.mind import Mind
from keepaway.players.model import Model
from keepaway.sim.body_sense import BodySense
from keepaway.sim.field import LANDMARK_COUNT, LANDMARK_NAMES, LINE_NAMES, OPPOSITE_LANDMARKS
from keepaway.sim.geometry import clamp
from keepaway.sim.vision import BALL, LANDMARK, LINE, PLAYER, Picture, Sighting

_FIELD_SCALE = 150.0  # Metres. No landmark or line can be seen farther off.
NUMBER_SCALE = 11.0

BODY_PARTS = ("speed", "speed_direction", "neck", "stamina", "effort", "collided", "picture_age")
_MARK = ("seen", "distance", "direction")
BALL_PARTS = (*_MARK, "in_view", "detailed", "dist_change", "dir_change")
PLAYER_PARTS = (*BALL_PARTS, "team", "number", "body", "head")
_PICTURE_AGE = BODY_PARTS.index("picture_age")
# The landmarks and then the lines, as columns name them.
MARKS = (*(name.replace(" ", "_") for name in LANDMARK_NAMES), *(f"l_{name}" for name in LINE_NAMES))
_MARK_COUNT = len(MARKS)
_OPPOSITE_MARKS = np.array([*OPPOSITE_LANDMARKS, *(LANDMARK_COUNT + (n ^ 1) for n in range(len(LINE_NAMES)))])
# For each of the marks' columns, the one that takes its place when the pitch is turned half round.
TURNED_COLUMNS = (len(_MARK) * _OPPOSITE_MARKS[:, None] + np.arange(len(_MARK))).ravel()
_PLAYERS_START = len(BODY_PARTS) + len(BALL_PARTS)


def percept_scales(model: Model, players: int) -> dict[str, float]:
    """Name the columns, and give the metres, degrees or cycles that 1 stands for in each."""
    params = model.params
    units = dict.fromkeys(("direction", "speed_direction", "neck", "dir_change", "body", "head"), ANGLE_SCALE)
    units |= {"speed": params.ball_speed_max, "dist_change": change_scale(model), "number": NUMBER_SCALE}
    units |= {"stamina": stamina_scale(model), "effort": params.effort_init, "picture_age": AGE_SCALE}
    movers = {"self": BODY_PARTS, "ball": BALL_PARTS} | {
        f"player_{n}": PLAYER_PARTS for n in range(1, players)
    }
    return {
        f"{thing}_{part}": (units | {"distance": metres}).get(part, 1.0)
        for things, metres in ((movers, distance_scale(model)), (dict.fromkeys(MARKS, _MARK), _FIELD_SCALE))
        for thing, parts in things.items()
        for part in parts
    }


def with_marks_turned(columns: Row) -> Row:
    """Of (columns, rows). In soccer, the right team names the marks as if it were the left."""
    start = len(columns) - len(TURNED_COLUMNS)
    return np.concatenate([columns[:start], columns[start + TURNED_COLUMNS]])


@kernel
def change_scale(model: Model) -> float:
    return model.params.ball_speed_max + model.params.player_speed_max


@kernel
def _in_turns(degrees: float) -> float:
    return clamp(degrees * (1.0 / ANGLE_SCALE), -1.0, 1.0)


@kernel
def marks_start(row: Row) -> int:
    return len(row) - _MARK_COUNT * len(_MARK)


@kernel
def forget_picture(row: Row) -> None:
    _forget_movers(row)
    row[_PICTURE_AGE] = 1.0
    for mark in range(_MARK_COUNT):
        write_mark(mark, False, 0.0, 0.0, row)


@kernel
def _forget_movers(row: Row) -> None:
    row[len(BODY_PARTS) : marks_start(row)] = 0.0
    row[len(BODY_PARTS) + 1] = UNKNOWN
    for start in range(_PLAYERS_START, marks_start(row), len(PLAYER_PARTS)):
        row[start + 1] = UNKNOWN


@kernel
def write_body(model: Model, sense: BodySense, row: Row) -> None:
    """Call it once a cycle, since it also ages the picture."""
    row[0] = min(1.0, sense.speed / model.params.ball_speed_max)
    row[1], row[2] = _in_turns(sense.speed_direction), _in_turns(sense.neck)
    row[3], row[4] = sense.stamina / stamina_scale(model), min(1.0, sense.effort / model.params.effort_init)
    row[5] = sense.collisions != 0
    row[_PICTURE_AGE] = min(1.0, (nearest_whole(row[_PICTURE_AGE] * AGE_SCALE) + 1.0) / AGE_SCALE)


@kernel
def write_movers(model: Model, side: int, picture: Picture, count: int, row: Row) -> None:
    """Begin a new picture. Players are listed nearest first, so that their order tells nothing."""
    _forget_movers(row)
    row[_PICTURE_AGE] = 0.0
    for item in range(count):
        sighting = picture[item]
        if sighting.kind == BALL:
            _write_mover(model, sighting, row, len(BODY_PARTS))
        elif sighting.kind == PLAYER:
            start = _PLAYERS_START + _players_before(picture, count, item) * len(PLAYER_PARTS)
            if start >= marks_start(row):  # On a server, more may have joined.
                continue
            _write_mover(model, sighting, row, start)
            row[start + 7], row[start + 8] = sighting.side * side, sighting.which / NUMBER_SCALE
            if sighting.detailed:
                row[start + 9], row[start + 10] = _in_turns(sighting.body), _in_turns(sighting.head)


@kernel
def write_mark(mark: int, seen: bool, distance: float, direction: float, row: Row) -> None:
    """The landmarks are numbered first, and then the lines."""
    start = np.uint64(marks_start(row) + mark * len(_MARK))
    row[start] = seen
    row[start + np.uint64(1)] = select(seen, min(1.0, distance * (1.0 / _FIELD_SCALE)), UNKNOWN)
    row[start + np.uint64(2)] = select(seen, direction * (1.0 / ANGLE_SCALE), 0.0)


@overridable
def orient_marks(mind: Mind, row: Row) -> None:
    """In keepaway, both teams know the marks by the server's names."""


@overridable
def orient_body(mind: Mind, row: Row) -> None:
    """In keepaway, the body's senses stay as the server sends them."""


@kernel
def write_lines(lines: Picture, count: int, row: Row) -> None:
    for mark in range(LANDMARK_COUNT, _MARK_COUNT):
        write_mark(mark, False, 0.0, 0.0, row)
    for item in range(count):
        write_mark(LANDMARK_COUNT + lines[item].which, True, lines[item].distance, lines[item].direction, row)


@routine
def write_whole_picture(model: Model, side: int, picture: Picture, count: int, row: Row) -> None:
    """Of one that has all that a `see` message has."""
    forget_picture(row)
    write_movers(model, side, picture, count, row)
    for item in range(count):
        mark = picture[item]
        if mark.kind in (LANDMARK, LINE) and mark.in_view:
            which = mark.which + LANDMARK_COUNT * (mark.kind == LINE)
            write_mark(which, True, mark.distance, mark.direction, row)


@kernel
def _players_before(picture: Picture, count: int, item: int) -> int:
    own, before = picture[item], 0
    for index in range(count):
        other = picture[index]
        nearer, level = other.distance < own.distance, other.distance == own.distance
        leftmost = (other.direction < own.direction) | ((other.direction == own.direction) & (index < item))
        before += (other.kind == PLAYER) & (nearer | (level & leftmost))
    return before


@kernel
def _write_mover(model: Model, sighting: Sighting, row: Row, start: int) -> None:
    row[start], row[start + 1] = 1.0, min(1.0, sighting.distance * (1.0 / distance_scale(model)))
    row[start + 2] = _in_turns(sighting.direction)
    row[start + 3], row[start + 4] = sighting.in_view, sighting.detailed
    if sighting.detailed:
        row[start + 5] = clamp(sighting.dist_change / change_scale(model), -1.0, 1.0)
        row[start + 6] = _in_turns(sighting.dir_change)


@kernel
def is_fresh(row: Row) -> bool:
    """Whether the picture came in this cycle."""
    return bool(row[_PICTURE_AGE] == 0.0)


@kernel
def read_thing(row: Row, start: int, metres: float) -> tuple[bool, float, float]:
    """Whether a thing is in the picture, and its distance and direction with the digits that were sent."""
    distance = nearest_whole(row[start + 1] * metres * 10.0) / 10.0
    return bool(row[start] > 0.0), distance, nearest_whole(row[start + 2] * ANGLE_SCALE)


@kernel
def read_ball(model: Model, row: Row) -> tuple[bool, float, float]:
    return read_thing(row, len(BODY_PARTS), distance_scale(model))


@kernel
def read_mark(mark: int, row: Row) -> tuple[bool, float, float]:
    return read_thing(row, marks_start(row) + mark * len(_MARK), _FIELD_SCALE)


@kernel
def room_for_players(row: Row) -> int:
    return (marks_start(row) - _PLAYERS_START) // len(PLAYER_PARTS)


@kernel
def read_player(model: Model, row: Row, place: int) -> tuple[bool, float, float]:
    """The first is whether it is a team-mate with a number."""
    start = _PLAYERS_START + place * len(PLAYER_PARTS)
    _, distance, direction = read_thing(row, start, distance_scale(model))
    return bool(row[start + 7] > 0.0 and row[start + 8] > 0.0), distance, direction
