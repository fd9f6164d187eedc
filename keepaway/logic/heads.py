"""Find the heads that account for a teacher's numbers: each argument is a constant, or linear in a probe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keepaway.logic.probes import Numbers, Probe
from keepaway.logic.terms import Term, arguments_of

Flags = NDArray[np.bool_]

_MOST_HEADS = 6  # Of one kind.
_LEAST_SHARE = 0.02  # Of a kind's examples, for a head after the first.
_EXACT, _EXACT_SHARE = 0.5, 0.85
_SAMPLE, _PAIRS = 300, 16


class Kind(NamedTuple):
    """A class of answers.

    Attributes:
        name: the head's term, or its name if it has numbers.
        tolerances: for each number, how far off it may be and still be right, unless the teacher is exact.
    """

    name: Term
    tolerances: tuple[float, ...] = ()


class Formula(NamedTuple):
    offset: float
    slope: float = 0.0
    probe: Probe | None = None

    def values(self, rows: Any) -> Any:
        return self.slope * self.probe.low[rows] + self.offset if self.probe else self.offset

    def term(self, variable: Term) -> Term:
        scaled = {1.0: variable, -1.0: ("-", variable)}.get(self.slope, ("*", self.slope, variable))
        return ("+" if self.offset > 0 else "-", scaled, abs(self.offset)) if self.offset else scaled


@dataclass(frozen=True, eq=False)
class Head:
    """`defined` and `right` are the examples in which it can be worked out, and in which it is the answer."""

    kind: Kind
    formulas: tuple[Formula, ...]
    defined: Flags
    right: Flags

    @property
    def probes(self) -> list[Probe]:
        return [formula.probe for formula in self.formulas if formula.probe]

    def term(self, arguments: Sequence[Term]) -> Term:
        return (
            (self.kind.name, *arguments) if arguments and not arguments_of(self.kind.name) else self.kind.name
        )


def find_heads(
    kinds: Sequence[Kind],
    labels: NDArray[np.intp],
    numbers: Numbers,
    probes: Sequence[Probe],
    rng: np.random.Generator,
) -> list[Head]:
    """`labels` are places in `kinds`, and `numbers` is (examples, arguments)."""
    usable, heads = [probe for probe in probes if probe.value and probe.is_single], list[Head]()
    for label in np.unique(labels).tolist():
        kind, own = kinds[label], labels == label
        for tolerances in ((_EXACT,) * len(kind.tolerances), kind.tolerances):
            found = [*_greedy(kind, own, numbers, tolerances, usable, rng)]
            if np.logical_or.reduce([head.right for head in found]).sum() >= _EXACT_SHARE * own.sum():
                break
        if all(head.probes for head in found):
            found.append(next(_greedy(kind, own, numbers, tolerances, [], rng)))
        heads += found
    return heads


def _greedy(
    kind: Kind,
    own: Flags,
    numbers: Numbers,
    tolerances: Sequence[float],
    probes: list[Probe],
    rng: np.random.Generator,
) -> Iterator[Head]:
    left = own.copy()
    for place in range(_MOST_HEADS):
        formulas, right, defined = [], own.copy(), np.ones(len(own), bool)
        for wanted, tolerance in zip(numbers.T, tolerances, strict=False):
            formulas.append(
                formula := _best_formula(np.flatnonzero(left & right), wanted, tolerance, probes, rng)
            )
            right &= np.abs(formula.values(...) - wanted) <= tolerance
            defined &= formula.probe.holds if formula.probe else True
        if place and (left & right).sum() < max(2, _LEAST_SHARE * own.sum()):
            return
        yield Head(kind, (*formulas,), defined, right)
        if not (left := left & ~right).any():
            return


def _best_formula(
    rows: Any, wanted: Numbers, tolerance: float, probes: list[Probe], rng: np.random.Generator
) -> Formula:
    """By consensus among lines through pairs of examples (Fischler and Bolles 1981).

    Any line fits two examples, so each part of a formula must earn its place by one more, or by 1%.
    """
    sample = rng.permutation(rows)[:_SAMPLE]
    targets, price = wanted[sample], max(1.0, 0.01 * len(sample))
    fits = (np.abs(targets[:, None] - targets) <= tolerance).sum(axis=1)
    best, most = Formula(float(targets[fits.argmax()])), float(fits.max())
    one, other = rng.integers(len(sample), size=(2, _PAIRS))
    prices = price * np.repeat([1.0, 2.0, 4.0], [2, _PAIRS, _PAIRS])
    for probe in probes:
        values = probe.low[sample]
        with np.errstate(all="ignore"):
            through_pair = (targets[one] - targets[other]) / (values[one] - values[other])
            slopes = np.concatenate([[1.0, -1.0], targets[one] / values[one], through_pair])
            offsets = np.concatenate([np.zeros(2 + _PAIRS), targets[one] - through_pair * values[one]])
            scores = (np.abs(slopes[:, None] * values + offsets[:, None] - targets) <= tolerance).sum(axis=1)
        if (scores := scores - prices - 0.1 * len(probe.query.goals)).max() > most:
            at, most = scores.argmax(), scores.max()
            best = Formula(float(offsets[at]), float(slopes[at]), probe)
    return _simplest(best, rows, wanted[rows], tolerance)


def _simplest(formula: Formula, rows: Any, targets: Numbers, tolerance: float) -> Formula:
    """With the fewest digits that fit about as many."""

    def fits(each: Formula) -> Any:
        return np.abs(each.values(rows) - targets) <= tolerance

    if not formula.probe:
        middle = formula._replace(offset=float(np.round(np.median(targets[fits(formula)]), 2)) + 0.0)
        return middle if fits(middle).sum() >= 0.95 * fits(formula).sum() else formula
    for digits in range(1, 6):
        slope, offset = (
            float(f"{number:.{digits}g}") for number in (formula.slope, round(formula.offset, 2))
        )
        if fits(rounded := Formula(offset + 0.0, slope, formula.probe)).sum() >= 0.995 * fits(formula).sum():
            return rounded
    return formula
