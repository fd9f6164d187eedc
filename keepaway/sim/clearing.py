"""What all referees share: sending players away from the ball, a stuck ball, and who is at the ball."""

import math

from keepaway.jit import kernel, routine
from keepaway.sim.ball_play import kickable_distance
from keepaway.sim.collisions import resolve_collisions
from keepaway.sim.field import CENTRE_RADIUS, HALF_LENGTH, HALF_WIDTH, MARGIN, PENALTY_X, PENALTY_Y, inside
from keepaway.sim.geometry import direction_of, squared, within
from keepaway.sim.params import Params
from keepaway.sim.state import BOTH, LEFT, Players, World, is_playing, put


@routine
def clear_players(
    params: Params, world: World, players: Players, side: int, distance: float, indirect: bool
) -> None:
    """Put a team, or BOTH, at a distance from the ball. At an `indirect` restart the goal line is allowed."""
    ball = world.ball.pos
    for _ in range(10):
        moved = False
        for player in players:
            radius = distance + player.type.player_size
            exempt = side not in (BOTH, player.side) or (indirect and abs(player.pos.real) >= HALF_LENGTH)
            if squared(player.pos - ball) <= radius * radius and not exempt and is_playing(world, player):
                put(player, _cleared(ball, player.pos, radius + 1e-5, distance, indirect))
                moved = True
        if not moved:
            break
        resolve_collisions(params, world, players, None)


@kernel
def outward(centre: complex, pos: complex) -> complex:
    """The unit vector from a centre toward a point, which for the centre itself is the diagonal."""
    return direction_of(pos - centre if pos != centre else 1.0 + 1.0j)


@kernel
def _cleared(ball: complex, pos: complex, radius: float, distance: float, indirect: bool) -> complex:
    """Where a player is sent: straight out to the circle, then along it until it is near enough the pitch."""
    max_x, max_y = HALF_LENGTH + MARGIN, HALF_WIDTH + MARGIN
    away = outward(ball, pos) * radius
    cornered = abs(ball.real) > max_x - distance and abs(ball.imag) > max_y - distance
    if cornered and abs((ball + away).real) > HALF_LENGTH and abs((ball + away).imag) > HALF_WIDTH:
        away = -away
    if indirect and abs((ball + away).real) > HALF_LENGTH and away.real != 0.0:
        line = math.copysign(HALF_LENGTH, (ball + away).real)
        return complex(line, ball.imag + away.imag * (line - ball.real) / away.real)
    if abs((ball + away).real) > max_x:
        away = _slid_to(away, max_x - abs(ball.real))
    if abs((ball + away).imag) > max_y:
        away = _slid_to(away * 1.0j, max_y - abs(ball.imag)) * -1.0j
    return ball + away if within(inside(ball + away, MARGIN) - ball - away, 1e-9) else ball - away


@kernel
def _slid_to(vector: complex, x: float) -> complex:
    """Rotate a vector within its quadrant until its first component has the size `x`."""
    y = math.sqrt(max(0.0, squared(vector) - x * x))
    return complex(math.copysign(x, vector.real), math.copysign(y, vector.imag))


@kernel
def is_stuck(params: Params, world: World) -> bool:
    """Ask once in each step of `play_on`."""
    if params.ball_stuck_area <= 0.0 or params.drop_ball_time <= 0:
        return False
    stayed = squared(world.ball.pos - world.stuck_at) <= params.ball_stuck_area**2
    world.stuck_for += 1
    if stayed and world.stuck_for < params.drop_ball_time:
        return False
    world.stuck_at, world.stuck_for = world.ball.pos, 0
    return stayed


@kernel
def out_of_penalty_area(pos: complex, owner: int) -> complex:
    """A place on the pitch in the area that a team defends, or in either for BOTH, goes to its corner."""
    spot = inside(pos, 0.0)
    if abs(spot.real) >= PENALTY_X and abs(spot.imag) <= PENALTY_Y and owner * spot.real <= 0.0:
        return complex(math.copysign(PENALTY_X, spot.real), PENALTY_Y if spot.imag > 0.0 else -PENALTY_Y)
    return spot


@kernel
def drop_ball(params: Params, world: World, players: Players) -> None:
    put(world.ball, out_of_penalty_area(world.ball.pos, BOTH))
    clear_players(params, world, players, BOTH, CENTRE_RADIUS, False)


@kernel
def count_takers_cycle(params: Params, world: World, players: Players) -> bool:
    """Count the right team's cycles at the ball since the left had it alone. Tell whether anyone is there."""
    kept = taken = False
    for player in players:
        near = within(player.pos - world.ball.pos, kickable_distance(params, params))
        kept, taken = kept | (near & (player.side == LEFT)), taken | (near & (player.side != LEFT))
    # With nobody near the count stands, so the cycles need not be consecutive.
    if taken:
        world.taken_for += 1
    elif kept:
        world.taken_for = 0
    return kept | taken
