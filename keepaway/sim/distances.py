"""How seen distances are rounded: to the rungs of a logarithmic ladder."""

import math

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import kernel, rarely
from keepaway.sim.geometry import quantise

# log and exp were a tenth of a cycle's cost, so the server's two default steps have tables.
_MOVER_STEP, _LANDMARK_STEP = 0.1, 0.01
_CELLS_PER_METRE = 16
_TABLE_END = 128


@kernel
def _rung(distance: float, step: float) -> float:
    return math.exp(quantise(math.log(distance + 1e-10), step))


def _ladder(step: float) -> NDArray[np.float64]:
    """For each cell: the rung at its start, and the distance from which the next rung is taken."""
    cells = range(_TABLE_END * _CELLS_PER_METRE + 1)
    rungs = np.array([_rung(cell / _CELLS_PER_METRE, step) for cell in cells])
    return np.stack([rungs, rungs * math.exp(0.5 * step) - 1e-10], axis=1)


_LADDERS = np.stack([_ladder(_MOVER_STEP), _ladder(_LANDMARK_STEP)])


@kernel
def rounded_distance(distance: float, step: float) -> float:
    tabled = step in (_MOVER_STEP, _LANDMARK_STEP) and distance < _TABLE_END
    # Close up, a cell spans more than one rung.
    if rarely(not tabled or distance * step * _CELLS_PER_METRE < 1.1):
        return _rung(distance, step)
    ladder, cell = int(step == _LANDMARK_STEP), np.uint64(distance * _CELLS_PER_METRE)
    return float(_LADDERS[ladder, cell + np.uint64(distance >= _LADDERS[ladder, cell, 1]), 0])
