"""Joining a game, and the step that follows each cycle's commands."""

from keepaway.jit import kernel
from keepaway.sim.chance import PHYSICS, SENSING, open_stream
from keepaway.sim.collisions import resolve_collisions
from keepaway.sim.gaze import NORMAL, set_view
from keepaway.sim.hearing import rest_ears
from keepaway.sim.keepaway_referee import judge
from keepaway.sim.modes import BEFORE_KICK_OFF, TIME_OVER, is_live
from keepaway.sim.motion import move_ball, move_player, set_wind
from keepaway.sim.params import Params
from keepaway.sim.running import resolve_dash
from keepaway.sim.stamina import recover, refresh
from keepaway.sim.state import TACKLE, TACKLE_FAULT, Player, Players, World, bench_of, set_body


@kernel
def open_game(params: Params, world: World, players: Players, seed: int, episode: int) -> None:
    """Ready a zeroed world, whose players have only a side, a number, a protocol version and a type."""
    open_stream(world.physics, seed, episode, PHYSICS)
    open_stream(world.sensing, seed, episode, SENSING)
    set_wind(params, world)
    for player in players:
        player.pos = bench_of(player)
        set_body(player, 0.0)
        player.arm_age = params.point_to_duration
        player.eyes.synchronous = player.version >= 18
        set_view(params, player.eyes, NORMAL, False)
        refresh(params, player)
        for index in range(len(players)):
            player.ears.team |= (players[index].side == player.side) << index


@kernel
def step(params: Params, world: World, players: Players) -> None:
    moving, ticks = world.mode != BEFORE_KICK_OFF and world.mode != TIME_OVER, is_live(world.mode)
    for player in players:
        resolve_dash(params, world, player)
        if moving:
            move_player(params, world, player)
        elif world.mode == BEFORE_KICK_OFF:
            player.vel = player.accel = 0.0j
        if world.mode != TIME_OVER:
            player.neck, player.body, player.heading = player.next_neck, player.next_body, player.next_heading
    if moving:
        move_ball(params, world)
        resolve_collisions(params, world, players, world)
    world.steps += 1
    world.time += ticks
    judge(params, world, players)
    for player in players:
        recover(params, player)
        rest_ears(params, player)
        _count_down(player)


@kernel
def _count_down(player: Player) -> None:
    player.frozen_for = max(0, player.frozen_for - 1)
    player.catch_ban = max(0, player.catch_ban - 1)
    player.kick_shown_for = max(0, player.kick_shown_for - 1)
    player.arm_age += 1
    player.acted = player.frozen_for | player.fouled_for > 0
    player.neck_turned = False
    for leg in (player.left_leg, player.right_leg):
        leg.used = leg.dashing = False
    player.events = player.next_events
    player.next_events &= (TACKLE | TACKLE_FAULT) if player.frozen_for > 0 else 0
