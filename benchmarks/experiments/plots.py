"""Plots of a table's rows, with a panel for each value of one column and a colour for each of another."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from experiments.reports import Row

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#7f7f7f")
_MARKERS = "osD^"


def dots(rows: list[Row], label: str, value: str, series: str, panel: str, axis: str) -> Figure:
    """A line of dots for each `label`."""
    labels, kinds = _distinct(rows, label), _distinct(rows, series)
    figure = Figure(figsize=(9.5, 1.4 + 0.36 * len(labels)), layout="constrained")
    for axes, own, style in _groups(figure, rows, series, panel):
        shift = 0.2 * (kinds.index(own[0][series]) - (len(kinds) - 1) / 2)
        means, errors = _means_and_errors(own, value)
        axes.errorbar(means, [labels.index(row[label]) + shift for row in own], xerr=errors, ls="", **style)
        axes.set_yticks(range(len(labels)), labels)
        axes.set_ylim(len(labels) - 0.5, -0.5)
    for axes in figure.axes:
        for stripe in range(0, len(labels), 2):
            axes.axhspan(stripe - 0.5, stripe + 0.5, color="0.95", zorder=0)
        axes.grid(axis="x", color="0.87")
    return _finished(figure, axis)


def lines(rows: list[Row], x: str, value: str, series: str, panel: str, axis: str, log: bool) -> Figure:
    figure = Figure(figsize=(9.5, 3.6), layout="constrained")
    for axes, own, style in _groups(figure, rows, series, panel):
        axes.errorbar([row[x] for row in own], *_means_and_errors(own, value), **style)
        axes.set_xscale("log" if log else "linear")
        axes.set_xticks(_distinct(rows, x), map(str, _distinct(rows, x)))
        axes.minorticks_off()
        axes.grid(color="0.9")
    figure.axes[0].set_ylabel(value)
    return _finished(figure, axis)


def _groups(
    figure: Figure, rows: list[Row], series: str, panel: str
) -> Iterator[tuple[Axes, list[Row], dict[str, Any]]]:
    titles = _distinct(rows, panel)
    panels = figure.subplots(1, len(titles), sharex=True, sharey=True, squeeze=False)[0]
    for axes, title in zip(panels, titles, strict=True):
        axes.set_title(title, fontsize=11)
        axes.spines[["top", "right"]].set_visible(False)
        for kind, colour, marker in zip(_distinct(rows, series), _COLOURS, _MARKERS, strict=False):
            if own := [row for row in rows if (row[panel], row[series]) == (title, kind)]:
                yield axes, own, {"label": kind, "color": colour, "marker": marker, "markersize": 4.5}


def _finished(figure: Figure, axis: str) -> Figure:
    named = {drawn.get_label(): drawn for axes in figure.axes for drawn in axes.containers}
    figure.legend(named.values(), named, loc="outside upper center", ncols=len(named), frameon=False)
    figure.supxlabel(axis, fontsize=10)
    return figure


def _distinct(rows: list[Row], column: str) -> list[Any]:
    return [*dict.fromkeys(row[column] for row in rows)]


def _means_and_errors(rows: list[Row], value: str) -> Any:
    return np.array([(row[value].mean, row[value].ci95 or 0.0) for row in rows]).T
