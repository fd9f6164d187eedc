"""The bottom clause: all that the modes let a rule say of one example."""

from collections.abc import Sequence
from itertools import islice, product
from typing import NamedTuple

from keepaway.logic.coverage import Coverage, Literal
from keepaway.logic.modes import CONSTANT, INPUT, OUTPUT, Mode
from keepaway.logic.settings import Watch
from keepaway.logic.terms import Term, Var, variables_in

MOST_LITERALS = 5_000


class Step(NamedTuple):
    """A literal of the bottom clause. Its sets of variables are bits, by the order of first use."""

    literal: Literal
    needs: int
    gives: int
    links: int  # Its variables that are not the head's.


class Bottom(NamedTuple):
    """Attributes:
    head: what stands in each of its slots.
    given, wanted: the bits of the head's inputs and outputs.
    """

    head: list[Term]
    steps: list[Step]
    given: int
    wanted: int


def saturate(
    coverage: Coverage, modes: Sequence[Mode], example: Sequence[Term], layers: int, watch: Watch
) -> Bottom:
    """`example` has the value of each of the head's slots. One variable stands for each value of a type."""
    saturation = _Saturation(coverage, example)
    for _ in range(layers):
        usable = {kind: [*values] for kind, values in saturation.usable.items()}
        for mode in modes:
            saturation.ask(mode, usable)
    if len(saturation.steps) >= MOST_LITERALS:
        watch.note(
            f"Some bottom clauses were cut off at {MOST_LITERALS:,} literals: lower i, or the modes' recalls."
        )
    steps = [*saturation.steps.values()][:MOST_LITERALS]
    return Bottom(saturation.head, steps, saturation.given, saturation.wanted)


class _Saturation:
    def __init__(self, coverage: Coverage, example: Sequence[Term]) -> None:
        self._coverage, self.head = coverage, list[Term]()
        self._variables: dict[tuple[str, Term], tuple[Var, int]] = {}
        self._asked: set[tuple[Mode, tuple[Term, ...]]] = set()
        self.usable: dict[str, dict[Term, None]] = {}
        self.steps: dict[tuple[Term, int], Step] = {}
        self.given = self.wanted = 0
        for slot, variable, value in zip(coverage.head.slots, coverage.variables, example, strict=True):
            if slot.sign == CONSTANT:
                self.head.append(value)
                continue
            own, bit = self._variables.setdefault((slot.type, value), (variable, 1 << len(self._variables)))
            self.head.append(own)
            self.given, self.wanted = (
                self.given | bit * (slot.sign == INPUT),
                self.wanted | bit * (slot.sign == OUTPUT),
            )
            if slot.sign == INPUT:
                self.usable.setdefault(slot.type, {})[value] = None
        self._head_bits = (1 << len(self._variables)) - 1
        self._head_goal = coverage.head.literal(coverage.head.slots, self.head)

    def ask(self, mode: Mode, usable: dict[str, list[Term]]) -> None:
        prover = self._coverage.prover
        every = islice(product(*(usable.get(slot.type, ()) for slot in mode.inputs)), 4 * MOST_LITERALS)
        rows = [row for row in every if (mode, row) not in self._asked]
        if not rows or len(self.steps) >= MOST_LITERALS:
            return
        self._asked.update((mode, row) for row in rows)
        given, asked = ([slot.variable for slot in slots] for slots in (mode.inputs, mode.others))
        recall = min(mode.recall, 1 + 40 * MOST_LITERALS // len(rows))
        for row, answers in zip(
            rows, prover.answers([mode.goal], given, asked, prover.table(rows), recall), strict=True
        ):
            for answer in answers if len(self.steps) < MOST_LITERALS else ():
                if not variables_in(*answer):
                    self._add(mode, (*row, *answer))

    def _add(self, mode: Mode, values: tuple[Term, ...]) -> None:
        slots, filled, needs, gives = mode.inputs + mode.others, [], 0, 0
        for slot, value in zip(slots, values, strict=True):
            if slot.sign == CONSTANT:
                filled.append(value)
                continue
            if (slot.type, value) not in self._variables:
                number = len(self._variables)
                self._variables[slot.type, value] = Var(f"_#body{number}"), 1 << number
            variable, bit = self._variables[slot.type, value]
            filled.append(variable)
            needs, gives = (needs | bit, gives) if slot.sign == INPUT else (needs, gives | bit)
            self.usable.setdefault(slot.type, {})[value] = None
        if (goal := mode.literal(slots, filled)) != self._head_goal and (goal, needs) not in self.steps:
            links = (needs | gives) & ~self._head_bits
            self.steps[goal, needs] = Step(self._coverage.literal(goal), needs, gives, links)
