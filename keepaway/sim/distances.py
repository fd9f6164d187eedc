"""How seen distances are rounded: to the rungs of a logarithmic ladder."""

import math

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import kernel, rarely
from keepaway.sim.geometry import quantise

# log and exp were a tenth of a cycle's cost, so the server's two default steps have tables.
_MOVER_STEP, _LANDMARK_STEP = 0.1, 0.01
_NEAREST, _FARTHEST = 2.0**-4, 2.0**7
# A float's leading bits make logarithmic cells. With this many bits dropped, each is narrower than a rung.
_MOVER_SHIFT, _LANDMARK_SHIFT = 48, 45
_FIRST_BITS, _LAST_BITS = np.array([_NEAREST, _FARTHEST]).view(np.int64).tolist()


@kernel
def _rung(distance: float, step: float) -> float:
    return math.exp(quantise(math.log(distance + 1e-10), step))


def _ladder(step: float, shift: int) -> NDArray[np.float64]:
    """For each cell: the rung at its start, and the distance from which the next rung is taken."""
    starts = np.array(range(_FIRST_BITS, _LAST_BITS + 1, 1 << shift)).view(np.float64)
    rungs = np.array([_rung(start, step) for start in starts.tolist()])
    return np.stack([rungs, rungs * math.exp(0.5 * step) - 1e-10], axis=1)


_MOVER_LADDER, _LANDMARK_LADDER = _ladder(_MOVER_STEP, _MOVER_SHIFT), _ladder(_LANDMARK_STEP, _LANDMARK_SHIFT)


@kernel
def rounded_distance(distance: float, step: float) -> float:
    if rarely(step not in (_MOVER_STEP, _LANDMARK_STEP) or not _NEAREST <= distance < _FARTHEST):
        return _rung(distance, step)
    ladder, shift = (
        (_MOVER_LADDER, _MOVER_SHIFT) if step == _MOVER_STEP else (_LANDMARK_LADDER, _LANDMARK_SHIFT)
    )
    cell = np.uint64((np.float64(distance).view(np.int64) - _FIRST_BITS) >> shift)
    return float(ladder[cell + np.uint64(distance >= ladder[cell, 1]), 0])
