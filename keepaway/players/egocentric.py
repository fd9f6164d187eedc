"""A player's beliefs as a row in [-1, 1], with everything else placed in the frame of its own body."""

from keepaway.jit import kernel, routine
from keepaway.overrides import overridable
from keepaway.players.features import ANGLE_SCALE, UNKNOWN, Row, distance_scale
from keepaway.players.mind import FORGOTTEN, Mind, Track, Tracks, has_ball, is_known, knows_ball, rank_from_me
from keepaway.players.model import Model
from keepaway.sim.geometry import angle_of, clamp, length, seen_along
from keepaway.sim.state import LEFT

AGE_SCALE = 12.0

SELF_PARTS = (
    "known",
    "x",
    "y",
    "cos",
    "sin",
    "vx",
    "vy",
    "neck",
    "stamina",
    "effort",
    "has_ball",
    "is_keeper",
)
BALL_PARTS = ("known", "x", "y", "distance", "angle", "vx", "vy", "age")
OTHER_PARTS = (*BALL_PARTS, "cos", "sin", "is_mate")
STAMINA, HAS_BALL, IS_KEEPER = map(SELF_PARTS.index, ("stamina", "has_ball", "is_keeper"))
_OTHERS_START = len(SELF_PARTS) + len(BALL_PARTS)


def belief_scales(model: Model, players: int) -> dict[str, float]:
    """Name the columns, and give the metres, degrees or cycles that 1 stands for in each."""
    params = model.params
    units = dict.fromkeys(("x", "y", "distance"), distance_scale(model))
    units |= {"angle": ANGLE_SCALE, "neck": ANGLE_SCALE, "age": AGE_SCALE, "stamina": stamina_scale(model)}
    units |= {"vx": params.ball_speed_max, "vy": params.ball_speed_max, "effort": params.effort_init}
    things = {"self": SELF_PARTS, "ball": BALL_PARTS} | {f"other_{n}": OTHER_PARTS for n in range(1, players)}
    return {f"{thing}_{part}": units.get(part, 1.0) for thing, parts in things.items() for part in parts}


@kernel
def belief_width(players: int) -> int:
    return _OTHERS_START + (players - 1) * len(OTHER_PARTS)


def players_in(row_length: int) -> int:
    return 1 + (row_length - _OTHERS_START) // len(OTHER_PARTS)


@kernel
def stamina_scale(model: Model) -> float:
    return max(1.0, model.params.stamina_max)


@kernel
def write_vector(row: Row, column: int, vector: complex) -> None:
    row[column], row[column + 1] = clamp(vector.real, -1.0, 1.0), clamp(vector.imag, -1.0, 1.0)


@overridable
def is_keeper(mind: Mind) -> bool:
    return mind.side == LEFT


@overridable
def write_match(model: Model, mind: Mind, tracks: Tracks, row: Row) -> None:
    """Fill the columns that every observation of soccer ends with."""


@overridable
def read_match(model: Model, row: Row, mind: Mind) -> None:
    """Undo `write_match`."""


@routine
def write_beliefs(model: Model, mind: Mind, tracks: Tracks, row: Row) -> None:
    """Team-mates come before opponents, and each group nearest first, as the skills number them."""
    me, params = tracks[mind.me], model.params
    row[0] = is_known(me)
    write_vector(row, 1, me.pos * (1.0 / distance_scale(model)))
    write_vector(row, 3, me.heading if is_known(me) else 0.0j)
    write_vector(row, 5, seen_along(me.heading, me.vel) * (1.0 / params.ball_speed_max))
    row[7] = clamp(mind.neck / ANGLE_SCALE, -1.0, 1.0)
    row[8], row[9] = mind.stamina / stamina_scale(model), min(1.0, mind.effort / params.effort_init)
    row[10], row[11] = has_ball(model, mind, tracks), is_keeper(mind)
    _write_track(model, me, mind.ball, knows_ball(mind), row, len(SELF_PARTS))
    for index in range(len(tracks)):
        if index == mind.me:
            continue
        track, is_mate = tracks[index], index < mind.team_size
        place = rank_from_me(mind, tracks, index) + (0 if is_mate else mind.team_size - 1)
        start = _OTHERS_START + place * len(OTHER_PARTS)
        _write_track(model, me, track, is_known(track), row, start)
        write_vector(row, start + 8, seen_along(me.heading, track.heading) if is_known(track) else 0.0j)
        row[start + 10] = is_mate


@kernel
def _write_track(model: Model, me: Track, track: Track, known: bool, row: Row, start: int) -> None:
    offset = seen_along(me.heading, track.pos - me.pos) * (known / distance_scale(model))
    row[start] = known
    write_vector(row, start + 1, offset)
    row[start + 3] = min(1.0, length(offset)) if known else UNKNOWN
    row[start + 4] = angle_of(offset) * (1.0 / ANGLE_SCALE)
    write_vector(row, start + 5, seen_along(me.heading, track.vel) * (known / model.params.ball_speed_max))
    row[start + 7] = min(1.0, track.age * (1.0 / AGE_SCALE))


@kernel
def read_beliefs(model: Model, row: Row, mind: Mind, tracks: Tracks) -> None:
    """Undo `write_beliefs`, as far as a row allows: players are numbered by their places in it."""
    me = tracks[0]
    me.pos, me.heading = complex(row[1], row[2]) * distance_scale(model), complex(row[3], row[4])
    me.vel = complex(row[5], row[6]) * me.heading * model.params.ball_speed_max
    me.age = me.motion_age = 0 if row[0] else FORGOTTEN
    mind.side, mind.me, mind.team_size = LEFT if row[11] else -LEFT, 0, 1
    mind.neck, mind.effort = row[7] * ANGLE_SCALE, row[9] * model.params.effort_init
    _read_track(model, me, row, len(SELF_PARTS), mind.ball)
    for index in range(1, len(tracks)):
        start = _OTHERS_START + (index - 1) * len(OTHER_PARTS)
        _read_track(model, me, row, start, tracks[index])
        tracks[index].heading = complex(row[start + 8], row[start + 9]) * me.heading
        mind.team_size += row[start + 10] > 0.0
    read_match(model, row, mind)


@kernel
def _read_track(model: Model, me: Track, row: Row, start: int, track: Track) -> None:
    track.pos = me.pos + complex(row[start + 1], row[start + 2]) * me.heading * distance_scale(model)
    track.vel = complex(row[start + 5], row[start + 6]) * me.heading * model.params.ball_speed_max
    track.age = track.motion_age = round(row[start + 7] * AGE_SCALE) if row[start] else FORGOTTEN
