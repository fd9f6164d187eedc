"""What playing some episodes gave."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway import __version__
from keepaway.apps.estimates import Estimate, Rate, estimate, rate
from keepaway.envs.options import Options
from keepaway.sim.endings import ENDING_NAMES
from keepaway.sim.state import LEFT
from keepaway.sim.task import SOCCER, sides_by_role

Progress = Callable[[int, int], None]
Stages = Callable[[str, float], None]  # Is told the stage that is under way, and the share that is done.

_SOCCER_SIDES = sides_by_role(SOCCER)


def silently(stage: str, share: float) -> None:
    pass


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The outcome of `run` or `play`. `result[name]` reads the fields of `report()`."""

    options: Options
    seed: int
    threads: int
    seconds: float  # Of play, without start-up.
    lengths: NDArray[np.int32]  # In cycles, by episode number.
    _endings: NDArray[np.int8]

    @property
    def episodes(self) -> int:
        return len(self.lengths)

    @property
    def cycles(self) -> int:
        return int(self.lengths.sum(dtype=np.int64))

    @property
    def mean_length(self) -> float:
        """Episodes that were cut off count as `max_cycles` long. NaN if none was finished."""
        return self.cycles / self.episodes if self.episodes else math.nan

    @property
    def ci95(self) -> float | None:
        """Half the width of the mean's 95% interval. None after a single episode."""
        return estimate(self.lengths).ci95

    @property
    def ends(self) -> dict[str, int]:
        """How many episodes ended in each way that the game has, such as `out`, `taken` and `cut_off`."""
        return {
            ENDING_NAMES[code]: int(np.count_nonzero(self._endings == code)) for code in self.options.endings
        }

    def figures(self, side: int = LEFT) -> NDArray[np.int32]:
        """What a team is judged by in each episode: the length in keepaway, its goal difference in soccer."""
        return self.lengths

    def report(self) -> dict[str, Any]:
        """The figures, and all that is needed to repeat them, as JSON's types."""
        return {
            **{name: getattr(self, name) for name in ("episodes", "mean_length", "ci95", "ends", "cycles")},
            **({} if self.episodes else {"mean_length": None}),  # JSON has no NaN.
            "seconds": self.seconds,
            "cycles_per_second": self.cycles / self.seconds,
            "threads": self.threads,
            "version": __version__,
            "seed": self.seed,
            "options": self.options.as_json(),
            "policy_hashes": self.options.policy_hashes(),
        }

    def __getitem__(self, name: str) -> Any:
        return self.report()[name]

    def __contains__(self, name: str) -> bool:
        return name in self.report()

    def __repr__(self) -> str:
        length = estimate(self.lengths).describe()
        return f"<Result: {length} cycles over {self.episodes:,} episodes, {self.ends}>"


@dataclass(frozen=True, eq=False, repr=False)
class SoccerResult(Result):
    scores: NDArray[np.int32]  # (episodes, 2): left and right, without a shoot-out's goals.
    winners: NDArray[np.int8]  # 1 for left, -1 for right, and 0 for a draw.

    @property
    def wins(self) -> dict[str, int]:
        """A shoot-out counts, and so does the lead in a match that was cut off."""
        return {team: int(np.count_nonzero(self.winners == side)) for team, side in _SOCCER_SIDES.items()}

    @property
    def draws(self) -> int:
        return self.episodes - sum(self.wins.values())

    @property
    def win_rates(self) -> dict[str, Rate]:
        return {team: rate(wins, self.episodes) for team, wins in self.wins.items()}

    @property
    def goals(self) -> dict[str, Estimate]:
        """For each episode."""
        return {team: estimate(own) for team, own in zip(_SOCCER_SIDES, self.scores.T, strict=True)}

    @property
    def goal_difference(self) -> Estimate:
        """Left less right."""
        return estimate(self.figures())

    def figures(self, side: int = LEFT) -> NDArray[np.int32]:
        return (self.scores[:, 0] - self.scores[:, 1]) * np.int32(side)

    def report(self) -> dict[str, Any]:
        figures: dict[str, Any] = {
            "win_rates": {team: own._asdict() for team, own in self.win_rates.items()},
            "goals": {team: own._asdict() for team, own in self.goals.items()},
            "goal_difference": self.goal_difference._asdict(),
        }
        known = figures if self.episodes else dict.fromkeys(figures)  # JSON has no NaN.
        return {"wins": self.wins, "draws": self.draws} | known | super().report()

    def __repr__(self) -> str:
        (left, right), goals = (
            self.wins.values(),
            " to ".join(f"{own.mean:.2f}" for own in self.goals.values()),
        )
        return f"<Result: left won {left:,} and right {right:,} of {self.episodes:,}, by {goals} goals>"


class Tally:
    """Gathers the worlds' outcomes by episode number. Threads may enter different episodes at once."""

    def __init__(self, options: Options, episodes: int) -> None:
        self._options = options
        self._columns: dict[str, Any] = {
            "steps": np.zeros(episodes, np.int32),
            "ending": np.zeros(episodes, np.int8),
        }
        if options.game == SOCCER:
            self._columns |= {
                "score": np.zeros((episodes, 2), np.int32),
                "winner": np.zeros(episodes, np.int8),
            }

    def enter(self, numbers: Any, worlds: Any, which: Any) -> None:
        for name, column in self._columns.items():
            column[numbers] = worlds[name][which]

    def result(self, seed: int, threads: int, seconds: float, finished: int | None = None) -> Result:
        kind = SoccerResult if self._options.game == SOCCER else Result
        return kind(
            self._options, seed, threads, seconds, *(own[:finished] for own in self._columns.values())
        )
