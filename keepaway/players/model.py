"""What players know of the physics, and their noise-free predictions from it."""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import kernel
from keepaway.records import Fixed, Record, zeros
from keepaway.sim.ball_play import kick_loss, kickable_distance
from keepaway.sim.commands import DASH, TURN, Command
from keepaway.sim.field import PITCH
from keepaway.sim.geometry import clamp, direction_of, length, seen_along, shortened, unit, within
from keepaway.sim.params import Params, Values, filled
from keepaway.sim.running import turn_share
from keepaway.sim.task import SIDES

HORIZON = 30  # Cycles that players look ahead.
GRID_SIDE = 5
GRID_POINTS = GRID_SIDE * GRID_SIDE
GRID_LANES = 32  # The grid, padded to a whole number of vector registers.

ByCycles = Annotated[NDArray[np.float64], Fixed(HORIZON + 2)]
ByGridPoint = Annotated[NDArray[np.float32], Fixed(GRID_LANES, np.float32)]


class Model(Record):
    params: Params
    reach: float  # The kickable distance.
    contact: float  # The distance at which ball and player touch.
    top_speed: float
    # The greatest power, and the greatest angle, that a command can have.
    power_scale: float
    moment_scale: float
    # Distances covered in n cycles: by a ball or player let go at speed 1, and by dashing from rest.
    roll: ByCycles
    coast: ByCycles
    sprint: ByCycles
    # The places that a keeper may go to for a pass.
    grid_x: ByGridPoint
    grid_y: ByGridPoint


class Pose(NamedTuple):
    pos: complex
    vel: complex
    heading: complex


def make_model(params: Params) -> Model:
    model: Model = zeros(Model)
    model.params = params
    model.reach = kickable_distance(params, params)
    model.contact = params.player_size + params.ball_size
    model.power_scale = max(params.maxpower, -params.minpower, params.max_dash_power)
    model.moment_scale = max(180.0, params.maxmoment, -params.minmoment)
    ball_step, coast_step, speed = 1.0, 1.0, 0.0
    for n in range(1, len(model.roll)):
        speed = min(
            speed * params.player_decay + params.maxpower * params.dash_power_rate, params.player_speed_max
        )
        model.roll[n] = model.roll[n - 1] + ball_step
        model.coast[n] = model.coast[n - 1] + coast_step
        model.sprint[n] = model.sprint[n - 1] + speed
        ball_step *= params.ball_decay
        coast_step *= params.player_decay
    model.top_speed = speed
    steps = np.linspace(-0.35, 0.35, GRID_SIDE)
    model.grid_x[:GRID_POINTS] = np.repeat(steps, GRID_SIDE) * params.keepaway_length
    model.grid_y[:GRID_POINTS] = np.tile(steps, GRID_SIDE) * params.keepaway_width
    return model


def model_of_pitch(values: Values) -> Any:
    """(1,), with distances scaled by the whole pitch."""
    models = zeros(Model, 1)
    models[0] = make_model(filled(Params, values | dict(zip(SIDES, PITCH, strict=True))))
    return models


@kernel
def drift(model: Model, pose: Pose, cycles: int) -> complex:
    """Where a player who does nothing will be."""
    return pose.pos + pose.vel * float(model.coast[cycles])


@kernel
def kick_rate(model: Model, ball: complex) -> float:
    """The acceleration for each unit of power, of a ball at this place in the body's frame."""
    return model.params.kick_power_rate * (1.0 - kick_loss(model.params, model.params, ball))


@kernel
def push_for(ball_vel: complex, wanted: complex, most: float) -> complex:
    """The acceleration that gives the ball a velocity, or if that is too much at least its direction."""
    if within(wanted - ball_vel, most):
        return wanted - ball_vel
    aim = direction_of(wanted)
    sideways = clamp(-seen_along(aim, ball_vel).imag, -most, most)
    return aim * complex(math.sqrt(most * most - sideways * sideways), sideways)


@kernel
def turn_effect(model: Model, vel: complex, moment: float) -> float:
    return moment * turn_share(model.params.inertia_moment, length(vel))


@kernel
def after_moving(model: Model, pose: Pose, effort: float, command: Command) -> Pose:
    """A player's pose one cycle on, but for any turn. Players count on a negative dash to work."""
    power = command.first if command.kind == DASH else 0.0
    vel = pose.vel + pose.heading * (power * model.params.dash_power_rate * effort)
    vel = shortened(vel, model.params.player_speed_max)
    return Pose(pose.pos + vel, vel * model.params.player_decay, pose.heading)


@kernel
def turn_made(model: Model, vel: complex, command: Command) -> float:
    return turn_effect(model, vel, command.first if command.kind == TURN else 0.0)


@kernel
def after(model: Model, pose: Pose, effort: float, command: Command) -> Pose:
    """A player's pose one cycle on."""
    pos, vel, heading = after_moving(model, pose, effort, command)
    return Pose(pos, vel, heading * unit(turn_made(model, pose.vel, command)))
