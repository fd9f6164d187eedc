"""Skills off the ball: get open, mark and cut a passing lane."""

from typing import Any

import numpy as np

from keepaway.jit import kernel
from keepaway.players.mind import Mind, Tracks, ball_after, is_known, pose_of
from keepaway.players.model import GRID_LANES, GRID_POINTS, Model
from keepaway.players.moving import go_to, turn_toward
from keepaway.players.racing import first_to_ball
from keepaway.sim.commands import Command
from keepaway.sim.geometry import clamp, direction_of, length, seen_along, squared, whole_unit, within
from keepaway.sim.state import NOBODY

_BLOCKED = np.float32(1e9)
_CONE_SLOPE = np.float32(0.3)


@kernel
def single_vector(vector: complex) -> Any:
    return np.complex64(vector)


@kernel
def _blocks(lane: complex, offset: complex) -> bool:
    """Whether a player is in the cone of a pass. Both vectors start at the passer."""
    along = seen_along(lane, offset)
    return bool(abs(along.imag) < _CONE_SLOPE * along.real) & (squared(offset) < squared(lane))


@kernel
def open_spot(model: Model, mind: Mind, tracks: Tracks, pass_from: complex) -> complex:
    """The least crowded grid point that a pass can reach, or the centre if there is none.

    The loops over the grid are vectorised: no branches, and single precision, which is ample for a ranking.
    """
    congestion, start = mind.congestion, single_vector(pass_from)
    for point in range(GRID_LANES):
        congestion[point] = 0.0 if point < GRID_POINTS else _BLOCKED
    for index in range(len(tracks)):
        if index != mind.me and is_known(tracks[index]):
            pos, opponent = single_vector(tracks[index].pos), index >= mind.team_size
            for point in range(GRID_LANES):
                spot = complex(model.grid_x[point], model.grid_y[point])
                blocked = opponent & _blocks(spot - start, pos - start)
                congestion[point] += _BLOCKED if blocked else np.float32(1.0) / length(spot - pos)
    # Positive floats sort as their bits do. With the point's number in the last five, one minimum finds both.
    least = np.int32(np.iinfo(np.int32).max)
    for point in range(GRID_LANES):
        least = min(least, np.int32(np.float32(congestion[point]).view(np.int32) & -GRID_LANES | point))
    best = least % GRID_LANES
    return complex(model.grid_x[best], model.grid_y[best]) if congestion[best] < _BLOCKED else 0.0j


@kernel
def get_open(model: Model, mind: Mind, tracks: Tracks, pass_from: complex) -> Command:
    me, spot = pose_of(tracks[mind.me]), open_spot(model, mind, tracks, pass_from)
    if within(spot - me.pos, 1.5):
        return turn_toward(model, me, mind.ball.pos, 1)
    return go_to(model, me, mind.effort, spot, 7.0, 0.0)


@kernel
def most_open_opponent(model: Model, mind: Mind, tracks: Tracks) -> int:
    """The opponent with the fewest of us in the way of a pass. The passer counts too, as wholly open.

    Ties go to the highest number, as the real players' logs show.
    """
    passer = first_to_ball(model, mind, tracks, mind.team_size, len(tracks))[0]
    pass_from = mind.ball.pos if passer == NOBODY else tracks[passer].pos
    best, fewest = NOBODY, len(tracks)
    for index in range(mind.team_size, len(tracks)):
        lane, count = tracks[index].pos - pass_from, 0
        for mate in range(mind.team_size):
            count += is_known(tracks[mate]) and _blocks(lane, tracks[mate].pos - pass_from)
        if is_known(tracks[index]) and count <= fewest:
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


@kernel
def next_pass(model: Model, mind: Mind, tracks: Tracks) -> tuple[int, complex, int]:
    """The opponent who will get the ball first, or NOBODY, and where and when that will be."""
    passer, cycles = first_to_ball(model, mind, tracks, mind.team_size, len(tracks))
    return passer, ball_after(model, mind, cycles), cycles


@kernel
def lane_spot(pass_from: complex, receiver: complex, pos: complex) -> complex:
    """The nearest point in the receiver's half of a lane, where a pass has slowed enough to be stopped."""
    lane = receiver - pass_from
    share = seen_along(lane, pos - pass_from).real / (squared(lane) + 1e-9)
    return pass_from + lane * clamp(share, 0.5, 0.95)


@kernel
def cut_lane(model: Model, mind: Mind, tracks: Tracks, opponent: int) -> Command:
    """Get between an opponent and the place that the next pass will come from, and face that place."""
    me, pass_from = pose_of(tracks[mind.me]), next_pass(model, mind, tracks)[1]
    spot = lane_spot(pass_from, tracks[opponent].pos, me.pos)
    if within(spot - me.pos, 1.0):
        return turn_toward(model, me, pass_from, 1)
    return go_to(model, me, mind.effort, spot, 20.0, 0.0)
