"""Terms to Prolog text, which `reading` and other Prologs read back."""

import re
from collections import Counter

from keepaway.logic.reading import ARGUMENT, INFIX, PREFIX
from keepaway.logic.terms import CONS, NIL, Clause, Term, Var, items_of, leaves, predicate_of

_BARE = re.compile(r"[a-z]\w*|\[\]|!", re.ASCII)
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\t": "\\t"})


def term_text(term: Term, most: int = ARGUMENT) -> str:
    """`most` is the highest priority that needs no brackets."""
    if isinstance(term, Var):
        return term.name.partition("#")[0]
    if isinstance(term, str):
        return f"({_atom(term)})" if term in INFIX or term in PREFIX else _atom(term)
    if not isinstance(term, tuple):
        text = _number(float(term))
        return f"({text})" if term < 0 and most <= PREFIX["-"] else text
    name, arity = predicate_of(term)
    if (name, arity) == (CONS, 2):
        items, tail = items_of(term)
        return f"[{', '.join(map(term_text, items))}{'' if tail == NIL else '|' + term_text(tail)}]"
    if arity == 2 and name in INFIX:
        level, left, right = INFIX[name]
        text = f"{term_text(term[1], left)}{' ' * (name != ',')}{name} {term_text(term[2], right)}"
    elif arity == 1 and name == "\\+":
        level, text = PREFIX[name], f"\\+ {term_text(term[1], PREFIX[name])}"
    elif arity == 1 and name in ("+", "-", "#") and (isinstance(term[1], Var) or _is_word(term[1])):
        level, text = PREFIX[name], name + term_text(term[1])
    else:
        return f"{repr(NIL) if name == NIL else _atom(name)}({', '.join(map(term_text, term[1:]))})"
    return f"({text})" if level > most else text


def clause_text(clause: Clause, between: str = " ") -> str:
    """A variable that stands only once is written as `_`."""
    counts = Counter(leaf for leaf in leaves(("", clause.head, *clause.body)) if isinstance(leaf, Var))
    shown = clause.renamed({variable: Var("_") for variable, count in counts.items() if count == 1})
    goals = ",".join(between + term_text(goal) for goal in shown.body)
    return f"{term_text(shown.head)}{' :-' * bool(goals)}{goals}."


def _is_word(term: Term) -> bool:
    return isinstance(term, str) and term[:1].isalpha() and term_text(term) == term


def _atom(name: str) -> str:
    return name if _BARE.fullmatch(name) else f"'{name.translate(_ESCAPES)}'"


def _number(value: float) -> str:
    digits, e, power = repr(value).partition("e")
    return f"{value:.0f}" if value.is_integer() else digits + ".0" * ("." not in digits) + e + power
