"""The `rng` of a policy's `act`: a numpy Generator in which each row draws from its own player's stream."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from keepaway.sim.chance import uniform_table


class RowGenerator(np.random.Generator):
    """Draws with one entry, or one row, for each player do not depend on who else is in the batch.

    That holds for the methods below, and for `choice`, which draws through them.
    Any other draw is keyed by the first row, and so is still repeatable.
    """

    _keys: NDArray[np.uint64]
    _drawn: int

    def __init__(self) -> None:
        super().__init__(np.random.PCG64(0))

    def __reduce__(self) -> tuple[Any, ...]:
        return RowGenerator, ()

    def keyed(self, keys: NDArray[np.uint64]) -> "RowGenerator":
        self._keys, self._drawn = keys, 0
        state: Any = {"state": int(keys[0]) * (2**64 + 1), "inc": 1}
        self.bit_generator.state = {"bit_generator": "PCG64", "state": state, "has_uint32": 0, "uinteger": 0}
        return self

    def _unit(self, size: Any, *parameters: Any) -> Any:
        """Draws from (0, 1), or None if their shape does not begin with the rows."""
        shape = np.broadcast(0, *parameters).shape if size is None else np.broadcast_shapes(size)
        if shape[:1] != self._keys.shape:
            return None
        first, self._drawn = self._drawn, self._drawn + math.prod(shape[1:])
        return uniform_table(self._keys, first, self._drawn).reshape(shape) + 2.0**-53

    def random(self, size: Any = None, dtype: Any = np.float64, out: Any = None) -> Any:
        unit = self._unit(size) if out is None else None
        if unit is None:
            return super().random(size, dtype, out)
        return np.minimum(unit.astype(dtype), 1 - np.finfo(dtype).epsneg)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        unit = self._unit(size, low, high)
        return super().uniform(low, high, size) if unit is None else low + np.subtract(high, low) * unit

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = np.int64, endpoint: bool = False
    ) -> Any:
        first, end = (0, low) if high is None else (low, high)
        span = np.subtract(end, first, dtype=np.float64) + endpoint
        unit = self._unit(size, span) if ((span > 0) & (span < 2**32)).all() else None
        if unit is None:
            return super().integers(low, high, size, dtype, endpoint)
        return (first + (unit * span).astype(np.int64)).astype(dtype)

    def standard_normal(self, size: Any = None, dtype: Any = np.float64, out: Any = None) -> Any:
        unit = self._unit(size) if out is None else None
        return super().standard_normal(size, dtype, out) if unit is None else ndtri(unit).astype(dtype)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        unit = self._unit(size, loc, scale)
        return super().normal(loc, scale, size) if unit is None else loc + scale * ndtri(unit)

    def gumbel(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        unit = self._unit(size, loc, scale)
        return super().gumbel(loc, scale, size) if unit is None else loc - scale * np.log(-np.log(unit))
