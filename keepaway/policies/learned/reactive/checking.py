"""Refuse what would make a rule fail in silence: misspellings, and variables that never get a value."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from keepaway.checks import nearest_names
from keepaway.logic.compiling import ARITHMETIC, CONTROL, NEGATIONS, goals_in
from keepaway.logic.terms import (
    Clause,
    Predicate,
    Term,
    Var,
    arguments_of,
    leaves,
    predicate_of,
    variables_in,
)
from keepaway.logic.writing import term_text
from keepaway.policies.learned.reactive import choices as c
from keepaway.policies.learned.reactive.scene import CALLS, CONCEPTS, MATES, OPPONENTS, THINGS
from keepaway.policies.learned.reactive.vocabulary import (
    ATOMS,
    DIRECTIONS,
    DISTANCES,
    PREDICATES,
    derived,
)
from keepaway.sim.commands import CATCH, DASH, KICK, NOTHING, TACKLE, TURN

ACTION = ("action", 2)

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


_FORMULAS = {(sign, 2) for sign in "+-*/"}


def level_of(rules: list[Clause], background: list[Clause], level: str | None) -> str:
    """Where the rules leave their actions to helpers, it is that of the actions which those speak of."""
    forms = COMMAND_FORMS | DECISION_FORMS
    for rule in (rule for rule in rules if not isinstance(rule.head[2], Var)):
        if (form := predicate_of(action := rule.head[2])) not in forms:
            known = ", ".join(f"{name}/{arity}" for name, arity in forms)
            raise rule.place.fault(
                f"{term_text(action):.40} is not an action; choose from {known}", str(form[0])
            )
        for part in arguments_of(action):
            _check_argument(rule, part, MATE_NAMES if form[0] == "pass" else _NUMBERS)
        own = "command" if form in COMMAND_FORMS else "decision"
        if (level := level or own) != own:
            raise rule.place.fault(f"{form[0]} is a {own}, and these rules give {level}s", form[0])
    goals = (goal for clause in rules + background for goal in (clause.head, *_goals_of(clause)))
    named = {predicate_of(part) for goal in goals for part in arguments_of(goal)} & forms.keys()
    levels = [level] if level else [*{"command" if form in COMMAND_FORMS else "decision" for form in named}]
    if len(levels) != 1:
        raise rules[0].place.fault("say what these rules give, by :- set(level, command). or decision")
    return levels[0]


def _goals_of(clause: Clause) -> list[Term]:
    return [goal for each in clause.body for goal in goals_in(each)]


def check_clauses(clauses: list[Clause]) -> None:
    own = {predicate_of(clause.head) for clause in derived()}
    called = {predicate_of(goal) for clause in clauses for goal in _goals_of(clause)} | {ACTION}
    stated = {leaf for clause in clauses for leaf in leaves(clause.head)} | {*ATOMS, *CONCEPTS}
    for clause in clauses:
        name, arity = predicate_of(clause.head)
        if (name, arity) in own or name.startswith("$"):
            raise clause.place.fault(f"{name}/{arity} is built in, and cannot be defined")
        if (name, arity) not in called and get_close_matches(name, ["action"], cutoff=0.8):
            raise clause.place.fault(f"nothing calls {name}/{arity}; a rule is action(Scene, Action)")
        is_rule = (name, arity) == ACTION
        if is_rule and not isinstance(clause.head[1], Var):
            raise clause.place.fault("the first argument of action is the scene, so it must be a variable")
        known = set(variables_in(clause.head[1] if is_rule else clause.head))
        for goal in clause.body:
            _follow(clause, goal, known)
        _check_known(clause, clause.head, known)
        for atom in (leaf for goal in _goals_of(clause) for leaf in leaves(("", *arguments_of(goal)))):
            if isinstance(atom, str) and atom not in stated and get_close_matches(atom, THINGS, cutoff=0.8):
                _check_argument(clause, atom, THINGS)


def _follow(clause: Clause, goal: Term, known: set[Var]) -> None:
    """Check a goal, and add the variables that it gives values to."""
    if (predicate := predicate_of(goal)) in CONTROL:
        inner = set(known) if predicate in NEGATIONS else known
        for part in goal[1:]:
            _follow(clause, part, inner)
        return
    if predicate in ARITHMETIC:
        _check_known(clause, goal[2] if goal[0] == "is" else goal, known)
    elif predicate == ("=", 2) and predicate_of(goal[2]) in _FORMULAS and goal[1] in _as_numbers(clause):
        raise clause.place.fault("= does not work a formula out; write is", "=")
    elif predicate == ("is_a", 2):
        _check_argument(clause, goal[1], THINGS)
        _check_argument(clause, goal[2], CONCEPTS)
    elif predicate in _ATOMS_OF:
        if not isinstance(goal[1], Var):
            raise clause.place.fault(f"the first argument of {goal[0]} is the scene, a variable", goal[0])
        _check_known(clause, goal[1], known)
        for part, atoms in zip(goal[2:], _ATOMS_OF[predicate], strict=True):
            _check_argument(clause, part, atoms)
    known.update(variables_in(goal))


def _as_numbers(clause: Clause) -> list[Var]:
    sums = [goal for goal in _goals_of(clause) if predicate_of(goal) in ARITHMETIC]
    return variables_in(*sums, *[clause.head] * (predicate_of(clause.head) == ACTION))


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
