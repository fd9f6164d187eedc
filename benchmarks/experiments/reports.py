"""An experiment's tables and plot, and the files that they become."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from experiments.lab import Sizes
from keepaway import __version__
from keepaway.apps.estimates import Estimate

Row = dict[str, Any]


class Table(NamedTuple):
    """`method` says what was measured, and over what the 95% intervals are."""

    title: str
    method: str
    rows: list[Row]
    digits: int = 3


class Report(NamedTuple):
    tables: dict[str, Table]
    figure: Figure | None = None


def write_report(report: Report, stem: Path, sizes: Sizes, seconds: float) -> str:
    """Returns the Markdown."""
    text = "\n".join(map(as_markdown, report.tables.values()))
    stem.with_suffix(".md").write_text(text, encoding="utf-8")
    tables = {
        name: {"title": table.title, "method": table.method, "rows": [*map(_plain, table.rows)]}
        for name, table in report.tables.items()
    }
    facts = {"version": __version__, "sizes": asdict(sizes), "processor_seconds": seconds, "tables": tables}
    stem.with_suffix(".json").write_text(json.dumps(facts, indent=1, allow_nan=False), encoding="utf-8")
    if report.figure:
        report.figure.savefig(stem.with_suffix(".png"), dpi=100)
    return text


def _plain(row: Row) -> Row:
    return {name: cell._asdict() if isinstance(cell, Estimate) else cell for name, cell in row.items()}


def as_markdown(table: Table) -> str:
    names = [*dict.fromkeys(name for row in table.rows for name in row)]
    lines = [names, ["---"] * len(names)]
    lines += [[_cell(row.get(name, ""), table.digits) for name in names] for row in table.rows]
    return f"## {table.title}\n\n{table.method}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, Estimate):
        return " ± ".join(_cell(part, digits) for part in value if part is not None)
    if isinstance(value, list):
        return ", ".join(_cell(part, digits) for part in value)
    return f"{value:.{digits}f}" if isinstance(value, float) else str(value)
