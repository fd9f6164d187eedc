"""Tests on probes, with thresholds that are taken from the data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from keepaway.logic.heads import Flags
from keepaway.logic.kernels.thresholds import ABOVE, AT_MOST, EQUAL, MOST_CODES, PRESENT, best_tests
from keepaway.logic.probes import Numbers, Probe

OPERATORS = {AT_MOST: "=<", ABOVE: ">", EQUAL: "=:="}

_MOST_EXACT = 400  # Values. A probe with more has thresholds of two digits.
_PER_GOAL = 0.1  # What a probe's second and third literals add to the size of a condition.


class Condition(NamedTuple):
    """Some answer of the probe passes the test. Or none does, if it is negated."""

    probe: Probe
    form: int
    is_negated: bool
    threshold: float
    flags: Flags

    @property
    def size(self) -> float:
        return _size(self.probe)


def _size(probe: Probe) -> float:
    return 1 + _PER_GOAL * (len(probe.query.goals) - 1)


class Conditions:
    """A probe with several values has two columns: its least value, and its greatest."""

    def __init__(self, probes: Sequence[Probe], count: int) -> None:
        columns = [
            (probe, values, forms)
            for probe in probes
            for values, forms in (
                [(probe.low, [PRESENT, *([AT_MOST, ABOVE, EQUAL] if probe.value else [])])]
                if probe.is_single
                else [(probe.low, [PRESENT, AT_MOST]), (probe.high, [ABOVE])]
            )
        ]
        self._probes, self._values = [each[0] for each in columns], [each[1] for each in columns]
        self._edges, self._codes = [], np.zeros((len(columns), count), np.uint16)
        self._forms = np.array([sum(1 << form // 2 for form in each[2]) for each in columns], np.int64)
        for at, (probe, values, _) in enumerate(columns):
            distinct, places = np.unique(values[probe.holds], return_inverse=True)
            self._edges.append(edges := distinct if len(distinct) <= _MOST_EXACT else _coarse(distinct))
            self._codes[at, probe.holds] = 1 + np.searchsorted(edges, distinct)[places]
            self._forms[at] &= ~((edges is not distinct) << EQUAL // 2)
        self._sizes = np.array([*map(len, self._edges)], np.int64)
        self._prices = np.array([*map(_size, self._probes)]) + 1e-5 * np.arange(len(columns))
        self._counts = np.zeros((MOST_CODES, 2))

    def best(self, rows: Any, gains: Numbers, price: float | None) -> Condition | None:
        """The one that keeps the most gain, less a `price` for its size. With none, the purest."""
        if not len(self._codes):
            return None
        found = np.zeros((len(self._codes), 3))
        best_tests(self._codes, self._forms, self._sizes, rows, gains, price is not None, self._counts, found)
        column = int((found[:, 0] - (0.1 if price is None else price) * self._prices).argmax())
        form, is_negated, code = int(found[column, 1]) & ~1, bool(found[column, 1] % 2), int(found[column, 2])
        threshold = self._threshold(column, code, form, rows) if code else 0.0
        values = self._values[column]
        compare: Any = {AT_MOST: np.less_equal, ABOVE: np.greater, EQUAL: np.equal}.get(form)
        flags = compare(values, threshold) if compare else ~np.isnan(values)
        return Condition(self._probes[column], form, is_negated, threshold, flags ^ is_negated)

    def _threshold(self, column: int, code: int, form: int, rows: Any) -> float:
        """Where the examples leave a gap, the number in it that has the fewest digits."""
        edges, own = self._edges[column], self._codes[column, rows]
        low, above = float(edges[code - 1]), own[own > code]
        if form == EQUAL or not len(above):
            return low
        high = float(self._values[column][rows][own > code].min())
        tries = (round(each, digits) + 0.0 for digits in range(-3, 4) for each in (low, (low + high) / 2))
        return next((each for each in tries if low <= each < high), low)


def _coarse(distinct: Numbers) -> Numbers:
    """Rising edges, of which the last is at or above every value."""
    with np.errstate(divide="ignore"):
        digits = np.clip(1 - np.floor(np.log10(np.abs(distinct))), -300, 2)
    edges = np.unique(np.round(np.ceil(distinct * 10**digits) / 10**digits, 2))
    edges = np.append(edges[edges < distinct[-1]], distinct[-1])
    return np.asarray(edges[::-1][:: 1 + len(edges) // (MOST_CODES - 1)][::-1])
