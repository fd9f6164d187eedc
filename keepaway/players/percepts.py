"""A player's raw senses as a row in [-1, 1]: its body's of this cycle, and its latest picture."""

from keepaway.jit import kernel
from keepaway.lanes import nearest_whole
from keepaway.players.egocentric import AGE_SCALE, stamina_scale
from keepaway.players.features import ANGLE_SCALE, UNKNOWN, Row, distance_scale
from keepaway.players.model import Model
from keepaway.sim.body_sense import BodySense
from keepaway.sim.field import LANDMARK_COUNT, LANDMARK_NAMES, LINE_NAMES
from keepaway.sim.geometry import clamp
from keepaway.sim.vision import BALL, LINE, PLAYER, Picture, Sighting

_FIELD_SCALE = 150.0  # Metres. No landmark or line can be seen farther off.
_NUMBER_SCALE = 11.0

_BODY = ("speed", "speed_direction", "neck", "stamina", "effort", "collided", "picture_age")
_MARK = ("seen", "distance", "direction")
_BALL = (*_MARK, "in_view", "detailed", "dist_change", "dir_change")
_PLAYER = (*_BALL, "team", "number", "body", "head")
_PICTURE_AGE = _BODY.index("picture_age")
_MARK_COUNT = LANDMARK_COUNT + len(LINE_NAMES)
_PLAYERS_START = len(_BODY) + len(_BALL)


def percept_scales(model: Model, players: int) -> dict[str, float]:
    """Name the columns, and give the metres, degrees or cycles that 1 stands for in each."""
    params = model.params
    units = dict.fromkeys(("direction", "speed_direction", "neck", "dir_change", "body", "head"), ANGLE_SCALE)
    units |= {"speed": params.ball_speed_max, "dist_change": _change_scale(model), "number": _NUMBER_SCALE}
    units |= {"stamina": stamina_scale(model), "effort": params.effort_init, "picture_age": AGE_SCALE}
    movers = {"self": _BODY, "ball": _BALL} | {f"player_{n}": _PLAYER for n in range(1, players)}
    marks = [name.replace(" ", "_") for name in LANDMARK_NAMES] + [f"l_{name}" for name in LINE_NAMES]
    return {
        f"{thing}_{part}": (units | {"distance": metres}).get(part, 1.0)
        for things, metres in ((movers, distance_scale(model)), (dict.fromkeys(marks, _MARK), _FIELD_SCALE))
        for thing, parts in things.items()
        for part in parts
    }


@kernel
def _change_scale(model: Model) -> float:
    return model.params.ball_speed_max + model.params.player_speed_max


@kernel
def _in_turns(degrees: float) -> float:
    return clamp(degrees * (1.0 / ANGLE_SCALE), -1.0, 1.0)


@kernel
def _marks_start(row: Row) -> int:
    return len(row) - _MARK_COUNT * len(_MARK)


@kernel
def forget_picture(row: Row) -> None:
    for column in range(len(_BODY), len(row)):
        row[column] = 0.0
    row[_PICTURE_AGE], row[len(_BODY) + 1] = 1.0, UNKNOWN
    for start in range(_PLAYERS_START, _marks_start(row), len(_PLAYER)):
        row[start + 1] = UNKNOWN
    for start in range(_marks_start(row), len(row), len(_MARK)):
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
    forget_picture(row)
    row[_PICTURE_AGE] = 0.0
    for item in range(count):
        sighting = picture[item]
        if sighting.kind == BALL:
            _write_mover(model, sighting, row, len(_BODY))
        elif sighting.kind == PLAYER:
            start = _PLAYERS_START + _players_before(picture, count, item) * len(_PLAYER)
            _write_mover(model, sighting, row, start)
            row[start + 7], row[start + 8] = sighting.side * side, sighting.which / _NUMBER_SCALE
            if sighting.detailed:
                row[start + 9], row[start + 10] = _in_turns(sighting.body), _in_turns(sighting.head)


@kernel
def write_field(picture: Picture, count: int, row: Row) -> None:
    """A landmark that is only felt has no name, and is left out."""
    for item in range(count):
        sighting = picture[item]
        if sighting.in_view:
            mark = sighting.which + (LANDMARK_COUNT if sighting.kind == LINE else 0)
            _write_place(sighting, _FIELD_SCALE, row, _marks_start(row) + mark * len(_MARK))


@kernel
def _players_before(picture: Picture, count: int, item: int) -> int:
    own, before = picture[item], 0
    for index in range(count):
        other = picture[index]
        if other.kind == PLAYER:
            turn = other.direction - own.direction
            tie_lost = turn < 0.0 or (turn == 0.0 and index < item)
            before += other.distance < own.distance or (other.distance == own.distance and tie_lost)
    return before


@kernel
def _write_place(sighting: Sighting, metres: float, row: Row, start: int) -> None:
    row[start], row[start + 1] = 1.0, min(1.0, sighting.distance * (1.0 / metres))
    row[start + 2] = _in_turns(sighting.direction)


@kernel
def _write_mover(model: Model, sighting: Sighting, row: Row, start: int) -> None:
    _write_place(sighting, distance_scale(model), row, start)
    row[start + 3], row[start + 4] = sighting.in_view, sighting.detailed
    if sighting.detailed:
        row[start + 5] = clamp(sighting.dist_change / _change_scale(model), -1.0, 1.0)
        row[start + 6] = _in_turns(sighting.dir_change)
