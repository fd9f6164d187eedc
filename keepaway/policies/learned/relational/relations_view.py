"""The observation "qsr": the default relations of a player's beliefs, as a row in [-1, 1]."""

from typing import Annotated, Any

import numpy as np

from keepaway.jit import entry, kernel
from keepaway.players.egocentric import belief_width, write_beliefs
from keepaway.players.features import UNKNOWN, Row
from keepaway.players.mind import Mind, Track, Tracks
from keepaway.players.model import Model
from keepaway.plugs import Plug
from keepaway.policies.learned.parts import Table
from keepaway.policies.learned.relational.qualitative import relate_beliefs
from keepaway.policies.learned.relational.scenes import MOST_PLAYERS, REGIONS, Scene, make_scenes
from keepaway.qsr.calculi import Calculi
from keepaway.qsr.relating import Codes, Scheme, columns_of, schemes_of
from keepaway.records import Fixed, Record, Rows, zeros

_CALCULI = Calculi()
_MOST_COLUMNS = 2_300  # In 11v11.


class _Viewer(Record):
    scheme: Scheme
    scene: Scene
    beliefs: Annotated[Row, Fixed(belief_width(MOST_PLAYERS), np.float32)]
    codes: Annotated[Codes, Fixed(_MOST_COLUMNS, np.uint8)]
    highest: Annotated[Row, Fixed(_MOST_COLUMNS, np.float32)]


def relation_scales(model: Model, players: int) -> dict[str, float]:
    """Name the columns, and give the code that 1 stands for in each."""
    things = "self", "ball", *(f"other_{n}" for n in range(1, players))
    names, calculi = columns_of(_CALCULI, things, REGIONS)
    return {name: calculus.unknown - 1.0 for name, calculus in zip(names, calculi, strict=True)}


def relations_plug(model: Model, players: int) -> Plug:
    """For the loop to write the rows with."""
    examples = model, zeros(Mind), zeros(Track, players), np.zeros(1, np.float32)
    return Plug(_show_relations, _viewers(model, players)[0], *examples)


def relation_rows(models: Rows[Model], players: int, beliefs: Table) -> Table:
    """From rows of "belief". Any columns about the match are carried over."""
    rows = np.empty((len(beliefs), len(relation_scales(models[0], players))), np.float32)
    _convert_rows(models, _viewers(models[0], players), beliefs, rows)
    return np.hstack([rows, beliefs[:, belief_width(players) :]])


def _viewers(model: Model, players: int) -> Any:
    viewers, highest = zeros(_Viewer, 1), [*relation_scales(model, players).values()]
    viewers["scheme"], viewers["scene"] = schemes_of(_CALCULI), make_scenes(model, players)
    viewers["highest"][0, : len(highest)] = highest
    return viewers


@kernel
def _convert(model: Model, viewer: _Viewer, beliefs: Row, row: Row) -> None:
    relate_beliefs(model, viewer.scheme, viewer.scene, beliefs, viewer.codes)
    for column in range(len(row)):
        share = np.float32(viewer.codes[column]) / viewer.highest[column]
        row[column] = share if share <= 1.0 else np.float32(UNKNOWN)


@entry
def _show_relations(viewer: _Viewer, model: Model, mind: Mind, tracks: Tracks, row: Row) -> None:
    # By way of "belief", so that play shows just what learning and traces work out from those rows.
    beliefs = viewer.beliefs[: belief_width(len(tracks))]
    write_beliefs(model, mind, tracks, beliefs)
    _convert(model, viewer, beliefs, row)


@entry
def _convert_rows(models: Rows[Model], viewers: Rows[_Viewer], beliefs: Table, rows: Table) -> None:
    for at in range(len(rows)):
        _convert(models[0], viewers[0], beliefs[at], rows[at])
