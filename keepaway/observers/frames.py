"""Rows of a trace as numpy arrays."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from keepaway import checks
from keepaway.checks import InputError
from keepaway.observers.schema import Header, as_column, belief_column


def as_array(column: Any) -> NDArray[Any]:
    """Text becomes numpy's strings, with "" where there is none."""
    if pa.types.is_dictionary(column.type):
        column = column.combine_chunks()
        names = np.array([*column.dictionary.to_pylist(), ""])
        return np.asarray(names[column.indices.fill_null(-1).to_numpy()])
    if column.type == pa.string():
        return np.array(column.fill_null("").to_pylist(), np.dtypes.StringDType())
    return np.array(column.to_numpy())


class Frames:
    """Some rows of a trace, each of which is a moment of play and the commands given in it.

    `frames[name]` is a column. docs/trace-format.md lists them.
    """

    def __init__(self, header: Header, rows: int, fetch: Callable[[], pa.Table]) -> None:
        self.header, self._rows, self._fetch = header, rows, fetch

    def __len__(self) -> int:
        return self._rows

    def __contains__(self, name: str) -> bool:
        return self.table.schema.get_field_index(name) >= 0

    def __getitem__(self, name: str) -> NDArray[Any]:
        check_columns(self.header, [name], self)
        return as_array(self.table[name])

    def __repr__(self) -> str:
        return f"<Frames: {len(self):,} of {', '.join(self.players)}>"

    @property
    def table(self) -> pa.Table:
        """The rows as a pyarrow table, for pandas, Polars or DuckDB."""
        return self._fetch()

    @property
    def columns(self) -> list[str]:
        return self.table.column_names

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(self.header.players)

    @property
    def ball(self) -> NDArray[np.float32]:
        """(frames, 2): its x and y."""
        return self.stack(["ball_x", "ball_y"])

    @property
    def positions(self) -> NDArray[np.float32]:
        """(frames, players, 2)"""
        return np.stack([self.each("x"), self.each("y")], axis=-1)

    def each(self, part: str) -> NDArray[Any]:
        """(frames, players): a column that every player has, such as "body" or "command"."""
        return self.stack([f"{player}_{part}" for player in self.players])

    def beliefs(self, part: str) -> NDArray[Any]:
        """(frames, players, players): what each player believes of each, itself included."""
        names = [belief_column(player, other, part) for player in self.players for other in self.players]
        return self.stack(names).reshape(len(self), len(self.players), len(self.players))

    def only(self, wanted: NDArray[np.bool_]) -> "Frames":
        """The frames for which `wanted` is true."""
        table = self.table.filter(as_column(wanted))
        return Frames(self.header, len(table), lambda: table)

    def stack(self, names: Sequence[str]) -> NDArray[Any]:
        """(frames, names)"""
        return np.stack([self[name] for name in names], axis=-1) if names else np.empty((len(self), 0))


def check_columns(header: Header, names: Sequence[str], holder: Any) -> None:
    """Say why something with `columns` lacks any of these."""
    for name in names:
        if name not in holder:
            raise InputError(
                f"there is no column {name!r}: {_why_missing(header, str(name), holder.columns)}"
            )


def _why_missing(header: Header, name: str, columns: Sequence[str]) -> str:
    def has_none(part: str) -> bool:
        return part in name and not any(part in column for column in columns)

    if header.source == "kwy":
        return "a .kwy has only the episodes' lengths and endings; the .rcg beside it has the play"
    about_commands = any(map(has_none, ("_command", "_argument_", "_turn_neck", "_obeyed", "_sent")))
    if about_commands and header.why_no_commands:
        return header.why_no_commands
    if header.source in ("rcl", "lsf") and name.endswith(("_x", "_y")) and "_believes_" not in name:
        return f"an .{header.source} has no true positions; those are in a game's .rcg"
    if header.source != "simulation" and has_none("_believes_"):
        return "a log has no beliefs"
    if header.source == "simulation" and has_none("_senses_"):
        return "percepts are recorded only on request"
    return f"{checks.nearest_names(name, columns)}`columns` lists them all"
