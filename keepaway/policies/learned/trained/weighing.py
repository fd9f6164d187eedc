"""The options that a player with tactics weighs, each as some numbers of about the size of 1.

Holding, or for a taker going for the ball, scores 0. The names are part of the policy format.
"""

import numpy as np

from keepaway.jit import kernel, routine
from keepaway.players.features import Row
from keepaway.players.mind import Mind, Tracks, is_known, own_kick_rate
from keepaway.players.model import GRID_LANES, GRID_POINTS, ByGridPoint, Model
from keepaway.players.positioning import lane_spot, single_vector
from keepaway.policies.learned.anchored.features import put_values
from keepaway.records import Record
from keepaway.sim.geometry import angle_of, clamp, direction_of, length, seen_along, squared

PASS_FEATURES = (
    *("pass", "taker_far", "taker_within_5", "taker_within_3", "two_takers_near", "my_margin"),
    *("lane_angle", "lane_narrow", "lane_slack", "lane_tight", "room", "room_small", "receiver_lead"),
    *("distance", "distance_long", "distance_short", "margin", "margin_beyond"),
    *("mate_speed", "mate_side_on", "mate_age", "kick_too_hard", "kick_hardness"),
)
LANE_FEATURES = (
    *("cut", "to_ball", "ball_near", "nearer_than_mates", "nearest", "cycles_to_pass"),
    *("to_lane", "mate_to_lane", "lane_length", "lane_open", "is_passer"),
)
SPOT_FEATURES = (
    *("near_mates", "near_takers", "blocked", "lane_open", "from_pass", "from_pass_squared"),
    *("from_me", "from_me_squared", "from_centre", "from_mates", "from_takers", "turn_needed"),
)
_ROLLING_SPEED = 1.7  # About a pass's mean, in metres a cycle.


@kernel
def _under(limit: float, value: float) -> float:
    return max(0.0, 1.0 - value / limit)


@kernel
def margin_of(model: Model, point: complex) -> float:
    """Metres inside the region."""
    params = model.params
    return min(0.5 * params.keepaway_length - abs(point.real), 0.5 * params.keepaway_width - abs(point.imag))


@routine
def describe_pass(model: Model, mind: Mind, tracks: Tracks, mate: int, row: Row) -> None:
    ball, receiver = mind.ball, tracks[mate]
    distance, aim = length(receiver.pos - ball.pos), direction_of(receiver.pos - ball.pos)
    near, second, angle, slack, room = 20.0, 20.0, 90.0, 8.0, 20.0
    for index in range(mind.team_size, len(tracks)):
        if is_known(tracks[index]):
            taker = seen_along(aim, tracks[index].pos - ball.pos)
            away = length(taker)
            near, second = min(near, away), min(second, max(near, away))
            angle, room = min(angle, abs(angle_of(taker))), min(room, length(taker - distance))
            # Where on the lane it has the best chance, and how many metres it then comes short.
            along = clamp(taker.real + 0.7 * abs(taker.imag), 0.0, distance)
            slack = min(slack, length(taker - along) - along / _ROLLING_SPEED)
    margin, beyond = margin_of(model, receiver.pos), margin_of(model, receiver.pos + aim * 4.0)
    wanted = aim * (1.2 + distance * (1.0 - model.params.ball_decay)) - ball.vel
    hardness = length(wanted) / max(own_kick_rate(model, mind, tracks) * model.params.maxpower, 1e-3)
    at = put_values(
        row, 0, (1.0, min(near, 10.0) / 5.0, _under(5.0, near), _under(3.0, near), _under(8.0, second))
    )
    at = put_values(row, at, (_under(3.0, margin_of(model, ball.pos)), angle / 45.0, _under(30.0, angle)))
    at = put_values(
        row, at, (slack / 4.0, clamp(1.0 - slack / 2.0, 0.0, 2.0), room / 10.0, _under(8.0, room))
    )
    at = put_values(row, at, (clamp(room - distance / _ROLLING_SPEED, -4.0, 4.0) / 4.0, distance / 10.0))
    at = put_values(row, at, (max(0.0, distance / 7.0 - 2.0), _under(8.0, distance), _under(3.0, margin)))
    at = put_values(row, at, (clamp(-beyond / 3.0, -1.0, 1.0), 2.0 * length(receiver.vel)))
    at = put_values(row, at, (abs(seen_along(aim, receiver.heading).imag), min(receiver.age, 2) * 0.5))
    put_values(row, at, (1.0 if hardness > 1.05 else 0.0, min(hardness, 2.0)))


@routine
def describe_lane(
    mind: Mind, tracks: Tracks, keeper: int, passer: int, pass_from: complex, cycles: int, row: Row
) -> None:
    """For a taker who might cut the lane to a keeper."""
    me, target = tracks[mind.me].pos, tracks[keeper].pos
    mine, theirs, to_lane, angle = length(me - pass_from), 30.0, 15.0, 90.0
    for mate in range(mind.team_size):
        if mate != mind.me and is_known(tracks[mate]):
            pos = tracks[mate].pos
            theirs = min(theirs, length(pos - pass_from))
            to_lane = min(to_lane, length(lane_spot(pass_from, target, pos) - pos))
            angle = min(angle, abs(angle_of(seen_along(target - pass_from, pos - pass_from))))
    at = put_values(row, 0, (1.0, mine / 10.0, _under(5.0, mine), clamp((theirs - mine) / 3.0, -1.0, 1.0)))
    at = put_values(row, at, (1.0 if mine < theirs else 0.0, min(cycles, 10) / 5.0))
    at = put_values(row, at, (length(lane_spot(pass_from, target, me) - me) / 10.0, to_lane / 10.0))
    put_values(row, at, (length(target - pass_from) / 10.0, angle / 45.0, 1.0 if keeper == passer else 0.0))


class Spots(Record):
    """Room to weigh the grid's points in, side by side."""

    scores: ByGridPoint
    opening: ByGridPoint
    mate: ByGridPoint
    taker: ByGridPoint


@routine
def best_spot(
    model: Model, mind: Mind, tracks: Tracks, pass_from: complex, weights: Row, reach: float, spots: Spots
) -> complex:
    """Of the benchmark's grid, stretched by `reach`. The loops are vectorised, as in `open_spot`."""
    single, me = np.float32, tracks[mind.me]
    start, stretch, one, tenth = single_vector(pass_from), single(reach), single(1.0), single(0.1)
    for point in range(GRID_LANES):
        spots.scores[point] = 0.0
        spots.opening[point], spots.mate[point], spots.taker[point] = 1.0, 20.0, 20.0
    for index in range(len(tracks)):
        if index == mind.me or not is_known(tracks[index]):
            continue
        pos, is_taker = single_vector(tracks[index].pos), index >= mind.team_size
        crowding, nearest_of, way = (
            weights[int(is_taker)],
            spots.taker if is_taker else spots.mate,
            pos - start,
        )
        for point in range(GRID_LANES):
            spot = complex(model.grid_x[point] * stretch, model.grid_y[point] * stretch)
            apart, along = length(spot - pos), seen_along(spot - start, way)
            spots.scores[point] += crowding * single(5.0) / (apart + tenth)
            nearest_of[point] = min(nearest_of[point], apart)
            # The tangent of the angle between the lane and a taker who is beside it.
            is_beside = is_taker & (along.real > 0.0) & (squared(way) < squared(spot - start))
            slope = abs(along.imag) / (abs(along.real) + single(1e-6))
            spots.opening[point] = min(spots.opening[point], slope if is_beside else one)
    mine, heading = single_vector(me.pos), single_vector(me.heading)
    for point in range(GRID_LANES):
        spot = complex(model.grid_x[point] * stretch, model.grid_y[point] * stretch)
        lane, run, opening = length(spot - start) * tenth, length(spot - mine) * tenth, spots.opening[point]
        turn = (run - seen_along(heading, spot - mine).real * tenth) / (run + tenth)
        spots.scores[point] += (
            (weights[2] if opening < single(0.3) else single(0.0))
            + weights[3] * opening
            + (weights[4] + weights[5] * lane) * lane
            + (weights[6] + weights[7] * run) * run
            + (weights[8] * length(spot) + weights[9] * spots.mate[point] + weights[10] * spots.taker[point])
            * tenth
            + weights[11] * turn
        )
    best = 0
    for point in range(GRID_POINTS):
        best = point if spots.scores[point] > spots.scores[best] else best
    return complex(model.grid_x[best], model.grid_y[best]) * reach
