"""Rules in plain words."""

import re
from collections.abc import Sequence
from copy import copy
from itertools import pairwise

from keepaway.logic.compiling import NEGATIONS, goals_in
from keepaway.logic.terms import Clause, Term, Var, arguments_of, conjuncts, predicate_of, variables_in
from keepaway.logic.writing import term_text
from keepaway.policies.learned.reactive.vocabulary import DIRECTIONS, DISTANCES

_ORDINALS = (
    "nearest",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "last",
)
_GROUPS = {"mate": "team-mate", "teammate": "team-mate", "stranger": "player of an unknown team"}
_COMPARED = {"<": "under", "=<": "at most", ">": "over", ">=": "at least", "=:=": "exactly", "=\\=": "not"}
_COMPARED |= {"is": "exactly", "=": "the same as", "==": "the same as", "\\=": "not", "\\==": "not"}
_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_CALLS = {
    "play_on": "play is on",
    "our_restart": "the restart is ours",
    "their_restart": "the restart is theirs",
}

# What the last argument of each stands for, and its unit. The player itself goes unsaid.
_MEASURES = {
    ("distance", 4): ("the distance {from}to {1}", " m"),
    ("direction", 4): ("the direction {from}to {1}", " degrees"),
    ("separation", 4): ("the angle between {ahead} and {1}", " degrees"),
    ("bearing", 4): ("the direction in which {0} has {1}", " degrees"),
    ("sector", 4): ("the eighth of the compass {from}to {1}", ""),
    ("dist_region", 4): ("the distance {from}to {1}", ""),
    ("dir_region", 4): ("the direction {from}to {1}", ""),
    ("distance_change", 3): ("the speed at which {0} draws away", " m a cycle"),
    ("direction_change", 3): ("the speed at which {0} drifts right", " degrees a cycle"),
    ("facing", 3): ("the way that {0} faces", " degrees"),
    ("shirt", 3): ("the shirt of {0}", ""),
    ("age", 3): ("the time since {0} was seen", " cycles"),
    ("speed", 2): ("its own speed", " m a cycle"),
    ("stamina", 2): ("its stamina", ""),
    ("neck", 2): ("its neck's angle", " degrees"),
    ("lead", 2): ("its team's lead", ""),
    ("since_kick", 2): ("the number of actions since its last kick", ""),
}
_FACTS = {
    ("seen", 2): "it sees {0}",
    ("not_seen", 2): "it does not see {0}",
    ("numbered", 2): "it can read the shirt of {0}",
}
_ACTIONS = {
    ("dash", 1): "dash with a power of {0}",
    ("dash", 2): "dash with a power of {0}, in the direction of {1}",
}
_ACTIONS |= {("turn", 1): "turn by {0}", ("kick", 2): "kick with a power of {0}, at an angle of {1}"}
_ACTIONS |= {("tackle", 1): "tackle at an angle of {0}", ("catch", 1): "catch at an angle of {0}"}
_ACTIONS |= {("pass", 1): "pass to {0}", ("hold", 0): "hold the ball", ("clear", 0): "clear the ball"}


def in_words(rule: Clause, boundaries: Sequence[Sequence[float]]) -> str:
    """What has no words of its own is given as Prolog."""
    telling, action = _Telling(rule, boundaries), rule.head[2]
    conditions, parts = telling.conditions(rule.body), [*map(telling.name, arguments_of(action))]
    deed = (
        _ACTIONS[predicate_of(action)].format(*parts)
        if predicate_of(action) in _ACTIONS
        else telling.name(action)
    )
    return f"If {conditions}, {deed}." if conditions else f"Otherwise, {deed}."


def _ranges(names: Sequence[str], edges: Sequence[float], unit: str) -> dict[str, str]:
    between = (f"from {low:g} to {high:g}{unit}" for low, high in pairwise(edges))
    return dict(
        zip(names, (f"under {edges[0]:g}{unit}", *between, f"{edges[-1]:g}{unit} or more"), strict=True)
    )


class _Telling:
    """A variable is spoken of by what gave it its value."""

    def __init__(self, rule: Clause, boundaries: Sequence[Sequence[float]]) -> None:
        self._names: dict[Term, str] = {}
        self._units: dict[Term, str] = {}
        self._times: dict[Term, int] = {rule.head[1]: 0}
        self._bound: set[Var] = set()
        self._goals = [goal for each in rule.body for goal in goals_in(each)]
        self._regions = _ranges(DISTANCES, boundaries[0], " m") | _ranges(
            DIRECTIONS, boundaries[1], " degrees"
        )

    def name(self, term: Term) -> str:
        if isinstance(term, str):
            if ranked := re.fullmatch(r"(mate|opponent|stranger)([1-9]|1[01])", term):
                return f"the {_ORDINALS[int(ranked[2]) - 1]} {_GROUPS.get(ranked[1], ranked[1])}"
            known = {"self": "the player", "ball": "the ball", "centre": "the centre"} | self._regions
            return known.get(term) or term.replace("_", " ")
        if not isinstance(term, tuple):
            return self._names.get(term) or term_text(term)
        parts = [*map(self.name, term[1:])]
        if len(parts) <= 2 and term[0] in _SIGNS:
            *left, right = (
                f"({part})" if any(f" {word} " in part for word in _SIGNS.values()) else part
                for part in parts
            )
            return " ".join([*left, _SIGNS[term[0]], right])
        return f"{term_text(term[0])}({', '.join(parts)})"

    def conditions(self, goals: Sequence[Term]) -> str:
        return " and ".join(filter(None, map(self._condition, goals)))

    def _condition(self, goal: Term) -> str:
        told = self._told(goal)
        self._bound.update(variables_in(goal) if predicate_of(goal) not in NEGATIONS else ())
        if told is not None:
            return told
        meanings = [
            f"{term_text(each)} is {self._names[each]}" for each in variables_in(goal) if each in self._names
        ]
        return term_text(goal) + f" (where {', '.join(meanings)})" * bool(meanings)

    def _is_new(self, term: Term) -> bool:
        return isinstance(term, Var) and term not in self._bound

    def _is_tested(self, variable: Term, goal: Term) -> bool:
        others = (each for each in self._goals if each is not goal and predicate_of(each) != ("is", 2))
        return variable in variables_in(*others)

    def _told(self, goal: Term) -> str | None:
        name, arity = predicate = predicate_of(goal)
        if predicate in NEGATIONS:
            return self._apart()._denial(conjuncts(goal[1]))
        if predicate == (";", 2) and predicate_of(goal[1]) != ("->", 2):
            if all(not self._is_new(each) for each in variables_in(goal) if each not in self._times):
                return "({} or {})".format(
                    *(self.conditions(conjuncts(part)) or "always" for part in goal[1:])
                )
        elif predicate == ("is", 2) and self._is_new(goal[1]):
            self._names[goal[1]] = self.name(goal[2])
            return ""
        elif arity == 2 and name in _COMPARED:
            unit = "" if isinstance(goal[2], Var | tuple) else self._units.get(goal[1], "")
            return f"{self.name(goal[1])} is {_COMPARED[name]} {self.name(goal[2])}{unit}"
        elif predicate == ("is_a", 2) and isinstance(goal[2], str):
            return f"{self.name(goal[1])} is {_a(_GROUPS.get(goal[2], goal[2]))}"
        elif predicate == ("previous", 2):
            self._times[goal[2]] = self._times.get(goal[1], 0) + 1
            return (
                "" if self._is_tested(goal[2], goal) else f"it has acted {self._times[goal[2]]} or more times"
            )
        back = self._times.get(goal[1], 0) if arity else 0
        return self._about_scene(goal, f" {back} action{'s' * (back > 1)} ago" * bool(back))

    def _apart(self) -> "_Telling":
        """For a negation, whose variables end with it."""
        twin = copy(self)
        twin._names, twin._bound = dict(self._names), set(self._bound)
        return twin

    def _denial(self, goals: Sequence[Term]) -> str:
        first = self._condition(goals[0])
        rest = self.conditions(goals[1:])
        if predicate_of(goals[0]) == ("sees", 3) and first.startswith("it sees a"):
            return f"it sees no {first.split(' ', 3)[-1]}" + f" such that ({rest})" * bool(rest)
        if first.startswith("it sees ") and " and " not in first and not rest:
            return first.replace("sees", "does not see", 1)
        return f"it is not so that ({' and '.join(filter(None, (first, rest))) or term_text(goals[0])})"

    def _about_scene(self, goal: Term, when: str) -> str | None:
        predicate, parts = predicate_of(goal), arguments_of(goal)[1:]
        if predicate in _FACTS:
            return _FACTS[predicate].format(self.name(parts[0])) + when
        if predicate in _MEASURES:
            return self._measured(goal, when)
        if not parts or not isinstance(parts[0], str):
            return None
        if predicate == ("sees", 3):
            kind, thing = _GROUPS.get(parts[0], parts[0]), parts[1]
            if not self._is_new(thing):
                return f"it sees {self.name(thing)} as {_a(kind)}{when}"
            is_second = f"that {kind}" in self._names.values() and not term_text(thing).startswith("_")
            self._names[thing] = term_text(thing) if is_second else f"that {kind}"
            return f"it sees {_a(kind)}{f' {term_text(thing)}' * is_second}{when}"
        if predicate == ("last_action", 3):
            amount = "" if self._is_new(parts[1]) else f" by {self.name(parts[1])}"
            self._names |= {} if amount else {parts[1]: f"the amount of that {parts[0]}"}
            return f"its last action{when} was to {parts[0]}{amount}"
        return _CALLS.get(parts[0], "play has stopped") + when if predicate == ("heard", 2) else None

    def _measured(self, goal: Term, when: str) -> str:
        (template, unit), (*about, value) = _MEASURES[predicate_of(goal)], goal[2:]
        things, is_own = [*map(self.name, about), ""], goal[2] == "self"
        origin = {
            "from": f"from {things[0]} " * (not is_own),
            "ahead": "straight ahead" if is_own else things[0],
        }
        phrase = template.format(*things, **origin) + when
        phrase = (
            f"the region of {phrase}" if goal[0].endswith("_region") and isinstance(value, Var) else phrase
        )
        if not self._is_new(value):
            return f"{phrase} is {self.name(value)}{unit * (not isinstance(value, Var))}"
        self._names[value], self._units[value] = phrase, unit
        if self._is_tested(value, goal):
            return ""
        named = [
            own for own, part in zip(things, about, strict=False) if isinstance(part, str) and part != "self"
        ]
        return (
            f"it sees {' and '.join(named)}{when}"
            if named and goal[0] in ("distance", "direction")
            else f"{phrase} is known"
        )


def _a(noun: str) -> str:
    return f"a{'n' * (noun[:1] in 'aeiou')} {noun}"
