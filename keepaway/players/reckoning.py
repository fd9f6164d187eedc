"""Carrying beliefs forward by a cycle, from the body's senses and the commands last sent."""

from keepaway.jit import kernel
from keepaway.players.kicking import ball_after_kick
from keepaway.players.mind import Mind, Tracks, grow_older, has_ball, is_known, nearest_opponent, pose_of
from keepaway.players.model import Model, after, turn_effect
from keepaway.sim.body_sense import BodySense
from keepaway.sim.collisions import REBOUND
from keepaway.sim.commands import TURN, Command
from keepaway.sim.geometry import direction_of, unit, wrap
from keepaway.sim.state import BALL_COLLIDE, PLAYER_COLLIDE

# How much less sure of its position a player becomes, in square metres.
_STEP_VARIANCE = 0.02**2
_COLLISION_VARIANCE = 0.2**2


@kernel
def reckon(model: Model, mind: Mind, tracks: Tracks, sense: BodySense) -> None:
    grow_older(mind)
    sent = Command(mind.sent_kind, mind.sent_first, mind.sent_second)
    _roll_ball(model, mind, tracks, sent, sense.kicks != mind.kicks)
    _move_self(model, mind, tracks, sent, sense)
    _move_others(model, mind, tracks)
    mind.kicks = sense.kicks


@kernel
def _roll_ball(model: Model, mind: Mind, tracks: Tracks, sent: Command, kicked: bool) -> None:
    ball = mind.ball
    if kicked and has_ball(model, mind, tracks):
        ball.pos, ball.vel = ball_after_kick(model, mind, tracks, sent)
        mind.has_news = True
    else:
        ball.pos += ball.vel
        stopped = nearest_opponent(mind, tracks, ball.pos)[1] < model.reach**2
        ball.vel *= 0.0 if stopped else model.params.ball_decay
    ball.age += 1
    ball.motion_age += 1


@kernel
def _move_self(model: Model, mind: Mind, tracks: Tracks, sent: Command, sense: BodySense) -> None:
    me = tracks[mind.me]
    turned = turn_effect(model, me.vel, sent.first) if sent.kind == TURN else 0.0
    mind.face = wrap(mind.face + turned + mind.sent_neck)
    vel = unit(mind.face + sense.speed_direction) * sense.speed
    if sense.collisions & (BALL_COLLIDE | PLAYER_COLLIDE) or model.params.player_decay < 0.01:
        # The speed that is sensed says nothing of the step just made.
        me.pos = after(model, pose_of(me), mind.effort, sent).pos
        mind.position_variance += _COLLISION_VARIANCE
    else:
        me.pos += vel * (1.0 / model.params.player_decay)
        mind.position_variance += _STEP_VARIANCE
    if sense.collisions:
        mind.since_collision = 0
    if sense.collisions & BALL_COLLIDE:
        mind.ball.pos = me.pos + direction_of(mind.ball.pos - me.pos) * model.contact
        mind.ball.vel *= REBOUND
    mind.neck, mind.effort = sense.neck, sense.effort
    me.vel, me.heading = vel, unit(mind.face - mind.neck)


@kernel
def _move_others(model: Model, mind: Mind, tracks: Tracks) -> None:
    """Team-mates coast. As the benchmark's players have it, one opponent chases and the rest follow play."""
    ball = mind.ball
    chaser = nearest_opponent(mind, tracks, ball.pos)[0]
    shift = 0.5 if abs(ball.vel.real) > 1.0 else 0.25
    for index in range(len(tracks)):
        track = tracks[index]
        if index == mind.me or not is_known(track):
            continue
        if index < mind.team_size:
            track.pos += track.vel
        elif index == chaser:
            track.pos += direction_of(ball.pos - track.pos) * 0.3
        else:
            track.pos += shift if ball.vel.real > 0.0 else -shift
        track.vel *= model.params.player_decay
        track.age += 1
        track.motion_age += 1
