"""What playing some episodes gave."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway import __version__
from keepaway.apps.estimates import estimate
from keepaway.envs.options import Options
from keepaway.sim.keepaway_referee import ENDING_NAMES

Progress = Callable[[int, int], None]
Stages = Callable[[str, float], None]  # Is told the stage that is under way, and the share that is done.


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
        """How many episodes ended `out`, `taken` and `cut_off`."""
        return {name: int(np.count_nonzero(self._endings == code)) for code, name in ENDING_NAMES.items()}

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
