"""Where each role belongs while others have the ball, and how it gets there."""

import math

from keepaway.jit import kernel
from keepaway.players.mind import Tracks, nearest_opponent, pose_of
from keepaway.players.model import Model, drift
from keepaway.players.moving import go_to, turn_toward
from keepaway.players.soccer.mind import OUR_RESTART, PLAY_ON, SoccerMind
from keepaway.sim.commands import DASH, Command
from keepaway.sim.field import HALF_LENGTH, HALF_WIDTH
from keepaway.sim.geometry import angle_of, clamp, direction_of, length, seen_along, squared, within

_GOALIES_DEPTH = 5.0
_DRIBBLING_SPEED = 0.7
_MARKING_RANGE, _ELBOW_ROOM, _CALLED_SHORT = 8.0, 5.0, 22.0


@kernel
def take_position(model: Model, mind: SoccerMind, tracks: Tracks) -> Command:
    me, ball = pose_of(tracks[mind.me]), mind.ball.pos
    if mind.after_goal:
        return turn_toward(model, me, ball, 1)
    if mind.in_shoot_out and not (mind.on_duty and mind.is_goalie):
        # All but the goalies wait in the centre circle, on the side away from the ball.
        spot = complex(-math.copysign(3.0, ball.real), mind.me - 5.0) if not mind.is_goalie else me.pos
        return _walk_to(model, mind, tracks, spot, 1.0)
    if mind.is_goalie:
        return _keep_goal(model, mind, tracks)
    return _walk_to(model, mind, tracks, _role_spot(mind, tracks), 1.5 + 0.04 * length(ball - me.pos))


@kernel
def _role_spot(mind: SoccerMind, tracks: Tracks) -> complex:
    ball, depth, attacks = mind.ball.pos, mind.role.real, mind.ours_last
    x = 0.62 * ball.real + 15.0 * depth + (7.0 if attacks else -4.0)
    if mind.half_field:
        attacks = depth >= 0.0
        x = ball.real + 4.0 + 8.0 * depth if attacks else ball.real - 8.0
    elif depth < 0.0:
        x = min(x, ball.real - 7.0, -5.0)
    x = clamp(x, 5.0 - HALF_LENGTH, HALF_LENGTH - 8.0)
    # The team fans out with the ball, and closes up without it and in front of either goal.
    width = (26.0 if attacks else 18.0) * (1.0 - 0.6 * (x / HALF_LENGTH) ** 2)
    spot = complex(x, mind.role.imag * width + 0.3 * ball.imag)
    if mind.phase == OUR_RESTART and within(spot - ball, _CALLED_SHORT):
        spot = ball + direction_of(spot - ball) * max(8.0, 0.6 * length(spot - ball))
    opponent, square = nearest_opponent(mind, tracks, spot)
    if attacks and square < _ELBOW_ROOM**2:
        spot = tracks[opponent].pos + direction_of(spot - tracks[opponent].pos) * _ELBOW_ROOM
    elif not attacks and depth < 1.0 and square < _MARKING_RANGE**2:
        marked = tracks[opponent].pos
        spot = marked + direction_of(ball - marked) + direction_of(-mind.goal - marked) * 1.5
    onside = max(mind.offside_line, ball.real) - 1.5
    return complex(min(spot.real, onside), clamp(spot.imag, 2.0 - HALF_WIDTH, HALF_WIDTH - 2.0))


@kernel
def _walk_to(model: Model, mind: SoccerMind, tracks: Tracks, spot: complex, near: float) -> Command:
    """At a pace that can be kept up for a half, since stamina's capacity is limited too."""
    me, params = pose_of(tracks[mind.me]), model.params
    if within(spot - me.pos, near):
        return turn_toward(model, me, mind.ball.pos, 1)
    command = go_to(model, me, mind.effort, spot, 20.0, 0.0)
    if command.kind != DASH:
        return command
    is_urgent = mind.phase == PLAY_ON and (
        squared(mind.ball.pos - me.pos) < (8.0 if mind.must_save else 18.0) ** 2
        or (mind.role.real < 0.0 and mind.ball.pos.real < me.pos.real + 10.0)
    )
    fresh = mind.stamina / max(params.stamina_max, 1.0)
    usual = 0.3 if mind.must_save or fresh < 0.75 else 0.55
    share = 0.2 if fresh < 0.45 else usual if not is_urgent else 0.9 if fresh > 0.6 else 0.5
    return Command(DASH, min(command.first, share * params.max_dash_power), 0.0)


@kernel
def should_close_down(mind: SoccerMind, tracks: Tracks) -> bool:
    """Whether an opponent has the ball, which is then no use chasing."""
    to_ball = squared(mind.ball.pos - tracks[mind.me].pos)
    has_it = nearest_opponent(mind, tracks, mind.ball.pos)[1] < min(2.5**2, to_ball)
    return (
        has_it
        and to_ball > 2.5**2
        and within(mind.ball.vel, 1.3)
        and mind.phase == PLAY_ON
        and not mind.is_goalie
    )


@kernel
def close_down(model: Model, mind: SoccerMind, tracks: Tracks) -> Command:
    """Run for the first point on a dribbler's way to goal that can be reached in time."""
    me, ball = pose_of(tracks[mind.me]), mind.ball.pos
    way, far = direction_of(-mind.goal - ball), length(mind.goal + ball) - _GOALIES_DEPTH
    ahead = 1.0
    while ahead < far and not within(ball + way * ahead - me.pos, ahead / _DRIBBLING_SPEED):
        ahead += 1.0
    is_in_the_way = (
        abs(seen_along(way, me.pos - ball).imag) < 1.0 and seen_along(way, me.pos - ball).real > 0.0
    )
    return go_to(model, me, mind.effort, ball + way * (0.5 if is_in_the_way else ahead), 20.0, 0.0)


@kernel
def _keep_goal(model: Model, mind: SoccerMind, tracks: Tracks) -> Command:
    """Stay between ball and goal, and for short steps keep facing the ball."""
    me, ball, home = pose_of(tracks[mind.me]), mind.ball.pos, -mind.goal
    post, toward = 0.5 * model.params.goal_width, direction_of(ball - home)
    depth = clamp(min(_GOALIES_DEPTH, 0.5 * length(ball - home)) * abs(toward.real), 1.0, _GOALIES_DEPTH)
    spot = home + complex(math.copysign(depth, mind.goal.real), 0.9 * post * toward.imag)
    offset = seen_along(me.heading, spot - drift(model, me, 2))
    if not within(offset, 3.0):
        return go_to(model, me, mind.effort, spot, 20.0, 0.0)
    if within(offset, 0.4) or seen_along(me.heading, toward).real < 0.8:
        return turn_toward(model, me, ball, 1)
    return Command(DASH, min(length(offset), 1.0) * model.params.max_dash_power, angle_of(offset))
