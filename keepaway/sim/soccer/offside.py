"""Offside: who is marked at each touch, and what follows when one of them plays the ball."""

import math

from keepaway.jit import kernel, routine
from keepaway.sim import modes
from keepaway.sim.field import GOAL_AREA_X, GOAL_AREA_Y, HALF_LENGTH, HALF_WIDTH
from keepaway.sim.geometry import length, within
from keepaway.sim.params import Params
from keepaway.sim.soccer.areas import (
    corner_toward,
    in_box,
    in_goal_area,
    on_circle,
    on_nearest_edge,
    on_nearest_end,
)
from keepaway.sim.soccer.restarts import award, keep_near_pitch
from keepaway.sim.soccer.state import SoccerWorld, is_on_pitch
from keepaway.sim.state import BOTH, Players

_ROOM_AT_THE_SPOT = 2.5


@kernel
def judge_touch(params: Params, world: SoccerWorld, players: Players, index: int, push: float) -> None:
    offside, side = world.offside, players[index].side
    if not world.rules.use_offside:
        return
    if offside.step == world.steps:
        offside.side, offside.marked = BOTH, 0
        return
    # A mere collision leaves the side as it was, so the server can call offside against the wrong team.
    if push > (offside.push if offside.time == world.time else 0.0):
        offside.side, offside.push = side, push
    elif offside.time != world.time:
        offside.push = 0.0
    offside.step, offside.time = world.steps, world.time
    if offside.marked >> index & 1:
        _call_offside(params, world, players, index)
        return
    offside.marked = 0
    if modes.kind_of(world.mode) not in (modes.GOAL_KICK, modes.KICK_IN, modes.CORNER_KICK):
        _mark(world, players, index)


@kernel
def judge_miss(params: Params, world: SoccerWorld, players: Players, index: int) -> None:
    """Trying for a near ball counts as playing it."""
    is_near = within(players[index].pos - world.ball.pos, world.rules.offside_active_area_size)
    if is_near and world.offside.marked >> index & 1:
        _call_offside(params, world, players, index)


@kernel
def _mark(world: SoccerWorld, players: Players, toucher: int) -> None:
    offside, side = world.offside, players[toucher].side
    last = second_last = 0.0
    for player in players:
        depth = player.pos.real * side * (player.side != side and is_on_pitch(player))
        last, second_last = max(last, depth), max(second_last, min(last, depth))
    line = max(second_last, world.ball.pos.real * side)
    offside.line = line * side
    for index in range(len(players)):
        player = players[index]
        if player.side == side and player.pos.real * side > line and index != toucher:
            offside.marked |= 1 << index
            offside.ys[index] = player.pos.imag


@routine
def _call_offside(params: Params, world: SoccerWorld, players: Players, index: int) -> None:
    offside = world.offside
    if offside.side == BOTH:
        return
    offside.spot = spot = complex(offside.line, offside.ys[index])
    corner = complex(HALF_LENGTH, HALF_WIDTH) - world.rules.ckick_margin * (1.0 + 1.0j)
    if abs(spot.real) > HALF_LENGTH or in_goal_area(spot):
        spot = corner_toward(math.copysign(GOAL_AREA_X, spot.real), GOAL_AREA_Y, spot)
    elif not in_box(spot, -corner, corner):
        spot = on_nearest_edge(spot, -corner, corner)
    award(params, world, players, modes.for_side(modes.OFFSIDE, offside.side), spot)
    keep_near_pitch(players)


@routine
def send_offenders_back(world: SoccerWorld, players: Players) -> None:
    """During the wait, they must be on the pitch and behind the spot."""
    spot, side = world.offside.spot, modes.side_of(world.mode)
    own_end = -side * HALF_LENGTH
    low = complex(own_end if side > 0 else spot.real, -HALF_WIDTH)
    high = complex(spot.real if side > 0 else own_end, HALF_WIDTH)
    for player in players:
        if player.side != side or not is_on_pitch(player):
            continue
        if length(player.pos - spot) <= _ROOM_AT_THE_SPOT:
            player.pos = on_circle(spot, _ROOM_AT_THE_SPOT, player.pos)
        if not in_box(player.pos, low, high):
            player.pos = on_nearest_end(player.pos, low, high) - side * world.rules.offside_kick_margin
