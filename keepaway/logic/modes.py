"""Mode declarations (Muggleton 1995), which say what literals a rule may have."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from keepaway.logic.prover import MOST_ANSWERS
from keepaway.logic.reading import Place
from keepaway.logic.terms import Predicate, Term, Var, arguments_of, predicate_of, substitute, variables_in
from keepaway.logic.writing import term_text

INPUT, OUTPUT, CONSTANT = "+-#"


class Slot(NamedTuple):
    sign: str
    type: str
    variable: Var


@dataclass(frozen=True)
class Mode:
    """Attributes:
    recall: the most answers to use of one call.
    template: such as `has_car(+train, -car)`.
    """

    recall: int
    template: Term

    @classmethod
    def declared(cls, recall: Term, template: Term, place: Place) -> "Mode":
        if recall != "*" and not (isinstance(recall, float) and recall >= 1 and recall.is_integer()):
            raise place.fault(f"a mode's recall is * or a whole number from 1, not {term_text(recall)}")
        if not isinstance(template, str | tuple):
            raise place.fault(f"a mode needs a predicate, such as p(+a, -b), not {term_text(template)}")
        for variable in variables_in(template):
            raise place.fault("a mode has +type, -type or #type, and no variables", term_text(variable))
        return cls(MOST_ANSWERS if recall == "*" else min(int(recall), MOST_ANSWERS), template)

    @property
    def predicate(self) -> Predicate:
        return predicate_of(self.template)

    @cached_property
    def slots(self) -> list[Slot]:
        return [Slot(sign, kind, Var(f"_#slot{at}")) for at, (sign, kind) in enumerate(_marks(self.template))]

    @cached_property
    def goal(self) -> Term:
        """With the slots' variables."""
        variables = iter(self.slots)

        def filled(term: Term) -> Term:
            if _is_mark(term):
                return next(variables).variable
            return (term[0], *map(filled, term[1:])) if isinstance(term, tuple) else term

        return filled(self.template)

    @cached_property
    def inputs(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.sign == INPUT]

    @cached_property
    def others(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.sign != INPUT]

    def literal(self, slots: Sequence[Slot], values: Sequence[Term]) -> Term:
        return substitute(
            self.goal, {slot.variable: value for slot, value in zip(slots, values, strict=True)}
        )

    def text(self, directive: str) -> str:
        recall = "*" if self.recall == MOST_ANSWERS else self.recall
        return f":- {directive}({recall}, {term_text(self.template)})."


def _is_mark(term: Term) -> bool:
    return predicate_of(term) in ((INPUT, 1), (OUTPUT, 1), (CONSTANT, 1)) and isinstance(term[1], str)


def _marks(term: Term) -> Iterator[Any]:
    if _is_mark(term):
        yield term
    else:
        for part in arguments_of(term):
            yield from _marks(part)
