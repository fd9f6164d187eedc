"""The papers' baseline: raw positions, velocities and headings in the team's frame, in metres and cycles."""

from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from keepaway.jit import entry
from keepaway.players.model import Model
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Columns, Indices, Table
from keepaway.policies.learned.relational.scenes import (
    Scene,
    make_scenes,
    read_scene,
    thing_names,
)
from keepaway.policies.learned.setting import Setting
from keepaway.qsr.history import LONGEST_HISTORY, History
from keepaway.qsr.relating import state_names, write_states
from keepaway.records import Rows


class Metric:
    kind: ClassVar[str] = "metric"

    def __init__(self, setting: Setting, history: int = 1, collapsed: bool = False) -> None:
        self._past = History(history, collapsed)
        self.setting, self.history, self.collapsed = setting, self._past.length, self._past.collapsed
        self._names = state_names(thing_names(setting))

    @cached_property
    def columns(self) -> Columns:
        return Columns(self._past.names(self._names))

    def rows(self, beliefs: Table, owners: Indices) -> Table:
        setting = self.setting
        beliefs = setting.checked("belief", beliefs)
        states = np.empty((len(beliefs), len(self._names)), np.float32)
        _state_rows(setting.models, make_scenes(setting.models[0], setting.players), beliefs, states)
        return self._past.joined(states, owners)

    def forget(self, owners: Indices | None = None) -> None:
        self._past.forget(owners)

    def pack(self) -> Packed:
        return {"history": self.history, "collapsed": self.collapsed}

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        return cls(setting, shelf.whole_number("history", 1, LONGEST_HISTORY), shelf.switch("collapsed"))


@entry
def _state_rows(models: Rows[Model], scenes: Rows[Scene], beliefs: Table, states: Table) -> None:
    scene = scenes[0]
    for at in range(len(beliefs)):
        read_scene(models[0], beliefs[at], 0.0, scene)
        write_states(scene.things, scene.players + 1, states[at])
