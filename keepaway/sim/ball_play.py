"""Commands that play the ball: kick, tackle and catch."""

from keepaway.jit import kernel
from keepaway.sim import modes
from keepaway.sim.chance import happens, noise
from keepaway.sim.collisions import resolve_collisions
from keepaway.sim.geometry import angle_of, clamp, length, seen_along, squared, unit
from keepaway.sim.modes import BALL_CAUGHT, PLAY_ON, for_side, is_live, is_shoot_out, kind_of
from keepaway.sim.params import Params, Physique
from keepaway.sim.running import use_both_legs
from keepaway.sim.state import (
    CATCH,
    CATCH_FAULT,
    KICK,
    KICK_FAULT,
    LEFT,
    TACKLE,
    TACKLE_FAULT,
    Player,
    Players,
    World,
    aim_body,
    announce,
    is_playing,
)

# How a tackle or catch that could go either way is settled.
BY_CHANCE, SUCCEEDS, FAILS = range(3)
# What came of a command, as far as a referee cares. FOULED is a tackle that was meant as a foul.
UNNOTICED, MISSED, KICKED, TACKLED, FOULED, CAUGHT, PARRIED = range(7)


@kernel
def kickable_distance(params: Params, physique: Physique) -> float:
    return physique.player_size + params.ball_size + physique.kickable_margin


@kernel
def kick_loss(params: Params, physique: Physique, ball: complex) -> float:
    """The share of a kick's power that is lost with the ball at this place in the body's frame."""
    gap = length(ball) - physique.player_size - params.ball_size
    return 0.25 * (abs(angle_of(ball)) * (1.0 / 180.0) + gap / physique.kickable_margin)


@kernel
def can_kick(params: Params, world: World, player: Player) -> bool:
    return squared(world.ball.pos - player.pos) <= kickable_distance(params, player.type) ** 2


@kernel
def _mishit(params: Params, world: World, player: Player, scale: float, awkwardness: float) -> complex:
    """The noise of a kick or tackle, which grows with the ball's speed."""
    rand = player.type.kick_rand
    if params.team_actuator_noise:
        rand *= params.kick_rand_factor_l if player.side == LEFT else params.kick_rand_factor_r
    haste = 0.5 + 0.5 * length(world.ball.vel) / (params.ball_speed_max * params.ball_decay)
    return noise(world.physics, rand * scale * (awkwardness + haste))


@kernel
def kick(params: Params, world: World, player: Player, power: float, direction: float) -> int:
    if player.acted:
        return UNNOTICED
    player.acted = True
    player.kick_shown_for = 2
    player.next_events |= KICK
    if not (is_live(world.mode) and can_kick(params, world, player)):
        player.next_events |= KICK_FAULT
        return MISSED if is_live(world.mode) else UNNOTICED
    player.counts.kick += 1
    power = clamp(power, params.minpower, params.maxpower)
    loss = kick_loss(params, player.type, seen_along(player.heading, world.ball.pos - player.pos))
    aim = player.heading * unit(clamp(direction, params.minmoment, params.maxmoment))
    world.ball.accel += aim * (power * player.type.kick_power_rate * (1.0 - loss))
    world.ball.accel += _mishit(params, world, player, power / params.maxpower, 0.5 + loss)
    return KICKED


@kernel
def succeeds(world: World, chance: float, outcome: int) -> bool:
    return happens(world.physics, chance) if outcome == BY_CHANCE else outcome == SUCCEEDS


@kernel
def tackle(
    params: Params, world: World, players: Players, player: Player, argument: float, foul: bool, outcome: int
) -> int:
    """The argument is a direction from protocol 12 on, and a power before."""
    if player.acted:
        return UNNOTICED
    use_both_legs(player)
    player.counts.tackle += 1
    player.frozen_for = params.tackle_cycles
    ball = seen_along(player.heading, world.ball.pos - player.pos)
    reach = params.tackle_dist if ball.real > 0.0 else params.tackle_back_dist
    foul = foul and _opponent_can_kick(params, world, players, player.side)
    exponent = params.foul_exponent if foul else params.tackle_exponent
    risk = 1.0
    if reach > 1e-5:
        risk = (abs(ball.real) / reach) ** exponent + (abs(ball.imag) / params.tackle_width) ** exponent
    if risk >= 1.0:
        player.next_events |= TACKLE_FAULT
        return MISSED if reach > 1e-5 else UNNOTICED
    player.next_events |= TACKLE
    if not succeeds(world, 1.0 - risk, outcome):
        player.next_events |= TACKLE_FAULT
        return MISSED
    # The server overlooks this one stopped mode.
    if not (is_live(world.mode) or kind_of(world.mode) == modes.CATCH_FAULT):
        return UNNOTICED
    if foul:
        player.frozen_for = 0
    push, share = _tackle_power(params, player.version, argument)
    rate = params.tackle_power_rate * (1.0 - 0.5 * abs(angle_of(ball)) / 180.0)
    world.ball.accel += player.heading * push * rate
    world.ball.accel += _mishit(params, world, player, params.tackle_rand_factor * share, 1.0 - 0.5 * risk)
    return FOULED if foul else TACKLED


@kernel
def _tackle_power(params: Params, version: int, argument: float) -> tuple[complex, float]:
    """A tackle's power as a vector in the body's frame, and the share of the full noise that it gets."""
    forward, backward = params.max_tackle_power, params.max_back_tackle_power
    if version >= 12:
        direction = clamp(argument, params.minmoment, params.maxmoment)
        return unit(direction) * (forward + (backward - forward) * abs(direction) / 180.0), 1.0
    power = clamp(argument, -backward, forward)
    return complex(power, 0.0), power / forward if power >= 0.0 else -power / backward


@kernel
def _opponent_can_kick(params: Params, world: World, players: Players, side: int) -> bool:
    found = False
    for other in players:
        found = found or (other.side != side and can_kick(params, world, other) and is_playing(world, other))
    return found


@kernel
def catch(
    params: Params, world: World, players: Players, player: Player, direction: float, outcome: int
) -> int:
    if player.acted:
        return UNNOTICED
    player.acted = True
    player.next_events |= CATCH
    if not player.goalie or player.catch_ban > 0 or not (world.mode == PLAY_ON or is_shoot_out(world.mode)):
        player.next_events |= CATCH_FAULT
        return UNNOTICED
    player.catch_ban = params.catch_ban_cycle
    aim = player.heading * unit(clamp(direction, params.min_catch_angle, params.max_catch_angle))
    offset = world.ball.pos - player.pos
    ball = seen_along(aim, offset)
    stretch = params.catchable_area_l * (player.type.catchable_area_l_stretch - 1.0)
    spare = params.catchable_area_l + stretch - ball.real
    if ball.real < 0.0 or spare < 0.0 or abs(ball.imag) > 0.5 * params.catchable_area_w:
        player.next_events |= CATCH_FAULT
        return UNNOTICED
    player.counts.catch += 1
    grip = spare / (2.0 * stretch) if spare < 2.0 * stretch else 1.0
    if succeeds(world, params.catch_probability * grip, outcome):
        # Rounding decides whether the jump ends in a collision. In this order it falls as on the server.
        distance = max(length(offset), 1e-10)
        jump = offset * ((distance - (params.ball_size + player.type.player_size)) / distance)
        player.pos += jump
        player.vel = 0.0j
        aim_body(player, angle_of(jump))
        if world.mode == PLAY_ON:
            announce(world, for_side(BALL_CAUGHT, player.side))
        resolve_collisions(params, world, players, world)
        return CAUGHT
    player.next_events |= CATCH_FAULT
    world.ball.accel -= aim * (2.0 * seen_along(aim, world.ball.vel).real)
    return PARRIED
