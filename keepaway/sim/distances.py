"""How seen distances are rounded: to the rungs of a logarithmic ladder."""

import math

import numpy as np
from numpy.typing import NDArray

from keepaway.hints import rarely
from keepaway.jit import kernel
from keepaway.lanes import leading_bits, select, table_row
from keepaway.sim.geometry import quantise

# log and exp were a tenth of a cycle's cost, so the server's two default steps have tables.
_MOVER_STEP, _LANDMARK_STEP = 0.1, 0.01
_NEAREST, _FARTHEST = 2.0**-7, 2.0**9
# A float's leading bits make logarithmic cells. With this many bits dropped, each is narrower than a rung.
_MOVER_SHIFT, _LANDMARK_SHIFT = 48, 45


@kernel
def _rung(distance: float, step: float) -> float:
    return math.exp(quantise(math.log(distance + 1e-10), step))


def _ladder(step: float, shift: int) -> NDArray[np.float64]:
    """For each cell: the rung at its start, the next rung, and the distance from which that one is taken."""
    first, end = np.array([_NEAREST, _FARTHEST]).view(np.int64) >> shift
    starts = (np.arange(first, end + 1) << shift).view(np.float64)
    rungs = np.array([_rung(start, step) for start in starts.tolist()])
    cells = np.stack(
        [rungs[:-1], rungs[1:], rungs[:-1] * math.exp(0.5 * step) - 1e-10, 0 * rungs[1:]], axis=1
    )
    return np.roll(cells, first, axis=0)


_MOVER_LADDER, _LANDMARK_LADDER = _ladder(_MOVER_STEP, _MOVER_SHIFT), _ladder(_LANDMARK_STEP, _LANDMARK_SHIFT)


@kernel
def is_on_ladder(distance: float, step: float) -> bool:
    return step in (_MOVER_STEP, _LANDMARK_STEP) and _NEAREST <= distance < _FARTHEST


@kernel
def ladder_rung(distance: float, step: float) -> float:
    """The rounded distance where `is_on_ladder`, and some finite number elsewhere."""
    ladder, shift = (
        (_MOVER_LADDER, _MOVER_SHIFT) if step == _MOVER_STEP else (_LANDMARK_LADDER, _LANDMARK_SHIFT)
    )
    lower, upper, threshold, _ = table_row(ladder, leading_bits(distance, shift))
    return select(distance >= threshold, upper, lower)


@kernel
def rounded_distance(distance: float, step: float) -> float:
    return _rung(distance, step) if rarely(not is_on_ladder(distance, step)) else ladder_rung(distance, step)
