"""How one object moves in a cycle: acceleration, noise, wind, posts and decay."""

import math

from keepaway.hints import rarely
from keepaway.jit import kernel, routine
from keepaway.lanes import select
from keepaway.sim.chance import any_direction, noise, spread, uniform
from keepaway.sim.field import HALF_LENGTH, POST_RADIUS
from keepaway.sim.geometry import direction_of, length, seen_along, shortened, squared, unit, within
from keepaway.sim.params import Params
from keepaway.sim.state import LEFT, POST_COLLIDE, Mover, Player, World

_WIND_WEIGHT = 10_000.0
_MAX_BOUNCES = 8
_RUNAWAY_SPEED = 100.0  # Noise and wind grow with speed only up to here, so that no parameters overflow.


@kernel
def set_wind(params: Params, world: World) -> None:
    if params.wind_none:
        world.wind, world.wind_rand = 0.0j, 0.0
    elif params.wind_random:
        world.wind, world.wind_rand = noise(world.physics, 100.0), 0.5 * uniform(world.physics)
    else:
        world.wind, world.wind_rand = unit(params.wind_dir) * params.wind_force, params.wind_rand


@kernel
def slowness(params: Params, player: Player) -> float:
    left, right = params.slowness_on_top_for_left_team, params.slowness_on_top_for_right_team
    return select(player.pos.imag >= 0.0, 1.0, select(player.side == LEFT, left, right))


@kernel
def player_rand(params: Params, player: Player) -> float:
    if not params.team_actuator_noise:
        return params.player_rand
    return min(
        1.0, params.player_rand * (params.prand_factor_l if player.side == LEFT else params.prand_factor_r)
    )


@kernel
def move_ball(params: Params, world: World) -> None:
    ball = world.ball
    vel = accelerated(ball.vel, ball.accel, params.ball_accel_max, params.ball_speed_max)
    vel = _disturbed(world, vel, params.ball_rand, params.ball_weight)
    _travel(params, world, ball, vel, params.ball_size, params.ball_decay)


@kernel
def move_player(params: Params, world: World, player: Player) -> None:
    caps = slowness(params, player)
    vel = accelerated(
        player.vel, player.accel, params.player_accel_max * caps, player.type.player_speed_max * caps
    )
    vel = _disturbed(world, vel, player_rand(params, player), params.player_weight)
    if _travel(params, world, player, vel, player.type.player_size, player.type.player_decay):
        player.next_events |= POST_COLLIDE


@kernel
def accelerated(vel: complex, accel: complex, accel_max: float, speed_max: float) -> complex:
    """The speed limit holds only in a cycle with acceleration."""
    vel += shortened(accel, accel_max)
    too_fast = (squared(vel) > speed_max * speed_max) & (squared(accel) > 0.0)
    return shortened(vel, speed_max) if rarely(too_fast) else vel


@kernel
def _disturbed(world: World, vel: complex, rand: float, weight: float) -> complex:
    vel += noise(world.physics, rand * min(length(vel), _RUNAWAY_SPEED))
    if rarely(world.wind_rand > 1e-10):
        gust = complex(spread(world.physics, world.wind_rand), spread(world.physics, world.wind_rand))
        vel += (world.wind + gust) * (min(length(vel), _RUNAWAY_SPEED) / (_WIND_WEIGHT * weight))
    return vel


@kernel
def _travel(params: Params, world: World, mover: Mover, vel: complex, size: float, decay: float) -> bool:
    """Move by `vel`, and tell whether a post was hit."""
    pos, hit = mover.pos + vel, False
    if rarely(abs(mover.pos.real) + abs(vel.real) + size > HALF_LENGTH - 2.0 * POST_RADIUS):
        pos, vel, hit = _among_posts(params, world, mover.pos, vel, POST_RADIUS + size)
    mover.pos, mover.vel, mover.accel = pos, vel * decay, 0.0j
    return hit


@routine
def _among_posts(
    params: Params, world: World, pos: complex, vel: complex, radius: float
) -> tuple[complex, complex, bool]:
    post = _nearest_post(params, pos)
    hit = within(pos - post, radius)
    if hit:
        outward = direction_of(pos - post) if pos != post else any_direction(world.physics)
        pos, vel = post + outward * radius, _mirrored(vel, outward)
    path_left = 1.0
    for _ in range(_MAX_BOUNCES):
        post = _nearest_post(params, pos)
        free = _time_to_circle(pos - post, vel, radius)
        if free > path_left:
            post = _nearest_post(params, pos + vel * path_left)
            free = _time_to_circle(pos - post, vel, radius)
        if free > path_left:
            break
        pos += vel * free
        vel, path_left, hit = _mirrored(vel, direction_of(pos - post)), path_left - free, True
    return pos + vel * path_left, vel, hit


@kernel
def _nearest_post(params: Params, pos: complex) -> complex:
    x, y = HALF_LENGTH - POST_RADIUS, 0.5 * params.goal_width + POST_RADIUS
    return complex(x if pos.real > 0.0 else -x, y if pos.imag > 0.0 else -y)


@kernel
def _time_to_circle(offset: complex, vel: complex, radius: float) -> float:
    """When a point at `offset` from the centre enters the circle; more than one cycle if it never does."""
    closing = -(offset * vel.conjugate()).real
    discriminant = closing * closing - squared(vel) * (squared(offset) - radius * radius)
    if closing <= 0.0 or discriminant <= 0.0:
        return 2.0
    return max(0.0, (closing - math.sqrt(discriminant)) / squared(vel))


@kernel
def _mirrored(vel: complex, normal: complex) -> complex:
    return vel - normal * (2.0 * seen_along(normal, vel).real)
