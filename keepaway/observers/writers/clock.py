"""Frames on the server's clock, which runs on from one episode to the next."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keepaway.observers.frames import Frames
from keepaway.observers.schema import as_column
from keepaway.observers.writers.excerpt import UNFINISHED, Excerpt, rows_of
from keepaway.sim.task import KEEPAWAY

# Their text, some megabytes, is then made within the processor's cache.
_FRAMES_AT_ONCE = 4096


class Stretch(NamedTuple):
    """Frames that a log has a place for, with an entry for each in the arrays."""

    frames: Frames
    time: NDArray[np.int64]
    place: NDArray[np.intp]  # Of its episode in the excerpt.
    closes: NDArray[np.bool_]  # Whether a keepaway episode ends with it.
    end: NDArray[np.int64]  # Where it does, the next one's first time.
    resumes: NDArray[np.bool_]  # Whether the log starts with it, just after an episode that is left out.


def _clock(excerpt: Excerpt, frames: Frames) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each frame's time, and the time at which its episode ends."""
    place, cycle = excerpt.places(frames), frames["cycle"].astype(np.int64)
    lengths = excerpt.lengths[place]
    if "time" in frames:
        time = frames["time"].astype(np.int64)
        return time, time - cycle + lengths
    end = np.cumsum(excerpt.lengths)[place]
    return end - lengths + cycle, end


def _clock_columns(excerpt: Excerpt) -> list[str]:
    return ["cycle", "final", *(["time"] if "time" in excerpt.trace else [])]


def episode_ends(excerpt: Excerpt) -> NDArray[np.int64]:
    ends = np.zeros(len(excerpt.labels), np.int64)
    for frames in excerpt.batches(_clock_columns(excerpt)):
        ends[excerpt.places(frames)] = _clock(excerpt, frames)[1]
    return ends


def stretches(excerpt: Excerpt, columns: Sequence[str]) -> Iterator[Stretch]:
    """In keepaway the server resets the field before it logs, so an episode's final state is left out."""
    is_keepaway = excerpt.header.game == KEEPAWAY
    for batch in excerpt.batches([*_clock_columns(excerpt), *columns]):
        frames = _without_finals(batch) if is_keepaway else batch
        (time, end), place = _clock(excerpt, frames), excerpt.places(frames)
        closes = (np.diff(place, append=-1) != 0) & is_keepaway
        resumes = (place == 0) & (frames["cycle"] == 0) & (time > 0) & (np.diff(time, prepend=-1) != 0)
        resumes &= is_keepaway and excerpt.endings[0] != UNFINISHED
        marks: tuple[Any, ...] = time, place, closes, end, resumes
        for start in range(0, len(frames), _FRAMES_AT_ONCE):
            rows = slice(start, start + _FRAMES_AT_ONCE)
            yield Stretch(rows_of(frames, start, rows.stop), *(values[rows] for values in marks))


def _without_finals(frames: Frames) -> Frames:
    table = frames.table.filter(as_column(~frames["final"]))
    return Frames(frames.header, len(table), lambda: table)
