"""The `see` and `sense_body` messages of an .lsf, as the percept columns of a trace."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.observers.logs.texts import cut_out, distinct
from keepaway.players.percepts import MARKS
from keepaway.rcss.names import BALL_NAME, PLAYER_NAME, Name, read_name
from keepaway.rcss.sexp import LIST, NUMBER, Places, Scan, code_of
from keepaway.sim.state import MAX_TEAM_SIZE

BODY_PARTS = ("speed", "speed_direction", "neck", "stamina", "effort", "collided")
COUNTED = ("dash", "turn", "kick")

_MEASURES = ("distance", "direction", "dist_change", "dir_change", "body", "head")
_BALL_PARTS = ("distance", "direction", "in_view", "dist_change", "dir_change")
_PLAYER_PARTS = (*_BALL_PARTS, "team", "number", "body", "head")
_OTHERS = 2 * MAX_TEAM_SIZE - 1
_LARGEST = 1e30


def _parts_of(scan: Scan, spans: Places) -> tuple[Places, Places]:
    """The lists right inside the messages of some spans, and which of those each is in."""
    nodes = scan.nodes
    lists = np.flatnonzero((nodes["depth"] == 1) & (nodes["kind"] == LIST))
    places = np.full(len(scan.faults), -1)
    places[spans] = np.arange(len(spans))
    owners = places[scan.spans_of(lists)]
    return lists[owners >= 0], owners[owners >= 0]


def _numbers(scan: Scan, starts: Places, ends: Places, most: int) -> NDArray[np.float32]:
    """(starts, most): the numbers that run on from each start, and then NaN."""
    places = starts[:, None] + np.arange(most)
    nodes = scan.nodes.take(places)
    given = np.logical_and.accumulate((places < ends[:, None]) & (nodes["kind"] == NUMBER), axis=1)
    return np.where(given, nodes["value"].clip(-_LARGEST, _LARGEST), np.nan).astype(np.float32)


def read_pictures(scan: Scan, spans: Places, own_team: str | None) -> dict[str, NDArray[np.float32]]:
    nodes, (objects, frames) = scan.nodes, _parts_of(scan, spans)
    named = (nodes["kind"][objects + 1] == LIST) & (nodes["depth"][objects + 1] == 2)
    objects, frames = objects[named], frames[named]
    labels = nodes.take(objects + 1)
    texts, which = distinct(cut_out(scan.text, labels["start"], labels["end"]))
    names = np.array([read_name(text, own_team) for text in texts], np.int64).reshape(-1, len(Name._fields))
    things, in_view, teams, shirts = names[which].T
    numbers = _numbers(scan, labels["after"], nodes["after"][objects], len(_MEASURES))
    # One number alone is a direction, in low quality. A third without a fourth is an arm's.
    bare = np.isnan(numbers[:, 1])
    numbers[bare, :2] = numbers[bare, 1::-1]
    numbers[np.isnan(numbers[:, 3]), 2] = np.nan
    values = dict(zip(_MEASURES, numbers.T, strict=True)) | {
        "in_view": in_view,
        "team": teams,
        "number": shirts,
    }

    def spread(chosen: Any, rows: Any, names: Any, parts: tuple[str, ...]) -> dict[str, NDArray[np.float32]]:
        table = np.full((len(names), len(parts), len(spans)), np.nan, np.float32)
        for at, part in enumerate(parts):
            table[rows, at, frames[chosen]] = values[part][chosen]
        return {
            f"{name}_{part}": table[row, at]
            for row, name in enumerate(names)
            for at, part in enumerate(parts)
        }

    players = np.flatnonzero(things == PLAYER_NAME)
    players = players[
        np.lexsort((values["direction"][players], values["distance"][players], frames[players]))
    ]
    ranks = np.arange(len(players)) - np.searchsorted(frames[players], frames[players])
    others = [f"player_{rank + 1}" for rank in range(_OTHERS)]
    return (
        spread(things == BALL_NAME, 0, ["ball"], _BALL_PARTS)
        | spread(players[ranks < _OTHERS], ranks[ranks < _OTHERS], others, _PLAYER_PARTS)
        | spread(things >= 0, things[things >= 0], MARKS, _MEASURES[:2])
    )


def read_bodies(scan: Scan, spans: Places) -> NDArray[np.float32]:
    """(spans, BODY_PARTS and COUNTED)"""
    (parts, owners), columns = _parts_of(scan, spans), (*BODY_PARTS, *COUNTED)
    heads, bodies = scan.heads(parts), np.full((len(spans), len(columns)), np.nan, np.float32)
    sources = {
        "speed": ("speed", "speed_direction"),
        "head_angle": ("neck",),
        "stamina": ("stamina", "effort"),
    }
    for word, names in (sources | {name: (name,) for name in COUNTED}).items():
        own, first = heads == code_of(word), columns.index(names[0])
        numbers = _numbers(scan, parts[own] + 2, scan.nodes["after"][parts[own]], len(names))
        bodies[owners[own], first : first + len(names)] = numbers
    own = heads == code_of("collision")
    bodies[owners[own], columns.index("collided")] = scan.nodes["kind"][parts[own] + 2] == LIST
    return bodies
