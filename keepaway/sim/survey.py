"""The geometry of a look, measured for eight objects at once."""

from typing import Annotated, NamedTuple

import numpy as np

from keepaway.hints import rarely
from keepaway.jit import kernel
from keepaway.lanes import WIDTH, Column, load, nearest_whole, points, select, store, toward_zero
from keepaway.records import Fixed, Record
from keepaway.sim.distances import ladder_rung
from keepaway.sim.field import LANDMARK_LANES, landmark_lanes, landmark_near, landmark_position
from keepaway.sim.geometry import DEGREES, angle_of, length, quantise, seen_along, unit, wrap
from keepaway.sim.params import Params
from keepaway.sim.state import MAX_TEAM_SIZE, Mover, Player, Players, World

# A lane for each player in turn, and then the ball. A player's own lane stands for its nearest landmark.
_LANES = 2 * MAX_TEAM_SIZE // WIDTH * WIDTH + WIDTH
_LANE_NUMBERS = np.arange(float(_LANES))

ByObject = Annotated[Column, Fixed(_LANES)]


class Scenery(Record):
    x: ByObject
    y: ByObject
    vx: ByObject
    vy: ByObject
    body: ByObject
    face: ByObject


class Chart(Record):
    """Where every landmark is from one player."""

    distance: Annotated[Column, Fixed(LANDMARK_LANES)]
    direction: Annotated[Column, Fixed(LANDMARK_LANES)]
    rounded: Annotated[Column, Fixed(LANDMARK_LANES)]


class Measures(NamedTuple):
    distance: float
    direction: float  # From the face.
    receding: float  # The change in distance, as a share of it.
    dir_change: float


class Survey(Record):
    """The scenery as one player finds it."""

    gaze: complex  # The face's unit vector.
    landmark: int
    landmark_pos: complex
    distance: ByObject
    direction: ByObject
    receding: ByObject
    dir_change: ByObject
    # As they are reported. The distance is right where `distances.is_on_ladder`.
    rounded: ByObject
    body: ByObject
    head: ByObject


@kernel
def lay_out(world: World, players: Players, scenery: Scenery) -> None:
    for index in range(len(players)):
        player = players[index]
        _lay_down(player, scenery, index)
        scenery.body[index], scenery.face[index] = player.body, player.body + player.neck
    _lay_down(world.ball, scenery, len(players))


@kernel
def _lay_down(mover: Mover, scenery: Scenery, lane: int) -> None:
    scenery.x[lane], scenery.y[lane] = mover.pos.real, mover.pos.imag
    scenery.vx[lane], scenery.vy[lane] = mover.vel.real, mover.vel.imag


@kernel
def aim(params: Params, me: Player, survey: Survey) -> None:
    survey.gaze, survey.landmark = unit(me.body + me.neck), landmark_near(me.pos, 0)
    survey.landmark_pos = landmark_position(survey.landmark, params.goal_width)


@kernel
def carry_out(params: Params, players: Players, index: int, scenery: Scenery, survey: Survey) -> None:
    """Fill a survey that has had its `aim`."""
    me, mark = players[index], survey.landmark_pos
    face = me.body + me.neck
    for at in range(len(players) // WIDTH + 1):
        own = abs(load(_LANE_NUMBERS, at) - index) < 0.5
        pos = points(select(own, mark.real, load(scenery.x, at)), select(own, mark.imag, load(scenery.y, at)))
        vel = points(select(own, 0.0, load(scenery.vx, at)), select(own, 0.0, load(scenery.vy, at)))
        distance, direction, receding, dir_change = measure(pos - me.pos, vel - me.vel, survey.gaze)
        store(survey.distance, at, distance)
        store(survey.direction, at, direction)
        store(survey.receding, at, receding)
        store(survey.dir_change, at, dir_change)
        store(survey.body, at, in_whole_degrees(me, wrap(load(scenery.body, at) - face)))
        store(survey.head, at, in_whole_degrees(me, wrap(load(scenery.face, at) - face)))


@kernel
def round_off(params: Params, players: Players, survey: Survey) -> None:
    for at in range(len(players) // WIDTH + 1):
        store(survey.rounded, at, quantise(ladder_rung(load(survey.distance, at), params.quantize_step), 0.1))


@kernel
def draw_chart(params: Params, me: Player, gaze: complex, chart: Chart) -> None:
    for at in range(LANDMARK_LANES // WIDTH):
        distance, direction, _, _ = measure(landmark_lanes(at, params.goal_width) - me.pos, 0.0j, gaze)
        store(chart.distance, at, distance)
        store(chart.direction, at, direction)
    for at in range(LANDMARK_LANES // WIDTH):
        store(chart.rounded, at, quantise(ladder_rung(load(chart.distance, at), params.quantize_step_l), 0.1))


@kernel
def measure(offset: complex, motion: complex, gaze: complex) -> Measures:
    """An object's offset and motion are relative to the player who looks."""
    direction, distance = angle_of(seen_along(gaze, offset)), length(offset)
    rates, per_square = seen_along(offset, motion), 1.0 / (distance * distance + 1e-300)
    return Measures(
        distance, direction, rates.real * per_square, quantise(rates.imag * per_square * DEGREES, 0.1)
    )


@kernel
def surveyed(survey: Survey, lane: int) -> Measures:
    return Measures(
        survey.distance[lane], survey.direction[lane], survey.receding[lane], survey.dir_change[lane]
    )


@kernel
def in_whole_degrees(me: Player, angle: float) -> float:
    return toward_zero(angle) if rarely(me.version < 7) else nearest_whole(angle)
