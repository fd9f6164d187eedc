"""Rows of "belief" as surroundings, by the kernels that play."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from keepaway.hints import overwrite
from keepaway.jit import entry
from keepaway.players.mind import Mind, Track, Tracks
from keepaway.players.model import Model
from keepaway.policies.learned.anchored.features import describe, feature_names
from keepaway.policies.learned.anchored.surroundings import (
    MOST_PLACES,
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
from keepaway.policies.learned.relational.scenes import checked_beliefs
from keepaway.policies.learned.setting import Setting
from keepaway.records import Rows, zeros

_FARTHEST_PLACE = 1e3


class Outlook(NamedTuple):
    """For each row."""

    situations: Indices
    stances: Any
    anchors: Points

    def only(self, rows: Any) -> "Outlook":
        return Outlook(self.situations[rows], self.stances[rows], self.anchors[rows])


def outlook_of(setting: Setting, places: Points, beliefs: Table) -> Outlook:
    count, anchors = len(beliefs), len(anchor_names(setting, len(places)))
    outlook = Outlook(
        np.empty(count, np.intp), zeros(Stance, count), np.empty((count, anchors), np.complex128)
    )
    _study(*_room(setting, places, beliefs), *outlook, 0, np.empty((0, 0), np.float32))
    return outlook


@dataclass(frozen=True, eq=False)
class Egocentric:
    """The features of one situation. They have no history."""

    kind: ClassVar[str] = "egocentric"

    setting: Setting
    places: Points
    situation: int

    @cached_property
    def columns(self) -> Columns:
        return Columns(feature_names(self.setting, len(self.places), self.situation))

    def rows(self, beliefs: Table, owners: Indices | None = None) -> Table:
        rows = np.empty((len(beliefs), len(self.columns.names)), np.float32)
        unwanted = np.empty(0, np.intp), zeros(Stance, 0), np.empty((0, 0), np.complex128)
        _study(*_room(self.setting, self.places, beliefs), *unwanted, self.situation, rows)
        return rows

    def forget(self, owners: Indices | None = None) -> None:
        pass

    def pack(self) -> Packed:
        return pack_places(self.places) | {"situation": self.situation}

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting) -> Self:
        return cls(setting, unpack_places(shelf), shelf.whole_number("situation", 0, len(SITUATIONS) - 1))


def pack_places(places: Points) -> Packed:
    return {"places": np.column_stack([places.real, places.imag])}


def unpack_places(shelf: Shelf) -> Points:
    places = shelf.array("places", np.float64, (None, 2), -_FARTHEST_PLACE, _FARTHEST_PLACE)
    shelf.require(len(places) <= MOST_PLACES, f"places number over {MOST_PLACES}")
    return places.view(np.complex128)[:, 0]


def _room(setting: Setting, places: Points, beliefs: Table) -> tuple[Any, Any, Any, Any, Table]:
    rooms = make_surroundings(setting, places), zeros(Mind, 1), zeros(Track, setting.players)
    return setting.models, *rooms, checked_beliefs(beliefs, setting.belief_width)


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
            describe(model, around, situation, rows[at])
            continue
        situations[at] = around.situation
        overwrite(stances[at], around.stance)
        for anchor in range(anchors.shape[1]):
            anchors[at, anchor] = around.anchors[anchor]
