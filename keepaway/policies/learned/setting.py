"""The game that a policy was learned in, as far as reading its observations depends on it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.checks import InputError
from keepaway.players.model import Model, make_model
from keepaway.policies.sports import Sizes, Sport, sport_of
from keepaway.records import zeros
from keepaway.sim.field import PITCH
from keepaway.sim.params import DEFAULTS, Params, Values, filled, resolve
from keepaway.sim.state import LEFT
from keepaway.sim.task import KEEPAWAY, ROLES, SIDES, USUAL_TASKS, check_region, team_sizes

ROLE_NAMES = {role: (game, side) for game, roles in ROLES.items() for side, role in roles.items()}


@dataclass(frozen=True)
class Setting:
    """In soccer, the keepers are the left team and the takers the right."""

    keepers: int
    takers: int
    side: int  # Of the team that the policy plays in.
    params: Values  # Those that are not the server's defaults.
    game: str = KEEPAWAY

    @classmethod
    def of(cls, keepers: int, takers: int, side: int, values: Values, game: str = KEEPAWAY) -> Self:
        changed = {name: value for name, value in values.items() if value != DEFAULTS[name]}
        return cls(keepers, takers, side, changed, game)

    @classmethod
    def usual(cls, game: str, side: int = LEFT) -> Self:
        """With the default task, and the region by which its observations are scaled."""
        sizes = team_sizes(USUAL_TASKS[game], game)
        region = check_region(None, {}, sum(sizes)) if game == KEEPAWAY else PITCH
        return cls.of(*sizes, side, dict(zip(SIDES, region, strict=True)), game)

    @property
    def sport(self) -> Sport:
        return sport_of(self.game)

    @property
    def sizes(self) -> Sizes:
        return self.keepers, self.takers

    @property
    def role(self) -> str:
        return self.sport.roles[self.side]

    @property
    def team(self) -> str:
        """As options name it."""
        return self.sport.teams[self.side]

    @property
    def command_width(self) -> int:
        return len(self.sport.command_names)

    def action_names(self, level: str) -> tuple[str, ...]:
        return self.sport.action_names(level, self.sizes)

    def minds(self, *shape: int) -> Any:
        return zeros(self.sport.mind, *shape)

    @property
    def task(self) -> str:
        return f"{self.keepers}v{self.takers}"

    @property
    def choices(self) -> int:
        """The number of macro actions."""
        return self.sport.choices(self.sizes)

    @property
    def first_pass(self) -> int:
        """The macro action that passes to the nearest team-mate."""
        return sum(not name.startswith("pass_") for name in self.action_names("macro"))

    @property
    def players(self) -> int:
        return self.keepers + self.takers

    @property
    def team_size(self) -> int:
        return self.keepers if self.side == LEFT else self.takers

    @cached_property
    def models(self) -> Any:
        """(1,) of `Model`, as entries take it."""
        models = zeros(Model, 1)
        models[0] = make_model(filled(Params, resolve(self.params)))
        return models

    @property
    def belief_width(self) -> int:
        return self.width_of("belief")

    @cached_property
    def _widths(self) -> dict[str, int]:
        return {}

    def width_of(self, observations: str) -> int:
        """Of "belief", "features" or "see"."""
        if observations not in self._widths:
            self._widths[observations] = len(self.sport.scales(observations, self.models[0], self.sizes))
        return self._widths[observations]

    def checked(self, observations: str, given: NDArray[Any]) -> NDArray[np.float32]:
        """Rows that a kernel can trust."""
        width = self.width_of(observations)
        if np.ndim(given) != 2 or np.shape(given)[1] != width:
            raise InputError(f"observations must be of shape (rows, {width}), not {np.shape(given)}")
        rows: NDArray[np.float32] = np.require(given, np.float32, ("C", "W"))
        if rows.size and not -1.0 <= rows.min() <= rows.max() <= 1.0:
            raise InputError("observations must be from -1 to 1")
        return rows
