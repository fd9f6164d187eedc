"""What the soccer referee keeps in mind. Players are known by their index, and pairs go left, then right."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import kernel
from keepaway.records import Fixed, Record, zeros
from keepaway.sim.soccer.rules import Rules
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE, NOBODY, Player, World

SENT_OFF = 2  # Cards.

BySide = Annotated[NDArray[np.int64], Fixed(2, np.int64)]


class Offside(Record):
    marked: int  # One bit for each player who was offside at the last touch.
    line: float
    ys: Annotated[NDArray[np.float64], Fixed(2 * MAX_TEAM_SIZE)]  # Where each stood then.
    spot: complex  # Of the offence that is being punished.
    side: int  # Of the last kicker, or BOTH after two touches in one cycle.
    step: int
    time: int
    push: float


class Restart(Record):
    side: int  # That takes it, or BOTH.
    waited: int  # Steps since the clock was stopped.
    timer: int  # Until the ball is dropped.
    taker: int  # NOBODY until it is taken, and again once another has touched the ball.
    takers_dashes: int
    goal_kicks: int  # In a row.
    indirect: bool  # Whether no goal can be scored yet.
    indirect_taker: int


class Touches(Record):
    side: int  # That touched the ball last, or BOTH if none has since the last stoppage.
    time: int
    push: float
    # The last two players to kick it, for the back pass.
    passer: int
    earlier_passer: int
    pass_time: int
    teams: int  # One bit for each team that has touched it in this cycle.


class ShootOut(Record):
    end: int  # The side whose goal is used. BOTH until it has begun.
    side: int  # Whose turn it is.
    timer: int
    taker: int
    kicks: int
    goals: BySide
    misses: BySide
    takers: BySide  # One bit for each shirt that has had a kick.
    is_over: bool


class Verdicts(Record):
    """Chance as a recording had it. Each is 0 where chance decides."""

    foul: int  # One of `fouls.FAIR` to `fouls.RED`.
    end: int
    first_to_shoot: int
    toss: int


class SoccerWorld(World):
    rules: Rules
    half_field: complex  # The length and width of the area, where it is half-field offence. Otherwise 0.
    short_rounds: bool  # Whether a penalty taker may kick again once its whole team has, be it under eleven.
    score: BySide
    winner: int  # Once it is over. BOTH for a draw.
    halves: int  # That have ended.
    last_ball: complex  # Where it was after the step before.
    catcher: int  # The goalie who holds the ball.
    catchers_moves: int
    dashed: int  # One bit for each player who dashed in the last cycle.
    owner: int  # The side that touched the ball last, whatever has been called since.
    possession: int  # The left team's cycles of play as the owner, less the right's.
    untouched_for: int
    offside: Offside
    restart: Restart
    touches: Touches
    shoot_out: ShootOut
    verdicts: Verdicts


def new_world(rules: Rules) -> SoccerWorld:
    world: SoccerWorld = zeros(SoccerWorld)
    world.rules, world.score[:] = rules, (rules.start_goal_l, rules.start_goal_r)
    world.catcher = world.restart.taker = world.restart.indirect_taker = world.shoot_out.taker = NOBODY
    world.touches.passer = world.touches.earlier_passer = NOBODY
    world.offside.step = world.offside.time = world.restart.timer = -1
    world.restart.side = LEFT
    return world


@kernel
def place_of(side: int) -> int:
    """In a pair."""
    return int(side != LEFT)


@kernel
def is_on_pitch(player: Player) -> bool:
    return player.cards < SENT_OFF


@kernel
def leader(goals: NDArray[np.int64]) -> int:
    return int(goals[0] > goals[1]) - int(goals[0] < goals[1])
