"""A player's beliefs in the frame of its own body: the things that it may aim at, and the race for the ball.

All of it is geometry and noise-free physics. None of it knows how keepaway is played.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import kernel, routine
from keepaway.lanes import root
from keepaway.players.egocentric import read_beliefs
from keepaway.players.features import Row
from keepaway.players.mind import Mind, Tracks, has_ball, is_known, knows_ball, rank_from_me
from keepaway.players.model import HORIZON, Model, kick_rate
from keepaway.policies.learned.anchored.aims import MERITS, MOST_PLACES, Aims
from keepaway.policies.learned.relational.scenes import MOST_PLAYERS, thing_names
from keepaway.policies.learned.setting import Setting
from keepaway.records import Fixed, Record, zeros
from keepaway.sim.geometry import angle_of, clamp, length, seen_along, squared

SITUATIONS = ("ball lost", "away from the ball", "in the race for the ball", "on the ball")
LOST, AWAY, RACING, ON_BALL = range(len(SITUATIONS))

# After these anchors come the team-mates and the opponents, each nearest first, and then the places.
_ANCHORS = ("ahead", "east", "centre", "ball", "ball_next", "meeting", "meeting_next", "rival", "receiver")
AHEAD, EAST, CENTRE, BALL, BALL_NEXT, MEETING, MEETING_NEXT, RIVAL, RECEIVER, OTHERS = range(
    len(_ANCHORS) + 1
)

HORIZON_METRES = 1e6  # A direction is a point this far off.
# What is out of mind counts as far off to the side, so that turning toward it goes on until it is found.
_NOWHERE = 100.0j
_CONTENDING_CYCLES = 1.5  # A player is in the race if it is no more than this behind its quickest team-mate.
_ME, _ME_STRAIGHT, _MATES, _OPPONENTS = range(4)

Points = NDArray[np.complex128]
ByAnchor = Annotated[NDArray[np.float64], Fixed(OTHERS + MOST_PLAYERS)]


class Stance(Record):
    """All that the effect of a command depends on."""

    vel: complex
    ball: complex
    ball_vel: complex
    effort: float
    neck: float
    kick_rate: float


class Surroundings(Record):
    team_size: int
    match_width: int
    place_count: int
    places: Annotated[Points, Fixed(MOST_PLACES, np.complex128)]
    taste: Annotated[NDArray[np.float64], Fixed(len(MERITS))]

    situation: int
    stance: Stance
    opponents_start: int
    places_start: int
    anchors: Annotated[Points, Fixed(OTHERS + MOST_PLAYERS + MOST_PLACES, np.complex128)]
    stops: Annotated[Points, Fixed(OTHERS + MOST_PLAYERS, np.complex128)]  # Where the others would coast to.
    rival_heading: complex
    # Cycles until the ball is in reach. Running straight spares the turn, and is tried only in the race.
    my_cycles: float
    straight_cycles: float
    mates_cycles: float
    # Of each team-mate while I am on the ball: metres to the nearest opponent, and degrees from one.
    rooms: ByAnchor
    lanes: ByAnchor
    receiver: int
    receiver_merit: float


def anchor_names(setting: Setting, aims: Aims) -> tuple[str, ...]:
    """The rival is the opponent nearest the ball, and the meeting is where I can first reach the ball."""
    return (*_ANCHORS, *thing_names(setting)[2:], *(f"place_{n + 1}" for n in range(len(aims.places))))


def make_surroundings(setting: Setting, aims: Aims) -> Any:
    """(1,)"""
    rooms = zeros(Surroundings, 1)
    rooms["place_count"], rooms["places"][0, : len(aims.places)] = len(aims.places), aims.places
    rooms["team_size"], rooms["taste"] = setting.team_size, aims.taste
    rooms["match_width"] = len(setting.sport.match_scales(setting.models[0]))
    return rooms


@kernel
def recall(model: Model, row: Row, mind: Mind, tracks: Tracks, around: Surroundings) -> None:
    """Read a row of "belief". The number of features depends on the team's size, so a row has no say."""
    read_beliefs(model, row, mind, tracks)
    mind.team_size = around.team_size


@routine
def look_around(model: Model, mind: Mind, tracks: Tracks, around: Surroundings) -> None:
    me, stance, anchors = tracks[mind.me], around.stance, around.anchors
    placed = is_known(me)
    pos, heading = (me.pos, me.heading) if placed else (0.0j, 1.0 + 0.0j)
    sees_ball = placed and knows_ball(mind)
    stance.vel = seen_along(heading, me.vel) if placed else 0.0j
    stance.ball = seen_along(heading, mind.ball.pos - pos) if sees_ball else _NOWHERE
    stance.ball_vel = seen_along(heading, mind.ball.vel) if sees_ball else 0.0j
    stance.effort, stance.neck = max(mind.effort, 0.01), mind.neck
    # A log can have a kick at a ball that is out of reach, where the formula gives no power at all.
    stance.kick_rate = max(kick_rate(model, stance.ball), 0.25 * model.params.kick_power_rate, 1e-9)

    around.opponents_start, around.places_start = OTHERS + mind.team_size - 1, OTHERS + len(tracks) - 1
    least, anchors[RIVAL] = 1e30, _NOWHERE
    for index in range(len(tracks)):
        if index == mind.me:
            continue
        track, is_mate = tracks[index], index < mind.team_size
        at = rank_from_me(mind, tracks, index) + (OTHERS if is_mate else around.opponents_start)
        known = placed and is_known(track)
        anchors[at] = seen_along(heading, track.pos - pos) if known else _NOWHERE
        around.stops[at] = anchors[at] + seen_along(heading, track.vel) * (known * model.coast[HORIZON])
        if not is_mate and squared(anchors[at] - stance.ball) < least:
            least, anchors[RIVAL] = squared(anchors[at] - stance.ball), anchors[at]
            around.rival_heading = seen_along(heading, track.heading) if known else 0.0j
    for place in range(around.place_count):
        anchors[around.places_start + place] = seen_along(heading, around.places[place] - pos)
    anchors[AHEAD], anchors[EAST] = HORIZON_METRES, heading.conjugate() * HORIZON_METRES
    anchors[CENTRE], anchors[BALL] = seen_along(heading, -pos), stance.ball
    anchors[BALL_NEXT] = stance.ball + stance.ball_vel
    _size_up(model, around, sees_ball, sees_ball and has_ball(model, mind, tracks))
    _weigh_mates(around)


@kernel
def room_at(around: Surroundings, first: int, end: int, point: complex) -> float:
    """The distance from a point to the nearest of some anchors."""
    least = 1e4
    for other in range(first, end):
        least = min(least, squared(around.anchors[other] - point))
    return root(least)


@kernel
def _weigh_mates(around: Surroundings) -> None:
    around.receiver, around.receiver_merit = OTHERS, 0.0
    for mate in range(OTHERS, around.opponents_start if around.situation == ON_BALL else OTHERS):
        point, lane = around.anchors[mate], 180.0
        for opponent in range(around.opponents_start, around.places_start):
            lane = min(lane, abs(angle_of(seen_along(point, around.anchors[opponent]))))
        # One who is out of mind must not seem to have all the room in the world.
        known = point != _NOWHERE
        room = known * room_at(around, around.opponents_start, around.places_start, point)
        around.rooms[mate], around.lanes[mate] = room, known * lane
        merit = known * (around.taste[0] * room + around.taste[1] * lane + around.taste[2] * length(point))
        if mate == OTHERS or merit > around.receiver_merit:
            around.receiver, around.receiver_merit = mate, merit
    around.anchors[RECEIVER] = around.anchors[around.receiver]


@kernel
def _size_up(model: Model, around: Surroundings, sees_ball: bool, holds_ball: bool) -> None:
    around.my_cycles = around.straight_cycles = around.mates_cycles = HORIZON
    around.situation, soonest = ON_BALL if holds_ball else LOST, 0.0
    if sees_ball and not holds_ball:
        soonest = around.my_cycles = _cycles_to_ball(model, around, _ME)
        around.mates_cycles = _cycles_to_ball(model, around, _MATES)
        around.situation = RACING if soonest < around.mates_cycles + _CONTENDING_CYCLES else AWAY
    if around.situation == RACING:
        around.straight_cycles = _cycles_to_ball(model, around, _ME_STRAIGHT)
        soonest = min(soonest, around.straight_cycles)
    cycle = int(clamp(np.ceil(soonest), 0.0, HORIZON))
    around.anchors[MEETING] = around.stance.ball + around.stance.ball_vel * float(model.roll[cycle])
    around.anchors[MEETING_NEXT] = around.stance.ball + around.stance.ball_vel * float(model.roll[cycle + 1])


@kernel
def opponents_cycles(model: Model, around: Surroundings) -> float:
    return _cycles_to_ball(model, around, _OPPONENTS)


@kernel
def _cycles_to_ball(model: Model, around: Surroundings, who: int) -> float:
    """With a fraction, by which a close race can be told from a clear one."""
    earlier = 0.0
    for cycle in range(HORIZON + 1):
        gap = _gap(model, around, who, cycle)
        if gap <= 0.0:
            return cycle + gap / (earlier - gap) if cycle else 0.0
        earlier = gap
    return float(HORIZON)


@kernel
def _gap(model: Model, around: Surroundings, who: int, cycle: int) -> float:
    """How far out of reach the ball still is in some cycle, after a turn and a sprint."""
    stance = around.stance
    ball = stance.ball + stance.ball_vel * float(model.roll[cycle])
    mine = ball - stance.vel * float(model.coast[cycle])
    if who == _ME_STRAIGHT:
        return length(mine - clamp(mine.real, 0.0, model.sprint[cycle])) - model.reach
    square = squared(mine) if who == _ME else 1e30
    first = OTHERS if who == _MATES else around.opponents_start
    end = first if who == _ME else around.opponents_start if who == _MATES else around.places_start
    for at in range(first, end):
        square = min(square, squared(ball - around.stops[at]))
    return root(square) - model.reach - float(model.sprint[max(cycle - 1, 0)])
