"""Rules in plain words."""

import re
from collections.abc import Sequence

from keepaway.logic.compiling import NEGATIONS
from keepaway.logic.terms import Clause, Term, Var, conjuncts, predicate_of, variables_in
from keepaway.logic.writing import term_text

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
_REGIONS = {"same": "at hand", "veryfar": "very far", "front": "straight ahead", "farleft": "far to the left"}
_REGIONS |= {"left": "to the left", "right": "to the right", "farright": "far to the right"}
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
    ("dist_region", 4): ("{1}{against}", ""),
    ("dir_region", 4): ("{1}{against}", ""),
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


def in_words(rule: Clause) -> str:
    telling = _Telling(rule)
    conditions, action = telling.conditions(rule.body), rule.head[2]
    parts = [*map(telling.name, action[1:])] if isinstance(action, tuple) else []
    deed = (
        _ACTIONS[predicate_of(action)].format(*parts)
        if predicate_of(action) in _ACTIONS
        else telling.name(action)
    )
    return f"If {conditions}, {deed}." if conditions else f"Otherwise, {deed}."


class _Telling:
    def __init__(self, rule: Clause) -> None:
        self._names: dict[Term, str] = {}
        self._units: dict[Term, str] = {}
        self._times: dict[Term, int] = {rule.head[1]: 0}
        self._goals = [
            goal for each in rule.body for goal in (conjuncts(each[1]) if _is_negation(each) else [each])
        ]

    def name(self, term: Term) -> str:
        if isinstance(term, str):
            if ranked := re.fullmatch(r"(mate|opponent|stranger)(\d+)", term):
                return f"the {_ORDINALS[min(int(ranked[2]), 11) - 1]} {_GROUPS.get(ranked[1], ranked[1])}"
            known = {"self": "the player", "ball": "the ball", "centre": "the centre"}
            return _REGIONS.get(term) or known.get(term) or term.replace("_", " ")
        if predicate_of(term) in {(sign, 2) for sign in "+-*/"}:
            word = {"+": "plus", "-": "minus", "*": "times", "/": "over"}[term[0]]
            return f"{self.name(term[1])} {word} {self.name(term[2])}"
        if predicate_of(term) == ("-", 1):
            return f"minus {self.name(term[1])}"
        return self._names.get(term) or term_text(term)

    def conditions(self, goals: Sequence[Term]) -> str:
        return " and ".join(filter(None, map(self._condition, goals)))

    def _condition(self, goal: Term) -> str:
        name, arity = predicate = predicate_of(goal)
        if _is_negation(goal):
            return self._denial(conjuncts(goal[1]))
        if arity == 2 and name in _COMPARED:
            unit = self._units.get(goal[1], "")
            return f"{self.name(goal[1])} is {_COMPARED[name]} {self.name(goal[2])}{unit}"
        if predicate in (("is", 2), ("previous", 2)) and isinstance(goal[1], Var):
            self._names |= {goal[1]: self.name(goal[2])} if name == "is" else {}
            self._times |= {goal[2]: self._times.get(goal[1], 0) + 1} if name == "previous" else {}
            return ""
        if predicate in (("=", 2), ("is_a", 2)):
            other = self.name(goal[2])
            return f"{self.name(goal[1])} is {_a(other.removeprefix('the ')) if name == 'is_a' else other}"
        back = self._times.get(goal[1], 0) if arity else 0
        return self._about_scene(goal, f" {back} action{'s' * (back > 1)} ago" * bool(back)) or (
            "" if predicate in _MEASURES else term_text(goal)
        )

    def _denial(self, goals: Sequence[Term]) -> str:
        first = self._condition(goals[0])
        rest = self.conditions(goals[1:])
        if predicate_of(goals[0]) == ("sees", 3):
            return f"it sees no {first.split(' ', 3)[-1]}" + f" such that ({rest})" * bool(rest)
        if first.startswith("it sees ") and not rest:
            return first.replace("sees", "does not see", 1)
        return f"it is not so that ({' and '.join(filter(None, (first, rest))) or term_text(goals[0])})"

    def _about_scene(self, goal: Term, when: str) -> str:
        predicate, parts = predicate_of(goal), goal[2:] if isinstance(goal, tuple) else ()
        if predicate == ("sees", 3):
            kind = _GROUPS.get(parts[0], self.name(parts[0]))
            self._names[parts[1]] = f"that {kind}"
            return f"it sees {_a(kind)}{when}"
        if predicate == ("heard", 2):
            return _CALLS.get(parts[0], "play has stopped") + when if isinstance(parts[0], str) else ""
        if predicate == ("last_action", 3):
            self._names[parts[1]] = f"the amount of that {self.name(parts[0])}"
            return f"its last action{when} was to {self.name(parts[0])}"
        if predicate in _FACTS:
            return _FACTS[predicate].format(self.name(parts[0])) + when
        if predicate not in _MEASURES:
            return ""
        (template, unit), things, is_own = (
            _MEASURES[predicate],
            [*map(self.name, parts[:-1]), ""],
            parts[0] == "self",
        )
        fillers = {
            "from": f"from {things[0]} " * (not is_own),
            "against": f", taken from {things[0]}," * (not is_own),
        }
        phrase = template.format(*things, **fillers, ahead="straight ahead" if is_own else things[0]) + when
        if not isinstance(value := parts[-1], Var) or value in self._names:
            return f"{phrase} is {self.name(value)}{unit}"
        self._names[value], self._units[value] = phrase, unit
        is_tested = any(
            value in variables_in(each)
            for each in self._goals
            if each is not goal and predicate_of(each)[0] != "is"
        )
        named = [
            own
            for own, part in zip(things, parts[:-1], strict=False)
            if isinstance(part, str) and part != "self"
        ]
        return (
            ""
            if is_tested
            else f"it sees {' and '.join(named)}{when}"
            if named and predicate[1] == 4
            else f"{phrase} is known"
        )


def _is_negation(goal: Term) -> bool:
    return predicate_of(goal) in NEGATIONS


def _a(noun: str) -> str:
    return f"a{'n' * (noun[:1] in 'aeiou')} {noun}"
