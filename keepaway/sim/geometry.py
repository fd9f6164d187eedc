"""Plane geometry. A vector is a complex number x + iy, and an angle is in degrees from +x toward +y.

Multiplying by a unit vector rotates; multiplying by its conjugate gives coordinates in its frame.
The trigonometry uses tables, which are several times faster than the C library.
Whatever has no `if` on its values also takes lanes (see `keepaway.lanes`).
"""

import math

import numpy as np

from keepaway.hints import rarely
from keepaway.jit import kernel
from keepaway.lanes import nearest_whole, root, select, table_row, toward_zero

RADIANS = math.pi / 180
DEGREES = 180 / math.pi

_ONE_TURN = np.array([complex(math.cos(k * RADIANS), math.sin(k * RADIANS)) for k in range(360)])
_ONE_TURN[::90] = 1, 1j, -1, -1j
_WHOLE_DEGREES = _ONE_TURN[np.r_[0:512, -512:0] % 360]  # Indexed by an angle's low ten bits.

# Taylor series of arctan at each 128th of slope, in powers of 128ths.
_SLOPES = 128.0
_ARCTAN_SERIES = (DEGREES / _SLOPES ** np.arange(4)) * np.array(
    [
        (math.atan(t), 1 / (1 + t * t), -t / (1 + t * t) ** 2, (t * t - 1 / 3) / (1 + t * t) ** 3)
        for t in (cell / _SLOPES for cell in range(256))
    ]
)


@kernel
def clamp(value: float, low: float, high: float) -> float:
    capped = select(value > high, high, value)
    return select(capped < low, low, capped)


@kernel
def quantise(value: float, step: float) -> float:
    """Round to a multiple of `step`. A step of 0 leaves the value as it is."""
    return nearest_whole(value * (1.0 / step)) * step if step > 1e-10 else value


@kernel
def wrap(angle: float) -> float:
    """Bring an angle into [-180, 180]."""
    return angle - 360.0 * nearest_whole(angle * (1.0 / 360.0))


@kernel
def whole_unit(angle: float) -> complex:
    """The unit vector at a whole number of degrees, from -511 to 511."""
    return complex(_WHOLE_DEGREES[int(angle) & 1023])


@kernel
def unit(angle: float) -> complex:
    """The unit vector at an angle, to double precision."""
    if rarely(abs(angle) > 510.0):
        angle = wrap(angle)
    whole = nearest_whole(angle)
    rest = (angle - whole) * RADIANS
    square = rest * rest
    cosine = 1.0 + square * (square * (1.0 / 24.0) - 0.5)
    sine = rest + rest * square * (square * (1.0 / 120.0) - 1.0 / 6.0)
    return whole_unit(whole) * complex(cosine, sine)


@kernel
def angle_of(vector: complex) -> float:
    """The direction of a vector, within 1e-7 degrees. It is 0 for the zero vector.

    Callers wait on the division, so whatever can be is worked out beside it and not after it.
    """
    x, y = abs(vector.real), abs(vector.imag)
    steep, back, side = y > x, vector.real < 0.0, select(vector.imag < 0.0, -1.0, 1.0)
    axis = select(steep, 90.0, select(back, 180.0, 0.0)) * side
    turn = select(steep ^ back, -side, side)
    cells = select(steep, x, y) * _SLOPES / (select(steep, y, x) + 1e-300)
    first, second, third, fourth = table_row(_ARCTAN_SERIES, cells)
    rest = cells - toward_zero(cells)
    square = rest * rest
    return axis + turn * ((first + rest * second) + (square * third + square * rest * fourth))


@kernel
def squared(vector: complex) -> float:
    return vector.real * vector.real + vector.imag * vector.imag


@kernel
def length(vector: complex) -> float:
    return root(squared(vector))


@kernel
def within(vector: complex, radius: float) -> bool:
    """Whether a vector is strictly shorter than `radius`."""
    return squared(vector) < radius * radius


@kernel
def direction_of(vector: complex) -> complex:
    """The unit vector along a vector, and +x for the zero vector."""
    size = length(vector)
    return vector * (1.0 / size) if size > 1e-150 else 1.0 + 0.0j


@kernel
def shortened(vector: complex, limit: float) -> complex:
    return vector * (limit / length(vector)) if rarely(squared(vector) > limit * limit) else vector


@kernel
def seen_along(axis: complex, vector: complex) -> complex:
    """A vector's components along a unit vector and 90 degrees from it."""
    return vector * axis.conjugate()
