"""Descriptive induction: every strong rule, level by level, as in WARMR (Dehaspe 1999) and CARMR.

A query falls into connected components in one way only. So the frequent components are grown first, and then
their frequent sets, by ANDing bitsets. As in CARMR, a query that settles its class is not refined.
"""

from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple

from keepaway.logic.coverage import Coverage
from keepaway.logic.modes import Mode
from keepaway.logic.prover import Bits
from keepaway.logic.queries import Query, refinements
from keepaway.logic.settings import Settings, Watch
from keepaway.logic.terms import Term, Var, substitute


class Strong(NamedTuple):
    label: int
    goals: tuple[Term, ...]
    positives: int
    negatives: int


class _Part(NamedTuple):
    """A component. `general` has the rows of the query that it was grown from."""

    query: Query
    rows: Bits
    general: Bits


def describe(
    coverage: Coverage, modes: Sequence[Mode], classes: Sequence[Bits], settings: Settings, watch: Watch
) -> list[Strong]:
    """Those with `minpos` examples of a class and a confidence of `minacc`, that pass the chi-squared test.

    The most compressive come first.
    """
    parts, found = _frequent_parts(coverage, modes, classes, settings, watch.part(0, 2)), []
    for label, positives in enumerate(classes):
        (own_watch := watch.part(label, len(classes))).progress(0.0)
        for own, rows in _strong_sets(parts, positives, coverage.everything, settings, own_watch):
            right = (rows & positives).bit_count()
            found.append(Strong(label, _goals(own), right, rows.bit_count() - right))
    return sorted(found, key=lambda rule: rule.negatives + len(rule.goals) - rule.positives)


def _frequent_parts(
    coverage: Coverage, modes: Sequence[Mode], classes: Sequence[Bits], settings: Settings, watch: Watch
) -> list[_Part]:
    """Of those that cover the same examples, only the first is kept."""
    everything = coverage.everything
    level, parts = [_Part(Query(), everything, everything)], dict[Bits, _Part]()
    for _ in range(settings.clauselength - 1):
        grown, tried = [], 0
        for part in level:
            if tried >= settings.nodes or watch.is_over():
                break
            for query in refinements(coverage, modes, part.query, part.rows):
                rows, tried = coverage.of(query.goals, part.rows), tried + 1
                if any((rows & own).bit_count() >= max(1, settings.minpos) for own in classes):
                    is_new = rows not in parts and rows != everything
                    new = _Part(query, rows, part.rows)
                    parts |= {rows: new} if is_new else {}
                    # One that tells nothing yet may still lead on through its new variables.
                    grown += [new] * bool(
                        query.variables and (is_new or query.variables != part.query.variables)
                    )
        level = sorted(grown, key=lambda part: -max(_promise(part.rows, own) for own in classes))
    return [*parts.values()]


def _promise(rows: Bits, positives: Bits) -> float:
    """F1, which decides what is refined where there are too many."""
    return 2 * (rows & positives).bit_count() / (rows.bit_count() + positives.bit_count())


def _strong_sets(
    parts: list[_Part], positives: Bits, everything: Bits, settings: Settings, watch: Watch
) -> Iterator[tuple[list[_Part], Bits]]:
    least = max(1, settings.minpos)
    parts = sorted(
        (part for part in parts if (part.rows & positives).bit_count() >= least),
        key=lambda part: -_promise(part.rows, positives),
    )
    # With one degree of freedom, chi-squared is a squared normal. The level is shared among the parts tried.
    level_of_test = min(0.5, max(1e-15, settings.significance / max(1, len(parts))))
    critical = NormalDist().inv_cdf(1 - level_of_test) ** 2 * (settings.significance < 1)
    level: list[tuple[tuple[int, ...], Bits, int]] = [((), everything, 1)]
    settled: list[Bits] = []
    while level:
        grown, tried = [], 0
        for places, rows, length in level:
            if tried >= settings.nodes or watch.is_over():
                break
            for at in range(places[-1] + 1 if places else 0, len(parts)):
                both, longer, tried = rows & parts[at].rows, length + len(parts[at].query.goals), tried + 1
                right = (both & positives).bit_count()
                if right < least or both == rows or longer > settings.clauselength:
                    continue
                if any(both & each == both for each in settled):
                    continue
                own = [parts[place] for place in (*places, at)]
                if right < settings.minacc * both.bit_count() or both.bit_count() - right > settings.noise:
                    grown.append(((*places, at), both, longer))
                elif all(_chi_squared(both, each, positives) >= critical for each in _wider(own, everything)):
                    settled.append(both)
                    yield own, both
        level = sorted(grown, key=lambda each: -_promise(each[1], positives))


def _wider(parts: list[_Part], everything: Bits) -> Iterator[Bits]:
    """The rows of each generalisation by one step."""
    for at, part in enumerate(parts):
        rest = everything
        for other in parts[:at] + parts[at + 1 :]:
            rest &= other.rows
        yield rest
        yield rest & part.general


def _chi_squared(rows: Bits, wider: Bits, positives: Bits) -> float:
    """Of whether a class is commoner in `rows` than in the rest of `wider`. 0 if it is rarer."""
    inside, total = rows.bit_count(), wider.bit_count()
    right, all_right = (rows & positives).bit_count(), (wider & positives).bit_count()
    excess = right * total - inside * all_right
    return (
        total * excess**2 / (inside * (total - inside) * all_right * (total - all_right))
        if excess > 0
        else 0.0
    )


def _goals(parts: list[_Part]) -> tuple[Term, ...]:
    return tuple(
        substitute(goal, {variable: Var(f"{variable.name}_{at}") for variable, _ in part.query.variables})
        for at, part in enumerate(parts)
        for goal in part.query.goals
    )
