"""The limits and choices of a search, under Aleph's names and with its defaults."""

import time
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass

from keepaway import checks

SEARCHES = ("bf", "df", "heuristic")
SCORES = ("coverage", "compression", "posonly")
_RANGES = {"i": (1, 10), "clauselength": (1, 50), "nodes": (1, 1_000_000), "noise": (0, 10**9)}
_RANGES |= {"minpos": (0, 10**9), "depth": (1, 100_000), "gsamplesize": (1, 100_000)}


@dataclass(frozen=True)
class Settings:
    """docs/prolog.md explains each."""

    search: str = "bf"
    evalfn: str = "coverage"
    i: int = 2
    clauselength: int = 4
    nodes: int = 5_000
    noise: int = 0
    minacc: float = 0.0
    minpos: int = 1
    depth: int = 10
    gsamplesize: int = 100
    significance: float = 0.001
    seconds: float = 600.0

    def __post_init__(self) -> None:
        checks.choice("search", self.search, SEARCHES)
        checks.choice("evalfn", self.evalfn, SCORES)
        own = vars(self)
        own |= {name: checks.whole_number(name, own[name], *limits) for name, limits in _RANGES.items()}
        own |= {name: checks.number(name, own[name], 0, 1) for name in ("minacc", "significance")}
        own["seconds"] = checks.number("seconds", self.seconds, 0, 1e7)


class Watch:
    """Tells a search when its time is up, and keeps what limits it met."""

    def __init__(self, seconds: float, progress: Callable[[float], None] | None = None) -> None:
        self._seconds, self._end = seconds, time.monotonic() + seconds
        self.progress = progress or (lambda share: None)
        self.limits: list[str] = []

    def part(self, done: int, parts: int) -> "Watch":
        """For the next of some equal parts of the work, with its share of the time that is left."""
        own, now = copy(self), time.monotonic()
        own._end = now + (self._end - now) / (parts - done)
        own.progress = lambda share: self.progress((done + share) / parts)
        return own

    def note(self, limit: str) -> None:
        self.limits.extend([limit] * (limit not in self.limits))

    def is_over(self) -> bool:
        if is_over := time.monotonic() > self._end:
            self.note(
                f"The search was cut short by its limit of {self._seconds:g} seconds, with the best so far."
            )
        return is_over
