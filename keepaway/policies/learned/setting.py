"""The game that a policy was learned in, as far as reading its observations depends on it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.checks import InputError
from keepaway.players.egocentric import belief_scales
from keepaway.players.features import feature_count
from keepaway.players.model import Model, make_model
from keepaway.records import zeros
from keepaway.sim.params import DEFAULTS, Params, Values, filled, resolve
from keepaway.sim.state import LEFT


@dataclass(frozen=True)
class Setting:
    keepers: int
    takers: int
    side: int  # Of the team that the policy plays in.
    params: Values  # Those that are not the server's defaults.

    @classmethod
    def of(cls, keepers: int, takers: int, side: int, values: Values) -> Self:
        return cls(
            keepers, takers, side, {name: value for name, value in values.items() if value != DEFAULTS[name]}
        )

    @property
    def task(self) -> str:
        return f"{self.keepers}v{self.takers}"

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

    @cached_property
    def belief_width(self) -> int:
        return len(belief_scales(self.models[0], self.players))

    def width_of(self, observations: str) -> int:
        """Of "belief" or "features"."""
        return self.belief_width if observations == "belief" else feature_count(self.keepers, self.players)

    def checked(self, observations: str, given: NDArray[Any]) -> NDArray[np.float32]:
        """Rows that a kernel can trust."""
        width = self.width_of(observations)
        if np.ndim(given) != 2 or np.shape(given)[1] != width:
            raise InputError(f"observations must be of shape (rows, {width}), not {np.shape(given)}")
        rows: NDArray[np.float32] = np.require(given, np.float32, ("C", "W"))
        if rows.size and not -1.0 <= rows.min() <= rows.max() <= 1.0:
            raise InputError("observations must be from -1 to 1")
        return rows
