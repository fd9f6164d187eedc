"""Results as a person reads them. They go to stdout, and the progress bar to stderr."""

import json
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from rich import progress
from rich.console import Console
from rich.table import Table

from keepaway.apps.compare import Comparison
from keepaway.apps.estimates import Estimate, estimate
from keepaway.apps.result import Progress, Result, SoccerResult
from keepaway.checks import printable
from keepaway.cli.soccer import comparison_table, score_lines
from keepaway.sim.state import LEFT, RIGHT


@contextmanager
def progress_bar(visible: bool = True, unit: str = "episodes") -> Iterator[Progress]:
    """A bar that appears when play begins, on terminals only."""
    with _bar(
        visible, progress.BarColumn(), progress.MofNCompleteColumn(), unit, progress.TimeRemainingColumn()
    ) as show:
        yield lambda done, total: show("", done, total)


@contextmanager
def stages() -> Iterator[Callable[[str, float], None]]:
    """A bar with the name of the stage. Where there is no terminal, each stage gets a line."""
    told: set[str] = set()
    columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.TimeElapsedColumn()

    def tell(stage: str, share: float) -> None:
        if stage not in told and not sys.stderr.isatty():
            print(f"{stage}...", file=sys.stderr)
        told.add(stage)
        show(stage, share, 1.0)

    with _bar(True, *columns) as show:
        yield tell


@contextmanager
def _bar(visible: bool, *columns: Any) -> Iterator[Callable[[str, float, float], None]]:
    console = Console(stderr=True)
    bar = progress.Progress(
        *columns, console=console, transient=True, disable=not (visible and console.is_terminal)
    )

    terminated = []

    def unwind(number: int, frame: object) -> None:
        terminated.append(number)
        raise KeyboardInterrupt

    def show(text: str, done: float, total: float) -> None:
        if not bar.tasks:
            # From here on Ctrl-C has to unwind, to give the terminal its cursor back and to finish files.
            signal.signal(signal.SIGINT, signal.default_int_handler)
            signal.signal(signal.SIGTERM, unwind)
            bar.add_task(text, total=total)
            bar.start()
        bar.update(bar.task_ids[0], description=text, completed=done)

    usual = signal.getsignal(signal.SIGTERM)
    try:
        yield show
    finally:
        bar.stop()
        if bar.tasks:
            signal.signal(signal.SIGTERM, usual)
        if terminated:
            signal.raise_signal(signal.SIGTERM)


def print_table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column has names, and the others numbers."""
    table = Table(titles[0], box=None, pad_edge=False)
    for title in titles[1:]:
        table.add_column(title, justify="right")
    for row in rows:
        table.add_row(*row)
    Console(highlight=False, markup=False, width=200).print(table)


def print_json(report: Mapping[str, Any]) -> None:
    print(json.dumps(report, indent=2))


def _length(result: Result) -> str:
    return estimate(result.lengths).describe()


def team(policies: Sequence[str]) -> str:
    return ",".join(policies if len(set(policies)) > 1 else policies[:1]) or "nobody"


def _speed(results: Sequence[Result]) -> str:
    cycles, seconds, threads = (
        sum(r.cycles for r in results),
        sum(r.seconds for r in results),
        results[0].threads,
    )
    return (
        f"{cycles / seconds:,.0f} cycles a second on {threads} thread{'s' * (threads > 1)} "
        f"({cycles:,} cycles in {seconds:.2f} s)"
    )


def _note_cut_offs(results: Sequence[Result]) -> None:
    if not isinstance(results[0], SoccerResult) and (count := sum(own.ends["cut_off"] for own in results)):
        limit = results[0].options.max_cycles
        print(f"{count:,} cut off at {limit:,} cycles and counted as that long, so the true mean is higher.")


def print_lines(lines: Iterable[tuple[str, str]]) -> None:
    for label, text in lines:
        print(f"{label:<13}{printable(text)}")


def outcome_lines(length: Estimate, ends: Mapping[str, int]) -> list[tuple[str, str]]:
    shares = (f"{name.replace('_', ' ')} {n:,} ({n / sum(ends.values()):.1%})" for name, n in ends.items())
    interval = "" if length.ci95 is None else ", with its 95% interval"
    return [("Mean length", f"{length.describe()} cycles{interval}"), ("Endings", ", ".join(shares))]


def print_result(result: Result, as_json: bool) -> None:
    if as_json:
        print_json(result.report())
        return
    if not result.episodes:
        print("The window was closed before an episode had ended.")
        return
    options = result.options
    print_lines(
        [
            ("Game", f"{options.describe()}, {team(options.team(LEFT))} against {team(options.team(RIGHT))}"),
            ("Episodes", f"{result.episodes:,} with seed {result.seed}"),
            *(score_lines(result) if isinstance(result, SoccerResult) else ()),
            *outcome_lines(estimate(result.lengths), result.ends),
            ("Speed", _speed([result])),
        ]
    )
    _note_cut_offs([result])


def print_comparison(comparison: Comparison, heading: str, column: Sequence[str]) -> None:
    """A row for each policy, with one column of the caller's."""
    first = comparison.results[0]
    print(f"{first.options.describe()}, against {team(first.options.team(RIGHT))} takers")
    print(f"{first.episodes:,} episodes each with seed {first.seed}; lengths in cycles, with 95% intervals\n")
    rows = []
    for name, result, cell in zip(comparison.names, comparison.results, column, strict=True):
        out, taken, cut_off = result.ends.values()
        shares = (f"{count / result.episodes:.1%}" for count in (out, taken))
        rows.append([name, _length(result), cell, *shares, f"{cut_off:,}"])
    print_table(["Keepers", "Mean length", heading, "Out", "Taken", "Cut off"], rows)
    print(f"\n{_speed(comparison.results)}")
    _note_cut_offs(comparison.results)


def print_differences(comparison: Comparison) -> None:
    first = comparison.results[0]
    if isinstance(first, SoccerResult):
        print(f"{first.options.describe()}, against {team(first.options.team(RIGHT))}")
        print(f"{first.episodes:,} episodes each with seed {first.seed}; goals in each, with 95% intervals\n")
        print_table(*comparison_table(comparison))
        print(f"\n{_speed(comparison.results)}")
        return
    gaps = [gap.describe("+") for gap in comparison.differences[1:]]
    print_comparison(comparison, "Paired difference", ["", *gaps])


def print_beside_real(comparison: Comparison, real: Mapping[str, Estimate]) -> None:
    print_comparison(
        comparison,
        "Real server",
        [real[name].describe() if name in real else "" for name in comparison.names],
    )
