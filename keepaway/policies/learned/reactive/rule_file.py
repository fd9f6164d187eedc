"""The text of a rule policy, read and checked."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from keepaway import checks
from keepaway.checks import InputError
from keepaway.logic.problem import Background
from keepaway.logic.reading import Place
from keepaway.logic.terms import (
    NIL,
    Clause,
    Predicate,
    Term,
    as_list,
    items_of,
    predicate_of,
)
from keepaway.logic.writing import term_text
from keepaway.policies.learned.reactive.checking import ACTION, check_clauses, level_of
from keepaway.policies.learned.reactive.reactor import MANNERS, Manner
from keepaway.policies.learned.reactive.vocabulary import ALIGNED, DIRECTIONS, DISTANCES
from keepaway.policies.learned.setting import ROLE_NAMES

MOST_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class RuleFile:
    """Attributes:
    rules, background: the clauses of `action`, and the others.
    boundaries: those of the distances' and of the directions' regions.
    """

    rules: list[Clause]
    background: list[Clause]
    manner: Manner
    role: str
    boundaries: tuple[tuple[float, ...], tuple[float, ...]] = ALIGNED
    dynamic: frozenset[Predicate] = frozenset()

    @classmethod
    def read(cls, text: str, name: str) -> Self:
        if len(text) > MOST_CHARACTERS:
            raise InputError(
                f"{name} is too long for a rule file: the limit is {MOST_CHARACTERS:,} characters"
            )
        source = Background().add(text, name)
        check_clauses(source.clauses)
        if not (rules := [each for each in source.clauses if predicate_of(each.head) == ACTION]):
            raise InputError(f"{name} has no rule: one is a clause such as action(Scene, turn(40)).")
        given = {setting: _setting(setting, *entry) for setting, entry in source.settings.items()}
        background = [each for each in source.clauses if predicate_of(each.head) != ACTION]
        level = level_of(rules, background, given.get("level"))
        senses = given.get("senses", "picture" if level == "command" else "beliefs")
        usual_pace = "picture" if (senses, level) == ("picture", "command") else "cycle"
        if not (manner := Manner(senses, level, given.get("pace", usual_pace))).is_possible:
            raise source.settings["pace"][1].fault("the pace can be picture only for commands from pictures")
        of_keepers = level == "decision" and not any(
            rule.head[2] in ("dribble", "shoot", "clear") for rule in rules
        )
        return cls(
            rules,
            background,
            manner,
            given.get("role", "keeper" if of_keepers else "left"),
            (given.get("distances", ALIGNED[0]), given.get("directions", ALIGNED[1])),
            frozenset(source.dynamic),
        )

    def directives(self) -> Iterator[str]:
        yield " ".join(
            f":- set({name}, {value})." for name, value in ({"role": self.role} | vars(self.manner)).items()
        )
        for name, own, usual in zip(("distances", "directions"), self.boundaries, ALIGNED, strict=True):
            yield from [f":- set({name}, {term_text(as_list(own))})."] * (own != usual)
        yield from (f":- dynamic({term_text(name)}/{arity})." for name, arity in sorted(self.dynamic))

    def __str__(self) -> str:
        return "\n".join([*self.directives(), *map(str, self.rules + self.background), ""])


def _setting(name: str, value: Term, place: Place) -> Any:
    limits = {"distances": (len(DISTANCES) - 1, 1e-3, 1e3), "directions": (len(DIRECTIONS) - 1, -180, 180)}
    try:
        checks.choice("setting", name, ["role", *MANNERS, *limits])
        if name not in limits:
            return checks.choice(name, value, MANNERS.get(name, ROLE_NAMES))
        (items, tail), (count, low, high) = items_of(value), limits[name]
        edges = tuple(checks.number(f"each of {name}", item, low, high) for item in items)
        if tail != NIL or len(edges) != count or any(one >= other for one, other in pairwise(edges)):
            raise InputError(f"{name} must be a list of {count} rising numbers")
    except InputError as error:
        raise place.fault(str(error)) from None
    return edges
