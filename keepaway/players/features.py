"""The benchmark's state variables (Stone, Sutton and Kuhlmann 2005), from a player's beliefs.

K1 is the keeper nearest the ball; K2... and T1... are the other keepers and the takers by their distance
from K1; C is the centre. Policies, scripted or learned, get the variables as a row scaled to [0, 1].
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import kernel, routine
from keepaway.lanes import WIDTH, Column, Lanes, OneSet, load, points, root, select, spread_out, store
from keepaway.overrides import overridable
from keepaway.players.mind import NEVER, PLAYER_MEMORY, Mind, Tracks
from keepaway.players.model import Model
from keepaway.records import Fixed, Record
from keepaway.sim.geometry import angle_of, length, seen_along, squared
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE

Row = NDArray[np.float32]

UNKNOWN = -1.0
ANGLE_SCALE = 180.0


MOST_FEATURES = 6 * MAX_TEAM_SIZE - 3
ByPlayer = Annotated[Column, Fixed(2 * MAX_TEAM_SIZE * WIDTH)]


class Sheet(Record):
    """Room to work out the features of up to eight players at once, a lane for each."""

    ball_x: OneSet
    ball_y: OneSet
    oldest: OneSet  # The greatest age of any belief.
    # Keepers, and then takers.
    x: ByPlayer
    y: ByPlayer
    square: ByPlayer  # The age at first, and then the square of the distance from K1.
    features: Annotated[Column, Fixed(MOST_FEATURES * WIDTH)]
    row: Annotated[Row, Fixed(MOST_FEATURES, np.float32)]  # For a script to read.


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
def keeper_count(mind: Mind, tracks: Tracks) -> int:
    return mind.team_size if mind.side == LEFT else len(tracks) - mind.team_size


@kernel
def feature_count(keepers: int, players: int) -> int:
    return 2 * (keepers + players) - 3


@overridable
def write_features(model: Model, mind: Mind, tracks: Tracks, sheet: Sheet, row: Row) -> None:
    enter_beliefs(mind, tracks, sheet, 0)
    work_out_features(model, keeper_count(mind, tracks), len(tracks), sheet)
    copy_features(sheet, 0, row)


@kernel
def enter_beliefs(mind: Mind, tracks: Tracks, sheet: Sheet, lane: int) -> None:
    """Players out of mind count where they last were."""
    oldest, place = mind.ball.age, 0 if mind.side == LEFT else keeper_count(mind, tracks)
    for track in tracks:
        at, oldest = np.uint64(place * WIDTH + lane), max(oldest, track.age)
        sheet.x[at], sheet.y[at], sheet.square[at] = track.pos.real, track.pos.imag, track.age
        place = place + 1 if place + 1 < len(tracks) else 0
    sheet.ball_x[lane], sheet.ball_y[lane], sheet.oldest[lane] = (
        mind.ball.pos.real,
        mind.ball.pos.imag,
        oldest,
    )


@routine
def work_out_features(model: Model, keepers: int, players: int, sheet: Sheet) -> None:
    origin, holder = _holder(keepers, sheet)
    for index in range(players):
        square = squared(_place(sheet, index) - origin)
        store(sheet.square, index, select(abs(holder - index) < 0.5, -1.0, square))
        for later in range(index, 0 if index < keepers else keepers, -1):
            _put_in_order(sheet, later - 1, later)
    others, per_metre = players - 1, 1.0 / distance_scale(model)
    store(sheet.features, 0, _least(length(origin) * per_metre, 1.0))
    for index in range(1, players):
        store(sheet.features, index, _least(root(load(sheet.square, index)) * per_metre, 1.0))
        store(sheet.features, others + index, _least(length(_place(sheet, index)) * per_metre, 1.0))
    for mate in range(1, keepers):
        room, angle = _openness(keepers, players, sheet, origin, _place(sheet, mate))
        store(sheet.features, 2 * others + mate, _least(root(room) * per_metre, 1.0))
        store(sheet.features, 2 * others + keepers - 1 + mate, angle * (1.0 / ANGLE_SCALE))


@kernel
def copy_features(sheet: Sheet, lane: int, row: Row) -> None:
    """Until all have been placed once, the row is UNKNOWN."""
    for column in range(len(row)):
        row[column] = sheet.features[np.uint64(column * WIDTH + lane)]
    if sheet.oldest[lane] >= NEVER:
        row[:] = UNKNOWN


@kernel
def _holder(keepers: int, sheet: Sheet) -> tuple[Lanes, Lanes]:
    """The place and number of the keeper nearest the ball, of those who are in mind if any is."""
    ball, pos = points(load(sheet.ball_x, 0), load(sheet.ball_y, 0)), _place(sheet, 0)
    number, least = spread_out(0.0), spread_out(1e30)
    for index in range(keepers):
        keeper = _place(sheet, index)
        square = select(load(sheet.square, index) > PLAYER_MEMORY, 1e30, squared(keeper - ball))
        nearer, least = square < least, _least(square, least)
        pos = points(select(nearer, keeper.real, pos.real), select(nearer, keeper.imag, pos.imag))
        number = select(nearer, index, number)
    return pos, number


@kernel
def _openness(keepers: int, players: int, sheet: Sheet, origin: Lanes, mate: Lanes) -> tuple[Lanes, Lanes]:
    """The square of a keeper's distance from the nearest taker, and the least angle between it and one."""
    room, ahead, aside = spread_out(1e30), spread_out(-1.0), spread_out(0.0)
    for index in range(keepers, players):
        taker = _place(sheet, index)
        room, way = _least(room, squared(taker - mate)), seen_along(mate - origin, taker - origin)
        # A cross product orders angles between 0 and 180 degrees, so only the least needs working out.
        x, y = way.real + 1e-100, abs(way.imag) + 1e-150
        wider = x * aside < y * ahead
        ahead, aside = select(wider, ahead, x), select(wider, aside, y)
    return room, angle_of(points(ahead, aside))


@kernel
def _place(sheet: Sheet, index: int) -> Lanes:
    return points(load(sheet.x, index), load(sheet.y, index))


@kernel
def _least(one: Lanes, other: Lanes) -> Lanes:
    return select(one < other, one, other)


@kernel
def _put_in_order(sheet: Sheet, first: int, second: int) -> None:
    swap = load(sheet.square, second) < load(sheet.square, first)
    _swap(sheet.square, first, second, swap)
    _swap(sheet.x, first, second, swap)
    _swap(sheet.y, first, second, swap)


@kernel
def _swap(column: Column, first: int, second: int, where: Lanes) -> None:
    one, other = load(column, first), load(column, second)
    store(column, first, select(where, other, one))
    store(column, second, select(where, one, other))
