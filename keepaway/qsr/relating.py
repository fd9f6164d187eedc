"""The relations between all things at one moment, and the order of their columns."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import kernel, routine
from keepaway.qsr.calculi import DR, EQ, MOST_RINGS, NO_OVERLAP, NO_SIGN, PO, PP, PPI, ZERO, Calculi, Calculus
from keepaway.records import Fixed, Record, Rows, zeros
from keepaway.sim.geometry import angle_of, length, seen_along, squared

Codes = NDArray[np.uint8]

STATE_PARTS = ("known", "x", "y", "vx", "vy", "cos", "sin")
_BOTH_WAYS = ("direction", "motion", "side")


class Thing(Record):
    """An object at one moment, or a fixed region."""

    pos: complex
    vel: complex
    heading: complex  # A unit vector, or 0 if it is not known.
    half: complex  # From the centre of its bounding rectangle to a corner.
    known: bool
    has_vel: bool


class Scheme(Record):
    """`Calculi`, as kernels take them."""

    sectors: int
    rings: int
    ring_squares: Annotated[NDArray[np.float64], Fixed(MOST_RINGS)]
    still: float
    motion: bool
    side: bool
    speed: bool
    overlap: bool


@lru_cache(maxsize=64)
def schemes_of(calculi: Calculi) -> Any:
    """(1,) of `Scheme`. It is shared, so leave it as it is."""
    schemes = zeros(Scheme, 1)
    scheme = schemes[0]
    scheme.sectors, scheme.rings, scheme.still = calculi.sectors, len(calculi.rings), calculi.still
    scheme.ring_squares[: scheme.rings] = np.square(calculi.rings)
    for name in ("motion", "side", "speed", "overlap"):
        scheme[name] = name in calculi.by_name
    return schemes


@lru_cache(maxsize=16)
def columns_of(
    calculi: Calculi, names: tuple[str, ...], regions: tuple[str, ...]
) -> tuple[tuple[str, ...], tuple[Calculus, ...]]:
    """The name and the calculus of each column that `relate` writes."""
    columns = [
        (column_name(name, *pair), calculus)
        for one, other in combinations(names, 2)
        for name, calculus in calculi.by_name.items()
        for pair in ((one, other), (other, one))[: 1 + (name in _BOTH_WAYS)]
    ]
    if calculi.rcc:
        overlap = calculi.by_name["overlap"]
        columns += [(column_name(overlap.name, *pair), overlap) for pair in product(names, regions)]
    return tuple(name for name, _ in columns), tuple(calculus for _, calculus in columns)


def column_name(calculus: str, one: str, other: str) -> str:
    return f"{calculus}({one}, {other})"


def state_names(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{name}_{part}" for name in names for part in STATE_PARTS)


@routine
def relate(scheme: Scheme, things: Rows[Thing], count: int, regions: int, codes: Codes) -> None:
    """`things` begins with `count` objects, and then come the regions."""
    at = 0
    for first in range(count):
        for second in range(first + 1, count):
            at = relate_pair(scheme, things[first], things[second], codes, at)
    for first in range(count if scheme.overlap else 0):
        for second in range(count, count + regions):
            codes[at] = _overlap(things[first], things[second])
            at += 1


@kernel
def relate_pair(scheme: Scheme, one: Thing, other: Thing, codes: Codes, at: int) -> int:
    """Write from the column `at` on, and give the next."""
    offset, known = other.pos - one.pos, one.known & other.known
    if scheme.sectors:
        codes[at], codes[at + 1] = direction(scheme, one, other), direction(scheme, other, one)
        at += 2
    if scheme.rings:
        codes[at] = distance(scheme, one, other)
        at += 1
    if scheme.motion:
        # Each velocity along the line to the other thing, and across it, times the line's length.
        mine, theirs = seen_along(offset, one.vel), seen_along(-offset, other.vel)
        slack = scheme.still * length(offset)
        codes[at] = _sign(-mine.real, slack, known & one.has_vel)
        codes[at + 1] = _sign(-theirs.real, slack, known & other.has_vel)
        at += 2
        if scheme.side:
            codes[at] = _sign(-mine.imag, slack, known & one.has_vel)
            codes[at + 1] = _sign(-theirs.imag, slack, known & other.has_vel)
            at += 2
    if scheme.speed:
        lead = length(one.vel) - length(other.vel)
        codes[at] = _sign(lead, scheme.still, known & one.has_vel & other.has_vel)
        at += 1
    if scheme.overlap:
        codes[at] = _overlap(one, other)
        at += 1
    return at


@kernel
def direction(scheme: Scheme, one: Thing, other: Thing) -> int:
    seen = seen_along(one.heading, other.pos - one.pos)
    sector = sector_of(scheme, angle_of(seen))
    return sector if one.known & other.known & (squared(seen) > 0.0) else scheme.sectors


@kernel
def distance(scheme: Scheme, one: Thing, other: Thing) -> int:
    ring = ring_of(scheme, squared(other.pos - one.pos))
    return ring if one.known & other.known else scheme.rings + 1


@kernel
def sector_of(scheme: Scheme, angle: float) -> int:
    sector = int((angle * scheme.sectors + 180.0) / 360.0 + scheme.sectors)
    return sector - scheme.sectors * (sector >= scheme.sectors)


@kernel
def ring_of(scheme: Scheme, square: float) -> int:
    ring = 0
    for edge in range(scheme.rings):
        ring += square >= scheme.ring_squares[edge]
    return ring


@kernel
def _sign(value: float, slack: float, known: bool) -> int:
    return ZERO + (value > slack) - (value < -slack) if known else NO_SIGN


@kernel
def _overlap(one: Thing, other: Thing) -> int:
    if not one.known & other.known:
        return NO_OVERLAP
    offset, room, span = other.pos - one.pos, other.half - one.half, other.half + one.half
    x, y = abs(offset.real), abs(offset.imag)
    inside, around = (x <= room.real) & (y <= room.imag), (x <= -room.real) & (y <= -room.imag)
    if inside | around:
        return EQ if inside & around else PP if inside else PPI
    return PO if (x < span.real) & (y < span.imag) else DR


@kernel
def face_along_motion(thing: Thing, still: float) -> None:
    """One that stands still keeps the heading that it has."""
    speed = length(thing.vel)
    if speed > still:
        thing.heading = thing.vel * (1.0 / speed)


@kernel
def write_states(things: Rows[Thing], count: int, row: NDArray[np.float32]) -> None:
    """The metric state. What is not known is 0."""
    for index in range(count):
        thing, at = things[index], index * len(STATE_PARTS)
        row[at] = thing.known
        for part, vector in enumerate((thing.pos, thing.vel, thing.heading)):
            row[at + 1 + 2 * part] = vector.real * thing.known
            row[at + 2 + 2 * part] = vector.imag * thing.known
