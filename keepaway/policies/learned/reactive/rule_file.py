"""The text of a rule policy, read and checked."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from keepaway import checks
from keepaway.checks import InputError, nearest_names
from keepaway.logic.compiling import ARITHMETIC, goals_in
from keepaway.logic.problem import Background
from keepaway.logic.reading import Place
from keepaway.logic.terms import (
    NIL,
    Clause,
    Predicate,
    Term,
    Var,
    as_list,
    items_of,
    predicate_of,
    variables_in,
)
from keepaway.logic.writing import term_text
from keepaway.policies.learned.reactive import choices as c
from keepaway.policies.learned.reactive.reactor import MANNERS, Manner
from keepaway.policies.learned.reactive.scene import CALLS, CONCEPTS, MATES, OPPONENTS, THINGS
from keepaway.policies.learned.reactive.vocabulary import ALIGNED, DIRECTIONS, DISTANCES, PREDICATES, derived
from keepaway.sim.commands import CATCH, DASH, KICK, NOTHING, TACKLE, TURN
from keepaway.sim.task import GAMES, KEEPAWAY, SOCCER

ACTION = ("action", 2)
MOST_CHARACTERS = 2_000_000

_ARITIES = {DASH: (1, 2), TURN: (1,), KICK: (2,), TACKLE: (1,), CATCH: (1,), NOTHING: (0,)}
COMMAND_FORMS = {(c.COMMANDS[kind], arity): kind for kind, arities in _ARITIES.items() for arity in arities}
DECISION_FORMS = {(name, int(kind == c.PASS)): kind for kind, name in c.DECISIONS.items()}
MATE_NAMES = THINGS[MATES:OPPONENTS]

_NUMBERS: tuple[str, ...] = ()
# For each argument after the scene, the atoms that it can be.
_ATOMS_OF: dict[Predicate, Any] = {
    (name, arity): [*[THINGS] * (arity - 2), _NUMBERS] for name, arity in (*PREDICATES, ("separation", 4))
}
_ATOMS_OF |= {(name, 2): [THINGS] for name in ("seen", "not_seen", "numbered")}
_ATOMS_OF |= {
    ("dist_region", 4): [THINGS, THINGS, DISTANCES],
    ("dir_region", 4): [THINGS, THINGS, DIRECTIONS],
}
_ATOMS_OF |= {
    ("sees", 3): [CONCEPTS, THINGS],
    ("heard", 2): [CALLS],
    ("last_action", 3): [c.KIND_NAMES, _NUMBERS],
}


@dataclass(frozen=True)
class RuleFile:
    """Attributes:
    rules, background: the clauses of `action`, and the others.
    boundaries: those of the distances' and of the directions' regions.
    """

    rules: list[Clause]
    background: list[Clause]
    manner: Manner
    game: str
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
        level = _level_of(rules, given.get("level"))
        senses = given.get("senses", "picture" if level == "command" else "beliefs")
        usual_pace = "picture" if (senses, level) == ("picture", "command") else "cycle"
        if not (manner := Manner(senses, level, given.get("pace", usual_pace))).is_possible:
            raise source.settings["pace"][1].fault("the pace can be picture only for commands from pictures")
        of_keepers = all(predicate_of(rule.head[2])[0] in ("hold", "pass") for rule in rules)
        return cls(
            rules,
            [each for each in source.clauses if predicate_of(each.head) != ACTION],
            manner,
            given.get("game", KEEPAWAY if of_keepers else SOCCER),
            (given.get("distances", ALIGNED[0]), given.get("directions", ALIGNED[1])),
            frozenset(source.dynamic),
        )

    def directives(self) -> Iterator[str]:
        yield " ".join(
            f":- set({name}, {value})." for name, value in ({"game": self.game} | vars(self.manner)).items()
        )
        for name, own, usual in zip(("distances", "directions"), self.boundaries, ALIGNED, strict=True):
            yield from [f":- set({name}, {term_text(as_list(own))})."] * (own != usual)
        yield from (f":- dynamic({term_text(name)}/{arity})." for name, arity in sorted(self.dynamic))

    def __str__(self) -> str:
        return "\n".join([*self.directives(), *map(str, self.rules + self.background), ""])


def _setting(name: str, value: Term, place: Place) -> Any:
    limits = {"distances": (len(DISTANCES) - 1, 1e-3, 1e3), "directions": (len(DIRECTIONS) - 1, -180, 180)}
    try:
        checks.choice("setting", name, ["game", *MANNERS, *limits])
        if name not in limits:
            return checks.choice(name, value, MANNERS.get(name, GAMES))
        (items, tail), (count, low, high) = items_of(value), limits[name]
        edges = tuple(checks.number(f"each of {name}", item, low, high) for item in items)
        if tail != NIL or len(edges) != count or any(one >= other for one, other in pairwise(edges)):
            raise InputError(f"{name} must be a list of {count} rising numbers")
    except InputError as error:
        raise place.fault(str(error)) from None
    return edges


def _level_of(rules: list[Clause], level: str | None) -> str:
    for rule in (rule for rule in rules if not isinstance(rule.head[2], Var)):
        form, forms = predicate_of(action := rule.head[2]), COMMAND_FORMS | DECISION_FORMS
        if form not in forms:
            known = ", ".join(f"{name}/{arity}" for name, arity in forms)
            raise rule.place.fault(
                f"{term_text(action):.40} is not an action; choose from {known}", str(form[0])
            )
        for part in action[1:] if form[1] else ():
            _check_argument(rule, part, MATE_NAMES if form[0] == "pass" else _NUMBERS)
        own = "command" if form in COMMAND_FORMS else "decision"
        if (level := level or own) != own:
            raise rule.place.fault(f"{form[0]} is a {own}, and these rules give {level}s", form[0])
    return level or "command"


def check_clauses(clauses: list[Clause]) -> None:
    """Refuse what would fail in silence: misspelt things, and variables that never get a value."""
    own = {predicate_of(clause.head) for clause in derived()}
    for clause in clauses:
        name, arity = predicate_of(clause.head)
        if (name, arity) in own or name.startswith("$"):
            raise clause.place.fault(f"{name}/{arity} is built in, and cannot be defined")
        is_rule = (name, arity) == ACTION
        if is_rule and not isinstance(clause.head[1], Var):
            raise clause.place.fault("the first argument of action is the scene, so it must be a variable")
        known = set(variables_in(clause.head[1] if is_rule else clause.head))
        for goal in (goal for each in clause.body for goal in goals_in(each)):
            _check_goal(clause, goal, known)
            known.update(variables_in(goal))
        _check_known(clause, clause.head, known)


def _check_goal(clause: Clause, goal: Term, known: set[Var]) -> None:
    if (predicate := predicate_of(goal)) in ARITHMETIC:
        _check_known(clause, goal[2] if goal[0] == "is" else goal, known)
    elif predicate == ("is_a", 2):
        _check_argument(clause, goal[1], THINGS)
        _check_argument(clause, goal[2], CONCEPTS)
    elif predicate in _ATOMS_OF:
        if not isinstance(goal[1], Var):
            raise clause.place.fault(f"the first argument of {goal[0]} is the scene, a variable", goal[0])
        _check_known(clause, goal[1], known)
        for part, atoms in zip(goal[2:], _ATOMS_OF[predicate], strict=True):
            _check_argument(clause, part, atoms)


def _check_known(clause: Clause, term: Term, known: set[Var]) -> None:
    for name in (term_text(variable) for variable in variables_in(term) if variable not in known):
        raise clause.place.fault(f"{name} has no value here: a goal before this must give it one", name)


def _check_argument(clause: Clause, part: Term, atoms: Collection[str]) -> None:
    if isinstance(part, Var) or (part in atoms if atoms else isinstance(part, float)):
        return
    text = term_text(part)
    if not atoms:
        raise clause.place.fault(
            f"expected a number or a variable, not {text:.40}; work a formula out with is", text
        )
    listed = (
        nearest_names(text, atoms).strip()
        or f"choose from {', '.join([*atoms][:16])}{', ...' * (len(atoms) > 16)}"
    )
    raise clause.place.fault(f"there is no {text:.40} here; {listed}", text)
