"""Answer queries about a program, one at a time or for thousands of examples at once."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.checks import InputError, nearest_names
from keepaway.logic.compiling import BUILT_IN, Code, goals_in
from keepaway.logic.kernels.cells import BAD_ARITHMETIC, TOO_DEEP, TOO_LONG, Cells, Worker
from keepaway.logic.kernels.machine import Facts, prove
from keepaway.logic.reading import fault_at, parse, parse_term
from keepaway.logic.terms import Clause, Predicate, Term, Var, predicate_of, variables_in
from keepaway.plugs import Plug
from keepaway.records import zeros

MOST_STEPS = 1_000_000  # Of one proof.
DEEPEST = 1_000
MOST_ANSWERS = 1_000  # To one call, while learning.

_ROOM = 1 << 21  # Cells, for a proof. Memory that is not touched costs nothing.
_MOST_COPIED = 1 << 26
_LIBRARY = """
member(X, [X|_]).
member(X, [_|Rest]) :- member(X, Rest).
memberchk(X, List) :- once(member(X, List)).
append([], List, List).
append([X|Front], Back, [X|List]) :- append(Front, Back, List).
select(X, [X|Rest], Rest).
select(X, [Y|List], [Y|Rest]) :- select(X, List, Rest).
length([], 0).
length([_|Rest], N) :- length(Rest, M), N is M + 1.
between(Low, High, Low) :- Low =< High.
between(Low, High, X) :- Low < High, Next is Low + 1, between(Next, High, X).
"""

Bits = int  # A set of rows.


@dataclass(frozen=True)
class Foreign:
    """Predicates that compiled code answers, from an array of facts.

    Attributes:
        plug: an entry of (own, question, facts).
        atoms: those that it knows by their numbers.
    """

    predicates: Mapping[Predicate, int]
    atoms: Sequence[str]
    plug: Plug
    facts: Facts


@cache
def _library() -> dict[Predicate, list[Clause]]:
    return by_predicate(parse(_LIBRARY).clauses)


def by_predicate(clauses: Iterable[Clause]) -> dict[Predicate, list[Clause]]:
    found: dict[Predicate, list[Clause]] = {}
    for clause in clauses:
        found.setdefault(predicate_of(clause.head), []).append(clause)
    return found


def bits_of(flags: NDArray[np.bool_]) -> Bits:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def flags_of(bits: Bits, count: int) -> NDArray[np.bool_]:
    return np.unpackbits(_bytes_of(bits, count), count=count, bitorder="little").view(bool)


def _bytes_of(bits: Bits, count: int) -> NDArray[np.uint8]:
    return np.frombuffer(bytearray(bits.to_bytes(count + 7 >> 3, "little")), np.uint8)


class Prover:
    """Args:
    program: Prolog text, or clauses.
    declared: predicates that may be called although they have no clauses.
    """

    def __init__(
        self,
        program: str | Iterable[Clause],
        declared: Collection[Predicate] = (),
        foreign: Foreign | None = None,
    ) -> None:
        own = by_predicate(parse(program).clauses if isinstance(program, str) else program)
        self.clauses, self._foreign = _library() | own, foreign
        self.code = Code(foreign.atoms if foreign else (), foreign.predicates if foreign else {})
        self.known = {*BUILT_IN, *self.clauses, *declared, *self.code.foreign}
        self._workers, self._answers = zeros(Worker, 1), np.zeros(1 << 14, np.int64)
        self.worker.deepest, self.worker.most_steps = DEEPEST, MOST_STEPS
        self.facts = foreign.facts if foreign else np.zeros(0, np.float32)
        if foreign:
            foreign.plug.plug_into(self.worker.foreign)
        for predicate, clauses in self.clauses.items():
            if predicate in BUILT_IN or predicate in self.code.foreign:
                hint = "; is there a comma where a full stop or :- belongs?" * (predicate == (",", 2))
                raise fault_at(
                    clauses[0].place, f"{_named(predicate)} is built in, and cannot be defined{hint}"
                )
            for clause in clauses:
                self.check_goals(clause.body, clause.place)
            self.code.define(predicate, clauses)

    @property
    def worker(self) -> Any:
        return self._workers[0]

    def check_goals(self, goals: Iterable[Term], place: Any = None) -> None:
        for name, arity in (predicate_of(goal) for each in goals for goal in goals_in(each)):
            if (name, arity) not in self.known and isinstance(name, str):
                names = [_named(each) for each in self.known if not each[0].startswith("$")]
                hint = nearest_names(_named((name, arity)), names).strip()
                raise fault_at(
                    place, f"there is no predicate {_named((name, arity))}{'; ' * bool(hint)}{hint}", name
                )

    def ask(self, query: str | Term, most: int = MOST_ANSWERS) -> list[dict[str, Term]]:
        """The answers in Prolog's order, each with the values of the query's variables."""
        goal = parse_term(query) if isinstance(query, str) else query
        self.check_goals([goal])
        asked = [each for each in variables_in(goal) if not each.name.startswith("_")]
        (answers,) = self.answers([goal], [], asked, self.table([()]), most)
        for text in troubles_of(self.worker):
            logging.getLogger("keepaway").warning(text)
        return [
            {variable.name: value for variable, value in zip(asked, each, strict=True)} for each in answers
        ]

    def table(self, rows: Sequence[Sequence[Term]]) -> Cells:
        """Rows of constants, as queries take their inputs."""
        cells = [[*map(self.code.constant, row)] for row in rows]
        return np.array(cells, np.int64).reshape(len(rows), len(rows[0]) if rows else 0)

    def proved(self, query: list[int], inputs: Cells, rows: Bits) -> Bits:
        """Those of `rows` for which a query with no outputs holds."""
        return int.from_bytes(self.run(query, inputs, 0, rows, 1)[0].tobytes(), "little")

    def answers(
        self, goals: Sequence[Term], given: Sequence[Var], asked: Sequence[Var], inputs: Cells, most: int
    ) -> list[list[tuple[Term, ...]]]:
        """For each row of `inputs`, which has the values of `given`."""
        query = self.code.query([*given, *asked], goals)
        _, counts, copied = self.run(query, inputs, len(asked), (1 << len(inputs)) - 1, most)
        terms = self.code.terms_in(copied.tolist())
        return [[tuple([next(terms) for _ in asked]) for _ in range(count)] for count in counts.tolist()]

    def run(
        self, query: list[int], inputs: Cells, outputs: int, rows: Bits, most: int
    ) -> tuple[Any, Any, Cells]:
        """The rows that hold as bytes, the number of answers of each, and all their outputs."""
        code, counts = self.code, np.zeros(len(inputs), np.int32)
        code.reserve(_ROOM + 4 * len(query))
        free = self._workers["free"] = code.end + len(query)
        code.cells[code.end : free] = query
        while True:
            flags = _bytes_of(rows, len(inputs))
            arguments = self.facts, code.end, inputs, outputs, flags, most, counts, self._answers
            if (end := prove(code.cells, self._workers, *arguments)) >= 0:
                return flags, counts, self._answers[:end]
            if len(self._answers) >= _MOST_COPIED:
                raise InputError(
                    f"a query's answers have over {_MOST_COPIED:,} parts: lower its mode's recall"
                )
            self._answers = np.zeros(8 * len(self._answers), np.int64)


def troubles_of(worker: Any) -> list[str]:
    """Those that it has met since this was last asked."""
    texts = {
        TOO_LONG: f"Some proofs met the limit of {worker.most_steps:,} steps, and count as failed.",
        TOO_DEEP: f"Some calls were over {worker.deepest:,} deep, and failed: is a recursion endless?",
        BAD_ARITHMETIC: "Some arithmetic had no result, and failed: a variable was not a number yet, "
        "or a function was outside its domain.",
    }
    met, worker.troubles = worker.troubles, 0
    return [text for bit, text in texts.items() if met & bit]


def _named(predicate: Predicate) -> str:
    return "{}/{}".format(*predicate)
