"""Skills with the ball: hold and pass."""

import math

from keepaway.jit import kernel
from keepaway.players.mind import Mind, Tracks, ball_after, nearest_opponent, own_kick_rate, pose_of
from keepaway.players.model import Model, drift, push_for
from keepaway.players.moving import turn_toward
from keepaway.sim.commands import KICK, Command
from keepaway.sim.field import HALF_LENGTH
from keepaway.sim.geometry import (
    angle_of,
    direction_of,
    length,
    seen_along,
    shortened,
    whole_unit,
    within,
)

ARRIVAL_SPEED = 1.2
_LONGEST_PASS = 200  # Cycles.


@kernel
def kick_with(model: Model, mind: Mind, tracks: Tracks, rate: float, push: complex) -> Command:
    power = min(length(push) / rate, model.params.maxpower)
    return Command(KICK, power, angle_of(seen_along(tracks[mind.me].heading, push)))


@kernel
def _push_to_stop(model: Model, mind: Mind, rate: float, me_next: complex) -> complex:
    """Stop the ball, or if it would then be almost out of reach, draw it in."""
    ball = mind.ball
    push = shortened(-ball.vel, rate * model.params.maxpower)
    if within(ball.pos + ball.vel + push - me_next, 0.8 * model.reach):
        return push
    offset = ball.pos - me_next
    spot = me_next + direction_of(offset) * min(0.7 * model.reach, length(offset) - 0.1)
    return push_for(ball.vel, spot - ball.pos, rate * model.params.maxpower)


@kernel
def push_to_place(
    model: Model, mind: Mind, rate: float, me_next: complex, way: complex, ratio: float
) -> complex:
    """Lay the ball beside me, `ratio` of the way from touching to out of reach."""
    spot = me_next + way * (model.contact + ratio * model.params.kickable_margin)
    push = spot - mind.ball.pos - mind.ball.vel
    if within(push, rate * model.params.maxpower) or within(mind.ball.vel, 0.1):
        return push
    return _push_to_stop(model, mind, rate, me_next)


@kernel
def hold(model: Model, mind: Mind, tracks: Tracks, ratio: float) -> Command:
    """Keep the ball on the side that the nearest opponent is not facing."""
    me = pose_of(tracks[mind.me])
    me_next = drift(model, me, 1)
    way = me.heading
    opponent, square = nearest_opponent(mind, tracks, mind.ball.pos)
    if square < 5.0**2:
        away = direction_of(me.pos - tracks[opponent].pos)
        way = away * whole_unit(-45.0 if seen_along(away, tracks[opponent].heading).imag > 0.0 else 45.0)
    # The benchmark's players make this test with the body's direction taken for the field's, and play by it.
    in_place = within(mind.ball.pos - me.pos - seen_along(me.heading, way) * ratio, 0.3)
    if in_place and within(ball_after(model, mind, 1) - me_next, 0.85 * model.reach):
        return turn_toward(model, me, complex(HALF_LENGTH, 0.0), 1)
    rate = own_kick_rate(model, mind, tracks)
    return kick_with(model, mind, tracks, rate, push_to_place(model, mind, rate, me_next, way, ratio))


@kernel
def pass_speed(model: Model, distance: float, arrival: float = ARRIVAL_SPEED) -> float:
    """The speed that covers a distance in a whole number of cycles and arrives at a speed."""
    growth = 1.0 / model.params.ball_decay
    half_cycle = 1.0 / (1.0 + math.sqrt(growth))
    speed = arrival
    for _ in range(_LONGEST_PASS):
        if distance <= speed * half_cycle:
            break
        distance -= speed
        speed *= growth
    return speed


@kernel
def pass_to(model: Model, mind: Mind, tracks: Tracks, target: complex, arrival: float) -> Command:
    """Pass to a point, or if the kick would be too weak, lay the ball ready for the next cycle."""
    params, ball, me = model.params, mind.ball, pose_of(tracks[mind.me])
    me_next = drift(model, me, 1)
    aim, speed = direction_of(target - ball.pos), pass_speed(model, length(target - ball.pos), arrival)
    if within(ball.pos + aim * speed - me_next, model.contact):
        to_body = abs(seen_along(aim, me.pos - ball.pos).real)
        speed = to_body - model.contact if speed < to_body else to_body + model.contact
    rate = own_kick_rate(model, mind, tracks)
    push = push_for(ball.vel, aim * speed, rate * params.maxpower)
    if speed > params.ball_speed_max:
        ready = not within(ball.vel + push, 0.85 * params.ball_accel_max)
        if not ready and rate > 0.85 * params.kick_power_rate:
            ready, push = True, _push_to_stop(model, mind, rate, me_next)
    else:
        pressed = nearest_opponent(mind, tracks, ball.pos)[1] < 2.0**2
        ready = within(aim * speed - ball.vel, (1.3 if pressed else 1.05) * rate * params.maxpower)
    if not ready:
        push = push_to_place(model, mind, rate, me_next, me.heading, 0.16)
    return kick_with(model, mind, tracks, rate, push)
