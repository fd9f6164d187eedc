"""How rules or cases are to be learned."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from os import PathLike
from typing import Any, Self

from keepaway import checks
from keepaway.checks import InputError
from keepaway.logic.problem import Background, checked_settings
from keepaway.logic.reading import read_text
from keepaway.logic.settings import SEARCHES, Settings
from keepaway.logic.terms import predicate_of
from keepaway.policies.learned.reactive.cases import MOST_CASES, MOST_NEIGHBOURS
from keepaway.policies.learned.reactive.checking import ACTION, check_clauses
from keepaway.policies.learned.reactive.choices import PAST
from keepaway.policies.learned.reactive.reactor import MANNERS

LIST = "list"
_CHOICES = {
    "senses": MANNERS["senses"],
    "search": (LIST, *SEARCHES),
    "frames": ("all", "egocentric"),
    "arguments": ("constants", "variables"),
    "boundaries": ("learned", "aligned", "unaligned"),
    "modes": ("all", "own"),
}
_COUNTS = {"rules": 2_000, "prototypes": MOST_CASES, "neighbours": MOST_NEIGHBOURS}
_OF_ALL_RULES = ("senses", "frames", "modes", "rules", "clauselength", "i", "seconds")
_OF_REGIONS = (*_OF_ALL_RULES, "arguments", "boundaries", "nodes", "noise", "minacc", "minpos")
_NAMES = {
    LIST: (*_OF_ALL_RULES, "search"),
    "progol": (*_OF_REGIONS, "search", "evalfn"),
    "descriptive": (*_OF_REGIONS, "significance"),
    "cases": ("senses", "prototypes", "neighbours", "seconds"),
}
_THESIS = {
    "evalfn": "compression",
    "minacc": 0.95,
    "minpos": 2,
    "noise": 10**9,
    "frames": "egocentric",
    "rules": 300,
}
_DEFAULTS: dict[str, dict[str, Any]] = {
    LIST: {"clauselength": 6, "i": 3, "frames": "all", "rules": 16},
    "progol": _THESIS | {"clauselength": 20},
    "descriptive": _THESIS,
    "cases": {},
}


@dataclass(frozen=True)
class Study:
    """docs/rules.md explains each.

    Attributes:
        way: "list", "progol", "descriptive" or "cases".
        given: the settings that the user chose.
        text: that of the user's background.
    """

    method: str
    way: str
    level: str | None
    history: int
    seed: int
    given: dict[str, Any]
    text: str
    background: Background = field(repr=False)
    limits: Settings = field(default_factory=Settings)
    senses: str | None = None
    frames: str = "all"
    arguments: str = "constants"
    boundaries: str = "learned"
    modes: str = "all"
    rules: int = 0
    prototypes: int = 1_000
    neighbours: int = 1

    @classmethod
    def checked(cls, recipe: Mapping[str, Any], text: str | None = None) -> Self:
        """`text` stands in for the file that the recipe's `background` would name."""
        own = {name: value for name, value in recipe.items() if value is not None and value is not False}
        method, path, settings = own["method"], own.get("background"), own.get("settings", {})
        for name in own.keys() - {
            "method",
            "level",
            "seed",
            "settings",
            *(("history", "background") * (method != "cases")),
        }:
            raise InputError(f"the method {method} has no option {name}")
        if not isinstance(settings, Mapping) or not isinstance(path, str | PathLike | None):
            raise InputError("settings must be a dictionary, and background the name of a Prolog file")
        text = (read_text(path) if path else "") if text is None else text
        background = _background(text, str(path or "the background"))
        given = {name: value for name, (value, _) in background.settings.items()} | {**settings}
        search = checks.choice("search", given.get("search", LIST), _CHOICES["search"])
        way = method if method != "rules" else LIST if search == LIST else "progol"
        values = _DEFAULTS[way] | {name: _checked(way, name, value) for name, value in given.items()}
        if values.get("evalfn") == "posonly" or (values.get("modes") == "own" and not background.body_modes):
            raise InputError(
                "evalfn must be coverage or compression here, and modes=own needs a background with modeb"
            )
        if way == LIST:
            values.pop("search", None)
        of_search: dict[str, Any] = {
            each.name: values.pop(each.name) for each in fields(Settings) if each.name in values
        }
        return cls(
            method,
            way,
            None if "level" not in own else checks.choice("level", own["level"], MANNERS["level"]),
            checks.whole_number("history", own.get("history", 1), 1, PAST + 1),
            checks.seed(own.get("seed", 0)),
            {name: checks.plain(value) for name, value in given.items()},
            text,
            background,
            Settings(**of_search),
            **values,
        )

    def as_json(self) -> dict[str, Any]:
        return {"method": self.method, "history": self.history, "seed": self.seed, "settings": self.given} | (
            {"background": self.text} if self.text else {}
        )


def _checked(way: str, name: str, value: Any) -> Any:
    if name not in _NAMES[way]:
        hint = "; it needs search=bf, df or heuristic" * (way == LIST and name in _NAMES["progol"])
        raise InputError(f"unknown setting {name!r}{hint}; choose from {', '.join(_NAMES[way])}")
    if name in _COUNTS:
        return checks.whole_number(name, value, 1, _COUNTS[name])
    return checks.choice(name, value, _CHOICES[name]) if name in _CHOICES else checks.plain(value)


def _background(text: str, name: str) -> Background:
    background = Background().add(text, name)
    check_clauses(background.clauses)
    for clause in (each for each in background.clauses if predicate_of(each.head) == ACTION):
        raise clause.place.fault("a background helps to learn rules for action, and has none itself")
    checked_settings(Background(settings={n: own for n, own in background.settings.items() if n != "search"}))
    return background
