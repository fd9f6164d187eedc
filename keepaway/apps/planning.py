"""The arguments of `train`, checked and completed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib import import_module
from typing import Any, NamedTuple

from keepaway import checks
from keepaway.apps.run import run
from keepaway.apps.teachers import Spent, Start
from keepaway.checks import InputError
from keepaway.envs.options import AGENT, game_in, option_names
from keepaway.learning.training.course import Course, Learner, Settings
from keepaway.learning.training.curve import AXES, CYCLES_AN_HOUR
from keepaway.policies.choices import BUILT_IN
from keepaway.policies.interface import LEVELS, MACRO, names_a_file
from keepaway.policies.learned.packing import Shelf
from keepaway.policies.learned.trained.network import VIEWS
from keepaway.sim.state import LEFT, RIGHT
from keepaway.sim.task import KEEPAWAY, TEAMS

METHODS = ("ppo", "sarsa", "search")
JUMPS = ("dagger", "distil", "guide")
_TEAMS = tuple(team for teams in TEAMS.values() for team in teams.values())
_USUAL_MINUTES = 10


class Budget(NamedTuple):
    unit: str
    amount: float

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Budget | None":
        if len(units := [unit for unit in AXES if given.get(unit) is not None]) > 1:
            raise InputError(f"give one budget, not both {units[0]} and {units[1]}")
        check = checks.whole_number if "steps" in units else checks.number
        return cls(units[0], check(units[0], given[units[0]], 0, 10**15)) if units else None

    @property
    def likely_steps(self) -> float:
        """Roughly, and on any machine the same."""
        return self.amount * {"steps": 1, "hours": CYCLES_AN_HOUR, "minutes": 100_000}[self.unit]

    def share(self, learner: Learner, minutes: float) -> float:
        spent = {"steps": learner.steps, "hours": learner.cycles / CYCLES_AN_HOUR, "minutes": minutes}
        return spent[self.unit] / self.amount if self.amount else 1.0


USUAL_BUDGET = Budget("minutes", _USUAL_MINUTES)


@dataclass(frozen=True)
class Plan:
    method: str
    jump: str | None
    start: Start
    course: Course
    settings: Settings

    @classmethod
    def checked(
        cls, sources: Sequence[Any], given: Mapping[str, Any], threads: int, steps: float = 0
    ) -> "Plan":
        """`given` has `method`, `jump`, `team`, `settings`, `seed` and a game's options, or some of them."""
        options = dict(given)
        if "render_mode" in options:
            raise InputError("training shows nothing: watch its policy with run(watch=True)")
        seed, start = (
            checks.seed(options.pop("seed", 0)),
            Start(sources, _team_in(options), options.get("game")),
        )
        options = start.way_of_training(options) | options
        method = checks.choice("method", options.pop("method", METHODS[0]), METHODS)
        module = import_module(f"keepaway.learning.training.{method}")  # A missing extra shows here.
        jump, settings = options.pop("jump", None), options.pop("settings", {})
        if jump is not None and not (sources and method == "ppo"):
            raise InputError("jump is how ppo starts from a teacher, so it needs that method and a start")
        if sources and method == "ppo":
            jump = checks.choice("jump", JUMPS[0] if jump is None else jump, JUMPS)
        if not isinstance(settings, Mapping):
            raise InputError(f"settings must be a dict by name, not {settings!r}")
        sport = start.sport
        team = checks.choice("team", start.team or sport.teams[LEFT], sport.teams.values())
        # Another task has another region and other starts.
        is_same = all(
            options.get(name, start.game.get(name)) == start.game.get(name) for name in ("task", "scenario")
        )
        game = (start.game if is_same else {}) | ({} if sport.name == KEEPAWAY else {"game": sport.name})
        options = game | {sport.teams[LEFT]: sport.scripts[0], team: AGENT} | options
        course = Course(options | _spaces(method, team, options), seed, threads, run)
        if not getattr(course.options, team):
            raise InputError(f"{course.options.task} has nobody on the {team} to train")
        if (AGENT in course.options.team(LEFT)) == (
            AGENT in course.options.team(RIGHT)
        ) or course.team != team:
            raise InputError(f"'agent' marks the slots that learn: here some of the {team}, and no others")
        start.check_fit(course)
        return cls(method, jump, start, course, module.settings_for(course, settings, steps or math.inf))

    @classmethod
    def resumed(cls, shelf: Shelf, sources: Sequence[Any], given: Mapping[str, Any], threads: int) -> "Plan":
        """As it was saved. Whatever is given again must be the same."""
        game = game_in({"game": shelf.plain("game")} if "game" in shelf else {})
        saved = {
            name: shelf.plain(name)
            for name in ("method", "jump", "team", "settings", "seed", *option_names(game))
        }
        names, settings = shelf.texts("start"), given.get("settings", {})
        # Only a guide is still needed.
        needed = {team: shelf.texts(team) for team in TEAMS[game].values() if team not in given}
        needed |= {"start": names} if saved["jump"] == "guide" and not sources else {}
        for part, own in needed.items():
            for name in own:
                # A checkpoint must not get a file of Python run.
                if names_a_file(name) or name.startswith("<"):
                    raise InputError(f"give its {part} again, since {name} is code")
        merged = saved | dict(given)
        if isinstance(settings, Mapping) and isinstance(saved["settings"], dict):
            merged["settings"] = saved["settings"] | dict(settings)
        plan = cls.checked(sources or needed.get("start") or [*map(Spent, names)], merged, threads)
        for name, value in plan.as_json().items():
            if name == "files" and value != shelf.value(name):
                raise InputError(f"one of {', '.join(value)} has changed since")
            if value != shelf.value(name):
                raise InputError(f"it has the {name} {shelf.value(name)}, and not {value}")
        return plan

    @property
    def taught_level(self) -> str:
        """The action level at which the learner takes advice."""
        if self.method == "search":
            return "macro" if self.course.setting.side == LEFT else "skills"
        return self.course.options.actions

    def learner(self) -> Learner:
        module = import_module(f"keepaway.learning.training.{self.method}")
        learner: Learner = getattr(module, self.method.title())(
            self.course, self.settings, *[self.jump] * (self.method == "ppo")
        )
        return learner

    def as_json(self) -> dict[str, Any]:
        """`checked` takes this back, but for `start` and `files`."""
        course = self.course
        own: dict[str, Any] = {
            "start": self.start.names,
            "method": self.method,
            "jump": self.jump,
            "team": course.team,
        }
        files = {
            name: own
            for name, own in course.options.policy_hashes().items()
            if name not in (*BUILT_IN, AGENT)
        }
        files |= self.start.digests if self.jump == "guide" else {}
        return (
            own
            | {"settings": asdict(self.settings), "seed": course.seed}
            | course.options.as_json()
            | {"files": files}
        )


def _team_in(options: dict[str, Any]) -> str | None:
    if (team := options.pop("team", None)) is not None:
        return checks.choice("team", team, _TEAMS)
    slots = {team: own if isinstance(own := options.get(team), list | tuple) else [own] for team in _TEAMS}
    return next((team for team in _TEAMS if AGENT in slots[team]), None)


def _spaces(method: str, team: str, options: Mapping[str, Any]) -> dict[str, str]:
    if method == "ppo":
        usual = {"keepers": "kicks", "takers": "skills"}.get(team, "macro")
        level = checks.choice("actions", options.get("actions", usual), LEVELS)
        view = options.get("observations", "features" if LEVELS[level] == MACRO else "belief")
        return {"actions": level, "observations": checks.choice("observations for training", view, VIEWS)}
    if game_in(options) != KEEPAWAY:
        raise InputError(f"{method} learns keepaway's own choices: train soccer by ppo")
    if method == "sarsa" and team == "takers":
        raise InputError("sarsa learns when keepers hold and pass: train takers by ppo or search")
    level, view = ("macro", "features") if method == "sarsa" else ("commands", "belief")
    if (options.get("actions", level), options.get("observations", view)) != (level, view):
        raise InputError(
            f"{method} always goes from {view} to {level}: only ppo takes other observations and actions"
        )
    return {"actions": level, "observations": view}
