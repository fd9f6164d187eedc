"""The team `formation`: which skill each of its players uses in a cycle.

They share no plan but their roles. Each works out from its own beliefs whose ball it is.
"""

import numpy as np

from keepaway.jit import kernel, routine
from keepaway.overrides import overrides
from keepaway.players.features import Sheet
from keepaway.players.mind import Tracks, ball_after, is_known, nearest_opponent, rank_from_me
from keepaway.players.model import HORIZON, Model
from keepaway.players.skills import (
    BALL_LOST,
    CATCH,
    CLEAR,
    DRIBBLE,
    GET_OPEN,
    HOLD,
    INTERCEPT,
    ON_BALL,
    SEARCH,
    SHOOT,
    SKILL_COUNT,
    TACKLE,
    WATCH,
)
from keepaway.players.soccer.attacking import (
    best_run,
    best_shot,
    inside_by,
    lead_point,
    room_at,
    safety,
    speed_of_pass,
)
from keepaway.players.soccer.mind import OUR_RESTART, PLAY_ON, SoccerMind
from keepaway.players.soccer.skills import ON_BALL_CHOICES, skills_by_name
from keepaway.policies import roles
from keepaway.policies.choices import OUTSIDE
from keepaway.sim.commands import KICK
from keepaway.sim.field import GOAL_AREA_X, GOAL_AREA_Y, HALF_LENGTH, PENALTY_X, PENALTY_Y
from keepaway.sim.geometry import length, seen_along, squared, within
from keepaway.sim.state import MAX_TEAM_SIZE, NOBODY

_CHOICES = np.array([*skills_by_name(MAX_TEAM_SIZE).values()][: len(ON_BALL_CHOICES) + MAX_TEAM_SIZE - 1])
_CHOICE_OF_SKILL = np.full(SKILL_COUNT, -1)
_CHOICE_OF_SKILL[_CHOICES] = np.arange(len(_CHOICES))

# Cycles into a restart: until the taker has had a look round, and until it gives up on a safe pass.
LOOKED_ROUND, _IMPATIENT = 12, 40
_SHOOTING_RANGE, _POINT_BLANK = 24.0, 11.0
_SHORTEST_PASS, _LONGEST_PASS = 4.0, 30.0


@overrides(roles.must_choose, SoccerMind)
def _must_choose(mind: SoccerMind, tracks: Tracks, situation: int) -> bool:
    if situation != ON_BALL:
        return False
    if mind.took_restart:  # It may kick again for as long as it does not run.
        return mind.sent_kind == KICK
    if mind.in_shoot_out:
        return mind.on_duty and (mind.phase == OUR_RESTART or (mind.phase == PLAY_ON and mind.ours_last))
    if mind.phase == OUR_RESTART:
        return mind.since_phase >= LOOKED_ROUND
    return mind.phase == PLAY_ON and not mind.is_goalie


@overrides(roles.choice_of, SoccerMind)
def _choice_of(mind: SoccerMind, skill: int) -> int:
    return int(_CHOICE_OF_SKILL[skill])


@overrides(roles.scripted_skill, SoccerMind)
def _scripted_skill(
    model: Model, mind: SoccerMind, tracks: Tracks, situation: int, script: int, answer: int, sheet: Sheet
) -> int:
    if situation == BALL_LOST:
        return SEARCH
    if roles.must_choose(mind, tracks, situation):
        skill = int(_CHOICES[answer]) if script >= OUTSIDE else _choose(model, mind, tracks)
        is_fault = skill == DRIBBLE and _is_restarting(mind)
        return HOLD if is_fault or HOLD + mind.team_size <= skill < INTERCEPT else skill
    if mind.in_shoot_out and not mind.on_duty:
        return GET_OPEN
    if mind.in_shoot_out and mind.goal.real * mind.ball.pos.real > 0.0:
        return WATCH if situation == ON_BALL else INTERCEPT
    if mind.phase == OUR_RESTART and situation == ON_BALL:
        return SEARCH
    if mind.is_goalie:
        return _keep_goal(model, mind, tracks, situation)
    return _play_off_ball(model, mind, tracks)


@kernel
def _is_restarting(mind: SoccerMind) -> bool:
    return (mind.phase == OUR_RESTART and not mind.in_shoot_out) or mind.took_restart


@routine
def _choose(model: Model, mind: SoccerMind, tracks: Tracks) -> int:
    """With the ball: shoot if that will score, and else take it to the best place that is safe."""
    ball = mind.ball.pos
    to_goal, is_restart = length(mind.goal - ball), _is_restarting(mind)
    if to_goal < _SHOOTING_RANGE and not is_restart:
        is_square = abs(ball.imag) < 2.5 * abs((mind.goal - ball).real) + 6.0
        if is_square and best_shot(model, mind, tracks)[1] > (-1.0 if to_goal < _POINT_BLANK else 0.2):
            return SHOOT
    mate, worth = (NOBODY, 0.0) if mind.in_shoot_out else _best_pass(model, mind, tracks)
    passing = HOLD if mate == NOBODY else HOLD + 1 + rank_from_me(mind, tracks, mate)
    if is_restart:
        is_late = mind.since_phase > _IMPATIENT or mind.team_size == 1 or mind.is_goalie or mind.took_restart
        return CLEAR if mate == NOBODY and is_late else passing
    point, room = best_run(mind, tracks)
    can_run = room > 3.0 and room_at(mind, tracks, ball) > 1.5
    if mate != NOBODY and (not can_run or worth > _worth(mind, point, room)):
        return passing
    if can_run:
        return DRIBBLE
    if to_goal < _SHOOTING_RANGE:
        return SHOOT
    return CLEAR if to_goal > HALF_LENGTH or room_at(mind, tracks, ball) < 1.5 else DRIBBLE


@kernel
def _worth(mind: SoccerMind, point: complex, room: float) -> float:
    """Of having the ball at a point, in metres."""
    return 1.5 * min(room, 8.0) - length(mind.goal - point)


@kernel
def _best_pass(model: Model, mind: SoccerMind, tracks: Tracks) -> tuple[int, float]:
    ball, best, most = mind.ball.pos, NOBODY, -1e30
    # The longer a restart takes, the more it will risk.
    least_margin = -0.1 * mind.since_phase if mind.phase == OUR_RESTART else -3.0 * mind.took_restart
    for index in range(mind.team_size):
        mate = tracks[index]
        if index == mind.me or mate.age > 5 or _seems_goalie(mate.pos):
            continue
        target = lead_point(mind, mate)
        distance = length(target - ball)
        is_onside = mate.pos.real < max(mind.offside_line, ball.real)
        if is_onside and _SHORTEST_PASS < distance < _LONGEST_PASS and inside_by(mind, target) > 2.5:
            margin = safety(model, mind, tracks, target, speed_of_pass(model, distance))
            worth = _worth(mind, target, room_at(mind, tracks, target)) + min(margin, 2.0) - 0.5 * mate.age
            if margin > least_margin and worth > most:
                best, most = index, worth
    return best, most


@kernel
def _seems_goalie(pos: complex) -> bool:
    """Numbers cannot be read from afar."""
    return pos.real < -GOAL_AREA_X and abs(pos.imag) < GOAL_AREA_Y


@kernel
def _in_own_area(mind: SoccerMind, pos: complex, margin: float) -> bool:
    depth = -pos.real if mind.goal.real > 0.0 else pos.real
    return depth > PENALTY_X + margin and abs(pos.imag) < PENALTY_Y - margin


@kernel
def _play_off_ball(model: Model, mind: SoccerMind, tracks: Tracks) -> int:
    ball, me = mind.ball.pos, tracks[mind.me]
    if mind.took_restart or mind.phase > OUR_RESTART:
        return GET_OPEN
    if mind.phase == OUR_RESTART and _in_own_area(mind, ball, 0.0) and mind.since_phase < _IMPATIENT:
        return GET_OPEN
    rank = _rank_in_race(model, mind, tracks)
    helps = rank == 1 and not mind.ours_last and within(ball - me.pos, 10.0 if ball.real < 0.0 else 5.0)
    if rank and not helps:
        return GET_OPEN
    ahead, params = seen_along(me.heading, ball - me.pos), model.params
    is_sure = 0.0 < ahead.real < 0.75 * params.tackle_dist and abs(ahead.imag) < 0.6 * params.tackle_width
    return TACKLE if is_sure and nearest_opponent(mind, tracks, ball)[1] < model.reach**2 else INTERCEPT


@kernel
def _cycles_to_ball(model: Model, mind: SoccerMind, pos: complex) -> float:
    """Roughly, and with a fraction that settles ties."""
    cycle = 0
    while cycle < HORIZON and not within(
        ball_after(model, mind, cycle) - pos, model.sprint[cycle] + model.reach
    ):
        cycle += 1
    distance = length(ball_after(model, mind, cycle) - pos)
    return cycle + distance / (distance + 1.0)


@kernel
def _rank_in_race(model: Model, mind: SoccerMind, tracks: Tracks) -> int:
    """How many team-mates will be at the ball before me, counted up to two."""
    here, start, end = tracks[mind.me].pos, mind.ball.pos, ball_after(model, mind, HORIZON)
    to_start, to_end, ahead, rivals = squared(start - here), squared(end - here), 0, 0
    for index in range(mind.team_size):
        pos = tracks[index].pos
        counts = is_known(tracks[index]) & (index != mind.me) & (not _seems_goalie(pos))
        # One who is nearer to both ends of the ball's path is nearer to all of it.
        nearer_start, nearer_end = squared(start - pos) < to_start, squared(end - pos) < to_end
        ahead += counts & nearer_start & nearer_end
        rivals |= (counts & (nearer_start != nearer_end)) << index
    if rivals and ahead < 2:
        own = _cycles_to_ball(model, mind, here)
        for index in range(mind.team_size):
            ahead += rivals >> index & 1 and _cycles_to_ball(model, mind, tracks[index].pos) < own
    return ahead


@kernel
def _keep_goal(model: Model, mind: SoccerMind, tracks: Tracks, situation: int) -> int:
    ball, here = mind.ball, tracks[mind.me].pos
    if mind.phase != PLAY_ON:
        return INTERCEPT if mind.phase == OUR_RESTART and _in_own_area(mind, ball.pos, -0.5) else GET_OPEN
    may_catch = _in_own_area(mind, ball.pos, 0.3) and (mind.in_shoot_out or not mind.ours_last)
    offset = seen_along(tracks[mind.me].heading, ball.pos - here)
    if may_catch and within(offset, model.params.catchable_area_l) and offset.real > -0.4:
        return CATCH
    if situation == ON_BALL and not (mind.took_restart or mind.in_shoot_out):
        return CLEAR
    if mind.took_restart or not _in_own_area(mind, ball_after(model, mind, HORIZON), -8.0):
        return GET_OPEN
    own = _cycles_to_ball(model, mind, here)
    meeting = ball_after(model, mind, int(own))
    is_first = nearest_opponent(mind, tracks, meeting)[1] > squared(meeting - here)
    is_mine = is_first and _in_own_area(mind, meeting, 1.0) and _rank_in_race(model, mind, tracks) == 0
    return INTERCEPT if is_mine or _is_shot(model, mind) or within(offset, 4.0) else GET_OPEN


@kernel
def _is_shot(model: Model, mind: SoccerMind) -> bool:
    """Whether the ball will roll into my goal, or close by it."""
    start, end = mind.ball.pos + mind.goal, ball_after(model, mind, HORIZON) + mind.goal
    if start.real * end.real >= 0.0:
        return False
    crossing = start.imag + (end - start).imag * start.real / (start - end).real
    return abs(crossing) < 0.5 * model.params.goal_width + 1.5
