"""Learn a theory for a problem."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from keepaway import checks
from keepaway.checks import InputError
from keepaway.logic.compiling import goals_in
from keepaway.logic.coverage import Coverage
from keepaway.logic.covering import cover, needed
from keepaway.logic.describing import describe
from keepaway.logic.modes import CONSTANT, Mode
from keepaway.logic.problem import SETTING_NAMES, Problem, read_problem
from keepaway.logic.prover import DEEPEST, Bits, bits_of, troubles_of
from keepaway.logic.reduction import Judge
from keepaway.logic.settings import Settings, Watch
from keepaway.logic.subsumption import without_subsumed
from keepaway.logic.terms import Clause, Term, Var, match, predicate_of
from keepaway.logic.writing import term_text

METHODS = ("progol", "descriptive")
_CONSTRAINT = ("aleph_false", 0)


class Rule(NamedTuple):
    """With the examples that it covers."""

    clause: Clause
    positives: int
    negatives: int


@dataclass(frozen=True)
class Theory:
    """`str` gives it as Prolog.

    Attributes:
        positives, negatives: how many of each the rules cover together, and how many there are.
        limits: those that the search met, in words.
    """

    rules: list[Rule]
    positives: tuple[int, int]
    negatives: tuple[int, int]
    seconds: float
    limits: list[str]

    @property
    def accuracy(self) -> float:
        right = self.positives[0] + self.negatives[1] - self.negatives[0]
        return right / (self.positives[1] + self.negatives[1])

    def __str__(self) -> str:
        lines = [
            f"{rule.clause}  % {rule.positives:,} positive, {rule.negatives:,} negative"
            for rule in self.rules
        ]
        total = "% Together they cover {:,} of {:,} positives and {:,} of {:,} negatives: accuracy {:.3f}."
        return "\n".join([*lines, total.format(*self.positives, *self.negatives, self.accuracy)])

    def report(self) -> dict[str, Any]:
        rules = [rule._asdict() | {"clause": str(rule.clause)} for rule in self.rules]
        return vars(self) | {"rules": rules, "accuracy": self.accuracy}


def induce(
    problem: Problem | str | PathLike[str],
    method: str = "progol",
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
    **settings: Any,
) -> Theory:
    """Learn rules for a problem, or for Aleph's files of one. See docs/prolog.md.

    Args:
        method: "progol" for a few rules that cover the positives, or "descriptive" for all strong rules.
        seed: settles the random examples of `evalfn="posonly"`.
        settings: in place of the problem's own.
    """
    checks.choice("method", method, METHODS)
    own = problem if isinstance(problem, Problem) else read_problem(problem)
    chosen = replace(
        own.settings, **{checks.choice("setting", name, SETTING_NAMES): settings[name] for name in settings}
    )
    if not own.positives:
        raise InputError("there are no positive examples to learn from")
    learner = _Learner(own, chosen, np.random.default_rng(checks.seed(seed)))
    learner.prover.ask("true")  # Compile ahead of the clock.
    began, watch = time.perf_counter(), Watch(chosen.seconds, progress)
    for head, places in learner.heads().items():
        learner.learn(head, places, method, watch)
    rules, covered = learner.pruned(method == "progol")
    for limit in (limits := watch.limits + troubles_of(learner.prover.worker)):
        logging.getLogger("keepaway").warning(limit)
    counts = learner.counts(covered)
    totals = (counts[0], len(own.positives)), (counts[1], len(own.negatives))
    return Theory(rules, *totals, time.perf_counter() - began, limits)


class _Learner:
    """Rules that are called join the program while they are tried, and for good once they are kept."""

    def __init__(self, problem: Problem, settings: Settings, rng: np.random.Generator) -> None:
        self._problem, self._settings, self._rng, self.prover = problem, settings, rng, problem.prover()
        self._examples, self._theory = problem.positives + problem.negatives, list[Clause]()
        self._positives: Bits = (1 << len(problem.positives)) - 1
        self._table = self.prover.table([(example,) for example in self._examples])

    def heads(self) -> dict[Mode, list[int]]:
        """The examples that fit each head mode. A positive one goes to the first."""
        modes, count = self._problem.background.head_modes, len(self._problem.positives)
        found: dict[Mode, list[int]] = {}
        for at, example in enumerate(self._examples):
            fitting = [mode for mode in modes if match(mode.goal, example, {})]
            if not fitting:
                raise InputError(f"no modeh fits the example {term_text(example):.80}")
            for mode in fitting[: 1 if at < count else None]:
                if at < count or mode in found:
                    found.setdefault(mode, []).append(at)
        return found

    def learn(self, head: Mode, places: list[int], method: str, watch: Watch) -> None:
        settings, modes = self._settings, self._problem.background.modes_for(head)
        rows = [_values(head, self._examples[at]) for at in places]
        count = sum(at < len(self._problem.positives) for at in places)
        if settings.evalfn == "posonly":
            rows[count:] = self._random_rows(head, rows[:count])
        coverage, positives = Coverage(self.prover, head, self.prover.table(rows)), (1 << count) - 1
        if method == "descriptive":
            self._theory += _descriptions(coverage, modes, rows, count, settings, watch)
            return
        judge = Judge(lambda clause, among: self._proved_with(clause, coverage, among), self._is_consistent)
        is_called = head.predicate in {mode.predicate for mode in modes} or _CONSTRAINT in self.prover.clauses
        negatives = coverage.everything ^ positives
        rules = cover(
            coverage,
            modes,
            rows.__getitem__,
            positives,
            negatives,
            settings,
            watch,
            judge if is_called else None,
        )
        for clause in filter(None, rules):
            self._theory.append(clause)
            self._define(clause.head, [])
            if is_called:
                coverage.forget()

    def _random_rows(self, head: Mode, rows: list[list[Term]]) -> list[list[Term]]:
        """For each choice of the head's constants, the other slots are drawn from the examples."""
        drawn = self._rng.integers(len(rows), size=(self._settings.gsamplesize, len(head.slots))).tolist()
        fixed = [at for at, slot in enumerate(head.slots) if slot.sign == CONSTANT]
        classes = {tuple(row[at] for at in fixed): row for row in rows}.values()
        return [
            [(own if at in fixed else rows[pick])[at] for at, pick in enumerate(picks)]
            for own in classes
            for picks in drawn
        ]

    def _define(self, head: Term, more: Sequence[Clause]) -> None:
        predicate = predicate_of(head)
        own = [clause for clause in (*self._theory, *more) if predicate_of(clause.head) == predicate]
        self.prover.code.define(predicate, [*self.prover.clauses.get(predicate, ()), *own])

    @contextmanager
    def _trying(self, clause: Clause, facts: Sequence[Term] = ()) -> Iterator[None]:
        """Many a candidate recurses for ever, which is no trouble to tell of."""
        worker, troubles = self.prover.worker, self.prover.worker.troubles
        self._define(clause.head, [*map(Clause, facts), clause])
        worker.deepest = self._settings.depth
        yield
        worker.deepest, worker.troubles = DEEPEST, troubles
        self._define(clause.head, [])

    def _proved_with(self, clause: Clause, coverage: Coverage, rows: Bits) -> Bits:
        with self._trying(clause):
            return self.prover.proved(
                self.prover.code.query(coverage.variables, clause.body), coverage.table, rows
            )

    def _is_consistent(self, clause: Clause) -> bool:
        if _CONSTRAINT not in self.prover.clauses:
            return True
        with self._trying(clause, self._problem.positives):
            return not self.prover.proved(
                self.prover.code.query([], [_CONSTRAINT[0]]), self.prover.table([()]), 1
            )

    def counts(self, covered: Bits) -> tuple[int, int]:
        return (covered & self._positives).bit_count(), (covered & ~self._positives).bit_count()

    def pruned(self, drops_overlaps: bool) -> tuple[list[Rule], Bits]:
        """The rules that are not redundant, and all that they cover."""
        clauses, everything = without_subsumed(self._theory), (1 << len(self._examples)) - 1
        heads = {predicate_of(clause.head) for clause in clauses}
        recurses = any(
            predicate_of(goal) in heads for each in clauses for part in each.body for goal in goals_in(part)
        )
        self.prover.worker.deepest = self._settings.depth if recurses else DEEPEST
        queries = (self.prover.code.query([clause.head], clause.body) for clause in clauses)
        covers = [self.prover.proved(query, self._table, everything) for query in queries]
        kept = (
            needed([bits & self._positives for bits in covers]) if drops_overlaps and not recurses else None
        )
        places = range(len(clauses)) if kept is None else kept
        rules = [Rule(clauses[at].tidied(), *self.counts(covers[at])) for at in places]
        return rules, reduce(or_, (covers[at] for at in places), 0)


def _values(head: Mode, example: Term) -> list[Term]:
    bindings: dict[Var, Term] = {}
    match(head.goal, example, bindings)
    return [bindings[slot.variable] for slot in head.slots]


def _descriptions(
    coverage: Coverage,
    modes: Sequence[Mode],
    rows: list[list[Term]],
    count: int,
    settings: Settings,
    watch: Watch,
) -> list[Clause]:
    """Each choice of the head's constants is a class. The first `count` rows are the positives."""
    mode = coverage.head
    heads = [
        mode.literal(
            mode.slots,
            [
                v if s.sign == CONSTANT else own
                for s, v, own in zip(mode.slots, row, coverage.variables, strict=True)
            ],
        )
        for row in rows
    ]
    distinct = [*dict.fromkeys(heads[:count])]
    classes = [bits_of(np.array([head == each for head in heads[:count]])) for each in distinct]
    return [
        Clause(distinct[rule.label], rule.goals)
        for rule in describe(coverage, modes, classes, settings, watch)
    ]
