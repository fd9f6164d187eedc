"""A learning problem, and Aleph's three files for one: .b, .f and .n."""

import logging
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields
from os import PathLike
from pathlib import Path
from typing import Any

from keepaway.checks import InputError
from keepaway.logic.compiling import BUILT_IN, goals_in
from keepaway.logic.modes import Mode
from keepaway.logic.prover import Foreign, Prover, by_predicate
from keepaway.logic.reading import Place, parse, read_text
from keepaway.logic.settings import Settings
from keepaway.logic.terms import (
    CONS,
    Clause,
    Predicate,
    Term,
    conjuncts,
    items_of,
    predicate_of,
    variables_in,
)
from keepaway.logic.writing import term_text

SETTING_NAMES = tuple(each.name for each in fields(Settings))
_ONLY_OURS = ("significance", "seconds")
_HARMLESS = ("style_check", "discontiguous", "use_module")
_ENDINGS = (".b", ".f", ".n")


@dataclass
class Background:
    """What a .b file holds.

    Attributes:
        settings: each `set`, unchecked, with its place.
    """

    clauses: list[Clause] = field(default_factory=list)
    head_modes: list[Mode] = field(default_factory=list)
    body_modes: list[Mode] = field(default_factory=list)
    determinations: list[tuple[Predicate, Predicate]] = field(default_factory=list)
    dynamic: set[Predicate] = field(default_factory=set)
    settings: dict[str, tuple[Term, Place]] = field(default_factory=dict)
    places: dict[Mode, Place] = field(default_factory=dict, compare=False)

    def add(self, text: str, name: str, folder: Path | None = None) -> "Background":
        """With a `folder`, the text may bring in files of it, which cannot bring in more."""
        source = parse(text, name)
        self.clauses += source.clauses
        for goal, place in source.directives:
            if folder and predicate_of(goal) in ((CONS, 2), ("consult", 1)):
                for each in items_of(goal)[0] or goal[1:]:
                    path = folder / (each if isinstance(each, str) else term_text(each))
                    self.add(read_text(path if path.is_file() else f"{path}.pl"), str(path))
            else:
                self._obey(goal, place)
        return self

    def _obey(self, goal: Term, place: Place) -> None:
        match goal:
            case ("mode" | "modeh" | "modeb" as kind, recall, template):
                mode = Mode.declared(recall, template, place)
                self.places[mode] = place
                self.head_modes += [mode] * (kind != "modeb" and mode.predicate not in BUILT_IN)
                self.body_modes += [mode] * (kind != "modeh")
            case ("determination", head, body):
                self.determinations.append((_indicated(head, place), _indicated(body, place)))
            case ("dynamic", listed):
                self.dynamic |= {_indicated(each, place) for each in items_of(listed)[0] or conjuncts(listed)}
            case ("set", str(name), value):
                self.settings[name] = value, place
            case _ if predicate_of(goal)[0] not in _HARMLESS:
                known = "mode, modeh, modeb, determination, set and dynamic"
                raise place.fault(
                    f"a directive is never run: it can be only {known}, not {term_text(goal):.60}"
                )

    def modes_for(self, head: Mode) -> list[Mode]:
        """With no determination for the head, all but its own."""
        allowed = {body for each, body in self.determinations if each == head.predicate}
        return [
            mode
            for mode in self.body_modes
            if mode.predicate in allowed or not (allowed or mode.predicate == head.predicate)
        ]


def _indicated(term: Term, place: Place) -> Predicate:
    match term:
        case ("/", str(name), float(arity)):
            return name, int(arity)
    raise place.fault(f"expected name/arity, not {term_text(term)}")


@dataclass
class Problem:
    background: Background
    positives: list[Term]
    negatives: list[Term]
    settings: Settings = field(default_factory=Settings)

    def prover(self, foreign: Foreign | None = None) -> Prover:
        """A predicate with a mode and no clauses is never true."""
        own = self.background
        templates = [mode.goal for mode in own.head_modes + own.body_modes]
        declared = own.dynamic | {predicate_of(goal) for each in templates for goal in goals_in(each)}
        return Prover(own.clauses, declared, foreign)

    def write(self, path: str | PathLike[str]) -> None:
        """As PATH.b, PATH.f and PATH.n, none of which may exist."""
        stem = _stem(path)
        for file in (Path(stem + ending) for ending in _ENDINGS):
            if file.exists():
                raise InputError(f"{file} exists already")
        examples = ((str(Clause(each)) for each in own) for own in (self.positives, self.negatives))
        for ending, lines in zip(_ENDINGS, (self._lines(), *examples), strict=True):
            Path(stem + ending).write_text("".join(f"{line}\n" for line in lines), "utf-8")

    def _lines(self) -> Iterator[str]:
        own, defined = self.background, by_predicate(self.background.clauses)
        for name, value in asdict(self.settings).items():
            if name not in _ONLY_OURS or value != getattr(Settings, name):
                yield f":- set({name}, {value})."
        yield from (mode.text("modeh") for mode in own.head_modes)
        yield from (mode.text("modeb") for mode in own.body_modes)
        pairs = {
            (head.predicate, mode.predicate): 0 for head in own.head_modes for mode in own.modes_for(head)
        }
        yield from (f":- determination({_indicator(head)}, {_indicator(body)})." for head, body in pairs)
        yield from (f":- dynamic({_indicator(each)})." for each in sorted(own.dynamic))
        yield from (str(clause) for clauses in defined.values() for clause in clauses)


def _indicator(predicate: Predicate) -> str:
    return f"{term_text(predicate[0])}/{predicate[1]}"


def _stem(path: str | PathLike[str]) -> str:
    given = Path(path).expanduser()
    given = given / given.resolve().name if given.is_dir() else given
    return str(given.with_suffix("") if given.suffix in _ENDINGS else given)


def read_problem(path: str | PathLike[str]) -> Problem:
    """From NAME, NAME.b, or a folder NAME with NAME.b in it. NAME.n may be missing."""
    stem = _stem(path)
    background = Background().add(read_text(f"{stem}.b"), f"{stem}.b", Path(stem).parent)
    if unknown := [name for name in background.settings if name not in SETTING_NAMES]:
        logging.getLogger("keepaway").warning(
            f"These settings have no effect here: {', '.join(map(term_text, unknown))}."
        )
    if any(clause.head == "false" for clause in background.clauses):
        logging.getLogger("keepaway").warning(
            "Clauses for false have no effect: a constraint's head is aleph_false."
        )
    negatives = _examples(f"{stem}.n") if Path(f"{stem}.n").exists() else []
    return Problem(background, _examples(f"{stem}.f"), negatives, Settings(**checked_settings(background)))


def checked_settings(background: Background) -> dict[str, Any]:
    """Those that `Settings` has."""
    given: dict[str, Any] = {}
    for name, (value, place) in background.settings.items():
        if name in SETTING_NAMES:
            given[name] = 10**9 if (name, value) == ("noise", "inf") else value
            try:
                Settings(**given)
            except InputError as error:
                raise place.fault(str(error)) from None
    return given


def _examples(path: str) -> list[Term]:
    source = parse(read_text(path), path)
    for _, place in source.directives:
        raise place.fault("a file of examples has only facts")
    for clause in source.clauses:
        if clause.body or variables_in(clause.head):
            raise clause.place.fault("an example is a fact with no variables")
    return [clause.head for clause in source.clauses]
