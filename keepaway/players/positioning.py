"""Skills off the ball: get open and mark."""

import math

import numpy as np

from keepaway.jit import kernel
from keepaway.players.mind import Mind, Tracks, is_known, pose_of
from keepaway.players.model import GRID_LANES, GRID_POINTS, HORIZON, Model
from keepaway.players.moving import go_to, turn_toward
from keepaway.players.racing import first_to_ball
from keepaway.sim.commands import Command
from keepaway.sim.geometry import direction_of, seen_along, squared, whole_unit, within
from keepaway.sim.state import NOBODY

_BLOCKED = 1e9


@kernel
def _count_in_lane(tracks: Tracks, first: int, end: int, start: complex, goal: complex) -> int:
    """Count the known players of `first` to `end - 1` in the cone of a pass from `start` to `goal`."""
    lane, count = goal - start, 0
    for index in range(first, end):
        offset = tracks[index].pos - start
        along = seen_along(lane, offset)
        count += (
            is_known(tracks[index]) & (abs(along.imag) < 0.3 * along.real) & (squared(offset) < squared(lane))
        )
    return count


@kernel
def open_spot(model: Model, mind: Mind, tracks: Tracks, pass_from: complex) -> complex:
    """The least crowded grid point that a pass can reach, or the centre if there is none."""
    congestion = mind.congestion
    for point in range(GRID_LANES):
        congestion[point] = 0.0
    for index in range(len(tracks)):
        if index != mind.me and is_known(tracks[index]):
            # Single precision is ample for a ranking, and takes half the vector instructions.
            x, y = np.float32(tracks[index].pos.real), np.float32(tracks[index].pos.imag)
            for point in range(GRID_LANES):
                dx, dy = model.grid_x[point] - x, model.grid_y[point] - y
                congestion[point] += np.float32(1.0) / math.sqrt(dx * dx + dy * dy)
    for _ in range(GRID_POINTS):
        best, least = 0, congestion[0]
        for point in range(1, GRID_POINTS):
            if congestion[point] < least:
                best, least = point, congestion[point]
        spot = complex(model.grid_x[best], model.grid_y[best])
        if least >= _BLOCKED:
            break
        if _count_in_lane(tracks, mind.team_size, len(tracks), pass_from, spot) == 0:
            return spot
        congestion[best] = _BLOCKED
    return 0.0j


@kernel
def get_open(model: Model, mind: Mind, tracks: Tracks, pass_from: complex) -> Command:
    me, spot = pose_of(tracks[mind.me]), open_spot(model, mind, tracks, pass_from)
    if within(spot - me.pos, 1.5):
        return turn_toward(model, me, mind.ball.pos, 1)
    return go_to(model, me, mind.effort, spot, 7.0, 0.0)


@kernel
def most_open_opponent(model: Model, mind: Mind, tracks: Tracks) -> int:
    """The opponent with the fewest of us in the way of a pass. The passer counts too, as wholly open."""
    passer = first_to_ball(model, mind, tracks, mind.team_size, len(tracks), HORIZON)[0]
    pass_from = mind.ball.pos if passer == NOBODY else tracks[passer].pos
    best, fewest = NOBODY, len(tracks)
    for index in range(mind.team_size, len(tracks)):
        count = _count_in_lane(tracks, 0, mind.team_size, pass_from, tracks[index].pos)
        if is_known(tracks[index]) and count < fewest:
            best, fewest = index, count
    return best


@kernel
def mark(model: Model, mind: Mind, tracks: Tracks, opponent: int) -> Command:
    """Stand 4 m from an opponent toward the ball, half turned from one to the other."""
    me, marked = pose_of(tracks[mind.me]), tracks[opponent].pos
    goal_side = marked - 1.0
    spot = goal_side + direction_of(mind.ball.pos - goal_side) * 4.0
    if not within(spot - me.pos, 2.0):
        return go_to(model, me, mind.effort, spot, 25.0, 3.0)
    toward = direction_of(marked - me.pos)
    turn = 80.0 if seen_along(toward, mind.ball.pos - me.pos).imag >= 0.0 else -80.0
    return turn_toward(model, me, me.pos + toward * whole_unit(turn), 1)
