"""Progol's outer loop: find a rule for the first positive example that is left, until none is."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import or_

import numpy as np

from keepaway.logic.coverage import Coverage
from keepaway.logic.modes import Mode
from keepaway.logic.prover import Bits
from keepaway.logic.reduction import Judge, Reduction
from keepaway.logic.saturation import saturate
from keepaway.logic.settings import Settings, Watch
from keepaway.logic.terms import Clause, Term


def cover(
    coverage: Coverage,
    modes: Sequence[Mode],
    values_of: Callable[[int], Sequence[Term]],
    positives: Bits,
    negatives: Bits,
    settings: Settings,
    watch: Watch,
    judge: Judge | None = None,
) -> Iterator[Clause | None]:
    """Each search's rule, or None if it found none. `values_of` gives the head's slots in an example."""
    seeds, total = positives, positives.bit_count()
    while seeds and not watch.is_over():
        seed = (seeds & -seeds).bit_length() - 1
        bottom = saturate(coverage, modes, values_of(seed), settings.i, watch)
        fitting = _fitting_head(coverage, bottom.head)
        found = Reduction(coverage, bottom, settings, judge).best(
            positives & fitting, negatives & fitting, watch
        )
        positives &= ~found[1] if found else positives
        yield found and found[0]
        seeds &= positives & ~(1 << seed)
        watch.progress(1 - seeds.bit_count() / total)


def _fitting_head(coverage: Coverage, head: Sequence[Term]) -> Bits:
    """The examples that have a head's constants, and one value wherever it has one variable."""
    return coverage.of(
        ("=", own, term) for own, term in zip(coverage.variables, head, strict=True) if own != term
    )


def needed(covers: Sequence[Bits]) -> list[int]:
    """The places of the rules that remain, once each whose positives the others cover is dropped."""
    kept = [*range(len(covers))]
    for at in np.argsort([bits.bit_count() for bits in covers], kind="stable").tolist():
        if not covers[at] & ~reduce(or_, (covers[other] for other in kept if other != at), 0):
            kept.remove(at)
    return kept
