"""The game that a policy was learned in, as far as reading its observations depends on it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from keepaway.players.egocentric import belief_scales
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
