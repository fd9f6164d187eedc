"""What a trace holds. docs/trace-format.md is its definition, and a change of meaning raises FORMAT."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from keepaway import __version__
from keepaway.sim import commands
from keepaway.sim.endings import ENDING_NAMES
from keepaway.sim.task import ROLES

FORMAT = 1

BALL_PARTS = ("x", "y", "vx", "vy")
STATE_PARTS = (*BALL_PARTS, "body", "neck", "stamina", "effort", "recovery", "capacity", "events")
BELIEF_PARTS = (*BALL_PARTS, "body", "age")
# A game log's counts of the commands carried out, in its own order.
COUNTERS = (
    *("kick", "dash", "turn", "catch", "move", "turn_neck", "change_view", "say", "tackle"),
    *("pointto", "attentionto", "change_focus"),
)

# The commands of which a player has one in each cycle. A dash of separate legs is named for the left.
BODY_COMMANDS = {
    commands.DASH: "dash",
    commands.TURN: "turn",
    commands.KICK: "kick",
    commands.DASH_LEFT_LEG: "dash_legs",
    commands.TACKLE: "tackle",
    commands.CATCH: "catch",
    commands.MOVE: "move",
}
UNKNOWN = max(ENDING_NAMES) + 1
ENDINGS = ENDING_NAMES | {UNKNOWN: "unknown"}


class Member(NamedTuple):
    """A player. Its shirt has `number + 1`."""

    side: int
    number: int

    @classmethod
    def named(cls, name: str) -> Self:
        role, _, number = name.rpartition("_")
        sides = {role: side for roles in ROLES.values() for side, role in roles.items()}
        return cls(sides[role], int(number))

    def name(self, game: str) -> str:
        return f"{ROLES[game][self.side]}_{self.number}"


@dataclass(frozen=True)
class Header:
    """What holds for a whole trace. Every part carries it, as JSON."""

    source: str  # "simulation", or the kind of log: "rcg", "rcl", "kwy" or "lsf".
    game: str
    players: Sequence[str]  # The left team first, and each by number.
    teams: Sequence[str | None] = (None, None)
    score: Sequence[int] | None = None
    # Under the server's names. A log has those that it states.
    server_params: dict[str, Any] = field(default_factory=dict)
    player_params: dict[str, Any] = field(default_factory=dict)
    player_types: Sequence[dict[str, Any]] = ()
    # Of a simulation.
    options: dict[str, Any] | None = None
    policy_hashes: dict[str, str | None] | None = None
    # Of a log: its reader's counts and checks, and in words whatever was dropped or inferred.
    counts: dict[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()
    why_no_commands: str | None = None
    version: str = __version__
    format: int = FORMAT

    def as_json(self) -> str:
        return json.dumps(asdict(self))


def belief_column(player: str, thing: str, part: str) -> str:
    return f"{player}_believes_{thing}_{part}"


def as_column(values: NDArray[Any], known: NDArray[np.bool_] | None = None) -> Any:
    """Wrap numbers without a copy. `pyarrow.array` would import pandas, wherever that is installed."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else np.ascontiguousarray(values)
    valid = None if known is None else pa.py_buffer(np.packbits(known, bitorder="little").data)
    buffers: Any = [valid, pa.py_buffer(data.data)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def as_labels(codes: NDArray[np.integer[Any]], names: dict[int, str]) -> Any:
    """A column of names from their codes. It is null for a code that has none."""
    places = np.full(max(names, default=0) + 2, -1, np.int32)  # The last stands for the code -1.
    places[[*names]] = np.arange(len(names))
    indices = places[codes]
    return pa.DictionaryArray.from_arrays(
        as_column(indices, indices >= 0), as_texts([*names.values()]), safe=False
    )


def as_texts(texts: Sequence[str]) -> Any:
    encoded = [text.encode() for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers: Any = [None, pa.py_buffer(ends.data), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


def as_table(columns: dict[str, Any]) -> pa.Table:
    """Numbers are never null, which makes them quicker to write: a missing one is NaN."""
    arrays = [as_column(values) if isinstance(values, np.ndarray) else values for values in columns.values()]
    fields = [
        pa.field(name, array.type, nullable=not isinstance(values, np.ndarray))
        for (name, values), array in zip(columns.items(), arrays, strict=True)
    ]
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))
