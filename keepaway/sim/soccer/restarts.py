"""Stopping and restarting play: changes of mode, set pieces, and where players may stand for them."""

from keepaway.hints import rarely
from keepaway.jit import kernel, routine
from keepaway.sim import modes
from keepaway.sim.chance import spread, uniform
from keepaway.sim.clearing import clear_players, out_of_penalty_area
from keepaway.sim.field import (
    CENTRE_RADIUS,
    GOAL_AREA_X,
    GOAL_AREA_Y,
    HALF_LENGTH,
    HALF_WIDTH,
    MARGIN,
    PENALTY_X,
    PENALTY_Y,
)
from keepaway.sim.geometry import length, squared
from keepaway.sim.modes import DROP_BALL, PLAY_ON, for_side, is_set_piece, is_stopped, kind_of, side_of
from keepaway.sim.params import Params
from keepaway.sim.soccer.areas import corner_toward, in_box, in_penalty_area, on_circle, on_nearest_edge
from keepaway.sim.soccer.state import SoccerWorld, is_on_pitch
from keepaway.sim.state import BOTH, NOBODY, Players, announce, put

_OFFENCE_WAIT, _CLEARED_AFTER = 30, 25  # Steps.


@routine
def enter_mode(params: Params, world: SoccerWorld, mode: int) -> None:
    """Set the referee's timers for a mode, and have it forget what came before."""
    restart, kind = world.restart, kind_of(mode)
    world.mode = mode
    if mode != PLAY_ON:
        world.offside.marked, world.touches.side = 0, BOTH
        restart.taker = world.touches.passer = world.touches.earlier_passer = NOBODY
    if mode > DROP_BALL:
        restart.indirect, restart.indirect_taker = kind == modes.INDIRECT_FREE_KICK, NOBODY
    restart.timer = params.drop_ball_time if is_set_piece(mode) else -1
    restart.goal_kicks = restart.goal_kicks + 1 if kind == modes.GOAL_KICK else 0
    if is_set_piece(mode):
        restart.side = side_of(mode)
    elif is_stopped(mode):
        restart.side, restart.waited = -side_of(mode), 0
    elif mode == DROP_BALL:
        restart.side = BOTH


@routine
def change_mode(params: Params, world: SoccerWorld, players: Players, mode: int) -> None:
    enter_mode(params, world, mode)
    if is_set_piece(mode) or mode == DROP_BALL:
        clear_opponents(params, world, players)
    if kind_of(mode) != modes.GOAL:
        announce(world, mode)


@routine
def award(params: Params, world: SoccerWorld, players: Players, mode: int, spot: complex) -> None:
    """Put the ball down for a set piece, or for the wait after an offence."""
    world.catcher = NOBODY
    put(world.ball, spot)
    change_mode(params, world, players, mode)


@routine
def award_drop_ball(params: Params, world: SoccerWorld, players: Players) -> None:
    award(params, world, players, DROP_BALL, out_of_penalty_area(world.ball.pos, BOTH))
    keep_near_pitch(players)
    change_mode(params, world, players, PLAY_ON)


@routine
def award_goal_kick(params: Params, world: SoccerWorld, players: Players, side: int) -> None:
    spot = corner_toward(-side * GOAL_AREA_X, GOAL_AREA_Y, world.ball.pos)
    award(params, world, players, for_side(modes.GOAL_KICK, side), spot)


@routine
def award_free_kick(params: Params, world: SoccerWorld, players: Players, side: int) -> None:
    award(params, world, players, for_side(modes.FREE_KICK, side), out_of_penalty_area(world.ball.pos, -side))


@routine
def call_fault(params: Params, world: SoccerWorld, players: Players, kind: int, side: int) -> None:
    """A team's catch fault or free-kick fault."""
    award(params, world, players, for_side(kind, side), out_of_penalty_area(world.ball.pos, side))


@kernel
def _leads_to_indirect_kick(params: Params, world: SoccerWorld) -> bool:
    kind = kind_of(world.mode)
    is_foul = kind in (modes.FOUL_CHARGE, modes.FOUL_PUSH)
    return kind == modes.BACK_PASS or (
        is_foul and in_penalty_area(params, world.ball.pos, side_of(world.mode))
    )


@routine
def clear_opponents(params: Params, world: SoccerWorld, players: Players) -> None:
    """Those of the team that restarts."""
    distance = HALF_LENGTH - GOAL_AREA_X if _leads_to_indirect_kick(params, world) else CENTRE_RADIUS
    on_line = kind_of(world.mode) in (
        modes.BACK_PASS,
        modes.FOUL_CHARGE,
        modes.FOUL_PUSH,
        modes.INDIRECT_FREE_KICK,
    )
    clear_players(params, world, players, -world.restart.side, distance, on_line)


@routine
def wait_after_offence(params: Params, world: SoccerWorld, players: Players) -> None:
    world.restart.waited += 1
    if world.restart.waited > _CLEARED_AFTER:
        clear_opponents(params, world, players)


@routine
def restart_after_offence(params: Params, world: SoccerWorld, players: Players) -> None:
    """If the wait is over."""
    if world.restart.waited > _OFFENCE_WAIT:
        kind = modes.INDIRECT_FREE_KICK if _leads_to_indirect_kick(params, world) else modes.FREE_KICK
        change_mode(params, world, players, for_side(kind, world.restart.side))


@kernel
def keep_near_pitch(players: Players) -> None:
    corner = complex(HALF_LENGTH + MARGIN, HALF_WIDTH + MARGIN)
    for player in players:
        if rarely((abs(player.pos.real) > corner.real) | (abs(player.pos.imag) > corner.imag)):
            player.pos = on_nearest_edge(player.pos, -corner, corner)


@routine
def send_to_own_halves(world: SoccerWorld, players: Players) -> None:
    """The team that does not kick off also leaves the centre circle."""
    to_the_line = world.rules.forbid_kick_off_offside and kind_of(world.mode) == modes.KICK_OFF
    for player in players:
        size = player.type.player_size
        if player.pos.real * player.side > 0.0 and is_on_pitch(player):
            x = size if to_the_line else HALF_LENGTH * uniform(world.physics)
            y = player.pos.imag if to_the_line else spread(world.physics, HALF_WIDTH)
            player.pos = complex(-player.side * x, y)
        if player.side != world.restart.side and length(player.pos) <= CENTRE_RADIUS + size:
            player.pos = on_circle(0.0j, CENTRE_RADIUS + size - 1e-9, player.pos)  # So it is stopped next.


@routine
def watch_set_piece(params: Params, world: SoccerWorld, players: Players) -> None:
    """After a step in a set piece, or in another mode in which the ball waits to be played."""
    mode = world.mode
    if kind_of(mode) == modes.GOAL_KICK:
        _watch_goal_kick(params, world, players)
        return
    if modes.is_live(mode) and world.ball.vel != 0.0j:
        change_mode(params, world, players, PLAY_ON)
    keep_near_pitch(players)
    clear_opponents(params, world, players)
    _count_down(params, world, players)


@kernel
def _count_down(params: Params, world: SoccerWorld, players: Players) -> None:
    world.restart.timer = max(-1, world.restart.timer - 1)
    if world.restart.timer == 0:
        award_drop_ball(params, world, players)


@kernel
def _watch_goal_kick(params: Params, world: SoccerWorld, players: Players) -> None:
    restart, rules = world.restart, world.rules
    for player in players:
        size, side = player.type.player_size, player.side
        near, far = side * (PENALTY_X - size), side * (HALF_LENGTH + size)
        low, high = complex(min(near, far), -PENALTY_Y - size), complex(max(near, far), PENALTY_Y + size)
        if side != restart.side and in_box(player.pos, low, high):
            spot = on_nearest_edge(player.pos, low, high)
            player.pos = complex(near, spot.imag) if abs(spot.real) >= HALF_LENGTH else spot
    keep_near_pitch(players)
    if not in_penalty_area(params, world.ball.pos, BOTH):
        change_mode(params, world, players, PLAY_ON)
    elif restart.taker == NOBODY or not rules.proper_goal_kicks:
        _count_down(params, world, players)
    elif squared(world.ball.vel) < rules.stopped_ball_vel**2:
        if restart.goal_kicks >= rules.max_goal_kicks:
            award_free_kick(params, world, players, -restart.side)
        else:
            award_goal_kick(params, world, players, restart.side)
