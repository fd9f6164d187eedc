"""Commands that move the player's own body: dash, turn, turn_neck and move."""

from keepaway.hints import rarely
from keepaway.jit import kernel
from keepaway.lanes import select
from keepaway.overrides import overridable
from keepaway.sim.chance import spread
from keepaway.sim.collisions import resolve_collisions
from keepaway.sim.geometry import DEGREES, clamp, length, quantise, unit, wrap
from keepaway.sim.modes import BEFORE_KICK_OFF, GOAL, kind_of
from keepaway.sim.motion import player_rand, slowness
from keepaway.sim.params import Params
from keepaway.sim.state import Leg, Player, Players, World, aim_body


@kernel
def use_both_legs(player: Player) -> None:
    player.acted = player.left_leg.used = player.right_leg.used = True


@kernel
def dash(params: Params, player: Player, power: float, direction: float) -> None:
    if not player.acted:
        dash_leg(params, player, player.left_leg, power, direction)
        dash_leg(params, player, player.right_leg, power, direction)


@kernel
def dash_leg(params: Params, player: Player, leg: Leg, power: float, direction: float) -> None:
    """Note one leg's dash. As on the server, a kick or a tackle's freeze does not prevent it."""
    if not leg.used:
        player.acted = leg.used = leg.dashing = True
        leg.power = clamp(power, params.min_dash_power, params.max_dash_power)
        leg.direction = quantise(
            clamp(direction, params.min_dash_angle, params.max_dash_angle), params.dash_angle_step
        )


@kernel
def resolve_dash(params: Params, world: World, player: Player) -> None:
    """Turn the legs' dashes into acceleration, rotation and a cost in stamina."""
    left, right = player.left_leg, player.right_leg
    if not (left.dashing or right.dashing):
        return
    player.counts.dash += 1
    left_cost, right_cost = _cost(left), _cost(right)
    cost = left_cost + right_cost
    if cost < 1e-5:
        return
    available = player.stamina + player.type.extra_stamina
    if cost > available:
        # The server shares out the right leg's part against the left's reduced one, so the weary veer.
        left_cost *= available / cost
        right_cost *= available / max(left_cost + right_cost, 1e-10)
    left_push, right_push = _push(params, player, left, left_cost), _push(params, player, right, right_cost)
    player.accel += (left_push + right_push) * 0.5 * player.heading
    if left.dashing and left_push.real != right_push.real:
        spin = (left_push.real - right_push.real) / (2.0 * player.type.player_size)
        _turn_by(params, world, player, spin * DEGREES)
    player.stamina = max(0.0, player.stamina - cost)


@kernel
def _cost(leg: Leg) -> float:
    if not leg.dashing:
        return 0.0
    return -leg.power if leg.power < 0.0 else 0.5 * leg.power


@kernel
def _push(params: Params, player: Player, leg: Leg, cost: float) -> complex:
    """A leg's acceleration in the body's frame."""
    power = clamp(-cost if leg.power < 0.0 else 2.0 * cost, params.min_dash_power, params.max_dash_power)
    push = player.effort * power * player.type.dash_power_rate
    if rarely(slowness(params, player) != 1.0):
        push /= slowness(params, player)
    if leg.direction == 0.0:
        return complex(push, 0.0)
    sideways = abs(leg.direction) / 90.0
    rate = select(
        sideways <= 1.0,
        1.0 - (1.0 - params.side_dash_rate) * sideways,
        params.side_dash_rate + (params.back_dash_rate - params.side_dash_rate) * (sideways - 1.0),
    )
    return unit(leg.direction) * (push * clamp(rate, 0.0, 1.0))


@kernel
def turn_share(inertia_moment: float, speed: float) -> float:
    """The part of a turn's moment that becomes rotation."""
    return 1.0 / (1.0 + inertia_moment * speed)


@kernel
def turn(params: Params, world: World, player: Player, moment: float) -> None:
    if not player.acted:
        use_both_legs(player)
        player.counts.turn += 1
        share = turn_share(player.type.inertia_moment, length(player.vel))
        _turn_by(params, world, player, clamp(moment, params.minmoment, params.maxmoment) * share)


@kernel
def _turn_by(params: Params, world: World, player: Player, angle: float) -> None:
    aim_body(player, wrap(player.body + angle * (1.0 + spread(world.physics, player_rand(params, player)))))


@kernel
def turn_neck(params: Params, player: Player, moment: float) -> None:
    if not player.neck_turned:
        player.neck_turned = True
        player.counts.turn_neck += 1
        neck = player.neck + clamp(moment, params.minneckmoment, params.maxneckmoment)
        player.next_neck = clamp(neck, params.minneckang, params.maxneckang)


@overridable
def carry_ball(world: World, players: Players, index: int, pos: complex) -> bool:
    """Tell whether this is a goalie who holds the ball, and if it has a move left, make it."""
    return False


@kernel
def move(params: Params, world: World, players: Players, index: int, own_pos: complex) -> None:
    """Jump to a position in the team's own coordinates, where the mode allows it."""
    player = players[index]
    pos, is_free = own_pos * float(player.side), kind_of(world.mode) in (BEFORE_KICK_OFF, GOAL)
    if player.acted or not (is_free or carry_ball(world, players, index, pos)):
        return
    use_both_legs(player)
    player.counts.move += 1
    if is_free:
        player.pos = pos
        resolve_collisions(params, world, players, world)
