"""Jump-Start RL (Uchendu et al. 2023): a teacher plays the first cycles of each episode."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.type_aliases import RolloutBufferSamples

from keepaway.envs.sb3 import KeepawayVecEnv
from keepaway.envs.seats import OVER
from keepaway.learning.training.course import Course
from keepaway.learning.training.tutor import Tutor
from keepaway.policies import Policy


class GuidedEnv(KeepawayVecEnv):
    """With no guide, it only counts what has been played.

    Attributes:
        guided: for each step since the list was cleared, the rows in which the guide played.
    """

    def __init__(self, worlds: int, course: Course, changes: dict[str, Any]) -> None:
        super().__init__(worlds, **course.given | changes)
        self._setting = course.setting
        self.horizon, self.guided = 0.0, list[NDArray[np.bool_]]()
        self._tutor: Tutor | None = None

    @property
    def cycles_played(self) -> int:
        batch = self._session.batch
        under_way = batch.worlds["steps"][batch.episodes["stage"] != OVER]
        return int(batch.episodes["finished_cycles"].sum() + under_way.sum())

    def follow(self, teacher: Policy) -> None:
        self._tutor = Tutor(teacher, self._setting, self._session.batch)

    def step_async(self, actions: NDArray[Any]) -> None:
        if self._tutor and self.horizon > 0.0:
            guided = (self._session.batch.worlds["steps"] < self.horizon).repeat(self._rows_per_world)
            actions = actions.copy()
            actions[guided] = self._tutor.advise()[guided]
            self.guided.append(guided)
        super().step_async(actions)


class OwnSteps(RolloutBuffer):
    """It leaves out a guide's steps. They come first in an episode, so no other step's return has them."""

    guided: list[NDArray[np.bool_]] | None = None

    def _get_samples(self, batch_inds: NDArray[Any], env: Any = None) -> RolloutBufferSamples:
        if self.guided:
            own = batch_inds[~np.array(self.guided).T.ravel()[batch_inds]]
            if len(own) < 2:
                samples = super()._get_samples(batch_inds, env)
                return samples._replace(advantages=0.0 * samples.advantages, returns=samples.old_values)
            batch_inds = own
        return super()._get_samples(batch_inds, env)
