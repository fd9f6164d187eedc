"""The keepaway referee. The left team keeps and the right team takes."""

import math

from keepaway.hints import rarely
from keepaway.jit import kernel, routine
from keepaway.sim.ball_play import kickable_distance
from keepaway.sim.chance import Stream, pick, spread, uniform
from keepaway.sim.collisions import resolve_collisions
from keepaway.sim.field import HALF_LENGTH, HALF_WIDTH, MARGIN, PENALTY_X, PENALTY_Y, inside
from keepaway.sim.geometry import direction_of, squared, within
from keepaway.sim.modes import DROP_BALL, PLAY_ON
from keepaway.sim.params import Params
from keepaway.sim.stamina import refresh
from keepaway.sim.state import LEFT, Players, World, announce, put

# Values of `World.ending`. The referee never calls CUT_OFF: whoever sets a time limit does.
UNDER_WAY, OUT, TAKEN, CUT_OFF = range(4)
ENDING_NAMES = {OUT: "out", TAKEN: "taken", CUT_OFF: "cut_off"}

CYCLES_TO_TAKE = 4
CLEAR_DISTANCE = 9.15


@kernel
def start_episode(params: Params, world: World, players: Players, chance: Stream) -> None:
    """Put everyone at rest in the starting places. Bodies and necks stay as they are."""
    keepers = 0
    for player in players:
        keepers += player.side == LEFT
    first_slot = pick(chance, keepers)
    for index in range(len(players)):
        slot = (first_slot + index) % keepers if index < keepers else -1
        if slot > 2:
            pos = complex(spread(chance, 1.0), spread(chance, 1.0))
        else:
            x = 0.5 * params.keepaway_length - 3.0 * uniform(chance)
            y = 0.5 * params.keepaway_width - 3.0 * uniform(chance)
            pos = complex(x if slot > 0 else -x, -y if slot in (0, 1) else y)
        put(players[index], pos)
        refresh(params, players[index])
    put(world.ball, complex(4.0 - 0.5 * params.keepaway_length, 4.0 - 0.5 * params.keepaway_width))
    world.taken_for = 0
    world.ending = UNDER_WAY


@kernel
def judge(params: Params, world: World, players: Players) -> None:
    """Rule on the step just made. An ending is left in `world.ending`, with the final state untouched."""
    ball = world.ball
    if world.mode != PLAY_ON:
        world.stuck_at, world.stuck_for = ball.pos, 0
        return
    if rarely(_is_stuck(params, world)):
        _drop_ball(params, world, players)
    for player in players:
        player.pos = inside(player.pos, MARGIN)
    if (
        abs(ball.pos.real) >= 0.5 * params.keepaway_length
        or abs(ball.pos.imag) >= 0.5 * params.keepaway_width
    ):
        world.ending = OUT
    elif world.taken_for >= CYCLES_TO_TAKE:
        world.ending = TAKEN
    else:
        kept = taken = False
        for player in players:
            near = within(player.pos - ball.pos, kickable_distance(params, params))
            kept, taken = kept | (near & (player.side == LEFT)), taken | (near & (player.side != LEFT))
        # With nobody near the count stands, so the takers' cycles need not be consecutive.
        if taken:
            world.taken_for += 1
        elif kept:
            world.taken_for = 0


@kernel
def _is_stuck(params: Params, world: World) -> bool:
    if params.ball_stuck_area <= 0.0 or params.drop_ball_time <= 0:
        return False
    stayed = squared(world.ball.pos - world.stuck_at) <= params.ball_stuck_area**2
    world.stuck_for += 1
    if stayed and world.stuck_for < params.drop_ball_time:
        return False
    world.stuck_at, world.stuck_for = world.ball.pos, 0
    return stayed


@routine
def _drop_ball(params: Params, world: World, players: Players) -> None:
    spot = inside(world.ball.pos, 0.0)
    if abs(spot.real) >= PENALTY_X and abs(spot.imag) <= PENALTY_Y:
        spot = complex(math.copysign(PENALTY_X, spot.real), PENALTY_Y if spot.imag > 0.0 else -PENALTY_Y)
    put(world.ball, spot)
    for _ in range(10):
        moved = False
        for player in players:
            radius = CLEAR_DISTANCE + player.type.player_size
            if squared(player.pos - spot) <= radius * radius:
                put(player, _cleared(spot, player.pos, radius + 1e-5))
                moved = True
        if not moved:
            break
        resolve_collisions(params, world, players)
    announce(world, DROP_BALL)
    announce(world, PLAY_ON)


@kernel
def _cleared(ball: complex, pos: complex, radius: float) -> complex:
    """Where a player is sent: straight out to the circle, then along it until it is near enough the pitch."""
    max_x, max_y = HALF_LENGTH + MARGIN, HALF_WIDTH + MARGIN
    away = direction_of(pos - ball if pos != ball else 1.0 + 1.0j) * radius
    cornered = abs(ball.real) > max_x - CLEAR_DISTANCE and abs(ball.imag) > max_y - CLEAR_DISTANCE
    if cornered and abs((ball + away).real) > HALF_LENGTH and abs((ball + away).imag) > HALF_WIDTH:
        away = -away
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
