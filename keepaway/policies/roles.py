"""What the benchmark's keepers and takers do in a cycle: a body command, and a moment for the neck."""

from keepaway.jit import kernel
from keepaway.players.features import mate_rank
from keepaway.players.intercepting import intercept
from keepaway.players.kicking import hold, pass_to
from keepaway.players.mind import (
    Mind,
    Tracks,
    ball_after,
    has_ball,
    is_known,
    knows_ball,
    knows_everyone,
    nearest,
    pose_of,
    rank_by_distance,
)
from keepaway.players.model import Model
from keepaway.players.moving import neck_toward, search, turn_toward
from keepaway.players.positioning import get_open, mark, most_open_opponent
from keepaway.players.racing import run_race
from keepaway.policies.choices import HOLD_BALL
from keepaway.sim.commands import Command
from keepaway.sim.state import NOBODY

_KEEPER_HOLD_RATIO = 0.7
_TAKER_HOLD_RATIO = 0.3
_CHASERS = 2


@kernel
def must_choose(model: Model, mind: Mind, tracks: Tracks) -> bool:
    """Whether a keeper's policy is asked: not for a pass's second kick, nor while anyone is out of mind."""
    return has_ball(model, mind, tracks) and mind.since_pass != 1 and knows_everyone(tracks)


@kernel
def keep(model: Model, mind: Mind, tracks: Tracks, choice: int) -> tuple[Command, float]:
    """`choice` is the policy's answer, and HOLD_BALL where it was not asked."""
    me = pose_of(tracks[mind.me])
    if not knows_ball(mind):
        return search(model, mind, me), -mind.neck
    if has_ball(model, mind, tracks):
        return _play_ball(model, mind, tracks, choice), 0.0
    run_race(model, mind, tracks)
    if mind.fastest == mind.me:
        command, watched = intercept(model, mind, tracks), ball_after(model, mind, 1)
    else:
        command, watched = get_open(model, mind, tracks, mind.meeting_point), 0.0j
    return command, neck_toward(model, mind, me, command, watched)


@kernel
def _play_ball(model: Model, mind: Mind, tracks: Tracks, choice: int) -> Command:
    if mind.since_pass == 1 and knows_everyone(tracks):
        choice = mind.last_pass
    if choice != HOLD_BALL:
        mind.last_pass, mind.since_pass = choice, 0
        for mate in range(mind.team_size):
            if mate != mind.me and mate_rank(tracks, mind.team_size, mind.me, mate) == choice:
                return pass_to(model, mind, tracks, tracks[mate].pos)
    return hold(model, mind, tracks, _KEEPER_HOLD_RATIO)


@kernel
def take(model: Model, mind: Mind, tracks: Tracks) -> tuple[Command, float]:
    me, ball = pose_of(tracks[mind.me]), mind.ball.pos
    if not knows_ball(mind):
        return search(model, mind, me), -mind.neck
    if has_ball(model, mind, tracks) and nearest(tracks, 0, mind.team_size, ball)[0] == mind.me:
        return hold(model, mind, tracks, _TAKER_HOLD_RATIO), 0.0
    watched = ball_after(model, mind, 1)
    marked = NOBODY if _chases(mind, tracks) else most_open_opponent(model, mind, tracks)
    if marked != NOBODY:
        command = mark(model, mind, tracks, marked)
    else:
        closest, square = nearest(tracks, 0, len(tracks), ball)
        if closest < mind.team_size and closest != mind.me and square < model.reach**2:
            return turn_toward(model, me, watched, 1), -mind.neck
        command = intercept(model, mind, tracks)
    return command, neck_toward(model, mind, me, command, watched)


@kernel
def _chases(mind: Mind, tracks: Tracks) -> bool:
    """The two takers nearest the ball chase it. While a taker is out of mind, the first two by number do."""
    if mind.team_size <= _CHASERS:
        return True
    for mate in range(mind.team_size):
        if not is_known(tracks[mate]):
            return mind.me < _CHASERS
    return rank_by_distance(tracks, 0, mind.team_size, mind.ball.pos, mind.me) < _CHASERS
