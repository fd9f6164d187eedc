"""Compare policies on the same episodes."""

import csv
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, cast

import numpy as np

from keepaway.apps.estimates import Estimate, estimate
from keepaway.apps.result import Progress, Result, SoccerResult
from keepaway.apps.run import check_headless, run
from keepaway.checks import InputError
from keepaway.envs.options import game_in
from keepaway.policies.sports import sport_of
from keepaway.sim.state import LEFT
from keepaway.sim.task import KEEPAWAY

Team = Any  # Whatever the option `keepers` or `left` takes.

PLOT_FORMATS = (".png", ".pdf", ".svg")


@dataclass(frozen=True, eq=False)
class Comparison:
    """The outcome of `compare`: a name and a result for each policy, in the order given."""

    names: tuple[str, ...]
    results: tuple[Result, ...]

    @property
    def differences(self) -> tuple[Estimate, ...]:
        """Each policy's length, or goal difference, less the first one's, paired episode by episode."""
        return tuple(estimate(result.figures() - self.results[0].figures()) for result in self.results)

    def report(self) -> dict[str, Any]:
        rows = zip(self.names, self.results, self.differences, strict=True)
        return {
            "results": [
                {"policy": name, "difference": gap.mean, "difference_ci95": gap.ci95, **result.report()}
                for name, result, gap in rows
            ]
        }

    def save_csv(self, path: str | PathLike[str]) -> None:
        """Write the lengths or goal differences: a row for each episode and a column for each policy."""
        with Path(path).open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["episode", *self.names])
            columns = (result.figures() for result in self.results)
            writer.writerows(zip(range(self.results[0].episodes), *columns, strict=True))

    def save_plot(self, path: str | PathLike[str]) -> None:
        """Draw the means with their intervals, beside how long episodes last or how many are won."""
        from matplotlib.figure import Figure

        check_plot_format(Path(path))
        figure, first = Figure(figsize=(10, 4), layout="constrained"), self.results[0]
        means, detail = figure.subplots(1, 2, width_ratios=(2, 3))
        is_soccer = isinstance(first, SoccerResult)
        for row, result in enumerate(self.results):
            mean, ci95 = estimate(result.figures())
            bars = means.barh(row, mean, xerr=ci95, height=0.6, capsize=4)
            means.bar_label(bars, fmt="%.2f" if is_soccer else "%.1f", padding=4)
        means.set_yticks(range(len(self.names)), self.names)
        means.invert_yaxis()
        means.use_sticky_edges = not is_soccer
        means.margins(x=0.2 if is_soccer else 0.15)
        means.set_xlabel(
            f"mean {'goal difference' if is_soccer else 'length in cycles'}, with its 95% interval"
        )
        (self._draw_outcomes if is_soccer else self._draw_survival)(detail)
        for axes in (means, detail):
            axes.spines[["top", "right"]].set_visible(False)
        figure.suptitle(f"{first.options.describe()}, {first.episodes:,} episodes each")
        figure.savefig(path, dpi=150)

    def _draw_survival(self, axes: Any) -> None:
        for name, result in zip(self.names, self.results, strict=True):
            lengths, counts = np.unique(result.lengths, return_counts=True)
            lasting = 100 * (1 - np.r_[0, counts].cumsum() / result.episodes)
            axes.step(np.r_[0, lengths], lasting, where="post", label=name)
        longest = max(float(np.quantile(result.lengths, 0.99)) for result in self.results)
        axes.set(xlabel="cycles", ylabel="episodes still going (%)", xlim=(0, 1.02 * longest), ylim=(0, 102))
        axes.legend(frameon=False)

    def _draw_outcomes(self, axes: Any) -> None:
        winners, start = np.array([cast(SoccerResult, own).winners for own in self.results]), 0.0
        for side, label, colour in ((1, "won", "#0072b2"), (0, "drawn", "0.75"), (-1, "lost", "#d55e00")):
            shares = 100 * (winners == side).mean(axis=1)
            axes.barh(range(len(shares)), shares, left=start, height=0.6, color=colour, label=label)
            start += shares
        axes.set(xlabel="episodes (%)", xlim=(0, 100), yticks=[])
        axes.invert_yaxis()
        axes.legend(frameon=False, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1.0))


def check_plot_format(path: Path) -> None:
    if path.suffix.lower() not in PLOT_FORMATS:
        raise InputError(
            f"cannot tell the plot's format from {path.name!r}; end it in {', '.join(PLOT_FORMATS)}"
        )


def compare(*policies: Team, progress: Progress | None = None, **arguments: Any) -> Comparison:
    """Run each policy as the keepers or the left team on one seed, so that all meet the same starts.

    Args:
        policies: each a policy for the whole team, or a list by player number.
        progress, arguments: as for `run`, without `keepers` or `left`.
    """
    sport = sport_of(game_in(arguments))
    team = sport.teams[LEFT]
    if not policies or team in arguments:
        whose = "keepers'" if sport.name == KEEPAWAY else "left team's"
        raise InputError(
            f"give the {whose} policies as the arguments of compare, such as {sport.scripts[0]} and random"
        )
    options = {k: v for k, v in arguments.items() if k not in ("episodes", "seed", "threads", "batch_size")}
    for policy in policies:
        check_headless(options | {team: policy})

    def report_progress(earlier: int, done: int, total: int) -> None:
        if progress:
            progress(earlier * total + done, len(policies) * total)

    results = tuple(
        run(progress=partial(report_progress, earlier), **arguments, **{team: policy})
        for earlier, policy in enumerate(policies)
    )
    teams = (result.options.team(LEFT) for result in results)
    names = (
        ",".join(team) if isinstance(given, list | tuple) else team[0]
        for given, team in zip(policies, teams, strict=True)
    )
    return Comparison(tuple(names), results)
