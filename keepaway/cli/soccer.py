"""Soccer's results as a person reads them."""

from collections.abc import Iterator
from typing import cast

from keepaway.apps.compare import Comparison
from keepaway.apps.result import SoccerResult


def score_lines(result: SoccerResult) -> Iterator[tuple[str, str]]:
    (left, right), intervals = result.goals.values(), ", with 95% intervals" * (result.episodes > 1)
    yield "Goals", f"left {left.describe(digits=2)}, right {right.describe(digits=2)} in each{intervals}"
    for team, wins in result.wins.items():
        yield f"{team.title()} won", f"{wins:,}: {result.win_rates[team].describe()}"
    if result.draws:
        yield "Drawn", f"{result.draws:,}"


def comparison_table(comparison: Comparison) -> tuple[list[str], list[list[str]]]:
    titles = ["Left", "Won", "Drawn", "Lost", "Win rate", "Goals for", "Against", "Paired difference"]
    rows = []
    for place, (name, gap) in enumerate(zip(comparison.names, comparison.differences, strict=True)):
        result = cast(SoccerResult, comparison.results[place])
        counts = (f"{count:,}" for count in (result.wins["left"], result.draws, result.wins["right"]))
        goals = (own.describe(digits=2) for own in result.goals.values())
        rows.append(
            [name, *counts, result.win_rates["left"].describe(), *goals, gap.describe("+", 2) * (place > 0)]
        )
    return titles, rows
