"""Where a log's episodes end, and how."""

from collections.abc import Sequence
from math import gcd
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from keepaway.observers.logs.kwy import EpisodeLog
from keepaway.observers.logs.shows import Shows
from keepaway.observers.schema import ENDINGS, UNKNOWN, as_labels
from keepaway.rcss.sexp import Places
from keepaway.render.scene import CYCLES_PER_SECOND
from keepaway.sim.ball_play import kickable_distance
from keepaway.sim.endings import FULL_TIME, OUT, TAKEN, UNDER_WAY
from keepaway.sim.field import CENTRE_RADIUS
from keepaway.sim.keepaway_referee import CYCLES_TO_TAKE
from keepaway.sim.params import DEFAULTS, Params
from keepaway.sim.state import MAX_TEAM_SIZE, PRESENT
from keepaway.sim.task import SIDES


def span_of(times: Any) -> dict[str, Any]:
    return {"first_cycle": int(times[0]), "last_cycle": int(times[-1])} if len(times) else {}


def gaps_in(times: Places, server_params: dict[str, Any]) -> list[range]:
    """The times that a game log lacks. The server itself leaves out the one that ends a half."""
    halves: list[Any] = [server_params.get(name, DEFAULTS[name]) for name in ("half_time", "extra_half_time")]
    gaps = [range(times[at] + 1, times[at + 1]) for at in np.flatnonzero(np.diff(times) > 1)]
    breaks = gcd(*halves) if all(isinstance(half, int) and half >= 0 for half in halves) else 0
    return [gap for gap in gaps if len(gap) > 1 or not breaks or gap[0] % (breaks * CYCLES_PER_SECOND)]


def whole_game(times: Places, is_over: bool) -> dict[str, Any]:
    """The columns that make a soccer game one episode."""
    last = np.arange(len(times)) == len(times) - 1
    length = np.full(len(times), times[-1] + (not is_over) if len(times) else 0)
    return _columns(np.zeros(len(times)), times, last & is_over, (last & is_over) * FULL_TIME, length, times)


def split_at(
    times: Places, ends: dict[int, int], gaps: Sequence[range] = (), latest_start: int = 1
) -> dict[str, Any]:
    """The columns of keepaway episodes, given the ending at each time. That time's frame starts the next.

    The first episode starts at time 0, unless the log begins after `latest_start`. Then it is left
    unfinished, as is any that has a time in one of the `gaps`.
    """
    first, last = (times[0], times[-1]) if len(times) else (0, 0)
    knows_start = first <= latest_start
    breaks = np.array([time for time in sorted(ends) if time > first], np.int64)
    starts = np.array([first if first in ends or not knows_start else 0, *breaks])
    endings = np.array([*(ends[time] for time in breaks.tolist()), UNDER_WAY])
    endings[0] *= knows_start or first in ends
    for gap in gaps:
        earliest, latest = np.searchsorted(breaks, [gap[0], gap[-1]], "right")
        endings[earliest : latest + 1] = UNDER_WAY
    episode = np.searchsorted(breaks, times, "right")
    is_last = np.diff(episode, append=-1) != 0
    lengths = np.append(breaks, last + 1) - starts
    labels = np.unique(episode, return_inverse=True)[1]
    return _columns(
        labels, times - starts[episode], is_last & False, is_last * endings[episode], lengths[episode], times
    )


def _columns(episode: Any, cycle: Any, final: Any, ending: Any, length: Any, times: Places) -> dict[str, Any]:
    return {
        "episode": episode.astype(np.int64),
        "cycle": cycle.astype(np.int32),
        "final": final,
        "ending": as_labels(ending, ENDINGS),
        "length": length.astype(np.int32),
        "time": times,
    }


def with_endings(ends: list[int], kwy: EpisodeLog | None) -> dict[int, int]:
    """A .kwy tells how an episode ended, if it has one that starts and ends at the same times."""
    stated = dict(zip(zip(kwy.starts.tolist(), kwy.ends.tolist()), kwy.endings.tolist())) if kwy else {}  # noqa: B905
    return {end: stated.get((start, end), UNKNOWN) for start, end in zip([0, *ends], ends, strict=False)}


class Play:
    """What the frames of a keepaway game show of its referee, of whom an .rcg says nothing."""

    def __init__(self, shows: Shows, server_params: dict[str, Any]) -> None:
        stated = {name: value for name, value in server_params.items() if isinstance(value, int | float)}
        self._times, self._params = shows.times, DEFAULTS | stated
        self._ball, self._roll = shows.ball[0] + 1j * shows.ball[1], shows.ball[2] + 1j * shows.ball[3]
        self._players = shows.players

    def resets(self) -> list[int]:
        """The times at which all are at rest and every player has jumped. Nobody is near a dropped ball."""
        reset, attended = self._roll == 0, np.zeros(len(self._times), bool)
        for player in self._players.values():
            jumped = (np.diff(player["x"], prepend=np.nan) != 0) | (np.diff(player["y"], prepend=np.nan) != 0)
            reset &= (jumped & (player["vx"] == 0) & (player["vy"] == 0)) | (player["events"] & PRESENT == 0)
            attended |= self._distances(player) < CENTRE_RADIUS
        return [time for time in self._times[reset & attended].tolist() if time > 1]

    def could_reset_at(self, times: Places) -> bool:
        return bool((self._roll[np.isin(self._times, times)] == 0).all())

    def likely_endings(self, ends: list[int]) -> NDArray[np.int64]:
        """Only takers who have had their cycles can end an episode, and then only if the ball stays in."""
        params = cast(Params, SimpleNamespace(**self._params))
        reach = kickable_distance(params, params)
        kept, taken = np.zeros((2, len(self._times)), bool)
        for slot, player in self._players.items():
            (kept if slot < MAX_TEAM_SIZE else taken)[self._distances(player) < reach] = True
        frames = np.arange(len(taken))
        zeroed_at = np.maximum.accumulate(np.where((kept & ~taken) | np.isin(self._times, ends), frames, 0))
        taken_for = np.cumsum(taken) - np.cumsum(taken)[zeroed_at]
        last = np.searchsorted(self._times, ends) - 1
        rolled, (length, width) = (self._ball + self._roll)[last], (self._params[name] for name in SIDES)
        inside = (abs(rolled.real) < length / 2) & (abs(rolled.imag) < width / 2)
        return np.where((taken_for[last] >= CYCLES_TO_TAKE) & inside, TAKEN, OUT)

    def _distances(self, player: dict[str, NDArray[Any]]) -> Any:
        return abs(player["x"] + 1j * player["y"] - self._ball)
