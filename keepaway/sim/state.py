"""The true state of a game: one `World` record, and an array of `Player` records with the left team first.

Units are metres, degrees and cycles, in field coordinates for both teams.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import kernel
from keepaway.overrides import overridable
from keepaway.records import Fixed, Record, Rows
from keepaway.sim.chance import Stream
from keepaway.sim.geometry import unit
from keepaway.sim.player_types import PlayerType

LEFT, RIGHT = 1, -1
BOTH = 0  # In place of a side.
MAX_TEAM_SIZE = 11
NOBODY = -1

# Bits of `Player.events`, as in the server's game logs, where PRESENT is set for all who play.
PRESENT = 0x1
KICK, KICK_FAULT, CATCH, CATCH_FAULT = 0x2, 0x4, 0x10, 0x20
BALL_COLLIDE, PLAYER_COLLIDE, POST_COLLIDE = 0x400, 0x800, 0x10000
GOALIE, TACKLE, TACKLE_FAULT = 0x8, 0x1000, 0x2000
BACK_PASS, FREE_KICK_FAULT, FOUL_CHARGED, YELLOW_CARD = 0x4000, 0x8000, 0x20000, 0x40000

MAX_CALLS = 8
CALL_TIME_SHIFT = 32


class Mover(Record):
    pos: complex
    vel: complex
    accel: complex
    # While a collision is resolved: the sum of the positions proposed, and their number.
    proposed: complex
    proposals: int
    collided: bool


class Leg(Record):
    used: bool
    dashing: bool
    power: float
    direction: float


class Counts(Record):
    """Commands carried out so far."""

    kick: int
    dash: int
    turn: int
    say: int
    turn_neck: int
    catch: int
    move: int
    change_view: int
    change_focus: int
    pointto: int
    tackle: int


class Eyes(Record):
    width: int
    angle: float
    interval: int  # Opportunities from one picture to the next.
    waited: int
    synchronous: bool
    low_quality: bool
    gaussian: bool
    focus_dist: float
    focus_dir: float


class Ears(Record):
    # One bit for each player: those of the own team, and those whose message is waiting.
    team: int
    speakers: int
    capacity: Annotated[NDArray[np.int64], Fixed(2, np.int64)]  # For team-mates, then opponents.


class Player(Mover):
    side: int
    number: int
    version: int
    goalie: bool
    type_id: int
    type: PlayerType

    body: float
    heading: complex  # The unit vector at `body`.
    neck: float
    # Turns take effect in the step.
    next_body: float
    next_heading: complex
    next_neck: float

    stamina: float
    effort: float
    recovery: float
    capacity: float

    acted: bool
    neck_turned: bool
    left_leg: Leg
    right_leg: Leg
    frozen_for: int  # By its own tackle.
    fouled_for: int
    cards: int
    catch_ban: int
    kick_shown_for: int
    events: int  # What happened in the last cycle.
    next_events: int
    counts: Counts

    eyes: Eyes
    ears: Ears
    arm_target: complex
    arm_age: int


class World(Record):
    ball: Mover
    time: int  # The game's clock, which stands in some modes.
    steps: int
    mode: int
    wind: complex
    wind_rand: float
    physics: Stream
    sensing: Stream

    calls: Annotated[NDArray[np.int64], Fixed(MAX_CALLS, np.int64)]  # Each with its time.
    call_count: int
    stuck_at: complex
    stuck_for: int
    taken_for: int
    ending: int


Players = Rows[Player]


@overridable
def is_playing(world: World, player: Player) -> bool:
    """Only soccer sends players off."""
    return True


@kernel
def announce(world: World, call: int) -> None:
    if world.call_count < MAX_CALLS:
        world.calls[world.call_count] = call | world.time << CALL_TIME_SHIFT
        world.call_count += 1


@kernel
def put(mover: Mover, pos: complex) -> None:
    """Place a ball or player at rest."""
    mover.pos = pos
    mover.vel = mover.accel = 0.0j


@kernel
def bench_of(player: Player) -> complex:
    return complex(-3.0 * player.number * player.side, -37.0)


@kernel
def set_body(player: Player, angle: float) -> None:
    aim_body(player, angle)
    player.body, player.heading = angle, player.next_heading


@kernel
def aim_body(player: Player, angle: float) -> None:
    """Turn in the next step."""
    player.next_body, player.next_heading = angle, unit(angle)
