"""From the loop's tape to the parts of a trace."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.batch import Batch
from keepaway.envs.options import Options
from keepaway.envs.tape import NO_TAPE, Tape, Words
from keepaway.envs.teams import team_labels
from keepaway.hints import fetch_ahead, from_the_start
from keepaway.jit import entry
from keepaway.observers.schema import Header
from keepaway.observers.store import TraceWriter
from keepaway.observers.tabulator import Tabulator
from keepaway.sim.task import KEEPAWAY

# Parquet costs least for each frame in parts of about this size.
_PART_BYTES = 32 << 20
# A slow game is written out this often all the same, so that a kill loses little.
_PART_SECONDS = 10.0
_BLOCK = 256


def header_of(options: Options) -> Header:
    values, is_keepaway = options.server_values(), options.game == KEEPAWAY
    players = {name.removeprefix("player::"): value for name, value in values.items() if "::" in name}
    return Header(
        source="simulation",
        game=options.game,
        players=options.names,
        teams=("keepers", "takers") if is_keepaway else team_labels(options),
        score=(0, 0) if is_keepaway else None,
        server_params={name: value for name, value in values.items() if "::" not in name},
        player_params=players,
        player_types=[{"id": number} | kind for number, kind in enumerate(options.types()[0])],
        options=options.as_json(),
        policy_hashes=options.policy_hashes(),
    )


class Recording:
    """A folder that batches of one game write their cycles to, from any number of threads."""

    def __init__(self, options: Options, folder: object, percepts: object, overwrite: object) -> None:
        self._options, self._percepts = options, checks.switch("percepts", percepts)
        if self._percepts and options.vision == "true":
            raise InputError("percepts cannot be recorded with vision='true', since nothing is sensed")
        if not isinstance(folder, str | os.PathLike) or not str(folder):
            raise InputError(f"a recording needs the name of a folder, not {folder!r}")
        overwrite = checks.switch("overwrite", overwrite)
        self._writer = TraceWriter(Path(folder).expanduser(), header_of(options), overwrite)
        self.folder = self._writer.folder
        _transpose(NO_TAPE, NO_TAPE, 0)  # Compile or load ahead of any clock.

    @contextmanager
    def taping(self, *batches: Batch, by_number: bool) -> Iterator[None]:
        """Record batches that one thread plays. Leaving the block writes out all that is still held."""
        for batch in batches if self._percepts else ():
            batch.keep_percepts()
        tabulator = Tabulator(self._options, batches[0], self._percepts)
        spool = _Spool(tabulator.layout, lambda words: self._writer.write(tabulator.table(words)))
        tape = Tape(tabulator.layout, spool.add, by_number)
        with ExitStack() as ending:
            for batch in batches:
                batch.tape, batch.episodes["label"] = tape, 0
                ending.callback(setattr, batch, "tape", None)
            try:
                yield
            except Exception:
                self.spare_old()
                raise
            finally:
                for batch in batches:
                    batch.leave()
                tape.drain()
                spool.empty()

    def spare_old(self) -> None:
        """The little that was played before a failure is not worth an old trace."""
        self._writer.spare_old()

    def close(self) -> None:
        self._writer.close()


class _Spool:
    """Gathers a part's worth of frames as (words, frames), which is how Parquet wants them."""

    def __init__(self, layout: np.dtype[Any], sink: Callable[[Words], None]) -> None:
        # An odd number of cache lines, so that the rows do not compete for the same places in the cache.
        self._words: Words = np.empty(
            (layout.itemsize // 4, (_PART_BYTES // layout.itemsize // 16 | 1) * 16), np.int32
        )
        self._sink, self._frames, self._emptied_at = sink, 0, time.monotonic()

    def add(self, frames: Words) -> None:
        if self._frames + len(frames) > self._words.shape[1]:
            self.empty()
        _transpose(frames, self._words, self._frames)
        self._frames += len(frames)
        if time.monotonic() - self._emptied_at > _PART_SECONDS:
            self.empty()

    def empty(self) -> None:
        frames, self._frames, self._emptied_at = self._frames, 0, time.monotonic()
        if frames:
            self._sink(self._words[:, :frames])


@entry
def _transpose(frames: Any, words: Any, first: int) -> None:
    """A frame has an even number of words, and two at a time is a third quicker than one."""
    frames, words = from_the_start(frames), from_the_start(words)
    for start in range(0, len(frames), _BLOCK):
        for word in range(0, len(words), 2):
            even, odd = words[word], words[word + 1]
            for ahead in range(word + 4, min(word + 6, len(words))):
                fetch_ahead(words[ahead][first + start : first + start + _BLOCK])
            for at in range(start, min(start + _BLOCK, len(frames))):
                even[first + at], odd[first + at] = frames[at][word], frames[at][word + 1]
