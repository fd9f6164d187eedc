"""The anchors that were found in a teacher's play."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from keepaway.policies.learned.packing import Packed, Shelf

MOST_PLACES = 12
MERITS = ("room", "lane", "distance")
_LARGEST = 1e3


@dataclass(frozen=True)
class Aims:
    """Attributes:
    places: the points that it turns toward, in its team's frame.
    taste: a weight for each of a team-mate's MERITS. Whoever sums highest is the anchor `receiver`.
    """

    places: tuple[complex, ...] = ()
    taste: tuple[float, ...] = (0.0,) * len(MERITS)

    def pack(self) -> Packed:
        return {
            "places": np.array(self.places, complex).view(float).reshape(-1, 2),
            "taste": np.array(self.taste),
        }

    @classmethod
    def unpack(cls, shelf: Shelf) -> Self:
        places = shelf.array("places", np.float64, (None, 2), -_LARGEST, _LARGEST)
        shelf.require(len(places) <= MOST_PLACES, f"places number over {MOST_PLACES}")
        taste = shelf.array("taste", np.float64, (len(MERITS),), -_LARGEST, _LARGEST)
        return cls(tuple(places.view(complex)[:, 0].tolist()), tuple(taste.tolist()))


NO_AIMS = Aims()
