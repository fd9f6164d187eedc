"""The points on the field that a teacher keeps turning toward, by a Hough transform of its turns."""

import numpy as np

from keepaway.learning.anchoring.evidence import Evidence, Move
from keepaway.policies.learned.anchored.aims import MOST_PLACES
from keepaway.policies.learned.anchored.moves import FACE
from keepaway.policies.learned.anchored.surroundings import AHEAD, CENTRE, EAST, LOST, Points
from keepaway.sim.commands import TURN
from keepaway.sim.field import HALF_LENGTH

GOALS = complex(HALF_LENGTH), complex(-HALF_LENGTH)  # Soccer's places, which need no finding.

_MOST_TURNS = 2_000
_GRID_STEP, _MOST_STEPS = 0.25, 60  # Metres, and from the centre to an edge.
_SHARPNESS = np.radians(1.5)
# What a place must explain, which is several times what the best of the grid does by chance.
_LEAST_TURNS, _LEAST_SHARE, _LEAST_SHARE_OF_THE_REST = 10, 0.015, 0.04


def find_places(evidence: Evidence, rng: np.random.Generator) -> tuple[complex, ...]:
    """`evidence` has no places yet."""
    # One who has lost the ball may not know its own place either.
    turns = evidence[
        (evidence.kinds == TURN) & ~evidence.is_cut_short & (evidence.outlook.situations != LOST)
    ]
    known = [Move(FACE, anchor, 0.0, 0.0) for anchor in range(turns.outlook.anchors.shape[1])]
    rest = np.flatnonzero(turns.misses(known).min(axis=1) > 0.6)
    turns, model = turns[rng.permutation(rest)[:_MOST_TURNS]], evidence.setting.models[0]

    anchors = turns.outlook.anchors
    heading = anchors[:, EAST].conj() / np.abs(anchors[:, EAST])
    origins = (turns.outlook.stances["vel"] * model.coast[2] - anchors[:, CENTRE]) * heading
    aims = heading * np.exp(1j * np.radians(turns.effects(FACE, AHEAD)[:, 0]))
    xs, ys = (_steps(side / 2) for side in (model.params.keepaway_length, model.params.keepaway_width))
    grid = (xs[:, None] + 1j * ys).ravel()
    votes = np.zeros((len(turns), len(grid)), np.float32)
    for turn, (origin, aim) in enumerate(zip(origins, aims, strict=True)):
        along = (grid - origin) * aim.conjugate()
        votes[turn] = np.maximum(
            0.0, 1.0 - np.square(along.imag / (_SHARPNESS * np.maximum(along.real, 1e-9)))
        )

    places: list[complex] = []
    totals, left = votes.sum(axis=0), np.ones(len(turns), bool)
    while len(places) < MOST_PLACES:
        best = int(totals.argmax())
        if totals[best] < max(_LEAST_TURNS, _LEAST_SHARE * len(turns), _LEAST_SHARE_OF_THE_REST * left.sum()):
            break
        places.append(complex(grid[best]))
        explained = left & (np.abs(np.angle((grid[best] - origins) * aims.conj())) < 3 * _SHARPNESS)
        totals, left = totals - votes[explained].sum(axis=0), left & ~explained
    return tuple(places)


def _steps(half: float) -> Points:
    count = min(_MOST_STEPS, int(np.ceil(half / _GRID_STEP)))
    return np.arange(-count, count + 1) * max(_GRID_STEP, half / count) + 0j
