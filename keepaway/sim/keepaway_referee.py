"""The keepaway referee. The left team keeps and the right team takes."""

from keepaway.hints import rarely
from keepaway.jit import kernel
from keepaway.overrides import overridable
from keepaway.sim.chance import Stream, pick, spread, uniform
from keepaway.sim.clearing import count_takers_cycle, drop_ball, is_stuck
from keepaway.sim.endings import OUT, TAKEN, UNDER_WAY
from keepaway.sim.field import MARGIN, inside
from keepaway.sim.modes import DROP_BALL, PLAY_ON
from keepaway.sim.params import Params
from keepaway.sim.stamina import refresh
from keepaway.sim.state import LEFT, Players, World, announce, put

CYCLES_TO_TAKE = 4


@kernel
def has_referee(params: Params) -> bool:
    return params.coach_w_referee or not params.coach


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


@overridable
def judge(params: Params, world: World, players: Players) -> None:
    """Rule on the step just made. An ending is left in `world.ending`, with the final state untouched."""
    ball = world.ball
    if not (params.keepaway and has_referee(params)):
        return
    if world.mode != PLAY_ON:
        world.stuck_at, world.stuck_for = ball.pos, 0
        return
    if rarely(is_stuck(params, world)):
        drop_ball(params, world, players)
        announce(world, DROP_BALL)
        announce(world, PLAY_ON)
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
        count_takers_cycle(params, world, players)
