"""Logic programs, and learning them from examples. It knows nothing of soccer. See docs/prolog.md."""

from keepaway.logic.induction import Theory, induce
from keepaway.logic.problem import Background, Problem, read_problem
from keepaway.logic.prover import Prover
from keepaway.logic.reading import parse_clause, parse_term
from keepaway.logic.settings import Settings
from keepaway.logic.subsumption import subsumes
from keepaway.logic.terms import Clause, Var

__all__ = [
    "Background",
    "Clause",
    "Problem",
    "Prover",
    "Settings",
    "Theory",
    "Var",
    "induce",
    "parse_clause",
    "parse_term",
    "read_problem",
    "subsumes",
]
