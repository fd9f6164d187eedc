"""Means with their 95% confidence intervals."""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit


class Estimate(NamedTuple):
    mean: float
    ci95: float | None  # Half the interval's width. One sample gives none.

    def describe(self, sign: str = "", digits: int = 1) -> str:
        return f"{self.mean:{sign}.{digits}f}" + ("" if self.ci95 is None else f" +/- {self.ci95:.{digits}f}")


class Rate(NamedTuple):
    """A share, with the ends of its 95% interval."""

    rate: float
    low: float
    high: float

    def describe(self) -> str:
        return f"{self.rate:.1%} ({self.low:.1%} to {self.high:.1%})"


def rate(count: int, total: int) -> Rate:
    """Clopper and Pearson's interval, which also holds for a team that wins every time."""
    low = float(betaincinv(count, total - count + 1, 0.025)) if count else 0.0
    high = float(betaincinv(count + 1, total - count, 0.975)) if count < total else 1.0
    return Rate(count / total if total else math.nan, low, high)


def estimate(samples: NDArray[Any]) -> Estimate:
    """Student's interval, for independent samples."""
    count = len(samples)
    mean = float(samples.mean()) if count else math.nan
    if count < 2:
        return Estimate(mean, None)
    return Estimate(mean, float(stdtrit(count - 1, 0.975) * samples.std(ddof=1) / math.sqrt(count)))
