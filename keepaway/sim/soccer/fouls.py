"""Fouls and cards. Only a tackle that wins the ball can be one."""

from keepaway.jit import kernel, routine
from keepaway.sim import modes
from keepaway.sim.ball_play import can_kick
from keepaway.sim.chance import happens
from keepaway.sim.clearing import out_of_penalty_area
from keepaway.sim.field import inside
from keepaway.sim.geometry import direction_of, seen_along, squared
from keepaway.sim.params import Params
from keepaway.sim.soccer.areas import out_of_goal_area
from keepaway.sim.soccer.restarts import award
from keepaway.sim.soccer.state import SENT_OFF, SoccerWorld, is_on_pitch
from keepaway.sim.state import FOUL_CHARGED, YELLOW_CARD, Player, Players, announce, bench_of, put

FAIR, FOUL, YELLOW, RED = range(1, 5)


@routine
def weigh_tackle(params: Params, world: SoccerWorld, players: Players, tackler: Player, meant: bool) -> int:
    """What the referee makes of it. One that was meant as a foul also fells its victims."""
    verdict = FAIR
    for index in range(len(players)):
        victim = players[index]
        if victim.side == tackler.side or not (can_kick(params, world, victim) and is_on_pitch(victim)):
            continue
        if meant:
            victim.fouled_for, victim.acted = world.rules.foul_cycles, True
            victim.next_events |= FOUL_CHARGED
        has_dashed = world.dashed >> index & 1 != 0 or victim.left_leg.dashing or victim.right_leg.dashing
        is_charge = has_dashed and _is_from_behind(world, tackler, victim)
        if (meant or is_charge) and world.verdicts.foul:
            verdict = world.verdicts.foul
        elif (meant or is_charge) and happens(world.physics, tackler.type.foul_detect_probability):
            is_harsh = is_charge and happens(world.physics, world.rules.red_card_probability)
            verdict = max(verdict, FOUL + int(meant and is_charge) + int(is_harsh))
    return verdict


@kernel
def _is_from_behind(world: SoccerWorld, tackler: Player, victim: Player) -> bool:
    to_ball = world.ball.pos - tackler.pos
    line = direction_of(to_ball)
    offset = seen_along(line, victim.pos - tackler.pos)
    return (
        squared(offset) <= squared(to_ball)
        and offset.real >= 0.0
        and abs(offset.imag) <= victim.type.player_size + tackler.type.player_size
        and seen_along(line, victim.heading).real >= 0.0
    )


@routine
def punish(params: Params, world: SoccerWorld, players: Players, tackler: Player, verdict: int) -> None:
    side = tackler.side
    spot = out_of_penalty_area(out_of_goal_area(inside(tackler.pos, 0.0)), -side)
    award(params, world, players, modes.for_side(modes.FOUL_CHARGE, side), spot)
    if verdict == YELLOW:
        announce(world, modes.numbered(modes.for_side(modes.YELLOW_CARD, side), tackler.number))
    tackler.cards = min(SENT_OFF, tackler.cards + verdict - FOUL)
    if tackler.cards == SENT_OFF:
        announce(world, modes.numbered(modes.for_side(modes.RED_CARD, side), tackler.number))
        put(tackler, bench_of(tackler))


@kernel
def note_conditions(world: SoccerWorld, players: Players) -> None:
    """Once in each step."""
    world.dashed = 0
    for index in range(len(players)):
        player = players[index]
        world.dashed |= (player.left_leg.dashing | player.right_leg.dashing) << index
        player.next_events |= FOUL_CHARGED * (player.fouled_for > 0) | YELLOW_CARD * (player.cards == 1)
        player.fouled_for = max(0, player.fouled_for - 1)
