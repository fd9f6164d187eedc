"""From users' tracks to relations and metric states. A frame's row depends on no later frame."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from keepaway.checks import InputError
from keepaway.jit import entry, kernel
from keepaway.qsr.calculi import LARGEST, Calculi
from keepaway.qsr.relating import (
    Codes,
    Scheme,
    Thing,
    columns_of,
    face_along_motion,
    relate,
    schemes_of,
    state_names,
    write_states,
)
from keepaway.qsr.results import Relations, States
from keepaway.records import Rows, zeros
from keepaway.sim.geometry import unit

Numbers = NDArray[np.float64]

MOST_OBJECTS = 256
_DEFAULT = Calculi()
_MISSING = 2 * LARGEST  # For NaN, since kernels are compiled on the promise that they meet none.


class _Tracks(NamedTuple):
    """What was not given has no frames."""

    positions: Numbers
    headings: Numbers
    velocities: Numbers


def relations(
    positions: ArrayLike,
    headings: ArrayLike | None = None,
    velocities: ArrayLike | None = None,
    sizes: ArrayLike | None = None,
    regions: Mapping[str, Sequence[float]] | None = None,
    names: Sequence[str] | None = None,
    calculi: Calculi = _DEFAULT,
) -> Relations:
    """The qualitative relations between all objects, frame by frame.

    Args:
        positions: (frames, objects, 2). NaN where an object is missing: its relations are then "unknown".
        headings: (frames, objects), in degrees from +x toward +y. Where none is given, or it is NaN, an
            object faces the way that it last moved.
        velocities: like `positions`. Where none is given, it is the step from the frame before.
        sizes: of the bounding rectangles. One side for all, (objects,) sides, or (objects, 2). Default: 0.
        regions: fixed rectangles by name, each as (least x, least y, greatest x, greatest y).
        names: of the objects. Default: their numbers.
    """
    if not isinstance(calculi, Calculi):
        raise InputError(f"calculi must be a qsr.Calculi, not {calculi!r:.60}")
    tracks = _checked_tracks(positions, headings, velocities)
    frames, count, _ = tracks.positions.shape
    objects, places = _checked_names(names, count), _checked_regions(regions)
    if shared := set(objects).intersection(places):
        raise InputError(f"{shared.pop()!r} names both an object and a region")
    columns, kinds = columns_of(calculi, objects, tuple(places))
    if not columns:
        raise InputError("one object has no relations: give another, or a region with rcc switched on")
    things = zeros(Thing, count + len(places))
    if sizes is not None:
        things["half"][:count] = _checked_sizes(sizes, count) / 2
    for thing, (low, high) in zip(things[count:], places.values(), strict=True):
        thing.pos, thing.half, thing.known = (low + high) / 2, (high - low) / 2, True
    codes = np.empty((frames, len(columns)), np.uint8)
    _relate_tracks(schemes_of(calculi), *tracks, things, codes)
    return Relations(codes, columns, kinds)


def states(
    positions: ArrayLike,
    headings: ArrayLike | None = None,
    velocities: ArrayLike | None = None,
    names: Sequence[str] | None = None,
) -> States:
    """Each object's position, velocity and heading, frame by frame. The arguments are as for `relations`."""
    tracks = _checked_tracks(positions, headings, velocities)
    frames, count, _ = tracks.positions.shape
    columns = state_names(_checked_names(names, count))
    values = np.empty((frames, len(columns)), np.float32)
    _state_tracks(*tracks, zeros(Thing, count), values)
    return States(values, columns)


def _numbers(name: str, given: Any) -> Numbers:
    try:
        array = np.asarray(given)
    except (TypeError, ValueError):
        array = np.array(None)
    if array.dtype.kind not in "iuf":
        raise InputError(f"{name} must be an array of real numbers")
    numbers: Numbers = np.asarray(np.ma.filled(np.asanyarray(given, np.float64), np.nan), order="C")
    if (np.abs(numbers) > LARGEST).any():
        raise InputError(f"{name} must be from {-LARGEST:g} to {LARGEST:g}; mark what is missing with NaN")
    return np.asarray(np.fmin(numbers, _MISSING))


def _checked_tracks(positions: Any, headings: Any, velocities: Any) -> _Tracks:
    points = _numbers("positions", positions)
    if points.ndim != 3 or points.shape[2] != 2 or not 1 <= points.shape[1] <= MOST_OBJECTS:
        raise InputError(
            f"positions must be of shape (frames, objects, 2), with 1 to {MOST_OBJECTS} objects, "
            f"not {points.shape}"
        )
    return _Tracks(
        points,
        _optional("headings", headings, points.shape[:2]),
        _optional("velocities", velocities, points.shape),
    )


def _optional(name: str, given: Any, shape: tuple[int, ...]) -> Numbers:
    if given is None:
        return np.empty((0, *shape[1:]))
    numbers = _numbers(name, given)
    if numbers.shape != shape:
        raise InputError(f"{name} must be of shape {shape}, to go with the positions, not {numbers.shape}")
    return numbers


def _checked_names(names: Any, count: int) -> tuple[str, ...]:
    if names is None:
        return tuple(map(str, range(count)))
    listed = tuple(map(str, names)) if np.iterable(names) and not isinstance(names, str) else ()
    if not len(listed) == len(set(listed)) == count:
        raise InputError(f"names must be {count} different texts, one for each object, not {names!r:.60}")
    return listed


def _checked_sizes(sizes: Any, count: int) -> NDArray[np.complex128]:
    sides = _numbers("sizes", sizes)
    if sides.shape not in ((), (count,), (count, 2)) or not 0 <= sides.min() <= sides.max() < _MISSING:
        raise InputError(f"sizes must be 0 or more: one number, or of shape ({count},) or ({count}, 2)")
    return np.asarray(sides @ (1, 1j) if sides.ndim == 2 else sides * (1 + 1j))


def _checked_regions(regions: Any) -> dict[str, tuple[complex, complex]]:
    """Two opposite corners of each."""
    rule = "(least x, least y, greatest x, greatest y)"
    if regions is not None and not isinstance(regions, Mapping):
        raise InputError(f"regions must be a dict from names to {rule}")
    corners = {}
    for name, given in (regions or {}).items():
        box = _numbers(f"the region {name!r}", given)
        if box.shape != (4,) or not (box[0] <= box[2] < _MISSING and box[1] <= box[3] < _MISSING):
            raise InputError(f"the region {name!r} must be {rule}, not {given!r:.60}")
        corners[str(name)] = complex(*box[:2]), complex(*box[2:])
    return corners


@kernel
def _is_given(points: Numbers, frame: int, index: int) -> bool:
    return frame < len(points) and max(points[frame, index, 0], points[frame, index, 1]) < _MISSING


@kernel
def _move_on(tracks: _Tracks, frame: int, still: float, things: Rows[Thing]) -> None:
    """Bring the things from the frame before to this one."""
    positions, headings, velocities = tracks
    for index in range(positions.shape[1]):
        thing, known = things[index], _is_given(positions, frame, index)
        pos = complex(positions[frame, index, 0], positions[frame, index, 1])
        if known and _is_given(velocities, frame, index):
            thing.vel, thing.has_vel = complex(velocities[frame, index, 0], velocities[frame, index, 1]), True
        else:
            thing.has_vel = known & thing.known
            thing.vel = (pos - thing.pos) * thing.has_vel
        thing.pos, thing.known = pos, known
        if frame < len(headings) and headings[frame, index] < _MISSING:
            thing.heading = unit(headings[frame, index])
        else:
            face_along_motion(thing, still)


@entry
def _relate_tracks(
    schemes: Rows[Scheme],
    positions: Numbers,
    headings: Numbers,
    velocities: Numbers,
    things: Rows[Thing],
    codes: Codes,
) -> None:
    scheme, count = schemes[0], positions.shape[1]
    for frame in range(len(codes)):
        _move_on(_Tracks(positions, headings, velocities), frame, scheme.still, things)
        relate(scheme, things, count, len(things) - count, codes[frame])


@entry
def _state_tracks(
    positions: Numbers,
    headings: Numbers,
    velocities: Numbers,
    things: Rows[Thing],
    values: NDArray[np.float32],
) -> None:
    for frame in range(len(values)):
        _move_on(_Tracks(positions, headings, velocities), frame, 0.0, things)
        write_states(things, len(things), values[frame])
