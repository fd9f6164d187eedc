"""The frames of a game log, as arrays."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from keepaway.hints import from_the_start
from keepaway.jit import entry, kernel
from keepaway.observers.schema import BALL_PARTS, COUNTERS
from keepaway.rcss.sexp import HEX, LIST, NUMBER, WORD, Places, Scan, code_of
from keepaway.records import Rows
from keepaway.sim.state import MAX_TEAM_SIZE

SLOTS = 2 * MAX_TEAM_SIZE
_MEASURES = (
    *(*BALL_PARTS, "body", "neck", "arm_x", "arm_y", "stamina", "effort", "recovery", "capacity"),
    *("view_width", "focus_distance", "focus_direction"),
)
PARTS = (*_MEASURES, "events", "type", "view_low", "attention", *(f"count_{name}" for name in COUNTERS))
# What a log does not state of a player.
_BLANK = np.array([np.nan if part in _MEASURES else 0.0 for part in PARTS])

_STAMINA, _VIEW_WIDTH, _FOCUS, _EVENTS, _TYPE, _VIEW_LOW, _ATTENTION, _COUNTS = map(
    PARTS.index,
    ("stamina", "view_width", "focus_distance", "events", "type", "view_low", "attention", "count_kick"),
)
_B, _L, _R, _V, _FP, _S, _F, _C = map(code_of, ("b", "l", "r", "v", "fp", "s", "f", "c"))
_NAN, _MINUS_NAN = code_of("nan"), code_of("-nan")
_COUNTER_COUNT, _FEWEST_COUNTERS = len(COUNTERS), 11
_LARGEST = 2.0**31 - 1


class Shows(NamedTuple):
    """Some frames. `players` has the slots of those who are in any of them, from 0 to 21."""

    times: NDArray[np.int64]
    ball: NDArray[np.float32]  # (BALL_PARTS, frames)
    players: dict[int, dict[str, NDArray[Any]]]

    @classmethod
    def of(cls, times: Places, ball: NDArray[np.float64], players: NDArray[np.float64]) -> Self:
        """From (frames, BALL_PARTS) and (frames, SLOTS, PARTS), in which an absent player has no events."""
        present = players[:, :, _EVENTS] != 0
        slots = np.flatnonzero(present.any(axis=0)).tolist()
        return cls(
            times,
            ball.T.astype(np.float32),
            {slot: _typed(np.where(present[:, slot, None], players[:, slot], _BLANK)) for slot in slots},
        )

    @classmethod
    def joined(cls, pieces: list[Self]) -> Self:
        """It empties the pieces as it goes, so that a long log is not held twice."""
        players = {}
        for slot in sorted({slot for piece in pieces for slot in piece.players}):
            own = [
                piece.players.pop(slot, {}) or _typed(blank_players(len(piece.times))[:, 0])
                for piece in pieces
            ]
            players[slot] = {part: np.concatenate([piece[part] for piece in own]) for part in PARTS}
        times = np.concatenate([np.empty(0, np.int64), *(piece.times for piece in pieces)])
        return cls(
            times, np.hstack([np.empty((4, 0), np.float32), *(piece.ball for piece in pieces)]), players
        )


def blank_players(frames: int) -> NDArray[np.float64]:
    return np.tile(_BLANK, (frames, SLOTS, 1))


def _typed(rows: NDArray[np.float64]) -> dict[str, NDArray[Any]]:
    measures, counts = np.split(rows.T, [len(_MEASURES)])
    columns = dict(
        zip(PARTS, [*measures.astype(np.float32, "C"), *counts.astype(np.int32, "C")], strict=True)
    )
    return columns | {"view_low": columns["view_low"] != 0}


def read_shows(scan: Scan, roots: Places) -> tuple[Shows, NDArray[np.bool_]]:
    """Read some `(show ...)` lists. Give the frames of those that are well formed, and which those are."""
    times, ball, players = (
        np.zeros(len(roots), np.int64),
        np.full((len(roots), 4), np.nan),
        blank_players(len(roots)),
    )
    sound = np.zeros(len(roots), np.bool_)
    _read_shows(scan.nodes, roots, times, ball, players, sound)
    kept = slice(None) if sound.all() else sound
    return Shows.of(times[kept], ball[kept], players[kept]), sound


@entry
def _read_shows(nodes: Any, roots: Rows[int], times: Any, ball: Any, players: Any, sound: Any) -> None:
    nodes = from_the_start(nodes)
    for frame in range(len(roots)):
        time, end = nodes[roots[frame] + 2], nodes[roots[frame]].after
        at, balls, last_slot = roots[frame] + 3, 0, -1
        good = at < end and time.kind == NUMBER and 0.0 <= time.value <= _LARGEST
        while good and at < end:
            name, after = nodes[at + 1], nodes[at].after
            good = nodes[at].kind == LIST and after > at + 2
            # A monitor's log has the mode and teams here too, under a bare word.
            if good and name.kind == LIST:
                if _is_word(nodes[at + 2], _B):
                    balls += 1
                    good = (
                        _read_numbers(nodes, name.after, after, ball[frame], 0, 4) == after == name.after + 4
                    )
                else:
                    slot = _slot_at(nodes, at + 2, name.after)
                    good = slot > last_slot and _read_player(nodes, name.after, after, players[frame, slot])
                    last_slot = slot
            at = after
        times[frame], sound[frame] = time.value if good else 0.0, good and balls == 1


@kernel
def _is_word(node: Any, code: float) -> bool:
    return bool(node.kind == WORD and node.value == code)


@kernel
def _slot_at(nodes: Any, at: int, end: int) -> int:
    """Of a side and a number, or -1."""
    number = nodes[at + 1]
    if at + 2 != end or number.kind != NUMBER or not 1.0 <= number.value <= MAX_TEAM_SIZE:
        return -1
    if _is_word(nodes[at], _L):
        return int(number.value) - 1
    return int(number.value) - 1 + MAX_TEAM_SIZE if _is_word(nodes[at], _R) else -1


@kernel
def _read_numbers(nodes: Any, at: int, end: int, row: Any, column: int, most: int) -> int:
    """Copy numbers while there are any, and give where they end. The server can log a NaN."""
    end = min(end, at + most)
    while at < end:
        node = nodes[at]
        if node.kind <= HEX and node.kind != LIST and abs(node.value) <= _LARGEST:
            row[column] = node.value
        elif not (_is_word(node, _NAN) or _is_word(node, _MINUS_NAN)):
            break
        at, column = at + 1, column + 1
    return at


@kernel
def _read_player(nodes: Any, start: int, end: int, row: Any) -> bool:
    at = _read_numbers(nodes, start, end, row, _TYPE, 1)
    at = _read_numbers(nodes, at, end, row, _EVENTS, 1)
    at = _read_numbers(nodes, at, end, row, 0, 8)
    good, counted = at == start + 8 or at == start + 10, False
    while good and at < end:
        head, first, after = nodes[at + 1], at + 2, nodes[at].after
        good = nodes[at].kind == LIST and after > first and head.kind == WORD
        column, fewest, most = 0, 0, 0
        if head.value == _C:
            column, fewest, most, counted = _COUNTS, _FEWEST_COUNTERS, _COUNTER_COUNT, True
        elif head.value == _S:
            column, fewest, most = _STAMINA, 3, 4
        elif head.value == _FP:
            column, fewest, most = _FOCUS, 2, 2
        elif head.value == _V:
            row[_VIEW_LOW] = _is_word(nodes[first], _L)
            column, fewest, most, first = _VIEW_WIDTH, 1, 1, first + 1
        elif head.value == _F:
            slot = _slot_at(nodes, first, after)
            row[_ATTENTION] = slot + 1 if slot < MAX_TEAM_SIZE else MAX_TEAM_SIZE - slot - 1
        good = good and _read_numbers(nodes, first, after, row, column, most) >= first + fewest
        at = after
    return good and counted
