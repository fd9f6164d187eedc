"""A trace, whether it was recorded or read from a log."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, Protocol, overload

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from keepaway.observers.episode import Episode
from keepaway.observers.frames import Frames, as_array, check_columns
from keepaway.observers.schema import Header, as_column

# Episodes are read a page at a time, which is about this many values unless one episode has more.
_PAGE_VALUES = 12_000_000
_COLUMNS_TO_SORT = 8  # Putting rows in order takes as much memory as this many more.

_ENTRY = np.dtype(
    [
        *((name, np.int64) for name in ("episode", "seed", "number", "first", "length", "rows")),
        ("ending", "U9"),
    ]
)


class Part(Protocol):
    """Rows in the order of play. Episodes may be mixed, and may go on in later parts."""

    def column_names(self) -> list[str]: ...
    def read(self, columns: Sequence[str]) -> pa.Table: ...


class _PartInMemory:
    def __init__(self, table: pa.Table) -> None:
        self._table = table

    def column_names(self) -> list[str]:
        return self._table.column_names

    def read(self, columns: Sequence[str]) -> pa.Table:
        return self._table.select([*columns])


class Trace:
    """Games, a frame for each cycle. Only the list of episodes is held in memory.

    Attributes:
        header: the settings, teams and score, and what a log's reader has to say.
        episodes, unfinished, all_episodes: sequences of `Episode`, in the order in which they began.
        lengths, endings: of the finished episodes.
        parts: where the frames are read from.
    """

    def __init__(self, header: Header, parts: Sequence[Part]) -> None:
        self.header, self.parts, self.columns = header, parts, parts[0].column_names()
        self._column_set = set(self.columns)
        pieces = [self._pieces(part) for part in parts]
        self._spans = [piece["episode"][[0, -1]] if len(piece) else (0, -1) for piece in pieces]
        self._entries = entries = _joined(np.concatenate(pieces), header.source == "simulation")
        self._first_rows = np.cumsum([0, *entries["rows"]])
        self._page_starts = self._pages(self.columns)
        self._open_page: tuple[int, pa.Table] | None = None

        finished = entries["ending"] != ""
        self.lengths: NDArray[np.int64] = entries["length"][finished]
        self.endings: NDArray[np.str_] = entries["ending"][finished]
        self._finished = finished

    def __repr__(self) -> str:
        counts = f"{len(self.lengths):,} episodes, {self.frame_count:,} frames"
        return f"<Trace of {self.header.game} from {self.header.source}: {counts}>"

    def __contains__(self, name: str) -> bool:
        return name in self._column_set

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[Episode]:
        return iter(self.episodes)

    @cached_property
    def episodes(self) -> Sequence[Episode]:
        return _Episodes(self, np.flatnonzero(self._finished))

    @cached_property
    def unfinished(self) -> Sequence[Episode]:
        return _Episodes(self, np.flatnonzero(~self._finished))

    @cached_property
    def all_episodes(self) -> Sequence[Episode]:
        return _Episodes(self, np.arange(len(self._entries)))

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(self.header.players)

    @property
    def seeds(self) -> list[int]:
        """Those of a simulation's episodes, each once."""
        return np.unique(self._entries["seed"]).tolist() if "seed" in self else []

    @property
    def frame_count(self) -> int:
        """A .kwy has a row for each episode, and those hold no play."""
        return 0 if self.header.source == "kwy" else int(self._first_rows[-1])

    def require(self, *columns: str) -> None:
        """Raise an error that says why, if any of these columns is missing."""
        check_columns(self.header, columns, self)

    def frames(self, columns: Sequence[str] | None = None) -> Frames:
        """All the frames at once, in the order of episodes and cycles."""
        names = self._checked(columns)
        pages = [frames.table for frames in self.batches(names)]
        return self._as_frames(pa.concat_tables(pages) if pages else self.parts[0].read(names))

    def batches(self, columns: Sequence[str] | None = None) -> Iterator[Frames]:
        """The same frames some tens of megabytes at a time. No batch splits an episode."""
        names = self._checked(columns)
        return (self._as_frames(self._read(start, end, names)) for start, end in pairwise(self._pages(names)))

    def _checked(self, columns: Sequence[str] | None) -> list[str]:
        names = self.columns if columns is None else [columns] if isinstance(columns, str) else [*columns]
        self.require(*names)
        return [*dict.fromkeys(names)]

    def _as_frames(self, table: pa.Table) -> Frames:
        return Frames(self.header, len(table), lambda: table)

    def _pieces(self, part: Part) -> NDArray[Any]:
        """An entry for each episode's rows in a part."""
        keys = [name for name in ("seed", "number", "length") if name in self]
        table = part.read(["episode", "cycle", "final", "ending", *keys])
        labels = as_array(table["episode"])
        order = np.argsort(labels, kind="stable")
        _, firsts, rows = np.unique(labels[order], return_index=True, return_counts=True)
        pieces = np.zeros(len(firsts), _ENTRY)
        pieces["rows"], pieces["first"] = rows, as_array(table["cycle"])[order[firsts]]
        last = table.take(as_column(order[firsts + rows - 1]))
        for name in ("episode", "ending", *keys):
            pieces[name] = as_array(last[name])
        if "length" not in keys:
            pieces["length"] = as_array(last["cycle"]) + ~as_array(last["final"])
        return pieces

    def _episode(self, place: int) -> Episode:
        return Episode(self.header, self._entries[place], partial(self._rows_of, place))

    def _rows_of(self, place: int) -> pa.Table:
        page = int(np.searchsorted(self._page_starts, place, "right")) - 1
        if not self._open_page or self._open_page[0] != page:
            self._open_page = None
            self._open_page = (
                page,
                self._read(self._page_starts[page], self._page_starts[page + 1], self.columns),
            )
        start = self._first_rows[place] - self._first_rows[self._page_starts[page]]
        return self._open_page[1].slice(start, self._entries["rows"][place])

    def _pages(self, columns: list[str]) -> NDArray[np.intp]:
        """The place of each page's first episode, and then the number of episodes."""
        pages = self._first_rows[:-1] * (len(columns) + _COLUMNS_TO_SORT) // _PAGE_VALUES
        return np.append(np.unique(pages, return_index=True)[1], len(self._entries))

    def _read(self, start: int, end: int, columns: list[str]) -> pa.Table:
        first, last = self._entries["episode"][[start, end - 1]]
        pieces, found = [], []
        for part, (lowest, highest) in zip(self.parts, self._spans, strict=True):
            if lowest <= last and highest >= first:
                labels = as_array(part.read(["episode"])["episode"])
                if len(rows := np.flatnonzero((labels >= first) & (labels <= last))):
                    pieces.append(_rows(part.read(columns), rows))
                    found.append(labels[rows])
        return _rows(pa.concat_tables(pieces), np.argsort(np.concatenate(found), kind="stable"))


def trace_in_memory(header: Header, table: pa.Table) -> Trace:
    return Trace(header, [_PartInMemory(table)])


def _rows(table: pa.Table, rows: NDArray[np.intp]) -> pa.Table:
    """A large run of rows needs no copy. A small one gets one, so that the rest can be freed."""
    if 4 * len(rows) > len(table) and (np.diff(rows) == 1).all():
        return table.slice(rows[0], len(rows))
    return table.take(as_column(rows))


def _joined(pieces: NDArray[Any], simulated: bool) -> NDArray[Any]:
    """An entry for each episode, from those of its pieces."""
    pieces = pieces[np.argsort(pieces["episode"], kind="stable")]
    _, firsts, counts = np.unique(pieces["episode"], return_index=True, return_counts=True)
    entries = pieces[firsts + counts - 1]
    entries["first"], entries["rows"] = pieces["first"][firsts], np.add.reduceat(pieces["rows"], firsts)
    if simulated:  # One with cycles in a part that is missing must not pass for whole.
        entries["ending"][entries["rows"] != entries["length"] + 1 - entries["first"]] = ""
    return entries


class _Episodes(Sequence[Episode]):
    def __init__(self, trace: Trace, places: NDArray[np.intp]) -> None:
        self._trace, self._places = trace, places

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> Episode: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Episode]: ...
    def __getitem__(self, index: int | slice) -> Episode | Sequence[Episode]:
        if isinstance(index, slice):
            return _Episodes(self._trace, self._places[index])
        return self._trace._episode(int(self._places[index]))

    def __repr__(self) -> str:
        return f"<{len(self):,} episodes>"
