"""What a learner is given, and what it must have."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from keepaway import checks
from keepaway.envs.games import Games
from keepaway.envs.options import AGENT, Options, check_options
from keepaway.learning.training.curve import GOAL_DIFFERENCE, LENGTH, Measure
from keepaway.policies import Policy
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.performer import Performer
from keepaway.policies.learned.setting import Setting
from keepaway.policies.learned.trained.policy import Trained
from keepaway.sim.state import LEFT, RIGHT
from keepaway.sim.task import KEEPAWAY

# What chance is drawn for.
LESSONS, PRACTICE, VALIDATION, TEST = range(4)


class Played(Protocol):
    @property
    def lengths(self) -> NDArray[np.int32]: ...
    @property
    def ends(self) -> dict[str, int]: ...
    def figures(self, side: int) -> NDArray[np.int32]: ...


@dataclass(frozen=True, eq=False)
class Course:
    """Attributes:
    given: the options of an environment, in which the learners' slots are those of "agent".
    run: `keepaway.run`.
    """

    given: dict[str, Any]
    seed: int
    threads: int
    run: Callable[..., Played]

    @cached_property
    def options(self) -> Options:
        return check_options(self.given, agents=True)

    @cached_property
    def setting(self) -> Setting:
        return self.options.setting(LEFT if AGENT in self.options.team(LEFT) else RIGHT)

    @property
    def measure(self) -> Measure:
        return LENGTH if self.options.game == KEEPAWAY else GOAL_DIFFERENCE

    @property
    def sign(self) -> int:
        """Of what the learners want from the measure. Takers want episodes short."""
        return self.setting.side if self.measure == LENGTH else 1

    @property
    def team(self) -> str:
        return self.setting.team

    @property
    def numbers(self) -> list[int]:
        """Of the learners, within their team."""
        return [number for number, name in enumerate(self.options.team(self.setting.side)) if name == AGENT]

    @property
    def game(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.options.as_json().items()
            if name in self.options.sport.game_options
        }

    @cached_property
    def has_guests(self) -> bool:
        """Whether any of the other slots is played from Python."""
        return bool(Games(self.options, 0).guests)

    def seed_for(self, *purpose: int) -> int:
        """It is far above any that a user will type, so no episode of theirs has been learned from."""
        return 2**62 + int(np.random.default_rng([self.seed, *purpose]).integers(2**61))

    def seated(self, policy: object) -> dict[str, Any]:
        """The options with a policy in the learners' slots."""
        given = self.given[self.team]
        slots = given if isinstance(given, list | tuple) else [given] * self.setting.team_size
        team = [policy if number in self.numbers else slot for number, slot in enumerate(slots)]
        return self.given | {self.team: team}

    def play(self, policy: object, seed: int, episodes: int, **changes: Any) -> Played:
        return self.run(
            **self.seated(policy) | {"threads": self.threads} | changes, seed=seed, episodes=episodes
        )

    def policy_of(self, pupil: Performer, name: str | None = None, **origin: Any) -> Trained:
        return Trained([pupil], [], {"game": self.game} | origin, name)


def knob(default: float, low: float, high: float) -> Any:
    """A setting. It is a whole number if its default is."""
    return field(default=default, metadata={"limits": (low, high)})


@dataclass(frozen=True)
class Settings:
    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        known = {each.name: each for each in fields(cls)}
        values = {}
        for name, value in given.items():
            own = known[checks.choice("setting", name, known)]
            check = checks.whole_number if isinstance(own.default, int) else checks.number
            values[name] = check(name, value, *own.metadata["limits"])
        return cls(**values)


class Learner:
    """It counts its practice in rounds, steps and cycles, and its lessons in steps.

    Attributes:
        finished: episodes of practice, if it plays them one after another and against the real opponents.
        notes: figures about the last round, for TensorBoard.
    """

    # The most rounds between two evaluations, which is some ten seconds' worth.
    most_rounds_unseen: ClassVar[int]
    least_cycles_evaluated = 150_000

    def __init__(self, course: Course) -> None:
        self.course, self.notes = course, dict[str, float]()
        self.rounds = self.steps = self.cycles = self.finished = self.lesson_steps = 0

    def takes_over(self, policy: Policy | None) -> bool:
        """Whether it can go on from a policy's own weights."""
        return isinstance(policy, Trained) and _shapes(policy.pupils[0].pack()) == _shapes(
            self.pupil().pack()
        )

    def start_from(self, teacher: Policy | None) -> None:
        """One that it `takes_over`, or that a `Tutor` can use."""
        raise NotImplementedError

    def practise(self, share_done: Callable[[], float]) -> None:
        """One round."""
        raise NotImplementedError

    def pupil(self) -> Performer:
        """A copy of what it has learned so far."""
        raise NotImplementedError

    def pack(self) -> Packed:
        return {name: getattr(self, name) for name in _COUNTS}

    def restore(self, shelf: Shelf, teacher: Callable[[], Policy | None]) -> None:
        for name in _COUNTS:
            setattr(self, name, shelf.whole_number(name, 0, 2**62))


def _shapes(packed: Packed) -> str:
    return json.dumps(packed, default=np.shape)


_COUNTS = ("rounds", "steps", "cycles", "lesson_steps", "finished")
