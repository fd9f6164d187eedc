"""Rows of "belief" as surroundings, by the kernels that play."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from keepaway.hints import overwrite
from keepaway.jit import entry
from keepaway.players.mind import Mind, Track, Tracks
from keepaway.players.model import Model
from keepaway.policies.learned.anchored.aims import Aims
from keepaway.policies.learned.anchored.features import describe, feature_names
from keepaway.policies.learned.anchored.surroundings import (
    OTHERS,
    RECEIVER,
    SITUATIONS,
    Points,
    Stance,
    Surroundings,
    anchor_names,
    look_around,
    make_surroundings,
    recall,
)
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Columns, Indices, Table
from keepaway.policies.learned.setting import Setting
from keepaway.records import Rows, zeros


class Outlook(NamedTuple):
    """For each row."""

    situations: Indices
    stances: Any
    anchors: Points

    @property
    def receivers(self) -> Indices:
        """0 for the nearest team-mate, 1 for the next, and so on."""
        return np.asarray((self.anchors[:, OTHERS:] == self.anchors[:, RECEIVER, None]).argmax(axis=1))

    def only(self, rows: Any) -> "Outlook":
        return Outlook(self.situations[rows], self.stances[rows], self.anchors[rows])


def outlook_of(setting: Setting, aims: Aims, beliefs: Table) -> Outlook:
    count, anchors = len(beliefs), len(anchor_names(setting, aims))
    outlook = Outlook(
        np.empty(count, np.intp), zeros(Stance, count), np.empty((count, anchors), np.complex128)
    )
    _study(*_room(setting, aims, beliefs), *outlook, 0, np.empty((0, 0), np.float32))
    return outlook


@dataclass(frozen=True, eq=False)
class Egocentric:
    """The features of one situation. They have no history."""

    kind: ClassVar[str] = "egocentric"

    setting: Setting
    aims: Aims
    situation: int

    @cached_property
    def columns(self) -> Columns:
        return Columns(feature_names(self.setting, self.aims, self.situation))

    def rows(self, beliefs: Table, owners: Indices | None = None) -> Table:
        rows = np.empty((len(beliefs), len(self.columns.names)), np.float32)
        unwanted = np.empty(0, np.intp), zeros(Stance, 0), np.empty((0, 0), np.complex128)
        _study(*_room(self.setting, self.aims, beliefs), *unwanted, self.situation, rows)
        return rows

    def forget(self, owners: Indices | None = None) -> None:
        pass

    def pack(self) -> Packed:
        return self.aims.pack() | {"situation": self.situation}

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        return cls(setting, Aims.unpack(shelf), shelf.whole_number("situation", 0, len(SITUATIONS) - 1))


def _room(setting: Setting, aims: Aims, beliefs: Table) -> tuple[Any, Any, Any, Any, Table]:
    rooms = make_surroundings(setting, aims), setting.minds(1), zeros(Track, setting.players)
    return setting.models, *rooms, setting.checked("belief", beliefs)


@entry
def _study(
    models: Rows[Model],
    rooms: Rows[Surroundings],
    minds: Rows[Mind],
    tracks: Tracks,
    beliefs: Table,
    situations: Indices,
    stances: Rows[Stance],
    anchors: Points,
    situation: int,
    rows: Table,
) -> None:
    """Fill the rows of features, or if there are none the outlook."""
    model, around, mind = models[0], rooms[0], minds[0]
    for at in range(len(beliefs)):
        recall(model, beliefs[at], mind, tracks, around)
        look_around(model, mind, tracks, around)
        if len(rows):
            describe(model, mind, tracks, around, situation, rows[at])
            continue
        situations[at] = around.situation
        overwrite(stances[at], around.stance)
        for anchor in range(anchors.shape[1]):
            anchors[at, anchor] = around.anchors[anchor]
