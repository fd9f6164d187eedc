"""Means with their 95% confidence intervals."""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray
from scipy.special import stdtrit


class Estimate(NamedTuple):
    mean: float
    ci95: float | None  # Half the interval's width. One sample gives none.

    def describe(self, sign: str = "") -> str:
        return f"{self.mean:{sign}.1f}" + ("" if self.ci95 is None else f" +/- {self.ci95:.1f}")


def estimate(samples: NDArray[Any]) -> Estimate:
    """Student's interval, for independent samples."""
    count = len(samples)
    mean = float(samples.mean()) if count else math.nan
    if count < 2:
        return Estimate(mean, None)
    return Estimate(mean, float(stdtrit(count - 1, 0.975) * samples.std(ddof=1) / math.sqrt(count)))
