"""What a soccer player knows of the match, from the referee's calls and from its place in the team."""

from typing import NamedTuple

from keepaway.jit import kernel
from keepaway.players.mind import Mind
from keepaway.sim import modes
from keepaway.sim.field import HALF_LENGTH

PLAY_ON, OUR_RESTART, THEIR_RESTART, STOPPED = range(4)


class SoccerMind(Mind):
    is_goalie: bool
    role: complex  # From defence at -1 to attack at 1, and from one wing at -1 to the other at 1.
    half_field: complex  # As the referee has it.
    normal_time: int

    phase: int
    last_phase: int
    since_phase: int
    goal: complex  # The one to attack. In a shoot-out, that can be its own.
    in_shoot_out: bool
    on_duty: bool  # Whether it takes this penalty, or keeps goal against it.
    lead: int
    time_left: float  # As a share of normal time.
    must_save: bool  # Whether it has used more of its stamina's capacity than of the half.
    after_goal: bool  # All will be lined up, so there is nowhere to go.

    ours_last: bool  # Whether a team-mate was the last to be seen at the ball.
    took_restart: bool  # If so, it must leave the ball to others.
    offside_line: float


class Standing(NamedTuple):
    """All that follows from the referee's calls."""

    mode: int
    time: int
    left_lead: int
    penalty_end: int  # The side whose goal the shoot-out is at.
    penalties: int  # Kicks so far, of both teams.


@kernel
def hear_referee(mind: SoccerMind, standing: Standing) -> None:
    mode, kind = standing.mode, modes.kind_of(standing.mode)
    ours = modes.side_of(mode) == mind.side
    mind.last_phase, mind.phase = mind.phase, STOPPED
    if mode in (modes.PLAY_ON, modes.DROP_BALL) or kind == modes.PENALTY_TAKEN:
        mind.phase = PLAY_ON
    elif modes.is_set_piece(mode) or kind == modes.PENALTY_READY:
        mind.phase = OUR_RESTART if ours else THEIR_RESTART
    mind.since_phase = mind.since_phase + 1 if mind.phase == mind.last_phase else 0
    mind.goal, mind.in_shoot_out, mind.on_duty = complex(HALF_LENGTH), modes.is_shoot_out(mode), False
    if mind.in_shoot_out:
        mind.goal *= -standing.penalty_end * modes.side_of(mode) * 1.0
        # The forwards go first.
        is_taker = mind.me == mind.team_size - 1 - standing.penalties // 2 % mind.team_size
        mind.on_duty = kind < modes.PENALTY_MISS and (is_taker if ours else mind.is_goalie)
    mind.after_goal = kind == modes.GOAL
    mind.lead = standing.left_lead * mind.side
    mind.time_left = 1.0 - standing.time / mind.normal_time if mind.normal_time > 0 else 1.0
