"""Which relations are worked out and how finely, what their values are called, and which are neighbours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keepaway import checks
from keepaway.checks import InputError

MOST_SECTORS = 180
MOST_RINGS = 32
LARGEST = 1e12  # Of any length or speed.
UNKNOWN_NAME = "unknown"

SIGNS = "-0+"
MINUS, ZERO, PLUS, NO_SIGN = range(4)
_SIGN_NAMES = {
    "motion": ("towards", "neither", "away"),
    "side": ("left", "neither", "right"),
    "speed": ("slower", "same", "faster"),
}
_RCC5 = ("DR", "PO", "PP", "PPi", "EQ")
DR, PO, PP, PPI, EQ, NO_OVERLAP = range(6)
_RCC5_NEIGHBOURS = ((DR, PO), (PO, PP), (PO, PPI), (PO, EQ), (PP, EQ), (PPI, EQ))


@dataclass(frozen=True, eq=False)
class Calculus:
    """The values that one kind of relation can have.

    Attributes:
        values: the name of each code. The last is "unknown".
        steps: (codes, codes), the shortest ways through the conceptual neighbourhood. "unknown" is as far
            from each of the others as any two of those are apart.
    """

    name: str
    values: tuple[str, ...]
    steps: NDArray[np.uint8]

    @classmethod
    def of(cls, name: str, values: Sequence[str], neighbours: Iterable[tuple[int, int]]) -> Self:
        count = len(values)
        steps = np.where(np.eye(count, dtype=bool), 0, count)
        for one, other in neighbours:
            steps[one, other] = steps[other, one] = 1
        for via in range(count):
            steps = np.minimum(steps, steps[:, via, None] + steps[via])
        padded = np.pad(steps, (0, 1), constant_values=steps.max()).astype(np.uint8)
        padded[-1, -1] = 0
        padded.flags.writeable = False
        return cls(name, (*values, UNKNOWN_NAME), padded)

    @property
    def unknown(self) -> int:
        return len(self.values) - 1


@dataclass(frozen=True)
class Calculi:
    """The defaults suit soccer, in metres and cycles.

    Attributes:
        sectors: of the Star calculus, with sector 0 centred on the heading. 0 for no directions.
        rings: the rising distances at which one ring ends and the next begins. Empty for no distances.
        qtc: "B" for towards or away, "C" for left or right as well, or None.
        speed: whether to give QTC's slower or faster.
        rcc: whether to give RCC5.
        still: a speed, or a difference of speeds, up to this counts as none.
    """

    sectors: int = 16
    rings: tuple[float, ...] = (0.4, 0.55, 0.7, 0.85, 1.085, 1.4, 2.0, 3.0, 4.0, 5.0, 7.0, 10.0, 14.0)
    qtc: str | None = "C"
    speed: bool = True
    rcc: bool = True
    still: float = 0.02

    def __post_init__(self) -> None:
        checked = {
            "sectors": checks.whole_number("sectors", self.sectors, 0, MOST_SECTORS),
            "rings": _checked_rings(checks.plain(self.rings)),
            "qtc": None if self.qtc is None else checks.choice("qtc", self.qtc, ("B", "C")),
            "speed": checks.switch("speed", self.speed),
            "rcc": checks.switch("rcc", self.rcc),
            "still": checks.number("still", self.still, 0.0, LARGEST),
        }
        vars(self).update(checked)
        if self.sectors == 1:
            raise InputError("sectors must be 2 or more, or 0 for no directions")
        if not (self.sectors or self.rings or self.qtc or self.speed or self.rcc):
            raise InputError("every calculus is switched off; keep one of sectors, rings, qtc, speed and rcc")

    @classmethod
    def draw(cls, rng: np.random.Generator, reach: float = 1.085, span: float = 20.0) -> Self:
        """Random granularities. The rings widen by one ratio up to `span`, and one ends at `reach`."""
        reach = checks.number("reach", reach, 1 / LARGEST, LARGEST)
        span = max(checks.number("span", span, 0.0, LARGEST), 2 * reach)
        inner, outer = rng.integers(0, 4), rng.integers(1, 11)
        ratio = (span / reach) ** (rng.uniform(0.4, 1.0) / outer)
        return cls(
            sectors=round(4 * 16 ** rng.random()),
            rings=tuple(float(f"{reach * ratio**n:.4g}") for n in range(-inner, outer + 1)),
            qtc=(None, "B", "C")[rng.integers(3)],
            speed=bool(rng.integers(2)),
            rcc=bool(rng.integers(2)),
            still=float(f"{0.01 * 20 ** rng.random():.2g}"),
        )

    @cached_property
    def by_name(self) -> dict[str, Calculus]:
        """Those that are switched on, of direction, distance, motion, side, speed and overlap."""
        found = []
        if self.sectors:
            centres = (np.arange(self.sectors) * 360 / self.sectors - 180) % -360 + 180
            circle = pairwise([*range(self.sectors), 0])
            found.append(Calculus.of("direction", [f"{centre:.4g} deg" for centre in centres], circle))
        if self.rings:
            between = (f"{inner:g} to {outer:g}" for inner, outer in pairwise(self.rings))
            rings = f"under {self.rings[0]:g}", *between, f"{self.rings[-1]:g} or more"
            found.append(Calculus.of("distance", rings, pairwise(range(len(rings)))))
        for name, wanted in (("motion", self.qtc), ("side", self.qtc == "C"), ("speed", self.speed)):
            if wanted:
                found.append(Calculus.of(name, _SIGN_NAMES[name], pairwise((MINUS, ZERO, PLUS))))
        if self.rcc:
            found.append(Calculus.of("overlap", _RCC5, _RCC5_NEIGHBOURS))
        return {calculus.name: calculus for calculus in found}

    @property
    def complexity(self) -> float:
        """The squared L2 norm of the granularities, each being the number of values of a calculus."""
        return float(sum(calculus.unknown**2 for calculus in self.by_name.values()))


def _checked_rings(given: Any) -> tuple[float, ...]:
    if not isinstance(given, list | tuple | range) or len(given) > MOST_RINGS:
        raise InputError(f"rings must be a list of up to {MOST_RINGS} distances, not {given!r:.60}")
    rings = tuple(checks.number("each of rings", edge, 0.0, LARGEST) for edge in given)
    if any(inner >= outer for inner, outer in pairwise((0.0, *rings))):
        raise InputError(f"rings must rise from above 0, not {rings}")
    return rings
