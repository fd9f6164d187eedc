"""Compare keeper policies on the same episodes."""

import csv
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from keepaway.apps.estimates import Estimate, estimate
from keepaway.apps.result import Progress, Result
from keepaway.apps.run import check_headless, run
from keepaway.checks import InputError

Keepers = Any  # Whatever the option `keepers` takes.

PLOT_FORMATS = (".png", ".pdf", ".svg")


@dataclass(frozen=True, eq=False)
class Comparison:
    """The outcome of `compare`: a name and a result for each policy, in the order given."""

    names: tuple[str, ...]
    results: tuple[Result, ...]

    @property
    def differences(self) -> tuple[Estimate, ...]:
        """Each policy's length less the first one's, paired episode by episode."""
        return tuple(estimate(result.lengths - self.results[0].lengths) for result in self.results)

    def report(self) -> dict[str, Any]:
        rows = zip(self.names, self.results, self.differences, strict=True)
        return {
            "results": [
                {"policy": name, "difference": gap.mean, "difference_ci95": gap.ci95, **result.report()}
                for name, result, gap in rows
            ]
        }

    def save_csv(self, path: str | PathLike[str]) -> None:
        """Write the lengths: a row for each episode and a column for each policy."""
        with Path(path).open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["episode", *self.names])
            columns = (result.lengths for result in self.results)
            writer.writerows(zip(range(self.results[0].episodes), *columns, strict=True))

    def save_plot(self, path: str | PathLike[str]) -> None:
        """Draw the means with their intervals, beside the share of episodes that last to each cycle."""
        from matplotlib.figure import Figure

        check_plot_format(Path(path))
        figure = Figure(figsize=(10, 4), layout="constrained")
        means, survival = figure.subplots(1, 2, width_ratios=(2, 3))
        for row, (name, result) in enumerate(zip(self.names, self.results, strict=True)):
            bars = means.barh(row, result.mean_length, xerr=result.ci95, height=0.6, capsize=4)
            means.bar_label(bars, fmt="%.1f", padding=4)
            lengths, counts = np.unique(result.lengths, return_counts=True)
            lasting = 100 * (1 - np.r_[0, counts].cumsum() / result.episodes)
            survival.step(np.r_[0, lengths], lasting, where="post", label=name)
        means.set_yticks(range(len(self.names)), self.names)
        means.invert_yaxis()
        means.margins(x=0.15)
        means.set_xlabel("mean length in cycles, with its 95% interval")
        longest = max(float(np.quantile(result.lengths, 0.99)) for result in self.results)
        survival.set(
            xlabel="cycles", ylabel="episodes still going (%)", xlim=(0, 1.02 * longest), ylim=(0, 102)
        )
        survival.legend(frameon=False)
        for axes in (means, survival):
            axes.spines[["top", "right"]].set_visible(False)
        first = self.results[0]
        figure.suptitle(f"{first.options.describe()}, {first.episodes:,} episodes each")
        figure.savefig(path, dpi=150)


def check_plot_format(path: Path) -> None:
    if path.suffix.lower() not in PLOT_FORMATS:
        raise InputError(
            f"cannot tell the plot's format from {path.name!r}; end it in {', '.join(PLOT_FORMATS)}"
        )


def compare(*policies: Keepers, progress: Progress | None = None, **arguments: Any) -> Comparison:
    """Run each keeper policy on the same seed, so that all meet the same starts.

    Args:
        policies: each a policy for all keepers, or a list by player number.
        progress, arguments: as for `run`, without `keepers`.
    """
    if not policies or "keepers" in arguments:
        raise InputError("give the keepers' policies as the arguments of compare, such as hand and random")
    options = {k: v for k, v in arguments.items() if k not in ("episodes", "seed", "threads", "batch_size")}
    for keepers in policies:
        check_headless(options | {"keepers": keepers})

    def report_progress(earlier: int, done: int, total: int) -> None:
        if progress:
            progress(earlier * total + done, len(policies) * total)

    results = tuple(
        run(keepers=keepers, progress=partial(report_progress, earlier), **arguments)
        for earlier, keepers in enumerate(policies)
    )
    teams = (result.options.keepers for result in results)
    names = (
        ",".join(team) if isinstance(given, list | tuple) else team[0]
        for given, team in zip(policies, teams, strict=True)
    )
    return Comparison(tuple(names), results)
