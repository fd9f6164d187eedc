"""The two forms in which a rule is played: exactly, and where none fires, as nearly as it can be."""

from keepaway.logic.compiling import ARITHMETIC, NEGATIONS, goals_in
from keepaway.logic.terms import Clause, Term, Var, components, conjunction, predicate_of, variables_in

NEAR = "$near"


def exact(rule: Clause, number: int) -> Clause:
    """A clause for `$rule(Scene, Action, Number)`. A condition that holds is proved only once."""
    _, scene, action = rule.head
    goals, needed = rule.body, set(variables_in(action))
    if "!" not in goals_in(conjunction(goals)):
        groups = map(conjunction, components(goals, variables_in(scene)))
        goals = tuple(each if needed.intersection(variables_in(each)) else ("once", each) for each in groups)
    return Clause(("$rule", scene, action, number), goals, rule.place)


def relaxed(rule: Clause, number: int) -> Clause:
    """A clause for `$near(Scene, Action, Number, Miss)`, where the miss is the share of conditions that fail.

    A condition is a group of goals that share variables. One that works out the action cannot be left out,
    but its tests can.
    """
    _, scene, action = rule.head
    needed, goals, misses = set(variables_in(action)), list[Term](), list[Term]()
    for group in components((goal for goal in rule.body if goal != "!"), variables_in(scene)):
        bare = (
            [goal for goal in group if not _is_test(goal)]
            if needed.intersection(variables_in(*group))
            else []
        )
        misses.append(miss := Var(f"_#miss{len(misses)}"))
        otherwise = conjunction([*bare, ("=", miss, 1.0)])
        goals.append((";", ("->", conjunction(group), ("=", miss, 0.0)), otherwise))
    total, share = 0.0, Var("_#share")
    for miss in misses:
        total = ("+", total, miss)  # type: ignore[assignment]
    worked_out = ("is", share, ("max", 1e-9, ("/", total, max(1, len(misses)))))
    return Clause((NEAR, scene, action, number, share), (*goals, worked_out), rule.place)


def _is_test(goal: Term) -> bool:
    return predicate_of(goal) in ARITHMETIC | NEGATIONS and goal[0] != "is"
