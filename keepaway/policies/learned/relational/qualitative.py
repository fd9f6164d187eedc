"""The papers' representation: qualitative relations between everything that a player believes in."""

from dataclasses import asdict
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from keepaway.checks import InputError
from keepaway.jit import entry, kernel
from keepaway.players.features import Row
from keepaway.players.model import Model
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Columns, Indices, Table
from keepaway.policies.learned.relational.scenes import (
    REGIONS,
    Scene,
    make_scenes,
    read_scene,
    thing_names,
)
from keepaway.policies.learned.setting import Setting
from keepaway.qsr.calculi import Calculi
from keepaway.qsr.history import LONGEST_HISTORY, History
from keepaway.qsr.relating import Codes, Scheme, columns_of, relate, schemes_of
from keepaway.records import Rows

_DEFAULT = Calculi()
_MOST_CODES = 250_000  # Of all columns together: a learner may give each a column of its own.


class Qualitative:
    kind: ClassVar[str] = "qsr"

    def __init__(
        self, setting: Setting, calculi: Calculi = _DEFAULT, history: int = 1, collapsed: bool = False
    ) -> None:
        self._past = History(history, collapsed)
        self.setting, self.calculi = setting, calculi
        self.history, self.collapsed = self._past.length, self._past.collapsed
        self._names, self._kinds = columns_of(calculi, thing_names(setting), REGIONS)
        if (codes := self.history * sum(len(kind.values) for kind in self._kinds)) > _MOST_CODES:
            raise InputError(
                f"these relations have {codes:,} values in all, and {_MOST_CODES:,} is the most: "
                "use fewer sectors or rings, or a shorter history"
            )

    @cached_property
    def columns(self) -> Columns:
        kinds = self._kinds * self.history
        values, steps = tuple(kind.values for kind in kinds), tuple(kind.steps for kind in kinds)
        return Columns(self._past.names(self._names), values, steps)

    def rows(self, beliefs: Table, owners: Indices) -> Codes:
        setting = self.setting
        beliefs = setting.checked("belief", beliefs)
        codes = np.empty((len(beliefs), len(self._names)), np.uint8)
        scenes = make_scenes(setting.models[0], setting.players)
        _relate_rows(setting.models, schemes_of(self.calculi), scenes, beliefs, codes)
        return self._past.joined(codes, owners)

    def forget(self, owners: Indices | None = None) -> None:
        self._past.forget(owners)

    def pack(self) -> Packed:
        return {"calculi": pack_calculi(self.calculi), "history": self.history, "collapsed": self.collapsed}

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        history = shelf.whole_number("history", 1, LONGEST_HISTORY)
        return cls(setting, unpack_calculi(shelf.part("calculi")), history, shelf.switch("collapsed"))


def pack_calculi(calculi: Calculi) -> Packed:
    return asdict(calculi) | {"rings": np.array(calculi.rings, np.float64)}


def unpack_calculi(shelf: Shelf) -> Calculi:
    """`Calculi` checks the values."""
    return Calculi(
        shelf.value("sectors"),
        shelf.array("rings", np.float64, (None,)).tolist(),
        shelf.value("qtc") if "qtc" in shelf else None,
        shelf.switch("speed"),
        shelf.switch("rcc"),
        shelf.number("still"),
    )


@kernel
def relate_beliefs(model: Model, scheme: Scheme, scene: Scene, row: Row, codes: Codes) -> None:
    read_scene(model, row, scheme.still, scene)
    relate(scheme, scene.things, scene.players + 1, len(REGIONS), codes)


@entry
def _relate_rows(
    models: Rows[Model], schemes: Rows[Scheme], scenes: Rows[Scene], beliefs: Table, codes: Codes
) -> None:
    for at in range(len(beliefs)):
        relate_beliefs(models[0], schemes[0], scenes[0], beliefs[at], codes[at])
