"""Skills of the body: turn, dash, go to, look at, search."""

from keepaway.jit import kernel
from keepaway.players.mind import SEARCH_TURN, Mind
from keepaway.players.model import HORIZON, Model, Pose, after_moving, drift, turn_effect, turn_made
from keepaway.sim.commands import DASH, TURN, Command
from keepaway.sim.geometry import angle_of, clamp, length, seen_along, whole_unit, within, wrap


@kernel
def turn_toward(model: Model, pose: Pose, point: complex, cycles: int) -> Command:
    """Face a point from where drifting for some cycles leads."""
    angle = angle_of(seen_along(pose.heading, point - drift(model, pose, cycles)))
    moment = angle * (1.0 + model.params.inertia_moment * length(pose.vel))
    return Command(TURN, clamp(moment, model.params.minmoment, model.params.maxmoment), 0.0)


@kernel
def dash_toward(model: Model, pose: Pose, effort: float, point: complex, cycles: int) -> Command:
    """Dash so as to draw level with a point in some cycles."""
    params = model.params
    ahead = seen_along(pose.heading, point - pose.pos).real
    speed = min(ahead / float(model.coast[max(1, cycles)]), params.player_speed_max)
    power = (speed - seen_along(pose.heading, pose.vel).real) / (params.dash_power_rate * effort)
    return Command(DASH, clamp(power, params.minpower, params.maxpower), 0.0)


@kernel
def go_to(
    model: Model, pose: Pose, effort: float, point: complex, tolerance: float, back_within: float
) -> Command:
    """Dash if the point is within `tolerance` degrees of straight ahead, or of straight behind and near."""
    off = abs(angle_of(seen_along(pose.heading, point - drift(model, pose, HORIZON))))
    if off < tolerance or (180.0 - off < tolerance and within(point - pose.pos, back_within)):
        return dash_toward(model, pose, effort, point, 1)
    most = model.params.maxmoment
    two_turns = turn_effect(model, pose.vel, most) + turn_effect(
        model, pose.vel * model.params.player_decay, most
    )
    if off - two_turns > tolerance:
        return dash_toward(model, pose, effort, pose.pos, 1)  # Brake.
    return turn_toward(model, pose, point, 2)


@kernel
def neck_toward(model: Model, mind: Mind, pose: Pose, command: Command, point: complex) -> float:
    """The neck's moment that has the face toward a point after the body's command."""
    offset = point - after_moving(model, pose, mind.effort, command).pos
    bearing = wrap(angle_of(seen_along(pose.heading, offset)) - turn_made(model, pose.vel, command))
    return clamp(bearing, model.params.minneckang, model.params.maxneckang) - mind.neck


@kernel
def search(model: Model, mind: Mind, pose: Pose) -> Command:
    """Turn first toward where the ball was, and then on in the same direction."""
    if mind.since_search > 3:
        was_clockwise = seen_along(pose.heading, mind.ball.pos - pose.pos).imag >= 0.0
        mind.search_turn = SEARCH_TURN if was_clockwise else -SEARCH_TURN
    mind.since_search = 0
    return turn_toward(model, pose, pose.pos + pose.heading * whole_unit(mind.search_turn), 1)
