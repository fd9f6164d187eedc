"""How well a learner played as it went on, and the picture of that."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

CYCLES_AN_HOUR = 36_000
AXES = {"steps": "steps", "minutes": "minutes", "hours": "simulated hours"}


class Measure(NamedTuple):
    """What policies are judged by."""

    name: str
    key: str  # Of its mean, in JSON.
    words: str
    unit: str
    digits: int

    def show(self, value: float) -> str:
        return f"{value:.{self.digits}f}"


LENGTH = Measure("length", "mean_length", "mean episode length in cycles", "cycles", 1)
GOAL_DIFFERENCE = Measure("goal_difference", "goal_difference", "mean goal difference", "goals", 2)


class Point(NamedTuple):
    """`mean` is the policy's on validation episodes, without exploring.

    `practice_length` is that of Sarsa's practice since the last point, and otherwise None.
    """

    rounds: int
    steps: int
    hours: float
    minutes: float
    mean: float
    ci95: float
    practice_length: float | None

    @property
    def mean_length(self) -> float:
        """What `mean` is in keepaway."""
        return self.mean

    def as_json(self, measure: Measure) -> dict[str, Any]:
        return {measure.key if name == "mean" else name: value for name, value in self._asdict().items()}


def draw_curve(axes: Any, curve: Sequence[Point], unit: str, label: str, colour: str) -> None:
    along, means, errors = np.array([(getattr(point, unit), point.mean, point.ci95) for point in curve]).T
    axes.plot(along, means, color=colour, marker="." if len(curve) < 30 else "", label=label)
    axes.fill_between(along, means - errors, means + errors, color=colour, alpha=0.2, linewidth=0)


def save_curve(
    path: Path,
    curve: Sequence[Point],
    unit: str,
    best: Point,
    teacher: tuple[str, float],
    title: str,
    measure: Measure,
) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter

    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    draw_curve(axes, curve, unit, "the policy, with its 95% interval", "#0072b2")
    if practice := [
        (getattr(point, unit), point.practice_length) for point in curve if point.practice_length
    ]:
        axes.plot(*zip(*practice, strict=True), color="0.55", linewidth=1, label="in practice, exploring")
    axes.axhline(
        teacher[1], color="#d55e00", linestyle="--", label=f"{teacher[0]}: {measure.show(teacher[1])}"
    )
    axes.plot(getattr(best, unit), best.mean, "k*", markersize=10, label="kept")
    axes.set(xlabel=AXES[unit], ylabel=measure.words, ylim=(0 if measure == LENGTH else None, None))
    if unit == "steps":
        axes.xaxis.set_major_formatter(EngFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(title, parse_math=False)
    for text in axes.legend(frameon=False, loc="best").get_texts():
        text.set_parse_math(False)
    figure.savefig(path, dpi=150)
