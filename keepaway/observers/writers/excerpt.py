"""The episodes of a trace that are to be written."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from keepaway.checks import InputError
from keepaway.observers.episode import Episode
from keepaway.observers.frames import Frames
from keepaway.observers.store import StoredPart
from keepaway.observers.trace import Trace

UNFINISHED = "unfinished"


class Excerpt:
    """A run of `trace.all_episodes`. Going through it reports progress, in episodes.

    Attributes:
        labels, lengths, endings: one for each episode. An ending may be UNFINISHED.
        is_whole: whether it is all of the trace.
    """

    def __init__(self, trace: Trace, span: object, progress: Callable[[int, int], None] | None) -> None:
        self.trace, self.header, self._progress = trace, trace.header, progress
        self._episodes = episodes = trace.all_episodes[as_slice(span)]
        if span is not None and not episodes:
            raise InputError(f"episodes {span} picks none of the {len(trace.all_episodes):,}, counted from 0")
        self.is_whole = len(episodes) == len(trace.all_episodes)
        facts = np.fromiter(
            (
                (episode.label, len(episode), episode.length, episode.ending or UNFINISHED)
                for episode in episodes
            ),
            [
                ("label", np.int64),
                ("rows", np.int64),
                ("length", np.int64),
                ("ending", f"U{len(UNFINISHED)}"),
            ],
        )
        self.frame_count = int(facts["rows"].sum()) if trace.frame_count else 0
        self.labels: NDArray[np.int64] = facts["label"]
        self.lengths: NDArray[np.int64] = facts["length"]
        self.endings: NDArray[np.str_] = facts["ending"]

    def __iter__(self) -> Iterator[Episode]:
        for done, episode in enumerate(self._episodes):
            self._report(done)
            yield episode
        self._report(len(self.labels))

    @property
    def files(self) -> list[Path]:
        """The parts that its frames are yet to be read from. A log is in memory."""
        return [part.path for part in self.trace.parts if isinstance(part, StoredPart)]

    def places(self, frames: Frames) -> NDArray[np.intp]:
        """Where each frame's episode is in `labels`."""
        return np.searchsorted(self.labels, frames["episode"])

    def batches(self, columns: Sequence[str] | None = None) -> Iterator[Frames]:
        """As `Trace.batches`. The column `episode` comes with any others."""
        if not len(self.labels):
            return
        self._report(0)
        for frames in self.trace.batches(None if columns is None else ["episode", *columns]):
            labels = frames["episode"]
            start, end = np.searchsorted(labels, [self.labels[0], self.labels[-1] + 1]).tolist()
            if start < end:
                yield rows_of(frames, start, end)
                self._report(int(np.searchsorted(self.labels, labels[-1], "right")))
            if labels[-1] >= self.labels[-1]:
                return

    def _report(self, done: int) -> None:
        if self._progress:
            self._progress(done, len(self.labels))


def rows_of(frames: Frames, start: int, end: int) -> Frames:
    table = frames.table.slice(start, end - start)
    return Frames(frames.header, len(table), lambda: table)


def as_slice(span: object) -> slice:
    if span is None:
        return slice(None)
    text = span
    if isinstance(span, slice | range) and span.step in (None, 1):
        text = ":".join("" if bound is None else str(bound) for bound in (span.start, span.stop))
    found = (
        re.fullmatch(r" *(-?[0-9]{1,18})? *: *(-?[0-9]{1,18})? *", text) if isinstance(text, str) else None
    )
    if not found:
        raise InputError(f"episodes must be A:B, such as 0:10 for the first ten, not {span!r}")
    return slice(*(None if bound is None else int(bound) for bound in found.groups()))
