"""Probes: the queries that the modes allow, each with the numbers that it gives in every example."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from keepaway.logic.coverage import Coverage
from keepaway.logic.kernels.cells import numbers_in
from keepaway.logic.modes import Mode
from keepaway.logic.prover import MOST_ANSWERS, bits_of, flags_of
from keepaway.logic.queries import Query, refinements
from keepaway.logic.settings import Watch
from keepaway.logic.terms import Var

NUMBER = "number"  # The type whose values are compared with thresholds.
MOST_PROBES = 1_500

Numbers = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Probe:
    """Attributes:
    value: None for one that only holds or does not. It then gives 0.
    low, high: the least and the greatest value in each example, and NaN where it has none.
    """

    query: Query
    value: Var | None
    low: Numbers
    high: Numbers

    @cached_property
    def holds(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.low)

    @property
    def is_single(self) -> bool:
        """Whether no example gives it two values."""
        return self.low is self.high


def probes_of(coverage: Coverage, modes: Sequence[Mode], depth: int, watch: Watch) -> list[Probe]:
    """Chains of up to `depth` literals, shortest first. One ends where it gives a number.

    Of those that give the same values, only the first is kept.
    """
    level, found, tried = [(Query(), coverage.everything)], dict[int, Probe](), 0
    for _ in range(depth):
        grown = []
        for query in (each for parent, rows in level for each in refinements(coverage, modes, parent, rows)):
            if (tried := tried + 1) > MOST_PROBES:
                watch.note(f"The modes allow over {MOST_PROBES:,} queries, of which the shortest were tried.")
            if tried > MOST_PROBES or watch.is_over():
                return [*found.values()]
            values: list[Var | None] = [variable for variable, kind in query.variables if kind == NUMBER]
            for probe in (_asked(coverage, query, value) for value in values or [None]):
                if probe.holds.any() and not (probe.low == probe.high[0]).all():
                    found.setdefault(hash((probe.low.tobytes(), probe.high.tobytes())), probe)
                if probe.holds.any() and query.variables and not values:
                    grown.append((query, bits_of(probe.holds)))
        level = grown
    return [*found.values()]


def _asked(coverage: Coverage, query: Query, value: Var | None) -> Probe:
    prover, count = coverage.prover, len(coverage.table)
    if value is None:
        zeros = np.where(flags_of(coverage.of(query.goals), count), 0.0, np.nan)
        return Probe(query, None, zeros, zeros)
    code = prover.code.query([*coverage.variables, value], [*query.goals, ("number", value)])
    _, counts, cells = prover.run(code, coverage.table, 1, coverage.everything, MOST_ANSWERS)
    holds, (low, high) = counts > 0, np.full((2, count), np.nan)
    values, starts = numbers_in(cells), (np.cumsum(counts) - counts)[holds]
    if len(values):
        low[holds], high[holds] = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
    return Probe(query, value, low, low if np.array_equal(low, high, equal_nan=True) else high)
