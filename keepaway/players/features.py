"""The benchmark's state variables (Stone, Sutton and Kuhlmann 2005), from a player's beliefs.

K1 is the keeper nearest the ball; K2... and T1... are the other keepers and the takers by their distance
from K1; C is the centre. Policies, scripted or learned, get the variables as a row scaled to [0, 1].
"""

import math

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import kernel
from keepaway.players.mind import NEVER, Mind, Tracks, nearest, rank_by_distance
from keepaway.players.model import Model
from keepaway.sim.geometry import angle_of, length, seen_along, squared
from keepaway.sim.state import LEFT, NOBODY

Row = NDArray[np.float32]

UNKNOWN = -1.0
ANGLE_SCALE = 180.0


def feature_names(keepers: int, takers: int) -> tuple[str, ...]:
    mates, opponents = [f"K{n + 1}" for n in range(1, keepers)], [f"T{n + 1}" for n in range(takers)]
    return (
        "dist_K1_C",
        *(f"dist_K1_{other}" for other in mates + opponents),
        *(f"dist_{other}_C" for other in mates + opponents),
        *(f"min_dist_{mate}_T" for mate in mates),
        *(f"min_angle_{mate}_T" for mate in mates),
    )


def feature_scales(model: Model, keepers: int, takers: int) -> dict[str, float]:
    """Name the columns, and give the metres or degrees that 1 stands for in each."""
    names = feature_names(keepers, takers)
    return {name: ANGLE_SCALE if "angle" in name else distance_scale(model) for name in names}


@kernel
def distance_scale(model: Model) -> float:
    """The metres that 1 stands for: more than the diagonal, since players may leave the region."""
    return model.params.keepaway_length + model.params.keepaway_width


@kernel
def write_features(model: Model, mind: Mind, tracks: Tracks, row: Row) -> None:
    """Players out of mind count where they last were. Until all have been placed once, the row is UNKNOWN."""
    placed = mind.ball.age < NEVER
    for track in tracks:
        placed &= track.age < NEVER
    if not placed:
        for column in range(len(row)):
            row[column] = UNKNOWN
        return
    count, per_metre = len(tracks), 1.0 / distance_scale(model)
    first_keeper, keepers_end, first_taker, takers_end = (
        (0, mind.team_size, mind.team_size, count)
        if mind.side == LEFT
        else (mind.team_size, count, 0, mind.team_size)
    )
    keepers, others = keepers_end - first_keeper, count - 1
    holder = nearest(tracks, first_keeper, keepers_end, mind.ball.pos)[0]
    holder = first_keeper if holder == NOBODY else holder
    origin = tracks[holder].pos
    row[0] = min(1.0, length(origin) * per_metre)
    for index in range(count):
        if index == holder:
            continue
        pos = tracks[index].pos
        if first_keeper <= index < keepers_end:
            column = mate_rank(tracks, first_keeper, keepers_end, holder, index)
            room, angle = _openness(tracks, first_taker, takers_end, origin, pos)
            row[2 * others + column] = min(1.0, room * per_metre)
            row[2 * others + keepers - 1 + column] = angle / ANGLE_SCALE
        else:
            column = keepers + rank_by_distance(tracks, first_taker, takers_end, origin, index)
        row[column] = min(1.0, length(pos - origin) * per_metre)
        row[others + column] = min(1.0, length(pos) * per_metre)


@kernel
def mate_rank(tracks: Tracks, first: int, end: int, origin: int, index: int) -> int:
    """Within the team `first` to `end - 1`: 1 for the one nearest `origin`, 2 for the next, and so on."""
    point = tracks[origin].pos
    rank = rank_by_distance(tracks, first, end, point, index)
    return rank + (tracks[index].pos == point and index < origin)


@kernel
def _openness(tracks: Tracks, first: int, end: int, origin: complex, mate: complex) -> tuple[float, float]:
    """A keeper's distance from the nearest taker, and the least angle at `origin` between it and one."""
    least_square, least_angle = 1e30, 180.0
    for index in range(first, end):
        taker = tracks[index].pos
        least_square = min(least_square, squared(taker - mate))
        least_angle = min(least_angle, abs(angle_of(seen_along(mate - origin, taker - origin))))
    return math.sqrt(least_square), least_angle
