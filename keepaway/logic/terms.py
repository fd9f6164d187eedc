"""Terms and clauses. An atom is a `str`, a number a `float` or `int`, and `f(a, 1)` is `("f", "a", 1)`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar
from weakref import WeakValueDictionary

NIL, CONS = "[]", "[|]"


class Var:
    """There is one for each name, so they compare and hash by identity, which is quick."""

    __slots__ = ("__weakref__", "name")
    _named: ClassVar[WeakValueDictionary[str, "Var"]] = WeakValueDictionary()
    name: str

    def __new__(cls, name: str) -> "Var":
        new = super().__new__(cls)
        new.name = name
        return cls._named.setdefault(name, new)

    def __reduce__(self) -> tuple[Any, ...]:
        return Var, (self.name,)

    def __repr__(self) -> str:
        return self.name


Term = Any  # A `Var`, an atom, a number, or a tuple of a name and terms.
Predicate = tuple[str, int]  # Its name and arity.


@dataclass(frozen=True)
class Clause:
    """`place` tells where it was read, for messages."""

    head: Term
    body: tuple[Term, ...] = ()
    place: Any = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        from keepaway.logic.writing import clause_text  # It imports this module.

        return clause_text(self)

    def renamed(self, names: Mapping[Var, Term]) -> "Clause":
        return Clause(substitute(self.head, names), tuple(substitute(goal, names) for goal in self.body))

    def tidied(self) -> "Clause":
        """With the variables A, B, and so on."""
        letters = (Var(chr(ord("A") + at % 26) + str(at // 26 or "")) for at in range(10**6))
        return self.renamed(dict(zip(variables_in(self.head, *self.body), letters, strict=False)))


def predicate_of(goal: Term) -> Predicate:
    return (goal[0], len(goal) - 1) if isinstance(goal, tuple) else (goal, 0)


def arguments_of(goal: Term) -> tuple[Term, ...]:
    return goal[1:] if isinstance(goal, tuple) else ()


def leaves(term: Term) -> Iterator[Term]:
    """From left to right."""
    waiting = [term]
    while waiting:
        if isinstance(part := waiting.pop(), tuple):
            waiting += part[:0:-1]
        else:
            yield part


def variables_in(*terms: Term) -> list[Var]:
    """Each once, in the order met."""
    return [*{leaf: None for leaf in leaves(("", *terms)) if isinstance(leaf, Var)}]


def substitute(term: Term, bindings: Mapping[Var, Term]) -> Term:
    if isinstance(term, tuple):
        return (term[0], *[substitute(part, bindings) for part in term[1:]])
    return bindings.get(term, term)


def match(pattern: Term, term: Term, bindings: dict[Var, Term]) -> bool:
    """Extend `bindings` so that they make `pattern` into `term`, whose own variables stay as they are."""
    if isinstance(pattern, Var):
        return bool(bindings.setdefault(pattern, term) == term)
    if isinstance(pattern, tuple) and predicate_of(pattern) == predicate_of(term):
        return all(match(one, other, bindings) for one, other in zip(pattern[1:], term[1:], strict=True))
    return bool(pattern == term)


def conjuncts(goal: Term) -> tuple[Term, ...]:
    found = list[Term]()
    while predicate_of(goal) == (",", 2):
        found += conjuncts(goal[1])
        goal = goal[2]
    return (*found, goal)


def conjunction(goals: Sequence[Term]) -> Term:
    return _chained(",", goals[:-1], goals[-1]) if goals else "true"


def as_list(items: Sequence[Term], tail: Term = NIL) -> Term:
    return _chained(CONS, items, tail)


def items_of(term: Term) -> tuple[list[Term], Term]:
    """Those of a list, and its tail."""
    items = []
    while predicate_of(term) == (CONS, 2):
        items.append(term[1])
        term = term[2]
    return items, term


def _chained(name: str, items: Sequence[Term], last: Term) -> Term:
    for item in reversed(items):
        last = (name, item, last)
    return last


def components(goals: Iterable[Term], given: Iterable[Var]) -> list[tuple[Term, ...]]:
    """Split goals into groups that share no variable but the `given`, and so can be proved apart."""
    listed, known, groups = [*goals], set(given), list[tuple[set[Var], list[int]]]()
    for at, goal in enumerate(listed):
        own = set(variables_in(goal)) - known
        linked = [group for group in groups if group[0] & own]
        groups = [group for group in groups if not group[0] & own]
        places = sorted(place for group in linked for place in group[1])
        groups.append((own.union(*(group[0] for group in linked)), [*places, at]))
    return [tuple(listed[at] for at in places) for places in sorted(places for _, places in groups)]
