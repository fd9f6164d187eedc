"""What a clone's trees read: numbers about the surroundings, in metres, degrees and cycles.

Each situation has the groups that bear on it, since working out all of them would double the time.
"""

from keepaway.jit import kernel, routine
from keepaway.players.egocentric import write_match
from keepaway.players.features import Row
from keepaway.players.mind import Mind, Tracks
from keepaway.players.model import Model
from keepaway.policies.learned.anchored.aims import Aims
from keepaway.policies.learned.anchored.surroundings import (
    AWAY,
    CENTRE,
    EAST,
    HORIZON_METRES,
    LOST,
    MEETING,
    ON_BALL,
    OTHERS,
    RACING,
    RIVAL,
    Surroundings,
    anchor_names,
    opponents_cycles,
    room_at,
)
from keepaway.policies.learned.setting import Setting
from keepaway.sim.geometry import angle_of, clamp, direction_of, length, seen_along

MOST_FEATURES = 180
STALE_NEWS = 4  # Cycles.

# An `angle` is signed and from the body, an `offset` is its size, and `ahead` and `aside` are metres.
_OWN = ("speed", "speed_ahead", "heading", "heading_offset", "x", "y")
_BALL = ("ball_distance", "ball_angle", "ball_offset", "ball_speed", "rival_to_ball")
_FIELD = ("ball_x", "ball_y", "lead_over_mates", "nearer_than_mates")
_APPROACH = (
    "ball_next_distance",
    "ball_next_ahead",
    "ball_next_aside",
    "ball_later_distance",
    "ball_closing",
)
_RACE = (
    *("meeting_distance", "meeting_offset", "meeting_ahead", "meeting_aside", "cycles_with_turn"),
    *("cycles_straight", "cycles_saved_by_turn", "lead_over_opponents", "ball_passes_by", "lunge_misses_by"),
)
_HOLDING = ("rival_angle", "rival_faces", "push_to_stop", "kick_rate")
_PASS = ("angle", "room", "lane", "push")
_PLACE = ("distance", "offset", "room")


def feature_names(setting: Setting, aims: Aims, situation: int) -> tuple[str, ...]:
    anchors = anchor_names(setting, aims)[OTHERS:]
    others, match = anchors[: setting.players - 1], setting.sport.match_scales(setting.models[0])
    names = [*match, *(["news_age"] if match else []), *_OWN]
    if situation != LOST:
        names += [*_BALL, *(f"{other}_distance" for other in others)]
    if situation in (AWAY, RACING):
        places = (*anchors[len(others) :], "faced_place")
        names += [
            *_FIELD,
            *(f"{place}_{part}" for place in places for part in _PLACE),
            "nearest_place_distance",
        ]
    if situation >= RACING:
        names += _APPROACH
    if situation == RACING:
        names += _RACE
    if situation == ON_BALL:
        mates = (*others[: setting.team_size - 1], "receiver")
        names += [
            *_HOLDING,
            *(f"{mate}_{part}" for mate in mates for part in _PASS),
            "receiver_distance",
            "receiver_merit",
        ]
    return tuple(names)


@routine
def describe(
    model: Model, mind: Mind, tracks: Tracks, around: Surroundings, situation: int, row: Row
) -> None:
    stance, anchors = around.stance, around.anchors
    heading = anchors[EAST].conjugate() * (1.0 / HORIZON_METRES)
    pos, facing = -anchors[CENTRE] * heading, angle_of(heading)
    at = _put_match(model, mind, tracks, around.match_width, row) if around.match_width else 0
    at = put_values(row, at, (length(stance.vel), stance.vel.real, facing, abs(facing), pos.real, pos.imag))
    if situation == LOST:
        return
    distance, angle = length(stance.ball), angle_of(stance.ball - stance.vel)
    at = put_values(
        row, at, (distance, angle, abs(angle), length(stance.ball_vel), length(anchors[RIVAL] - stance.ball))
    )
    for other in range(OTHERS, around.places_start):
        at = put_values(row, at, (length(anchors[other]),))
    if situation != ON_BALL:
        ball = pos + stance.ball * heading
        nearest = room_at(around, OTHERS, around.opponents_start, stance.ball)
        at = put_values(
            row, at, (ball.real, ball.imag, around.mates_cycles - around.my_cycles, nearest - distance)
        )
        at = _put_places(model, around, row, at)
    if situation >= RACING:
        at = _put_approach(model, around, row, at)
    if situation == RACING:
        _put_race(model, around, row, at)
    if situation == ON_BALL:
        _put_holding(model, around, row, at)


@kernel
def put_values(row: Row, at: int, values: tuple[float, ...]) -> int:
    for place in range(len(values)):
        row[at + place] = values[place]
    return at + len(values)


@kernel
def _put_match(model: Model, mind: Mind, tracks: Tracks, width: int, row: Row) -> int:
    write_match(model, mind, tracks, row[:width])
    # Some teams act only in a cycle that brings a picture.
    age = min(mind.ball.age, STALE_NEWS)
    for index in range(len(tracks)):
        age = age if index == mind.me else min(age, tracks[index].age)
    return put_values(row, width, (float(age),))


@kernel
def _put_places(model: Model, around: Surroundings, row: Row, at: int) -> int:
    """The place that I face most nearly comes once more, so that what holds for all is learned once."""
    stop, faced, nearest = around.stance.vel * float(model.coast[2]), (100.0, 180.0, 0.0), 100.0
    for place in range(around.places_start, around.places_start + around.place_count):
        point = around.anchors[place]
        values = (
            length(point),
            abs(angle_of(point - stop)),
            room_at(around, OTHERS, around.places_start, point),
        )
        at, faced, nearest = (
            put_values(row, at, values),
            values if values[1] < faced[1] else faced,
            min(nearest, values[0]),
        )
    return put_values(row, put_values(row, at, faced), (nearest,))


@kernel
def _put_approach(model: Model, around: Surroundings, row: Row, at: int) -> int:
    """Where the ball will be if I do nothing."""
    stance = around.stance
    soon = stance.ball + stance.ball_vel - stance.vel
    later = stance.ball + stance.ball_vel * float(model.roll[2]) - stance.vel * float(model.coast[2])
    closing = -seen_along(direction_of(stance.ball), stance.ball_vel).real
    return put_values(row, at, (length(soon), soon.real, abs(soon.imag), length(later), closing))


@kernel
def _put_race(model: Model, around: Surroundings, row: Row, at: int) -> None:
    stance, turning, straight = around.stance, around.my_cycles, around.straight_cycles
    stop = stance.vel * float(model.coast[2])
    meeting, soon = around.anchors[MEETING] - stop, stance.ball + stance.ball_vel - stance.vel
    at = put_values(
        row, at, (length(meeting), abs(angle_of(meeting)), meeting.real, abs(meeting.imag), turning)
    )
    path = seen_along(direction_of(stance.ball_vel), stop - stance.ball)
    passes_by = length(path - clamp(path.real, 0.0, length(stance.ball_vel) * model.roll[-1]))
    lunge = length(soon - clamp(soon.real, 0.0, model.sprint[1]))
    put_values(
        row, at, (straight, straight - turning, opponents_cycles(model, around) - turning, passes_by, lunge)
    )


@kernel
def _put_holding(model: Model, around: Surroundings, row: Row, at: int) -> None:
    stance, rival = around.stance, around.anchors[RIVAL]
    faces, per_push = angle_of(seen_along(-rival, around.rival_heading)), 1.0 / stance.kick_rate
    at = put_values(row, at, (angle_of(rival), faces, length(stance.ball_vel) * per_push, stance.kick_rate))
    for mate in range(OTHERS, around.opponents_start):
        at = _put_pass(model, around, mate, row, at)
    at = _put_pass(model, around, around.receiver, row, at)
    put_values(row, at, (length(around.anchors[around.receiver]), around.receiver_merit))


@kernel
def _put_pass(model: Model, around: Surroundings, mate: int, row: Row, at: int) -> int:
    stance, point, weighed = around.stance, around.anchors[mate], around.situation == ON_BALL
    # The power for a ball that would roll on for as far again.
    push = (
        length((point - stance.ball) * (2.0 * (1.0 - model.params.ball_decay)) - stance.ball_vel)
        / stance.kick_rate
    )
    return put_values(
        row, at, (angle_of(point), weighed * around.rooms[mate], weighed * around.lanes[mate], push)
    )
