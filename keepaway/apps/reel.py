"""A trace as one run of frames, numbered from 0, any of which can be had as a scene."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from keepaway import checks
from keepaway.apps.staging import OnePlayersView, Stage, Staging, TrueState
from keepaway.checks import InputError
from keepaway.observers.trace import Trace
from keepaway.render.scene import CYCLES_PER_SECOND, Scene
from keepaway.render.seeking import Chapters
from keepaway.sim.task import SOCCER

_BUILD_UP = 5 * CYCLES_PER_SECOND  # A goal's chapter begins this long before it.
_MOST = 2**62

_ENTRY = np.dtype([(name, np.int64) for name in ("label", "rows", "finished", "length")])


class Moment(NamedTuple):
    episode: int
    cycle: int


class Reel:
    """It holds the frames of one episode at a time. Unfinished episodes are part of it."""

    def __init__(self, trace: Trace) -> None:
        self._trace, self._stage = trace, Stage(trace.header)
        self._staging = OnePlayersView if trace.header.source == "lsf" else TrueState
        entries = np.fromiter(
            ((each.label, len(each), bool(each.ending), each.length) for each in trace.all_episodes), _ENTRY
        )
        self._labels = entries["label"]
        # Sums over the episodes before each, and at the end over all.
        self._starts, self._finished, self._cycles = (
            np.concatenate([[0], np.cumsum(values)])
            for values in (entries["rows"], entries["finished"], entries["finished"] * entries["length"])
        )
        self._open: tuple[int, Staging] | None = None

    def __len__(self) -> int:
        return int(self._starts[-1])

    def scene(self, frame: int, overlay: int | None = None) -> Scene:
        place = self._place_of(frame)
        episode, row = self._trace.all_episodes[place], frame - int(self._starts[place])
        if not self._open or self._open[0] != place:
            self._open = None  # Free the old frames ahead of reading the new.
            self._open = place, self._staging(self._stage, episode)
        scene = self._open[1].scene(row, overlay)
        ending = episode.ending if row == len(episode) - 1 else None
        finished, cycles = (int(sums[place + bool(ending)]) for sums in (self._finished, self._cycles))
        return replace(
            scene,
            episode=episode.label,
            mean_length=cycles / finished if finished else None,
            ending=ending,
            length=episode.length
            if ending and episode.length != scene.time and not scene.scoreboard
            else None,
        )

    def moment(self, frame: int) -> Moment:
        scene = self.scene(frame)
        return Moment(scene.episode, scene.time)

    def chapters(self) -> Chapters:
        if self._trace.header.game != SOCCER:
            return Chapters("episode", self._starts[:-1])
        columns = ["left_score", "right_score"]
        goals = self._trace.frames(columns).stack(columns).sum(axis=1)
        scored = np.flatnonzero(np.diff(goals) > 0) + 1
        return Chapters("goal", np.union1d(self._starts[:-1], scored - _BUILD_UP))

    def between(self, episodes: slice) -> range:
        """The frames of the episodes whose numbers are in a slice."""
        if episodes.step not in (None, 1):
            raise InputError(f"episodes must follow one another, not go in steps of {episodes.step!r}")
        bounds = [
            usual if given is None else checks.whole_number("a limit of episodes", given, 0, _MOST)
            for given, usual in ((episodes.start, 0), (episodes.stop, _MOST))
        ]
        frames = range(*self._starts[np.searchsorted(self._labels, bounds)])
        if not frames:
            given = ":".join("" if end is None else str(end) for end in (episodes.start, episodes.stop))
            raise InputError(
                f"there are no episodes in {given}, which leaves out its end; "
                f"they go from {self._labels[0]:,} to {self._labels[-1]:,}"
            )
        return frames

    def onward(self, frame: int, episodes: int) -> range:
        """The frames of some episodes, the first of which has this frame."""
        place = self._place_of(frame)
        return range(self._starts[place], self._starts[min(place + episodes, len(self._labels))])

    def find(self, frames: range, episode: object, cycle: object) -> int:
        """The first frame at a cycle of an episode, which is the first of these frames' if left out."""
        place = self._place_of(frames[0])
        if episode is not None:
            first, last = self._labels[[place, self._place_of(frames[-1])]].tolist()
            label = checks.whole_number("episode", episode, first, last)
            place = int(np.searchsorted(self._labels, label))
            if self._labels[place] != label:
                raise InputError(f"episode {label:,} was not recorded; the next is {self._labels[place]:,}")
        row = 0
        if cycle is not None:
            header = self._trace.header
            cycles = self._trace.all_episodes[place][
                "time" if header.game == SOCCER and header.options else "cycle"
            ]
            name = f"cycle, in episode {self._labels[place]:,},"
            row = int(np.argmax(cycles >= checks.whole_number(name, cycle, 0, int(cycles.max()))))
        return int(self._starts[place]) + row

    def _place_of(self, frame: int) -> int:
        return int(np.searchsorted(self._starts, frame, "right")) - 1
