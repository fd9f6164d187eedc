"""The best test on each column, from histograms of what the examples have to gain and to lose."""

import math

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry, kernel

# A test and its negation, which is the next number, and which an example without a value passes.
AT_MOST, ABOVE, EQUAL, PRESENT = range(0, 8, 2)
MOST_CODES = 1024

_COMMON = 0.05  # The share of the examples that a value must have to be tested for equality.

Floats = NDArray[np.float64]


@kernel
def _worth(gained: float, lost: float, is_net: bool) -> float:
    """The other measure is SLIPPER's (Cohen and Singer 1999), which rewards purity too."""
    return gained - lost if is_net else math.sqrt(max(gained, 0.0)) - math.sqrt(max(lost, 0.0))


@entry
def best_tests(
    codes: NDArray[np.uint16],
    forms: NDArray[np.int64],
    sizes: NDArray[np.int64],
    rows: NDArray[np.int64],
    gains: Floats,
    is_net: bool,
    counts: Floats,
    best: Floats,
) -> None:
    """Args:
    codes: (columns, examples), the ranks of the values from 1, and 0 for none.
    forms, sizes: for each column, a bit for each test that it allows, and its highest code.
    gains: for each of `rows`.
    counts: (MOST_CODES, 2), to work in.
    best: (columns, 3), for the worth, the form and the code.
    """
    gained = lost = 0.0
    for gain in gains:
        gained, lost = gained + max(gain, 0.0), lost + max(-gain, 0.0)
    for column in range(len(codes)):
        for code in range(sizes[column] + 1):
            counts[code, 0] = counts[code, 1] = 0.0
        own = codes[column]
        for at in range(len(rows)):
            counts[own[np.uint64(rows[at])], np.uint64(gains[at] < 0.0)] += abs(gains[at])
        present = gained - counts[0, 0], lost - counts[0, 1]
        best[column, 0], below = -1e300, (0.0, 0.0)
        for code in range(sizes[column] + 1):
            here = counts[code, 0], counts[code, 1]
            if code and here[0] + here[1] == 0.0:
                continue
            below = (below[0] + here[0], below[1] + here[1]) if code else below
            passing = below, (present[0] - below[0], present[1] - below[1]), here, present
            for form in range(0 if code else PRESENT, PRESENT if code else PRESENT + 2):
                if not forms[column] >> (form >> 1) & 1:
                    continue
                if form >> 1 == EQUAL >> 1 and here[0] + here[1] < _COMMON * (gained + lost):
                    continue
                good, bad = passing[form >> 1]
                worth = _worth(gained - good, lost - bad, is_net) if form & 1 else _worth(good, bad, is_net)
                # Of equals, the test wins that reads more plainly.
                worth -= 1e-6 * (form & 1) + 1e-7 * (form < EQUAL)
                if worth > best[column, 0]:
                    best[column, 0], best[column, 1], best[column, 2] = worth, form, code
