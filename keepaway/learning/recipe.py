"""How a clone is to be learned."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self

import numpy as np

from keepaway import checks
from keepaway.checks import InputError
from keepaway.learning.anchoring.finding import MOST_FIXED_MOVES
from keepaway.learning.examples import Examples
from keepaway.learning.learners import LEARNERS
from keepaway.learning.methods import REACTIVE_METHODS
from keepaway.qsr.calculi import Calculi
from keepaway.qsr.history import LONGEST_HISTORY

LEVELS = ("command", "decision")
REPRESENTATIONS = ("egocentric", "qsr", "qsr-search", "metric")
PARAMETERS = ("anchors", "fixed", "simulated")
TIMES = ("simulation", "collapsed")
BELIEFS = ("best", "logged", "rebuilt")
_MADE_FOR_RELATIONS = ("bayes", "bayes-net", "knn-neighbourhood", "knn-hamming")


@dataclass(frozen=True)
class Recipe:
    """docs/imitation.md explains each. None leaves the choice to the data."""

    method: str = "forest"
    level: str | None = None
    representation: str | None = None
    parameters: str | None = None
    history: int = 1
    time: str = "simulation"
    calculi: Calculi | None = None
    beliefs: str = "best"
    per_player: bool = False
    seed: int = 0

    @classmethod
    def checked(cls, given: dict[str, Any]) -> Self:
        for name in {"settings", "background"} & given.keys():
            raise InputError(f"{name} is for the methods rules, descriptive and cases")
        for name in given:
            checks.choice("option", name, [field.name for field in fields(cls)])
        raw = cls(**{name: value for name, value in given.items() if value is not None})
        method, calculi = (
            checks.choice("method", raw.method, [*LEARNERS, *REACTIVE_METHODS]),
            _checked_calculi(raw.calculi),
        )
        usual = "qsr" if method in _MADE_FOR_RELATIONS or calculi else "egocentric"
        recipe = cls(
            method=method,
            level=None if raw.level is None else checks.choice("level", raw.level, LEVELS),
            representation=checks.choice(
                "representation", usual if raw.representation is None else raw.representation, REPRESENTATIONS
            ),
            parameters=None
            if raw.parameters is None
            else checks.choice("parameters", raw.parameters, PARAMETERS),
            history=checks.whole_number("history", raw.history, 1, LONGEST_HISTORY),
            time=checks.choice("time", raw.time, TIMES),
            calculi=calculi,
            beliefs=checks.choice("beliefs", raw.beliefs, BELIEFS),
            per_player=checks.switch("per_player", raw.per_player),
            seed=checks.seed(raw.seed),
        )
        recipe._check_combination()
        return recipe

    def _check_combination(self) -> None:
        if self.representation == "egocentric" and self.history > 1:
            raise InputError("a history needs the representation qsr, qsr-search or metric")
        if self.time == "collapsed" and self.history == 1:
            raise InputError("collapsed time needs a history of 2 or more")
        if self.calculi and self.representation in ("egocentric", "metric"):
            raise InputError(
                f"the representation {self.representation} has no calculi; use qsr or qsr-search"
            )
        if self.level == "decision" and self.parameters:
            raise InputError("a decision has no parameters: the built-in skills carry it out")

    def settled(self, examples: Examples, only_decided: bool) -> Self:
        """`only_decided` is for people who chose between holding and passing, and did no more."""
        level = self.level or ("decision" if only_decided and not self.parameters else "command")
        if level == "decision" or self.parameters:
            return replace(self, level=level)
        commands = np.unique(np.column_stack([examples.kinds, examples.arguments.round()]), axis=0)
        return replace(
            self, level=level, parameters="fixed" if len(commands) <= MOST_FIXED_MOVES // 2 else "anchors"
        )

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {
            "calculi": self.calculi and asdict(self.calculi) | {"rings": [*self.calculi.rings]}
        }


def _checked_calculi(calculi: object) -> Calculi | None:
    if isinstance(calculi, dict):
        names = [field.name for field in fields(Calculi)]
        return Calculi(
            **{checks.choice("setting of the calculi", name, names): calculi[name] for name in calculi}
        )
    if not isinstance(calculi, Calculi | None):
        raise InputError(f"calculi must be a keepaway.qsr.Calculi, not {calculi!r}")
    return calculi
