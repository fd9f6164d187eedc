"""Grow connected queries from the modes, with the constants that the examples have."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from keepaway.logic.coverage import Coverage
from keepaway.logic.kernels.cells import Cells
from keepaway.logic.modes import CONSTANT, INPUT, OUTPUT, Mode, Slot
from keepaway.logic.prover import MOST_ANSWERS, Bits, flags_of
from keepaway.logic.subsumption import subsumes
from keepaway.logic.terms import Clause, Term, Var, variables_in

_SAMPLE = 1_000  # Examples in which constants are looked for.
_MOST_CONSTANTS = 1_000


class Query(NamedTuple):
    """`variables` are those that its goals bring in, with their types."""

    goals: tuple[Term, ...] = ()
    variables: tuple[tuple[Var, str], ...] = ()


def refinements(coverage: Coverage, modes: Sequence[Mode], query: Query, rows: Bits) -> Iterator[Query]:
    """Those with one more literal, which takes one of the query's own variables unless it is the first.

    `rows` are where to look for constants.
    """
    head = zip(coverage.variables, coverage.head.slots, strict=True)
    known = [*((variable, slot.type) for variable, slot in head if slot.sign == INPUT), *query.variables]
    own, places = (
        {variable for variable, _ in query.variables},
        np.flatnonzero(flags_of(rows, len(coverage.table))),
    )
    sample = coverage.table[places[:: 1 + len(places) // _SAMPLE]]
    for mode in modes:
        outputs, fixed = ([slot for slot in mode.slots if slot.sign == sign] for sign in (OUTPUT, CONSTANT))
        new = tuple((Var(f"_#query{len(own) + at}"), slot.type) for at, slot in enumerate(outputs))
        for inputs in product(*([each for each, kind in known if kind == slot.type] for slot in mode.inputs)):
            if query.goals and own.isdisjoint(inputs):
                continue
            slots, values = mode.inputs + outputs, [*inputs, *(variable for variable, _ in new)]
            for constants in _constants(coverage, [*query.goals, mode.literal(slots, values)], fixed, sample):
                goals = *query.goals, mode.literal(slots + fixed, [*values, *constants])
                fixing = ("", *coverage.variables, *own)
                if not subsumes(Clause(fixing, goals[-1:]), Clause(fixing, query.goals)):
                    yield Query(goals, query.variables + new)


def _constants(
    coverage: Coverage, goals: list[Term], slots: list[Slot], sample: Cells
) -> list[tuple[Term, ...]]:
    """From the background if it lists their types, and else from the answers, commonest first."""
    prover = coverage.prover
    if all((slot.type, 1) in prover.clauses for slot in slots):
        goals, sample = [(slot.type, slot.variable) for slot in slots], coverage.table[:1]
    found = prover.answers(goals, coverage.variables, [slot.variable for slot in slots], sample, MOST_ANSWERS)
    counts = Counter(answer for answers in found for answer in answers)
    return [answer for answer, _ in counts.most_common(_MOST_CONSTANTS) if not variables_in(*answer)]
