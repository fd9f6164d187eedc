"""Which examples a clause's body holds for.

A body falls into components that share only the head's variables. Each is proved at most once for an example,
whatever clauses it is met in, and a body's coverage is the AND of their bitsets.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from keepaway.logic.kernels.cells import Cells
from keepaway.logic.modes import Mode
from keepaway.logic.prover import Bits, Prover
from keepaway.logic.terms import Term, Var, components, substitute, variables_in

_MOST_BYTES = 1 << 29  # Of bitsets that are kept.


class Literal(NamedTuple):
    """Attributes:
    shape: one number for all that differ only in the names of `locals`.
    locals: its variables that are not the head's.
    """

    goal: Term
    shape: int
    locals: tuple[Var, ...]


class Component:
    __slots__ = ("_code", "_coverage", "_goals", "_true", "_unknown")

    def __init__(self, coverage: "Coverage", goals: list[Term], unknown: Bits) -> None:
        self._coverage, self._goals, self._unknown, self._true = coverage, goals, unknown, 0
        self._code: list[int] = []

    def among(self, rows: Bits) -> Bits:
        if new := rows & self._unknown:
            own = self._coverage
            self._code = self._code or own.prover.code.query(own.variables, self._goals)
            self._true |= own.prover.proved(self._code, own.table, new)
            self._unknown ^= new
        return rows & self._true


class Coverage:
    """Attributes:
    variables, table: those of the head mode's slots, and their values in each example.
    """

    def __init__(self, prover: Prover, head: Mode, table: Cells) -> None:
        self.prover, self.head, self.table = prover, head, table
        self.variables = [Var(f"_#head{at}") for at in range(len(head.slots))]
        self.everything: Bits = (1 << len(table)) - 1
        self._shapes: dict[Term, int] = {}
        self._components: dict[tuple[int, ...], Component] = {}
        self._most_kept = _MOST_BYTES // (len(table) // 4 + 1000)

    def literal(self, goal: Term) -> Literal:
        own = tuple(each for each in variables_in(goal) if each not in self.variables)
        blank = substitute(goal, {each: Var(f"_#{at}") for at, each in enumerate(own)})
        return Literal(goal, self._shapes.setdefault(blank, len(self._shapes)), own)

    def component(self, literals: Sequence[Literal]) -> Component:
        numbers: dict[Var, int] = {}
        parts = [literal.shape for literal in literals]
        parts += [~numbers.setdefault(each, len(numbers)) for literal in literals for each in literal.locals]
        if (found := self._components.get(key := tuple(parts))) is None:
            if len(self._components) >= self._most_kept:
                self._components.clear()
            found = self._components[key] = Component(self, [each.goal for each in literals], self.everything)
        return found

    def of(self, goals: Iterable[Term], rows: Bits | None = None) -> Bits:
        covered = self.everything if rows is None else rows
        for group in components(goals, self.variables):
            covered = self.component([*map(self.literal, group)]).among(covered)
        return covered

    def forget(self) -> None:
        """For when the program has changed."""
        self._components.clear()
