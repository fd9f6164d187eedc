"""Clauses to the machine's code."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from keepaway.checks import InputError
from keepaway.logic.kernels import cells as c
from keepaway.logic.kernels.arithmetic import COMPARISONS, OPERATORS
from keepaway.logic.reading import fault_at
from keepaway.logic.terms import Clause, Predicate, Term, Var, arguments_of, leaves, predicate_of
from keepaway.logic.writing import term_text

_NUMBER = c.IS_WHOLE | c.IS_FRACTION
_TYPES = {"var": c.IS_VARIABLE, "nonvar": ~c.IS_VARIABLE, "atom": c.IS_ATOM, "compound": c.IS_STRUCTURE}
_TYPES |= {"number": _NUMBER, "integer": c.IS_WHOLE, "atomic": _NUMBER | c.IS_ATOM}
_OPPOSITES = {"\\=": "=", "\\==": "=="}
NEGATIONS = {("\\+", 1), ("not", 1)}
CONTROL = {(",", 2), (";", 2), ("->", 2), ("once", 1), *NEGATIONS}
ARITHMETIC = {(name, 2) for name in ("is", *COMPARISONS)}
BUILT_IN = {*CONTROL, *ARITHMETIC, *((name, 1) for name in _TYPES), ("true", 0), ("fail", 0), ("!", 0)}
BUILT_IN |= {(name, 2) for name in ("=", "==", *_OPPOSITES)}

_LEAST_INDEXED = 4
_MOST_OPERANDS = 1000


def goals_in(goal: Term) -> Iterator[Term]:
    """Those inside any control construct."""
    if predicate_of(goal) in CONTROL:
        for part in goal[1:]:
            yield from goals_in(part)
    else:
        yield goal


class Code:
    """A program in cells. What is placed there never moves.

    Args:
        atoms: those that are to have the first numbers.
        foreign: the number of each foreign predicate.
    """

    def __init__(self, atoms: Sequence[str], foreign: Mapping[Predicate, int]) -> None:
        self.cells, self.end, self.foreign = np.zeros(1 << 16, np.int64), 1, foreign
        self.names = [*atoms]
        self._numbers = {name: number for number, name in enumerate(atoms)}
        self._constants: dict[Term, int] = {}
        self._predicates: dict[Predicate, int] = {}

    def reserve(self, size: int) -> None:
        if self.end + size > len(self.cells):
            larger = np.zeros(2 * self.end + size + (1 << 16), np.int64)
            larger[: self.end] = self.cells[: self.end]
            self.cells = larger

    def place(self, words: Any) -> int:
        self.reserve(len(words))
        start, self.end = self.end, self.end + len(words)
        self.cells[start : self.end] = words
        return start

    def name(self, name: str, arity: int) -> int:
        if name not in self._numbers:
            self._numbers[name] = len(self.names)
            self.names.append(name)
        return c.name_cell(self._numbers[name], arity)

    def constant(self, term: Term) -> int:
        """The cell of a term with no variables."""
        if (cell := self._constants.get(term)) is None:
            if isinstance(term, tuple):
                parts = [self.name(*predicate_of(term)), *map(self.constant, term[1:])]
                cell = self.place([c.placed(part, 0) for part in parts]) << 2 | c.FIXED
            elif isinstance(term, Var):
                raise InputError(f"{term_text(term)} is a variable, where only a constant will do")
            else:
                cell = self.name(term, 0) if isinstance(term, str) else c.number_cell(term)
            self._constants[term] = cell
        return cell

    def predicate(self, predicate: Predicate) -> int:
        if predicate not in self._predicates:
            self._predicates[predicate] = self.place([0] * (2 + predicate[1]))
        return self._predicates[predicate]

    def define(self, predicate: Predicate, clauses: Sequence[Clause]) -> None:
        """In place of any earlier definition."""
        compiled = [_Translation(self, clause, c.PROCEED).words for clause in clauses]
        starts = self.place([word for words in compiled for word in words])
        addresses = starts + np.cumsum([0, *map(len, compiled)])[:-1]
        first = self.place(addresses)
        indexes = [
            self._index(addresses, [each.head[at + 1] for each in clauses]) for at in range(predicate[1])
        ]
        at = self.predicate(predicate)
        self.cells[at : at + 2 + predicate[1]] = first, first + len(clauses), *indexes

    def query(self, arguments: Sequence[Term], goals: Sequence[Term]) -> list[int]:
        """Its code, which may be put anywhere."""
        return _Translation(self, Clause(("", *arguments), (*goals,)), c.ANSWER).words

    def _index(self, addresses: Any, arguments: list[Term]) -> int:
        if len(arguments) < _LEAST_INDEXED or any(isinstance(each, Var) for each in arguments):
            return 0
        keys = np.array(
            [self.name(*predicate_of(a)) if isinstance(a, tuple) else self.constant(a) for a in arguments]
        )
        order = keys.argsort(kind="stable")
        distinct, starts = np.unique(keys[order], return_index=True)
        lists = self.place(addresses[order])
        return self.place(np.concatenate([[len(distinct)], distinct, lists + starts, [lists + len(keys)]]))

    def terms_in(self, copied: list[int]) -> Iterator[Term]:
        """Those that the machine has copied out."""
        words = iter(copied)

        def term(cell: int) -> Term:
            if c.is_number(cell):
                return c.number_in(cell)
            if c.has_tag(cell, c.VARIABLE):
                return Var(f"_#{cell}")
            name, arity = self.names[c.name_in(cell)], c.arity_in(cell)
            return (name, *[term(next(words)) for _ in range(arity)]) if arity else name

        return map(term, words)


class _Translation:
    """Of one clause."""

    def __init__(self, code: Code, clause: Clause, last: int) -> None:
        self._code, self._clause = code, clause
        self._frame: list[int] = []
        self._variables: dict[Var, int] = {}
        head = [*map(self._operand, arguments_of(clause.head))]
        body = [word for goal in clause.body for word in self._goal(goal, c.CHOICES_BEFORE)]
        self.words = [len(self._frame), *self._frame, *head, *body, last]

    def _fault(self, cause: str, near: str = "") -> InputError:
        return fault_at(self._clause.place, cause, near)

    def _slot(self) -> int:
        slot = c.FRAME_HEAD + len(self._frame)
        self._frame.append(slot << 2 | c.VARIABLE)
        return slot

    def _operand(self, term: Term) -> int:
        if isinstance(term, Var):
            if term not in self._variables:
                self._variables[term] = self._slot() << 2 | c.VARIABLE
            return self._variables[term]
        if not isinstance(term, tuple) or not any(isinstance(leaf, Var) for leaf in leaves(term)):
            return self._code.constant(term)
        parts = [self._code.name(*predicate_of(term)), *map(self._operand, term[1:])]
        self._frame += parts
        return (c.FRAME_HEAD + len(self._frame) - len(parts)) << 2 | c.STRUCTURE

    def _goal(self, goal: Term, cut: int) -> list[int]:
        """`cut` is the slot that a `!` goes back to."""
        if not isinstance(goal, str | tuple):
            raise self._fault(
                f"{term_text(goal)} cannot be called: a goal begins with a name", term_text(goal)
            )
        predicate, parts = predicate_of(goal), arguments_of(goal)
        if predicate in BUILT_IN:
            return self._built_in(predicate[0], parts, cut)
        operands = len(parts), *map(self._operand, parts)
        if predicate in self._code.foreign:
            return [c.FOREIGN, self._code.foreign[predicate], *operands]
        return [c.CALL, self._code.predicate(predicate), *operands]

    def _built_in(self, name: str, parts: Any, cut: int) -> list[int]:
        match name:
            case "true" | "fail" | "!":
                return {"true": [], "fail": [c.FAIL], "!": [c.CUT, cut]}[name]
            case ",":
                return self._goal(parts[0], cut) + self._goal(parts[1], cut)
            case ";" if predicate_of(parts[0]) == ("->", 2):
                return self._if(parts[0][1], parts[0][2], parts[1], cut)
            case ";":
                return _either(self._goal(parts[0], cut), self._goal(parts[1], cut))
            case "->" | "once":
                return self._if(parts[0], (*parts, "true")[1], "fail", cut)
            case "\\+" | "not":
                return self._if(parts[0], "fail", "true", cut)
            case "=" | "==":
                return [c.UNIFY if name == "=" else c.IDENTICAL, *map(self._operand, parts)]
            case "\\=" | "\\==":
                return self._if((_OPPOSITES[name], *parts), "fail", "true", cut)
        if name in _TYPES:
            return [c.IS_OF_TYPE, _TYPES[name], self._operand(parts[0])]
        result, formula = (parts[0], parts[1]) if name == "is" else (1.0, (name, *parts))
        if len(postfix := self._formula(formula)) > _MOST_OPERANDS:
            raise self._fault(f"a formula has at most {_MOST_OPERANDS:,} parts")
        return [c.EVALUATE, self._operand(result), len(postfix), *postfix]

    def _if(self, condition: Term, then: Term, otherwise: Term, cut: int) -> list[int]:
        before, within = self._slot(), self._slot()
        first = [c.MARK, within] * ("!" in goals_in(condition)) + self._goal(condition, within)
        first += [c.CUT, before, *self._goal(then, cut)]
        return [c.MARK, before, *_either(first, self._goal(otherwise, cut))]

    def _formula(self, term: Term) -> list[int]:
        if not isinstance(term, str | tuple) or term == "pi":
            return [self._operand(math.pi if term == "pi" else term)]
        name, arity = predicate_of(term)
        if (name, arity) not in OPERATORS:
            raise self._fault(f"{name} is not a number or an arithmetic function of {arity} arguments", name)
        operands = [word for part in term[1:] for word in self._formula(part)]
        return [*operands, c.name_cell(OPERATORS[name, arity], arity)]


def _either(first: list[int], second: list[int]) -> list[int]:
    return [c.TRY, len(first) + 4, *first, c.JUMP, len(second) + 2, *second]
