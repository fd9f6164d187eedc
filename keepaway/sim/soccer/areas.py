"""The pitch's areas as the referee uses them. An area's owner is the team that defends it."""

import math

from keepaway.jit import kernel
from keepaway.sim.clearing import outward
from keepaway.sim.field import (
    GOAL_AREA_X,
    GOAL_AREA_Y,
    HALF_LENGTH,
    HALF_WIDTH,
    PENALTY_X,
    PENALTY_Y,
    POST_RADIUS,
)
from keepaway.sim.geometry import clamp
from keepaway.sim.params import Params


@kernel
def in_box(pos: complex, low: complex, high: complex) -> bool:
    return low.real <= pos.real <= high.real and low.imag <= pos.imag <= high.imag


@kernel
def on_nearest_end(pos: complex, low: complex, high: complex) -> complex:
    x = low.real if abs(pos.real - low.real) < abs(pos.real - high.real) else high.real
    return complex(x, clamp(pos.imag, low.imag, high.imag))


@kernel
def on_nearest_edge(pos: complex, low: complex, high: complex) -> complex:
    """Of a box. The edge is that whose line is nearest, also from outside."""
    at_end = on_nearest_end(pos, low, high)
    y = low.imag if abs(pos.imag - low.imag) < abs(pos.imag - high.imag) else high.imag
    is_end = abs(pos.real - at_end.real) < abs(pos.imag - y)
    return at_end if is_end else complex(clamp(pos.real, low.real, high.real), y)


@kernel
def on_circle(centre: complex, radius: float, pos: complex) -> complex:
    return centre + outward(centre, pos) * radius


@kernel
def in_penalty_area(params: Params, ball: complex, owner: int) -> bool:
    """A ball that touches its lines is in it. `owner` may be BOTH."""
    return (
        PENALTY_X - params.ball_size <= abs(ball.real) <= HALF_LENGTH + params.ball_size
        and abs(ball.imag) <= PENALTY_Y + params.ball_size
        and owner * ball.real <= 0.0
    )


@kernel
def in_goal_area(pos: complex) -> bool:
    return abs(pos.real) >= GOAL_AREA_X and abs(pos.imag) <= GOAL_AREA_Y


@kernel
def out_of_goal_area(pos: complex) -> complex:
    return complex(math.copysign(GOAL_AREA_X, pos.real), pos.imag) if in_goal_area(pos) else pos


@kernel
def corner_toward(x: float, y: float, pos: complex) -> complex:
    """The point (x, ±y) on a position's side of the pitch."""
    return complex(x, y if pos.imag > 0.0 else -y)


@kernel
def is_past_goal_line(params: Params, ball: complex) -> bool:
    return abs(ball.real) > HALF_LENGTH + params.ball_size


@kernel
def is_past_touch_line(params: Params, ball: complex) -> bool:
    return abs(ball.imag) > HALF_WIDTH + params.ball_size


@kernel
def enters_goal(params: Params, start: complex, end: complex, owner: int) -> bool:
    if is_past_goal_line(params, start) or not is_past_goal_line(params, end) or owner * end.real >= 0.0:
        return False
    mouth, line = 0.5 * params.goal_width + POST_RADIUS, -owner * (HALF_LENGTH + params.ball_size)
    if abs(start.imag) > mouth and abs(start.real) > HALF_LENGTH:
        return False
    return abs(start.imag + (end - start).imag * (line - start.real) / (end - start).real) <= mouth
