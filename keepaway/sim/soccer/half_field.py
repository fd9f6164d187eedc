"""Half-field offence (Kalyanakrishnan, Liu and Stone 2007; Hausknecht et al. 2016). The left team attacks."""

from keepaway.jit import kernel, routine
from keepaway.sim.chance import Stream, pick, spread, uniform
from keepaway.sim.clearing import count_takers_cycle
from keepaway.sim.endings import OUT, SCORED, TAKEN, UNDER_WAY, UNTOUCHED
from keepaway.sim.field import HALF_LENGTH
from keepaway.sim.geometry import clamp, squared
from keepaway.sim.params import Params
from keepaway.sim.soccer.areas import enters_goal
from keepaway.sim.soccer.state import SoccerWorld
from keepaway.sim.state import LEFT, RIGHT, Players, put

_CYCLES_TO_TAKE, _MOST_UNTOUCHED = 2, 100
_CELLS = 16  # Attackers start in different ones of four by four around the ball.


@routine
def start_attack(world: SoccerWorld, players: Players, chance: Stream, placed: bool, start: complex) -> None:
    depth, width = world.half_field.real, world.half_field.imag
    back, cell, taken = HALF_LENGTH - depth, 0.2 * depth, 0
    put(world.ball, start if placed else complex(back + cell * uniform(chance), spread(chance, 0.4 * width)))
    for player in players:
        if player.side == LEFT:
            place = pick(chance, _CELLS)
            while taken >> place & 1:
                place = pick(chance, _CELLS)
            taken |= 1 << place
            offset = complex(place % 4 - 2 + uniform(chance), place // 4 - 2 + uniform(chance))
            pos = world.ball.pos + offset * cell
            x = clamp(pos.real, back - 0.1, HALF_LENGTH)
            put(player, complex(x, clamp(pos.imag, -0.4 * width, 0.4 * width)))
        elif player.goalie:
            put(player, complex(HALF_LENGTH, 0.0))
        else:
            put(player, complex(HALF_LENGTH - cell * uniform(chance), spread(chance, 0.4 * width)))


@kernel
def judge_attack(params: Params, world: SoccerWorld, players: Players) -> None:
    ball, area = world.ball.pos, world.half_field
    if world.ending == UNDER_WAY:  # A catch ends it at once.
        world.untouched_for = 0 if count_takers_cycle(params, world, players) else world.untouched_for + 1
        if enters_goal(params, world.last_ball, ball, RIGHT):
            world.ending = SCORED
            world.score[0] += 1
        elif (
            not -area.real <= ball.real - HALF_LENGTH <= params.ball_size or abs(ball.imag) > 0.5 * area.imag
        ):
            world.ending = OUT
        elif world.taken_for >= _CYCLES_TO_TAKE or (world.taken_for and _is_with_goalie(world, players)):
            world.ending = TAKEN
        elif world.untouched_for > _MOST_UNTOUCHED:
            world.ending = UNTOUCHED
    if world.ending != UNDER_WAY:
        world.winner = LEFT if world.ending == SCORED else RIGHT


@kernel
def _is_with_goalie(world: SoccerWorld, players: Players) -> bool:
    found = False
    for player in players:
        reach = player.type.player_size + player.type.kickable_margin
        found |= player.goalie and squared(player.pos - world.ball.pos) < reach * reach
    return found
