"""Theta-subsumption (Plotkin 1970)."""

from collections.abc import Sequence

from keepaway.logic.terms import Clause, Term, Var, components, match, predicate_of

_MOST_TRIES = 100_000


def subsumes(general: Clause, specific: Clause) -> bool:
    """Whether some substitution makes `general` a part of `specific`.

    The problem is NP-complete, so after 100,000 tries the answer is no.
    """
    bindings: dict[Var, Term] = {}
    if not match(general.head, specific.head, bindings):
        return False
    targets: dict[object, list[Term]] = {}
    for goal in specific.body:
        targets.setdefault(predicate_of(goal), []).append(goal)
    tries = iter(range(_MOST_TRIES))

    def embeds(goals: Sequence[Term], known: dict[Var, Term]) -> bool:
        if not goals:
            return True
        for target, _ in zip(targets.get(predicate_of(goals[0]), ()), tries, strict=False):
            if match(goals[0], target, more := dict(known)) and embeds(goals[1:], more):
                return True
        return False

    return all(embeds(group, bindings) for group in components(general.body, bindings))


def without_subsumed(clauses: Sequence[Clause]) -> list[Clause]:
    """Of two that subsume each other, the first stays."""
    kept: list[Clause] = []
    for clause in clauses:
        if not any(subsumes(other, clause) for other in kept):
            kept = [*(other for other in kept if not subsumes(clause, other)), clause]
    return kept
