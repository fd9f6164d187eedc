"""A scene: what a player sees or believes of each thing, as one row in metres and degrees from its body."""

import numpy as np

from keepaway.jit import kernel, routine
from keepaway.lanes import nearest_whole
from keepaway.players import egocentric, percepts
from keepaway.players.egocentric import AGE_SCALE, stamina_scale
from keepaway.players.features import ANGLE_SCALE, Row, distance_scale
from keepaway.players.model import Model
from keepaway.players.soccer.views import MATCH_PARTS, MATCH_WIDTH, MOST_LEAD
from keepaway.sim.field import HALF_LENGTH, HALF_WIDTH
from keepaway.sim.geometry import DEGREES, angle_of, length, seen_along, unit, wrap
from keepaway.sim.state import MAX_TEAM_SIZE

NONE = 1e9  # For whatever is not sensed.

# The server's name and the place of each, for a team that attacks to the right. A line's is its middle.
_MARKS = {"their_goal": ("g_r", 1, 0), "our_goal": ("g_l", -1, 0), "centre": ("f_c", 0, 0)}
_MARKS |= {"halfway_left": ("f_c_t", 0, -1), "halfway_right": ("f_c_b", 0, 1)}
_MARKS |= {"their_left_corner": ("f_r_t", 1, -1), "their_right_corner": ("f_r_b", 1, 1)}
_MARKS |= {"our_left_corner": ("f_l_t", -1, -1), "our_right_corner": ("f_l_b", -1, 1)}
_MARKS |= {"their_goal_line": ("l_r", 1, 0), "our_goal_line": ("l_l", -1, 0)}
_MARKS |= {"left_touch_line": ("l_t", 0, -1), "right_touch_line": ("l_b", 0, 1)}
_MARK_NUMBERS = np.array([percepts.MARKS.index(name) for name, _, _ in _MARKS.values()])
_MARK_PLACES = np.array([complex(x * HALF_LENGTH, y * HALF_WIDTH) for _, x, y in _MARKS.values()])

# Players are numbered within their group, nearest first. A stranger's team cannot be told.
_GROUPS = ("mate", "opponent", "stranger")
THINGS = ("self", "ball", *_MARKS, *(f"{group}{n + 1}" for group in _GROUPS for n in range(MAX_TEAM_SIZE)))
SELF, BALL, GOALS, FLAGS, LINES, MATES, OPPONENTS, STRANGERS = map(
    THINGS.index,
    ("self", "ball", "their_goal", "centre", "their_goal_line", "mate1", "opponent1", "stranger1"),
)
THING_COUNT = len(THINGS)
CONCEPTS = {"ball": (BALL, GOALS), "goal": (GOALS, FLAGS), "flag": (FLAGS, LINES), "line": (LINES, MATES)}
CONCEPTS |= {
    "teammate": (MATES, OPPONENTS),
    "opponent": (OPPONENTS, STRANGERS),
    "stranger": (STRANGERS, THING_COUNT),
}
CONCEPTS |= {"landmark": (GOALS, MATES), "player": (MATES, THING_COUNT), "object": (BALL, THING_COUNT)}

PARTS = ("distance", "direction", "distance_change", "direction_change", "facing", "shirt", "age")
DISTANCE, DIRECTION, DISTANCE_CHANGE, DIRECTION_CHANGE, FACING, SHIRT, AGE = range(len(PARTS))
CALLS = ("play_on", "our_restart", "their_restart", "stop")

# The scene's first columns. Those from EARLIER on come from the player's memory.
SPEED, STAMINA, NECK, LEAD, CALL, EARLIER, LAST_KIND, LAST_AMOUNT, SINCE_KICK, HEAD = range(10)
_PART_COUNT = len(PARTS)
WIDTH = HEAD + THING_COUNT * _PART_COUNT

_PLAY_ON, _LEAD = (MATCH_PARTS.index(name) - MATCH_WIDTH for name in ("play_on", "lead"))
_SEEN_BALL, _SEEN_PLAYER = len(percepts.BODY_PARTS), len(percepts.PLAYER_PARTS)
_SEEN_PLAYERS = _SEEN_BALL + len(percepts.BALL_PARTS)
_DETAILED, _TEAM = map(percepts.PLAYER_PARTS.index, ("detailed", "team"))
_FELT_NECK, _FELT_STAMINA, _PICTURE_AGE = map(percepts.BODY_PARTS.index, ("neck", "stamina", "picture_age"))
_KNOWN_BALL, _KNOWN_PLAYER = len(egocentric.SELF_PARTS), len(egocentric.OTHER_PARTS)
_KNOWN_PLAYERS = _KNOWN_BALL + len(egocentric.BALL_PARTS)
_OWN_COS, _OWN_VX, _OWN_NECK = map(egocentric.SELF_PARTS.index, ("cos", "vx", "neck"))
_DISTANCE, _VX, _AGE, _COS, _IS_MATE = map(
    egocentric.OTHER_PARTS.index, ("distance", "vx", "age", "cos", "is_mate")
)


@kernel
def column(thing: int, part: int) -> int:
    return HEAD + part * THING_COUNT + thing


@routine
def write_scene(model: Model, row: Row, from_picture: bool, is_soccer: bool, scene: Row) -> None:
    """From a row of "see" or of "belief"."""
    for at in range(WIDTH):
        scene[at] = NONE
    _put(scene, SELF, 0.0, 0.0)
    scene[column(SELF, FACING)] = scene[LEAD] = scene[CALL] = 0.0
    if is_soccer:
        call = 0
        while call < len(CALLS) - 1 and row[len(row) + _PLAY_ON + call] <= 0.0:
            call += 1
        scene[LEAD], scene[CALL] = nearest_whole(row[len(row) + _LEAD] * MOST_LEAD), call
    own = row[: len(row) - MATCH_WIDTH * is_soccer]
    if from_picture:
        _from_picture(model, own, scene)
    else:
        _from_beliefs(model, own, scene)


@kernel
def _put(scene: Row, thing: int, distance: float, direction: float) -> None:
    scene[column(thing, DISTANCE)], scene[column(thing, DIRECTION)] = distance, wrap(direction)


@kernel
def _from_picture(model: Model, row: Row, scene: Row) -> None:
    neck = scene[NECK] = nearest_whole(row[_FELT_NECK] * ANGLE_SCALE)
    scene[SPEED], scene[STAMINA] = (
        row[0] * model.params.ball_speed_max,
        row[_FELT_STAMINA] * stamina_scale(model),
    )
    for at in range(len(_MARK_NUMBERS)):
        seen, distance, direction = percepts.read_mark(_MARK_NUMBERS[at], row)
        if seen:
            _put(scene, GOALS + at, distance, direction + neck)
    if row[_SEEN_BALL] > 0.0:
        _put_seen(model, row, _SEEN_BALL, scene, BALL)
    counts = 0  # Of each group, in a byte.
    for start in range(_SEEN_PLAYERS, percepts.marks_start(row), _SEEN_PLAYER):
        group = 0 if row[start + _TEAM] > 0.0 else 1 if row[start + _TEAM] < 0.0 else 2
        place = counts >> 8 * group & 255
        if row[start] > 0.0 and place < MAX_TEAM_SIZE:
            thing, counts = MATES + group * MAX_TEAM_SIZE + place, counts + (1 << 8 * group)
            _put_seen(model, row, start, scene, thing)
            if row[start + _TEAM + 1] > 0.0:
                scene[column(thing, SHIRT)] = nearest_whole(row[start + _TEAM + 1] * percepts.NUMBER_SCALE)
            if row[start + _DETAILED] > 0.0:
                scene[column(thing, FACING)] = wrap(row[start + _TEAM + 2] * ANGLE_SCALE + neck)


@kernel
def _put_seen(model: Model, row: Row, start: int, scene: Row, thing: int) -> None:
    _, distance, direction = percepts.read_thing(row, start, distance_scale(model))
    _put(scene, thing, distance, direction + scene[NECK])
    scene[column(thing, AGE)] = row[_PICTURE_AGE] * AGE_SCALE
    if row[start + _DETAILED] > 0.0:
        scene[column(thing, DISTANCE_CHANGE)] = row[start + _DETAILED + 1] * percepts.change_scale(model)
        scene[column(thing, DIRECTION_CHANGE)] = row[start + _DETAILED + 2] * ANGLE_SCALE


@kernel
def _vector(row: Row, at: int) -> complex:
    return complex(float(row[at]), float(row[at + 1]))


@kernel
def _from_beliefs(model: Model, row: Row, scene: Row) -> None:
    own_velocity, place = _vector(row, _OWN_VX), _vector(row, 1) * distance_scale(model)
    scene[SPEED], scene[NECK] = (
        length(own_velocity) * model.params.ball_speed_max,
        row[_OWN_NECK] * ANGLE_SCALE,
    )
    scene[STAMINA] = row[egocentric.STAMINA] * stamina_scale(model)
    for at in range(len(_MARK_PLACES) if row[0] > 0.0 else 0):
        offset = _MARK_PLACES[at] - place
        if GOALS + at >= LINES:
            offset = complex(offset.real, 0.0) if _MARK_PLACES[at].real else complex(0.0, offset.imag)
        _put(scene, GOALS + at, length(offset), angle_of(seen_along(_vector(row, _OWN_COS), offset)))
    if row[_KNOWN_BALL] > 0.0:
        _put_known(model, row, _KNOWN_BALL, own_velocity, scene, BALL)
    mate, opponent = MATES, OPPONENTS
    for start in range(_KNOWN_PLAYERS, len(row), _KNOWN_PLAYER):
        is_mate = row[start + _IS_MATE] > 0.0
        thing, mate, opponent = (mate, mate + 1, opponent) if is_mate else (opponent, mate, opponent + 1)
        if row[start] > 0.0 and thing < THING_COUNT:
            _put_known(model, row, start, own_velocity, scene, thing)
            scene[column(thing, FACING)] = angle_of(_vector(row, start + _COS))


@kernel
def _put_known(model: Model, row: Row, start: int, own_velocity: complex, scene: Row, thing: int) -> None:
    distance, direction = (
        row[start + _DISTANCE] * distance_scale(model),
        row[start + _DISTANCE + 1] * ANGLE_SCALE,
    )
    _put(scene, thing, distance, direction)
    motion = (
        seen_along(unit(direction), _vector(row, start + _VX) - own_velocity) * model.params.ball_speed_max
    )
    scene[column(thing, DISTANCE_CHANGE)] = motion.real
    scene[column(thing, DIRECTION_CHANGE)] = motion.imag * DEGREES / max(distance, 0.1)
    scene[column(thing, AGE)] = row[start + _AGE] * AGE_SCALE
