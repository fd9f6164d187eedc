"""The play mode and the score, frame by frame."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from keepaway.observers.schema import as_labels
from keepaway.sim.modes import MODES

KEEPAWAY_CALL = "training Keepaway"

_GOAL = re.compile(r"(goal_([lr]))_(\d{1,6})")


class Standing:
    """A change is noted with the first frame that it holds in. Frames must come in order."""

    def __init__(self, mode: str | None = None) -> None:
        self._modes: list[tuple[int, str | None]] = [(0, mode)]
        self._scores = [(0, (0, 0))]

    @property
    def score(self) -> tuple[int, int]:
        return self._scores[-1][1]

    @property
    def mode(self) -> str | None:
        return self._modes[-1][1]

    def set_mode(self, frame: int, mode: str) -> None:
        self._modes.append((frame, mode))

    def set_score(self, frame: int, left: int, right: int) -> None:
        if not 0 <= min(left, right) <= max(left, right) < 2**31:
            raise ValueError("the score is out of range")
        self._scores.append((frame, (left, right)))

    def hear(self, calls: Iterable[tuple[int, str]]) -> None:
        """Follow the referee, of whose calls only some are modes."""
        for frame, call in calls:
            if goal := _GOAL.fullmatch(call):
                left, right = self.score
                self.set_score(frame, *((int(goal[3]), right) if goal[2] == "l" else (left, int(goal[3]))))
                self.set_mode(frame, goal[1])
            elif call in MODES or call.startswith("penalty_"):
                self.set_mode(frame, call)

    def columns(self, frames: int) -> dict[str, Any]:
        names = [*dict.fromkeys(mode for _, mode in self._modes if mode)]
        codes = {name: code for code, name in enumerate(names)}
        modes = _spread([(frame, codes.get(mode or "", -1)) for frame, mode in self._modes], frames)
        left, right = _spread(self._scores, frames).T
        return {"mode": as_labels(modes, dict(enumerate(names))), "left_score": left, "right_score": right}


def _spread(changes: list[tuple[int, Any]], frames: int) -> Any:
    firsts, values = zip(*changes, strict=True)
    return np.array(values, np.int32)[np.searchsorted(firsts, np.arange(frames), "right") - 1]
