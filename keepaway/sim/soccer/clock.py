"""Halves, extra time and the end of the game."""

from keepaway.jit import kernel, routine
from keepaway.sim import modes
from keepaway.sim.endings import FULL_TIME
from keepaway.sim.params import Params
from keepaway.sim.soccer.restarts import award, change_mode, send_to_own_halves
from keepaway.sim.soccer.rules import Rules
from keepaway.sim.soccer.state import SoccerWorld, leader
from keepaway.sim.stamina import refresh
from keepaway.sim.state import LEFT, RIGHT, Players, announce


@kernel
def end_of(rules: Rules, halves: int) -> int:
    """The time at which so many halves are over."""
    normal = min(halves, rules.nr_normal_halfs)
    return normal * rules.half_time + (halves - normal) * rules.extra_half_time


@kernel
def normal_time(rules: Rules) -> int:
    return end_of(rules, rules.nr_normal_halfs)


@kernel
def longest_time(rules: Rules) -> int:
    return end_of(rules, rules.nr_normal_halfs + rules.nr_extra_halfs)


@routine
def kick_off(params: Params, world: SoccerWorld, players: Players) -> None:
    """Begin a half."""
    normal = world.rules.nr_normal_halfs
    if world.time < normal_time(world.rules):
        for player in players:
            refresh(params, player)
    turn = world.halves if world.halves <= normal else world.halves - normal
    award(params, world, players, modes.for_side(modes.KICK_OFF, RIGHT if turn % 2 else LEFT), 0.0j)


@routine
def end_game(params: Params, world: SoccerWorld, players: Players) -> None:
    world.ending, world.winner = FULL_TIME, world.winner or leader(world.score)
    change_mode(params, world, players, modes.TIME_OVER)


@routine
def watch_clock(params: Params, world: SoccerWorld, players: Players) -> None:
    """After a step in which it ran."""
    rules, is_level = world.rules, leader(world.score) == 0
    if world.time >= longest_time(rules):
        if not (is_level and rules.penalty_shoot_outs):
            _call_time(params, world, players, modes.TIME_UP)
    elif world.time >= normal_time(rules) and not _has_both_teams(players):
        _call_time(params, world, players, modes.TIME_UP_WITHOUT_A_TEAM)
    elif world.time >= normal_time(rules) and rules.golden_goal and not is_level:
        _call_time(params, world, players, modes.TIME_UP)
    elif world.time >= end_of(rules, world.halves + 1):
        if world.halves + 1 == rules.nr_normal_halfs and not is_level:
            _call_time(params, world, players, modes.TIME_UP)
        else:
            _end_half(params, world, players)


@kernel
def _has_both_teams(players: Players) -> bool:
    return len(players) > 0 and players[0].side != players[len(players) - 1].side


@kernel
def _call_time(params: Params, world: SoccerWorld, players: Players, call: int) -> None:
    announce(world, call)
    end_game(params, world, players)


@kernel
def _end_half(params: Params, world: SoccerWorld, players: Players) -> None:
    rules = world.rules
    world.halves += 1
    announce(world, modes.HALF_TIME if world.halves < rules.nr_normal_halfs else modes.TIME_EXTENDED)
    award(params, world, players, modes.BEFORE_KICK_OFF, 0.0j)
    world.time, world.restart.side = end_of(rules, world.halves), RIGHT if world.halves % 2 else LEFT
    if world.halves == rules.nr_normal_halfs:
        for player in players:
            player.capacity = params.stamina_capacity
    send_to_own_halves(world, players)
