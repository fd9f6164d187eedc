"""The search for the best clause among the subsets of a bottom clause (Muggleton 1995)."""

import heapq
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from keepaway.logic.coverage import Component, Coverage
from keepaway.logic.prover import Bits
from keepaway.logic.saturation import Bottom
from keepaway.logic.settings import Settings, Watch
from keepaway.logic.terms import Clause, predicate_of

_NODES_PER_GLANCE = 64  # At the clock.


class Node(NamedTuple):
    """Attributes:
    steps: its literals' places in the bottom clause.
    groups: for each component with variables of its own, those and its literals' places.
    bound: the variables that have values.
    """

    steps: tuple[int, ...]
    groups: tuple[tuple[int, tuple[int, ...]], ...]
    bound: int
    positives: Bits
    negatives: Bits


class Judge(NamedTuple):
    """What only the whole program can tell of a clause.

    Attributes:
        covered: the rows that it proves among some, for one that calls its own head.
        is_consistent: whether the integrity constraints hold with it.
    """

    covered: Callable[[Clause, Bits], Bits]
    is_consistent: Callable[[Clause], bool]


class Reduction:
    """Under the score "posonly", the negatives are a random sample."""

    def __init__(self, coverage: Coverage, bottom: Bottom, settings: Settings, judge: Judge | None) -> None:
        self._coverage, self._bottom, self._settings, self._judge = coverage, bottom, settings, judge
        self._components: dict[tuple[int, ...], Component] = {}
        calls_head = (predicate_of(step.literal.goal) == coverage.head.predicate for step in bottom.steps)
        self._recursive = {at for at, calls in enumerate(calls_head) if calls and judge}
        self._best: Node | None = None
        # A rule must do better than the example as a fact.
        self._best_score = -math.inf if settings.evalfn == "posonly" else 1.0
        self.nodes = 0

    def best(self, positives: Bits, negatives: Bits, watch: Watch) -> tuple[Clause, Bits] | None:
        """With the positives that it covers."""
        settings, root = self._settings, Node((), (), self._bottom.given, positives, negatives)
        self._consider(root, positives.bit_count())
        agenda: list[tuple[float, float, int, Node]] = [(0.0, 0.0, 0, root)]
        while agenda and self.nodes < settings.nodes and not watch.is_over():
            for node, count in self._children(heapq.heappop(agenda)[-1]):
                self.nodes += 1
                score, length = self._consider(node, count), len(node.steps) + 1
                if length < settings.clauselength and self._score(count, 0, length + 1) > self._best_score:
                    keys = {"bf": (length, -score), "df": (-length, -score), "heuristic": (-score, length)}
                    heapq.heappush(agenda, (*keys[settings.search], self.nodes, node))
                if self.nodes >= settings.nodes or (self.nodes % _NODES_PER_GLANCE == 0 and watch.is_over()):
                    break
        return self._best and (self._clause(self._best.steps), self._best.positives)

    def _score(self, positives: int, negatives: int, length: int) -> float:
        if self._settings.evalfn == "posonly":
            return math.log(positives / (negatives + 1)) - length / positives
        return positives - negatives - (length - 1) * (self._settings.evalfn == "compression")

    def _consider(self, node: Node, positives: int) -> float:
        settings, negatives = self._settings, node.negatives.bit_count()
        score = self._score(positives, negatives, len(node.steps) + 1)
        if (
            score > self._best_score
            and positives >= settings.minpos
            and not self._bottom.wanted & ~node.bound
        ):
            is_accurate = negatives <= settings.noise and positives >= settings.minacc * (
                positives + negatives
            )
            if (is_accurate or settings.evalfn == "posonly") and (
                not self._judge or self._judge.is_consistent(self._clause(node.steps))
            ):
                self._best, self._best_score = node, score
        return score

    def _children(self, node: Node) -> Iterator[tuple[Node, int]]:
        """Those that could lead to a better clause, with their counts of positives."""
        steps, length, least = self._bottom.steps, len(node.steps) + 2, max(1, self._settings.minpos)
        if (
            length > self._settings.clauselength
            or self._score(node.positives.bit_count(), 0, length) <= self._best_score
        ):
            return
        for at in range(node.steps[-1] + 1 if node.steps else 0, len(steps)):
            _, needs, gives, links = steps[at]
            if needs & ~node.bound:
                continue
            places, groups, own = (at,), node.groups, (*node.steps, at)
            if links:
                places, groups = _joined(groups, links, at)
            among = self._among(own) if self._recursive.intersection(own) else self._component(places).among
            count = (positives := among(node.positives)).bit_count()
            if count < least or self._score(count, 0, length) <= self._best_score:
                continue
            negatives = among(node.negatives)
            if links or gives or negatives != node.negatives or self._judge:
                yield Node(own, groups, node.bound | gives, positives, negatives), count

    def _component(self, places: tuple[int, ...]) -> Component:
        if (found := self._components.get(places)) is None:
            literals = [self._bottom.steps[at].literal for at in places]
            found = self._components[places] = self._coverage.component(literals)
        return found

    def _among(self, places: tuple[int, ...]) -> Callable[[Bits], Bits]:
        judge, clause = self._judge, self._clause(places)
        assert judge
        return lambda rows: judge.covered(clause, rows)

    def _clause(self, places: tuple[int, ...]) -> Clause:
        mode, bottom = self._coverage.head, self._bottom
        return Clause(
            mode.literal(mode.slots, bottom.head), tuple(bottom.steps[at].literal.goal for at in places)
        )


def _joined(groups: tuple[tuple[int, tuple[int, ...]], ...], links: int, at: int) -> tuple:  # type: ignore[type-arg]
    """The component that a new literal is in, and all the groups."""
    places: tuple[int, ...] = ()
    apart = []
    for group in groups:
        if group[0] & links:
            links, places = links | group[0], (tuple(sorted(places + group[1])) if places else group[1])
        else:
            apart.append(group)
    places += (at,)
    return places, (*apart, (links, places))
