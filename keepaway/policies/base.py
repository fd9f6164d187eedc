"""What all of our own policies have, as objects for a user's loop."""

from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from keepaway import checks
from keepaway.checks import InputError
from keepaway.policies.sports import Sport
from keepaway.sim.state import LEFT, RIGHT
from keepaway.sim.task import check_region


def seated_on(sport: Sport, side: int) -> dict[str, str]:
    """The options that give an environment's caller this side."""
    return {} if side == LEFT else {sport.teams[LEFT]: sport.scripts[0], sport.teams[RIGHT]: "agent"}


class Policy:
    """A policy that fills a slot, and that can also be called on observations.

    Attributes:
        env_options: the options of an environment that gives its observations and takes its actions.
    """

    observations: str
    actions: str

    def __init__(self, name: str, seed: int | None, options: dict[str, Any]) -> None:
        self.name, self._rng = name, np.random.default_rng(seed if seed is None else checks.seed(seed))
        self.env_options = {"observations": self.observations, "actions": self.actions} | options

    def act(self, obs: NDArray[np.float32], mask: Any, rng: np.random.Generator) -> Any:
        raise NotImplementedError

    def reseeded(self, seed: int) -> Self:
        twin = copy(self)
        twin._rng = np.random.default_rng(seed)
        return twin

    def reset(self, rows: ArrayLike) -> None:
        """Tell a policy with memory that these rows begin an episode. The scripts have none."""

    def __call__(self, obs: ArrayLike, mask: ArrayLike | None = None, rows: ArrayLike | None = None) -> Any:
        """The action for one observation, or an array of them for a batch.

        Args:
            mask: the possible actions. If it is left out, all are.
            rows: whose observations these are, for a policy with memory. By default 0, 1, and so on.
        """
        given = np.array(obs, ndmin=2)
        if given.ndim != 2 or given.dtype.kind not in "iuf" or not np.isfinite(given).all():
            raise InputError(
                f"{self.name} takes one agent's observation or a batch of them, all finite numbers"
            )
        masks = None if mask is None else np.array(mask, np.int8, ndmin=2)
        numbers = np.arange(len(given)) if rows is None else np.array(rows, ndmin=1)
        actions = self._act_for(given.astype(np.float32, order="C"), masks, numbers)
        return actions if np.ndim(obs) == 2 else actions[0]

    def _act_for(self, obs: NDArray[np.float32], mask: Any, rows: NDArray[Any]) -> Any:
        return self.act(obs, mask, self._rng)

    def __repr__(self) -> str:
        return f"<Policy {self.name}: {self.observations} to {self.actions}>"

    def _misfit(self, obs: NDArray[np.float32]) -> InputError:
        return InputError(
            f"{self.name} cannot read an observation of {obs.shape[1]} values: make the environment with "
            f"policy.env_options, and give any other task to load_policy too"
        )

    def _region(self, players: int) -> tuple[float, float]:
        return check_region(checks.plain(self.env_options.get("region")), {}, players)


class Script(Policy):
    """In a slot, it is played by the compiled loop."""
