"""What turns a clone's choice of class into an environment's action."""

from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.players.command_box import command_rows
from keepaway.policies.learned.anchored.aims import Aims
from keepaway.policies.learned.anchored.egocentric import outlook_of
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.relational.recovery import KINDS, Recovery
from keepaway.policies.learned.setting import Setting
from keepaway.sim.commands import KICK

COMMAND_KINDS = {kind: name for name, kind in KINDS.items()}


class Actor(Protocol):
    kind: ClassVar[str]

    @property
    def names(self) -> tuple[str, ...]:
        """Of the classes."""

    @property
    def kinds(self) -> Indices:
        """DASH, TURN or KICK for each class."""

    def actions(self, beliefs: Table, classes: Indices, rng: np.random.Generator) -> NDArray[Any]: ...

    def pack(self) -> Packed: ...

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self: ...


@dataclass(frozen=True, eq=False)
class Recovering:
    """The classes are dash, turn and kick, with arguments recovered by simulation. The neck is still."""

    kind: ClassVar[str] = "recovering"

    recovery: Recovery

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.recovery.precedents)

    @property
    def kinds(self) -> Indices:
        return np.array([KINDS[name] for name in self.names])

    def actions(self, beliefs: Table, classes: Indices, rng: np.random.Generator) -> Table:
        kinds, models = self.kinds[classes], self.recovery.setting.models
        arguments = np.pad(self.recovery.arguments(beliefs, kinds, rng), ((0, 0), (0, 1)))
        return command_rows(models, kinds, arguments, self.recovery.setting.command_width)

    def pack(self) -> Packed:
        return self.recovery.pack()

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        return cls(Recovery.unpack(shelf, setting))


@dataclass(frozen=True, eq=False)
class Decisions:
    """The classes are the macro actions and a pass to the receiver. The built-in skills carry them out."""

    kind: ClassVar[str] = "decisions"

    setting: Setting
    aims: Aims

    @property
    def names(self) -> tuple[str, ...]:
        return (
            *self.setting.action_names("macro"),
            *["pass to receiver"] * (self.setting.team_size > 1),
        )

    @property
    def kinds(self) -> Indices:
        return np.full(len(self.names), KICK)

    def actions(self, beliefs: Table, classes: Indices, rng: np.random.Generator) -> NDArray[Any]:
        receivers = outlook_of(self.setting, self.aims, beliefs).receivers
        return np.where(classes < self.setting.choices, classes, self.setting.first_pass + receivers)

    def pack(self) -> Packed:
        return self.aims.pack()

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        shelf.require(setting.role != "taker", "kind is decisions, which takers do not make")
        return cls(setting, Aims.unpack(shelf))
