"""The part of a learned policy that sits in a slot."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.players.mind import Track
from keepaway.plugs import Plug
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.setting import Setting
from keepaway.records import zeros


class Performer:
    """It has all that a user's policy must have. If it `is_compiled`, the loop plays it through a `plug`.

    Attributes:
        takes_percepts: whether its plug is given the percepts, after the action.
        memory_width: the columns after the action that such a plug may keep for a player. They start at 0.
        is_paced: whether it gives commands only as often as synchronous eyes see.
    """

    setting: Setting
    takes_percepts, memory_width, is_paced = False, 0, False

    @property
    def observations(self) -> str:
        return "belief"

    @property
    def actions(self) -> str:
        raise NotImplementedError

    @property
    def is_compiled(self) -> bool:
        return True

    def act(self, obs: Table, mask: Any, rng: np.random.Generator, rows: Indices) -> NDArray[Any]:
        raise NotImplementedError

    def reset(self, rows: Indices | None = None) -> None:
        """For those with memory."""

    def plug(self) -> Plug:
        """A new one, with room of its own to work in."""
        raise NotImplementedError

    def pack(self) -> Packed:
        raise NotImplementedError

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        raise NotImplementedError


def seat_plug(steer: Any, program: Any, setting: Setting, takes_percepts: bool = False) -> Plug:
    """`steer` is an entry of (program, model, mind, tracks, action), and perhaps percepts."""
    rows = [np.zeros(1, np.float32)] * (1 + takes_percepts)
    return Plug(steer, program, setting.models[0], setting.minds(), zeros(Track, 1), *rows)
