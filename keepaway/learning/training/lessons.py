"""Play in which a tutor says at each step what it would do."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.rows import RowAdapter
from keepaway.envs.session import Session
from keepaway.learning.training.course import LESSONS, Course
from keepaway.learning.training.tutor import Tutor
from keepaway.policies import Policy
from keepaway.policies.learned.parts import Table

Actions = NDArray[Any]

_WORLDS = 128


class Lessons(NamedTuple):
    """Each is (steps, rows, ...). `following` is what came of a step, also where that ended the episode."""

    observations: Table
    beliefs: Table
    advice: Actions
    played: Actions
    rewards: Table
    following: Table
    terminated: NDArray[np.bool_]
    ended: NDArray[np.bool_]

    def flat(self, name: str) -> NDArray[Any]:
        array = getattr(self, name)
        return np.asarray(array.reshape(-1, *array.shape[2:]))

    def returns(self, values: Table, gamma: float, lambda_: float) -> Table:
        """Flat lambda-returns, given the value of each `following`. A time-out is no end to them."""
        values = values.reshape(self.rewards.shape)
        returns, later = np.empty_like(values), values[-1]
        for step in reversed(range(len(values))):
            ahead = values[step] + lambda_ * ~self.ended[step] * (later - values[step])
            later = returns[step] = self.rewards[step] + gamma * ~self.terminated[step] * ahead
        return returns.ravel()


class Classroom(RowAdapter):
    """Rows as our VecEnv has them, without needing its library."""

    def __init__(self, course: Course, teacher: Policy, **changes: Any) -> None:
        session = Session(_WORLDS, None, **course.given | changes)
        super().__init__(session, row_per_agent=True)
        self._tutor = Tutor(teacher, course.setting, session.batch)
        self._as_rows(session.reset(self._seeds_from(course.seed_for(LESSONS))))

    def give(
        self, steps: int, choose: Callable[[Table, Actions], Actions] = lambda _, advice: advice
    ) -> Lessons:
        """About so many steps in all. `choose` goes from observations and advice to what is played."""
        session, taken = self._session, []
        for _ in range(-(-steps // self._row_count)):
            observations, advice = self._last_turn().observations, self._tutor.advise()
            played = choose(observations, advice)
            self._hand_in(played, (self._row_count,))
            turn = self._as_rows(session.play())
            _, terminated, truncated = self._endings(turn)
            if (ended := terminated | truncated).any():
                self._as_rows(session.reset(None, ended))
            flags = (each.repeat(self._rows_per_world) for each in (terminated, ended))
            rewards = self._rewards(turn).astype(np.float32)
            taken.append(
                (observations, self._tutor.beliefs, advice, played, rewards, turn.observations, *flags)
            )
        return Lessons(*map(np.stack, zip(*taken, strict=True)))
