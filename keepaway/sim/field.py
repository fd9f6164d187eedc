"""The pitch, its lines and its 55 landmarks. x points to the right goal and y to the bottom touch line."""

import numpy as np

from keepaway.jit import kernel
from keepaway.lanes import WIDTH, load, points, select
from keepaway.sim.geometry import clamp

HALF_LENGTH = 52.5
HALF_WIDTH = 34.0
PITCH = 2 * HALF_LENGTH, 2 * HALF_WIDTH
MARGIN = 5.0
PENALTY_X = 36.0
PENALTY_Y = 20.16
GOAL_AREA_X = 47.0
GOAL_AREA_Y = 9.16
CENTRE_RADIUS = 9.15  # Also how far opponents must stay from a set piece.
POST_RADIUS = 0.06

LINE_NAMES = "lrtb"
LINE_NORMALS = np.array([180.0, 0.0, -90.0, 90.0])  # Pointing out of the pitch.


def _landmarks() -> dict[str, complex]:
    """Name and place the landmarks, in the order of a `see` message. Goal flags stand for a mouth of 2 m."""
    across, ends = {"t": -1j, "b": 1j}, {"r": 1, "l": -1}
    marks = {"f c": 0j} | {f"f c {y}": HALF_WIDTH * across[y] for y in "tb"}
    marks |= {f"f {x} {y}": HALF_LENGTH * ends[x] + HALF_WIDTH * across[y] for x in "rl" for y in "tb"}
    for x in "rl":
        goal = HALF_LENGTH * ends[x]
        marks |= {f"f g {x} b": goal + 1j, f"g {x}": goal, f"f g {x} t": goal - 1j}
    for x in "rl":
        marks |= {
            f"f p {x} {y}": PENALTY_X * ends[x] + PENALTY_Y * way
            for y, way in zip("bct", (1j, 0, -1j), strict=True)
        }
    for y in "tb":
        middle = (HALF_WIDTH + MARGIN) * across[y]
        marks[f"f {y} 0"] = middle
        marks |= {f"f {y} {x} {far}": middle + far * ends[x] for x in "rl" for far in range(10, 60, 10)}
    for x in "rl":
        middle = (HALF_LENGTH + MARGIN) * ends[x]
        marks[f"f {x} 0"] = middle
        marks |= {f"f {x} {y} {far}": middle + far * across[y] for y in "tb" for far in range(10, 40, 10)}
    return marks


LANDMARK_NAMES = tuple(_landmarks())
LANDMARK_COUNT = len(LANDMARK_NAMES)
GOAL_LANDMARKS = LANDMARK_NAMES.index("g l"), LANDMARK_NAMES.index("g r")
_LANDMARKS = np.array(list(_landmarks().values()))
OPPOSITE_LANDMARKS = np.abs(_LANDMARKS[:, None] + _LANDMARKS).argmin(axis=1)
LANDMARK_LANES = LANDMARK_COUNT + -LANDMARK_COUNT % WIDTH
_LANDMARK_XS, _LANDMARK_YS = (np.resize(part, LANDMARK_LANES) for part in (_LANDMARKS.real, _LANDMARKS.imag))

_CELL = 10.0
_CELL_CENTRES = _CELL * (np.arange(-6, 7)[:, None] + 1j * np.arange(-4, 5))
_NEAREST_FIRST = np.abs(_CELL_CENTRES[..., None] - _LANDMARKS).argsort(kind="stable").astype(np.uint8)


@kernel
def landmark_position(index: int, goal_width: float) -> complex:
    return complex(_LANDMARK_XS[index], _on_goal_posts(_LANDMARK_YS[index], goal_width))


@kernel
def landmark_lanes(at: int, goal_width: float) -> complex:
    """The positions of the landmarks `at * WIDTH` and on."""
    return points(load(_LANDMARK_XS, at), _on_goal_posts(load(_LANDMARK_YS, at), goal_width))


@kernel
def _on_goal_posts(y: float, goal_width: float) -> float:
    return select(abs(abs(y) - 1.0) < 0.5, y * 0.5 * goal_width, y)


@kernel
def landmark_near(pos: complex, rank: int) -> int:
    """The landmark that is roughly the `rank`-th nearest to a position, counting from 0."""
    column = int(clamp(pos.real * (1.0 / _CELL) + 6.5, 0.0, 12.0))
    row = int(clamp(pos.imag * (1.0 / _CELL) + 4.5, 0.0, 8.0))
    return int(_NEAREST_FIRST[column, row, rank])


@kernel
def inside(pos: complex, margin: float) -> complex:
    """The nearest point that is no more than `margin` outside the pitch."""
    half_length, half_width = HALF_LENGTH + margin, HALF_WIDTH + margin
    return complex(clamp(pos.real, -half_length, half_length), clamp(pos.imag, -half_width, half_width))
