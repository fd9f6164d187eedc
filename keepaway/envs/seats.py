"""The records that the loop plays on beside the world: who sits where, and how far an episode has got."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import pasted
from keepaway.lanes import WIDTH
from keepaway.overrides import overridable
from keepaway.players.features import Row, Sheet
from keepaway.players.mind import Mind, Track, Tracks
from keepaway.players.model import Model
from keepaway.players.skills import SITUATIONS, SKILL_COUNT
from keepaway.plugs import Socket
from keepaway.records import Fixed, Record, Rows
from keepaway.sim.chance import Stream
from keepaway.sim.state import MAX_TEAM_SIZE, Player, Players, World
from keepaway.sim.survey import Chart, Scenery, Survey
from keepaway.sim.vision import Picture

# Values of `Episode.stage`. Zeroed records are UNUSED.
UNUSED, NEW, GLIMPSED, PLAYING, OVER = range(5)

TRAIL_LENGTH = 32
NO_SKILL = -1


class Setup(Record):
    """What all the worlds of a batch share."""

    model: Model
    true_vision: bool
    senses: bool  # Even with true vision, for scripts that go by their percepts.
    max_cycles: int
    outsiders: int  # One bit for each seat that is played from Python.
    glimpses: bool  # Whether any of those acts from the first cycle, and may not have seen by then.
    followed: int  # Where among the actions a state is that the world must take on. 0 if none is.
    bodies_drawn: bool
    random_corner: bool
    ball_placed: bool
    ball_start: complex
    new_world: World
    new_track: Track


class Seat(Record):
    """Who plays one player, and where it starts."""

    script: int  # A built-in policy, OUTSIDE or PLUGGED.
    pilot: Socket  # What writes the action of a PLUGGED seat.
    hands_percepts: bool  # Whether the pilot is also given the seat's percepts.
    paced: bool  # Whether it acts only as often as synchronous eyes see, which is every 200 ms.
    level: int  # What it is asked for: MACRO, SKILLS or COMMANDS.
    shown: int  # What it is shown: FEATURES, BELIEF, SEE or QSR.
    viewer: Socket  # What writes the observation QSR.
    masked: bool  # Whether it is given a mask, which follows from its situation.
    # Its columns in a world's observations and actions.
    observation_start: int
    view_end: int  # After it come the columns about the match.
    observation_end: int
    action_start: int
    action_end: int  # A pilot may keep its memory after its action.
    # Its raw senses are kept among the observations if it is shown them, or if they are recorded.
    keeps_percepts: bool
    percepts_start: int
    percepts_end: int
    placed: bool
    faced: bool
    start: complex
    body: float
    # For each situation in turn, the skill that each action stands for. IDLE where it is not possible.
    skills: Annotated[NDArray[np.int8], Fixed(len(SITUATIONS) * SKILL_COUNT, np.int8)]
    new_player: Player
    new_mind: Mind


class Episode(Record):
    seed: int
    number: int
    stage: int
    late_opportunities: int  # Of this cycle, for free-running eyes.
    # One bit for each seat: those whose action the world waits for, and those that have given one before.
    asked: int
    met: int
    # The caller's account: steps taken, cycles paid for, and which of its agents was last asked first.
    steps: int
    paid: int
    decider: int
    advised: int  # `script_bits` of this step's latest advice, and above those of all its advice.
    label: int  # Its number on a tape, plus one. 0 while it is not on one.
    # This world's episodes since its episode 0.
    finished: int
    finished_cycles: int
    starts: Stream
    situations: Annotated[NDArray[np.int8], Fixed(2 * MAX_TEAM_SIZE, np.int8)]
    trail: Annotated[NDArray[np.complex64], Fixed(TRAIL_LENGTH, np.complex64)]  # A ring, indexed by step.


class Queue(Record):
    """Rows of features that are yet to be worked out. It takes seats of several worlds to fill the lanes."""

    sheet: Sheet
    worlds: Annotated[NDArray[np.int64], Fixed(WIDTH, np.int64)]
    seats: Annotated[NDArray[np.int64], Fixed(WIDTH, np.int64)]
    length: int


class Deeds(Record):
    """What lay behind each seat's commands in the cycle just played."""

    skills: Annotated[NDArray[np.int8], Fixed(2 * MAX_TEAM_SIZE, np.int8)]  # NO_SKILL for bare commands.
    choices: Annotated[NDArray[np.int8], Fixed(2 * MAX_TEAM_SIZE, np.int8)]  # The macro action, or NO_SKILL.
    necks: Annotated[NDArray[np.float64], Fixed(2 * MAX_TEAM_SIZE)]


class Desk(Record):
    """Room to work in, which the worlds use in turn."""

    scenery: Scenery
    chart: Chart
    sheet: Sheet
    queue: Queue
    mind: Mind
    deeds: Deeds


class Look(Survey):
    """Room for one of a cycle's looks."""

    player: int
    sightings: int


class Room(NamedTuple):
    desk: Desk
    looks: Rows[Look]
    pictures: Rows[Picture]


class Game(NamedTuple):
    """One world's share of a batch's arrays."""

    episode: Episode
    world: World
    players: Players
    minds: Rows[Mind]
    tracks: Rows[Tracks]
    observations: Row
    actions: Row


@overridable
def model_of(setup: Setup, seat: Seat) -> Model:
    """What a seat's player knows of the physics."""
    return setup.model


@pasted
def observation_of(game: Game, seat: Seat) -> Row:
    return game.observations[seat.observation_start : seat.view_end]


@pasted
def percepts_of(game: Game, seat: Seat) -> Row:
    return game.observations[seat.percepts_start : seat.percepts_end]


@pasted
def action_of(game: Game, seat: Seat) -> Row:
    return game.actions[seat.action_start : seat.action_end]
