"""What training starts from, as a policy."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from keepaway import checks
from keepaway.apps.imitate import imitate
from keepaway.apps.result import Stages
from keepaway.checks import InputError
from keepaway.envs.options import check_options
from keepaway.learning.gathering import Gathering
from keepaway.learning.training.course import LESSONS, Course
from keepaway.learning.training.tutor import can_tutor, is_formation
from keepaway.observers.trace import Trace
from keepaway.policies import Policy, load_policy
from keepaway.policies.base import Script
from keepaway.policies.built_in import FromFile
from keepaway.policies.choices import BUILT_IN
from keepaway.policies.interface import FILE_FORMS, LEARNED, names_a_file, names_a_learned_policy
from keepaway.policies.learned.policy import Learned
from keepaway.policies.learned.trained.policy import Trained
from keepaway.policies.sports import sport_of
from keepaway.sim.endings import FULL_TIME
from keepaway.sim.task import GAMES, KEEPAWAY, SOCCER, TEAMS

_WATCHED_EPISODES, _WATCHED_MATCHES, _WATCHED_CYCLES = 300, 20, 1_000


class Spent(str):
    """The name of a start that a resumed run has no more need of. It may be gone by now."""


def name_of(source: object) -> str:
    if isinstance(source, str | PathLike):
        return str(source)
    return (
        source.name
        if isinstance(source, Policy)
        else f"<{getattr(source, '__name__', type(source).__name__)}>"
    )


class Start:
    """A policy, some traces and logs, or nothing.

    Attributes:
        game, team: the options and the team that it was learned or recorded in, if it says.
        sport: what is played.
    """

    def __init__(self, sources: Sequence[Any], team: str | None, game: object) -> None:
        named = None if game is None else checks.choice("game", game, GAMES)
        self.names, self.team, self.game = [*map(name_of, sources)], team, dict[str, Any]()
        sources = [source for source in sources if not isinstance(source, Spent)]
        self._data, self._policy = [source for source in sources if _is_data(source)], None
        if self._data and len(self._data) == len(sources):
            gathering = Gathering(self._data, team)
            self.game, self.team = gathering.game, gathering.setting.team
        elif len(sources) > 1:
            raise InputError("start from one policy, or else from traces and logs")
        elif sources:
            self._policy = policy = _as_policy(sources[0], team, named)
            self.game = policy.origin["game"] if isinstance(policy, Learned) else {}
            named = named or policy.env_options.get("game")
            left, right = TEAMS[named or KEEPAWAY].values()
            self.team = team or (right if right in policy.env_options else left)
        own = self.game.get("game", KEEPAWAY) if self.game else named or KEEPAWAY
        if named not in (None, own):
            raise InputError(f"{self.names[0]} is of {own}, and not of {named}")
        self.sport = sport_of(own)

    @property
    def _own_level(self) -> str | None:
        """In soccer, the only one at which it can teach. `formation` knows them all."""
        policy = self._policy
        if self.sport.name != SOCCER or not (policy or self._data) or is_formation(policy):
            return None
        return "commands" if not policy or policy.observations == "see" else policy.actions

    @property
    def digests(self) -> dict[str, str]:
        return (
            {self.names[0]: self._policy.digest}
            if isinstance(self._policy, Learned) and not self._data
            else {}
        )

    def way_of_training(self, options: dict[str, Any]) -> dict[str, Any]:
        """A trained policy goes on as it was trained, unless the options ask for another way."""
        policy = self._policy
        if not isinstance(policy, Trained):
            return {"actions": self._own_level} if self._own_level else {}
        way = {
            "method": policy.origin["method"],
            "actions": policy.actions,
            "observations": policy.observations,
        }
        return (
            way
            if all(options.get(name, own) == own for name, own in way.items()) and "jump" not in options
            else {}
        )

    def check_fit(self, course: Course) -> None:
        if self._own_level not in (None, course.options.actions):
            raise InputError(
                f"{self.names[0]} can teach only {self._own_level}, and not {course.options.actions}"
            )
        if self._policy:
            check_options(course.seated(self._policy), agents=False)
        elif self._data and self.game["task"] != course.options.task:
            raise InputError(
                f"{self.names[0]} is of the task {self.game['task']}, and not {course.options.task}"
            )

    def policy(self, course: Course, level: str, progress: Stages) -> Policy | None:
        """As it plays in the course. Data is cloned, for a learner at `level`."""
        policy, seed = self._policy, course.seed_for(LESSONS)
        if self._data and not policy:
            policy = self._policy = _clone(self._data, course, level, progress)
        if isinstance(policy, Learned):
            return policy.for_game(course.setting, seed)
        if isinstance(policy, Script):
            game = {"task": course.options.task, "region": course.options.region}
            return load_policy(policy.name, role=course.setting.role, seed=seed, **game)
        return policy and policy.reseeded(seed)

    def teacher(self, course: Course, level: str, progress: Stages) -> Policy | None:
        """One that a learner at `level` can ask: the policy, or else a clone of its play."""
        policy = self.policy(course, level, progress)
        if not policy or can_tutor(policy, level, course.setting):
            return policy
        with TemporaryDirectory() as trace:
            progress("Watching the teacher", 0.0)
            cycles = min(course.options.max_cycles, _WATCHED_CYCLES)
            episodes = _WATCHED_MATCHES if FULL_TIME in course.options.endings else _WATCHED_EPISODES
            course.play(policy, course.seed_for(LESSONS), episodes, max_cycles=cycles, record=trace)
            return _clone([trace], course, level, progress, players=course.numbers).for_game(course.setting)


def _clone(data: Sequence[Any], course: Course, level: str, progress: Stages, **whom: Any) -> Learned[Any]:
    decides = course.setting.role == "keeper" and level != "commands"
    level = "decision" if decides else "command"
    clone: Learned[Any] = imitate(
        *data, team=course.team, progress=progress, level=level, seed=course.seed, **whom
    )
    return clone


def _is_data(source: object) -> bool:
    if not isinstance(source, str | PathLike):
        return isinstance(source, Trace)
    name = str(source)
    if name in BUILT_IN or names_a_learned_policy(name) or names_a_file(name):
        return False
    if not Path(name).expanduser().exists():
        known = ", ".join([*BUILT_IN, LEARNED, *FILE_FORMS])
        raise InputError(f"there is no trace or log {name}, and no such policy: choose from {known}")
    return True


def _as_policy(source: Any, team: str | None, game: str | None) -> Policy:
    if isinstance(source, str | PathLike):
        named: dict[str, Any] = {"game": game} if game else {}
        return load_policy(source, role=team and team.removesuffix("s"), **named)
    return source if isinstance(source, Policy) else FromFile(source, None, {})
