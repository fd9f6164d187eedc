"""Percepts as a trace holds them: the columns of the `see` observation, in the server's units."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_CHANGES = ("dist_change", "dir_change", "body", "head")
_DECIMALS = 4  # No sense is finer, and rounding undoes the trip through [-1, 1].


def percept_columns(player: str, scales: dict[str, float], rows: NDArray[np.float32]) -> dict[str, Any]:
    """Whatever was not sensed is NaN, which takes the place of the flags `seen` and `detailed`."""
    values, columns = dict(zip(scales, rows, strict=True)), {}
    thing = ""
    for name, scale in scales.items():
        if name.endswith("_seen"):
            thing = name.removesuffix("_seen")
        elif not name.endswith("_detailed"):
            column = (values[name] * np.float64(scale)).round(_DECIMALS).astype(np.float32)
            if thing:
                column[values[f"{thing}_{'detailed' if name.endswith(_CHANGES) else 'seen'}"] != 1] = np.nan
            columns[f"{player}_senses_{name}"] = column
    return columns
