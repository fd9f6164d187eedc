"""Carrying beliefs forward by a cycle, from the body's senses and the commands last sent."""

from keepaway.hints import rarely
from keepaway.jit import kernel
from keepaway.lanes import select
from keepaway.overrides import overridable
from keepaway.players.mind import (
    Mind,
    Tracks,
    ball_after_kick,
    grow_older,
    has_ball,
    is_known,
    last_sent,
    nearest_opponent,
    pose_of,
)
from keepaway.players.model import Model, Pose, after_moving, turn_made
from keepaway.sim.body_sense import BodySense
from keepaway.sim.collisions import REBOUND
from keepaway.sim.commands import DASH
from keepaway.sim.geometry import direction_of, squared, unit, whole_unit, within
from keepaway.sim.state import BALL_COLLIDE

# How much less sure of its position a player becomes, in square metres.
_STEP_VARIANCE = 0.02**2
_COLLISION_VARIANCE = 0.2**2


@kernel
def feel(mind: Mind, sense: BodySense) -> None:
    grow_older(mind)
    mind.motion = whole_unit(sense.speed_direction) * sense.speed
    mind.neck, mind.stamina, mind.collisions = sense.neck, sense.stamina, sense.collisions
    mind.last_effort, mind.effort = mind.effort, sense.effort
    mind.has_kicked, mind.kicks = sense.kicks != mind.kicks, sense.kicks


@kernel
def turn_gaze(model: Model, mind: Mind, tracks: Tracks) -> None:
    """After `feel`. Then come `roll_ball`, `move_self` and `move_others`."""
    mind.gaze *= unit(turn_made(model, tracks[mind.me].vel, last_sent(mind)) + mind.sent_neck)


@kernel
def roll_ball(model: Model, mind: Mind, tracks: Tracks) -> None:
    ball = mind.ball
    if mind.has_kicked and has_ball(model, mind, tracks):
        ball.pos, ball.vel = ball_after_kick(model, mind, tracks, last_sent(mind))
        mind.has_news = True
    else:
        ball.pos += ball.vel
        stopped = nearest_opponent(mind, tracks, ball.pos)[1] < model.reach**2
        ball.vel *= select(stopped, 0.0, model.params.ball_decay)
    ball.age += 1
    ball.motion_age += 1


@kernel
def move_self(model: Model, mind: Mind, tracks: Tracks) -> None:
    me, sent = tracks[mind.me], last_sent(mind)
    vel = mind.gaze * mind.motion
    expected = after_moving(model, pose_of(me), mind.last_effort, sent)
    # The scripts never dash to the side, and their test would take such a dash for a collision.
    sideways = (sent.kind == DASH) & (sent.second != 0.0)
    if rarely(
        mind.collisions & BALL_COLLIDE != 0
        if sideways
        else _seems_a_collision(model, expected, vel, mind.ball.pos)
    ):
        me.pos, mind.since_collision = expected.pos, 0
        _bounce_ball(mind, tracks, me.pos)
    else:
        # The speed that is sensed has already decayed, perhaps to nothing.
        decay = model.params.player_decay
        me.pos = me.pos + vel * (1.0 / decay) if decay > 0.01 else expected.pos
    mind.position_variance += (
        _COLLISION_VARIANCE if mind.collisions or not mind.since_collision else _STEP_VARIANCE
    )
    me.vel, me.heading = vel, mind.gaze * whole_unit(-mind.neck)


@kernel
def _seems_a_collision(model: Model, expected: Pose, vel: complex, ball: complex) -> bool:
    """Whether I have stopped or rebounded beside the ball.

    The benchmark's players judge this from their speed, so a backward dash that did nothing can fool them.
    """
    if not within(ball - expected.pos, model.reach + 0.5):
        return False
    hoped = expected.vel
    if squared(vel) == 0.0:
        return within(ball - expected.pos, model.contact if within(hoped, 0.0101) else 0.8)
    turned_in_x = hoped.real * vel.real < 0.0 or abs(hoped.real) < 0.08
    turned_in_y = hoped.imag * vel.imag < 0.0 or abs(hoped.imag) < 0.08
    return turned_in_x and turned_in_y and squared(vel) < 0.25**2 * squared(hoped)


@kernel
def _bounce_ball(mind: Mind, tracks: Tracks, pos: complex) -> None:
    """Take it that I hit the ball, unless another player is nearer."""
    ball = mind.ball
    for index in range(len(tracks)):
        other = tracks[index]
        if index != mind.me and is_known(other) and squared(other.pos - pos) <= squared(ball.pos - pos):
            return
    ball.pos = pos + direction_of(ball.pos - pos) * 0.2
    ball.vel *= REBOUND


@overridable
def move_others(model: Model, mind: Mind, tracks: Tracks) -> None:
    """Team-mates coast. As the benchmark's players have it, one opponent chases and the rest follow play."""
    chaser = nearest_opponent(mind, tracks, mind.ball.pos)[0]
    chase = direction_of(mind.ball.pos - tracks[max(0, chaser)].pos) * 0.3
    rolling = mind.ball.vel.real
    follow = complex(select(abs(rolling) > 1.0, 0.5, 0.25) * select(rolling > 0.0, 1.0, -1.0))
    for index in range(len(tracks)):
        track = tracks[index]
        if index != mind.me and is_known(track):
            track.pos += track.vel if index < mind.team_size else chase if index == chaser else follow
            track.vel *= model.params.player_decay
            track.age += 1
            track.motion_age += 1
