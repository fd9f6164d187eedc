"""Where a player stood and which way it faced, from the landmarks and lines that it saw."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keepaway.observers.frames import Frames
from keepaway.players.percepts import MARKS
from keepaway.sim.field import LANDMARK_COUNT, LINE_NAMES, LINE_NORMALS, landmark_position

# A line seen edge on could be faced either way, and the landmarks then say so by far more than this.
_MOST_DISAGREEMENT = 45.0
_FARTHEST = 200.0  # Metres. Anything farther off is a fault in the log.


class Poses(NamedTuple):
    """One for each frame, in field coordinates. They are NaN until the first that could be worked out."""

    pos: NDArray[np.complex128]
    face: NDArray[np.float64]
    fresh: NDArray[np.bool_]  # Elsewhere too little was seen, and the last pose is kept.


def offsets(frames: Frames, thing: str) -> NDArray[np.complex128]:
    """Where something was seen, in the frame of the face, or NaN. `thing` is how its columns' names begin."""
    distance, direction = (frames[f"{thing}_{part}"].astype(float) for part in ("distance", "direction"))
    return np.where(abs(distance) <= _FARTHEST, distance * _unit(direction), np.nan)


def locate(frames: Frames, player: str, goal_width: float) -> Poses:
    """Fit the landmarks as seen to their places, by least squares. It takes two, or one and a line."""
    count, weight = np.zeros((2, len(frames)))
    seen, true, product = np.zeros((3, len(frames)), complex)
    for index, name in enumerate(MARKS[:LANDMARK_COUNT]):
        offset = offsets(frames, f"{player}_senses_{name}")
        place, visible = landmark_position(index, goal_width), np.isfinite(offset)
        offset[~visible] = 0
        trust = visible / (abs(offset) + 5) ** 2  # Errors grow with the distance.
        count += visible
        weight += trust
        seen += trust * offset
        true += trust * place
        product += trust * place * offset.conj()
    weight[count == 0] = 1
    fitted = np.where(count > 1, np.angle(product - true * seen.conj() / weight, deg=True), np.nan)
    # A line tells the direction to half a degree, which a few landmarks close together cannot.
    by_line = _face_by_lines(frames, player)
    disagreement = abs((by_line - fitted + 180) % 360 - 180)
    face = np.where(np.isnan(by_line) | (disagreement > _MOST_DISAGREEMENT), fitted, by_line)
    fresh = (count > 0) & np.isfinite(face)
    face[~fresh] = np.nan
    latest = np.maximum.accumulate(np.arange(len(frames)) * fresh)
    return Poses(((true - seen * _unit(face)) / weight)[latest], face[latest], fresh)


def _face_by_lines(frames: Frames, player: str) -> NDArray[np.float64]:
    """Of two lines, the farther is the one that is seen from inside the pitch."""
    distances, directions = (
        frames.stack([f"{player}_senses_l_{name}_{part}" for name in LINE_NAMES])
        for part in ("distance", "direction")
    )
    line = np.nan_to_num(distances, nan=-1).argmax(axis=1)
    direction = directions[np.arange(len(frames)), line]
    return np.asarray(LINE_NORMALS[line] - direction + np.where(direction > 0, 90, -90))


def _unit(degrees: NDArray[Any]) -> NDArray[Any]:
    angle = np.radians(degrees)
    return np.asarray(np.cos(angle) + 1j * np.sin(angle))
