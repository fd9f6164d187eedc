"""Moves: from an effect at an anchor to the command that has it, and back.

An effect is an angle and a size. What they mean depends on the move's form:

    DASH, TURN, KICK   the command's own direction and power; a turn's size is its moment
    DRAW_LEVEL         dash so as to end `size` metres past the anchor, along the body
    FACE               turn to `angle` from the anchor
    LAY                kick the ball to `size` metres from me, at `angle` from the anchor
    ROLL               kick it at `angle` from the anchor, to have `size` metres a cycle left at that distance
"""

from keepaway.jit import kernel, routine
from keepaway.players.model import Model, push_for
from keepaway.policies.learned.anchored.surroundings import HORIZON_METRES, Stance
from keepaway.sim.commands import DASH, KICK, TURN, Command
from keepaway.sim.geometry import angle_of, clamp, direction_of, length, seen_along, shortened, unit, wrap
from keepaway.sim.running import turn_share

DRAW_LEVEL, FACE, LAY, ROLL = range(KICK + 1, KICK + 5)
FORMS = {
    DASH: "dash",
    TURN: "turn",
    KICK: "kick",
    DRAW_LEVEL: "draw level",
    FACE: "face",
    LAY: "lay",
    ROLL: "roll",
}

# Two commands that are this far apart in their effect miss each other by 1.
_POWER_TOLERANCE, _DEGREE_TOLERANCE, _PUSH_TOLERANCE = 10.0, 2.5, 0.12


@kernel
def kind_of(form: int) -> int:
    return form if form <= KICK else min(form - KICK, KICK)


@routine
def command_for(
    model: Model, stance: Stance, form: int, anchor: complex, angle: float, size: float
) -> Command:
    """The nearest that physics allows."""
    params, kind = model.params, kind_of(form)
    if kind == DASH:
        power = size if form == DASH else (anchor.real + size - stance.vel.real) / _dash_rate(model, stance)
        return Command(DASH, clamp(power, params.minpower, params.maxpower), angle if form == DASH else 0.0)
    if form == KICK:
        return Command(KICK, size, angle)
    way = _way(model, stance, form, anchor)
    if kind == TURN:
        moment = size if form == TURN else wrap(angle_of(way) + angle) / _turn_share(model, stance)
        return Command(TURN, clamp(moment, params.minmoment, params.maxmoment), 0.0)
    aim, most = direction_of(way) * unit(angle), stance.kick_rate * params.maxpower
    if form == LAY:
        push = shortened(stance.vel + aim * size - stance.ball - stance.ball_vel, most)
    else:
        push = push_for(stance.ball_vel, aim * (size + _speed_lost(model, way)), most)
    return Command(KICK, length(push) / stance.kick_rate, angle_of(push))


@kernel
def effect_of(model: Model, stance: Stance, form: int, anchor: complex, sent: Command) -> tuple[float, float]:
    """Undo `command_for`."""
    way = _way(model, stance, form, anchor)
    if form <= KICK:
        return sent.second, sent.first
    if form == DRAW_LEVEL:
        return 0.0, sent.first * _dash_rate(model, stance) + stance.vel.real - anchor.real
    if form == FACE:
        return wrap(sent.first * _turn_share(model, stance) - angle_of(way)), 0.0
    vel = stance.ball_vel + unit(sent.second) * (sent.first * stance.kick_rate)
    if form == LAY:
        spot = stance.ball + vel - stance.vel
        return angle_of(seen_along(way, spot)), length(spot)
    return angle_of(seen_along(way, vel)), length(vel) - _speed_lost(model, way)


@kernel
def miss(model: Model, stance: Stance, one: Command, other: Command) -> float:
    """How far apart two commands of one kind are in their effect."""
    if one.kind == TURN:
        return abs(wrap((one.first - other.first) * _turn_share(model, stance))) / _DEGREE_TOLERANCE
    apart = length(unit(one.second) * one.first - unit(other.second) * other.first)
    return apart / _POWER_TOLERANCE if one.kind == DASH else apart * stance.kick_rate / _PUSH_TOLERANCE


@kernel
def neck_for(model: Model, stance: Stance, command: Command, anchor: complex) -> float:
    """The moment that has the face toward an anchor after the body's command."""
    turned = command.first * _turn_share(model, stance) if command.kind == TURN else 0.0
    # Looking ahead is from the body as it will be.
    bearing = 0.0 if anchor == HORIZON_METRES else wrap(angle_of(anchor - stance.vel) - turned)
    return clamp(bearing, model.params.minneckang, model.params.maxneckang) - stance.neck


@kernel
def _way(model: Model, stance: Stance, form: int, anchor: complex) -> complex:
    """To the anchor from where the move begins: the ball, me, or where I will have drifted in a turn."""
    return anchor - (
        stance.ball if form == ROLL else 0.0j if form == LAY else stance.vel * float(model.coast[2])
    )


@kernel
def _speed_lost(model: Model, way: complex) -> float:
    distance = length(way)
    return distance * (1.0 - model.params.ball_decay) if distance < 0.5 * HORIZON_METRES else 0.0


@kernel
def _dash_rate(model: Model, stance: Stance) -> float:
    return max(model.params.dash_power_rate * stance.effort, 1e-9)


@kernel
def _turn_share(model: Model, stance: Stance) -> float:
    return turn_share(model.params.inertia_moment, length(stance.vel))
