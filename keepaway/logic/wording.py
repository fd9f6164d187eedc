"""An entry of a decision list as a clause that a person can read."""

from collections import Counter

from keepaway.logic.conditions import OPERATORS, Condition
from keepaway.logic.decision_lists import Entry
from keepaway.logic.kernels.thresholds import EQUAL
from keepaway.logic.probes import NUMBER, Probe
from keepaway.logic.terms import Term, Var, conjunction, substitute, variables_in


def written_out(entry: Entry) -> tuple[Term, tuple[Term, ...]]:
    """Its answer and its body. A probe with a single value is asked once, whatever uses it."""
    body = _Body()
    affirmed = {each.probe for each in entry.conditions if not each.is_negated} | {*entry.head.probes}
    for condition in entry.conditions:
        body.add(condition, condition.probe in affirmed)
    arguments = []
    for formula in entry.head.formulas:
        value = formula.term(body.value_of(formula.probe)) if formula.probe else formula.offset
        if isinstance(value, tuple):
            body.goals.append(("is", result := body.variable("Amount"), value))
            value = result
        arguments.append(value)
    return entry.head.term(arguments), (*body.goals,)


class _Body:
    def __init__(self) -> None:
        self.goals: list[Term] = []
        self._values: dict[Probe, Term] = {}
        self._uses = Counter[str]()

    def variable(self, word: str) -> Var:
        name = "".join(part.capitalize() for part in word.split("_"))
        name = name if name.isascii() and name.isalpha() else "X"
        self._uses[name] += 1
        return Var(name + str(self._uses[name]) * (self._uses[name] > 1))

    def _asked(self, probe: Probe) -> tuple[list[Term], Term]:
        """With new variables. A number is named for its predicate, and any other for a constant beside it."""
        names = {}
        for own, kind in probe.query.variables:
            goal = next(goal for goal in probe.query.goals if own in variables_in(goal))
            words = [part for part in goal[1:] if isinstance(part, str)]
            names[own] = self.variable(goal[0] if kind == NUMBER else (kind, *words)[-1])
        return [substitute(goal, names) for goal in probe.query.goals], substitute(probe.value, names)

    def value_of(self, probe: Probe) -> Term:
        if probe not in self._values or not probe.is_single:
            goals, self._values[probe] = self._asked(probe)
            self.goals += goals
        return self._values[probe]

    def add(self, condition: Condition, is_affirmed: bool) -> None:
        """`is_affirmed` tells whether the rule needs the probe to hold anyway."""
        probe, operator = condition.probe, OPERATORS.get(condition.form)
        if condition.is_negated and not (operator and is_affirmed and probe.is_single):
            goals, value = self._asked(probe)
            self.goals.append(
                ("\\+", conjunction(goals + [(operator, value, condition.threshold)] * bool(operator)))
            )
            return
        value = self.value_of(probe)
        if condition.is_negated:
            operator = "=\\=" if condition.form == EQUAL else ">" if operator == "=<" else "=<"
        self.goals += [(operator, value, condition.threshold)] * bool(operator)
