"""Keyed random numbers: each stream follows from a seed, an episode and a purpose, and from nothing else.

The generator is SplitMix64 (Steele, Lea and Flood 2014).
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import kernel
from keepaway.lanes import toward_zero
from keepaway.records import Record
from keepaway.sim.geometry import unit

# Purposes. The policy of player i draws from POLICY + i.
STARTS, PHYSICS, SENSING, POLICY = range(4)

_GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)


class Stream(Record):
    counter: np.uint64


@kernel
def _scramble(bits: Any) -> Any:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def open_stream(stream: Stream, seed: int, episode: int, purpose: int) -> None:
    key = _scramble(np.uint64(seed) + _GOLDEN_GAMMA)
    key = _scramble(key + np.uint64(episode) * _GOLDEN_GAMMA)
    stream.counter = _scramble(key + np.uint64(purpose) * _GOLDEN_GAMMA)


@kernel
def uniform(stream: Stream) -> float:
    """Draw from [0, 1)."""
    stream.counter += _GOLDEN_GAMMA
    return float(np.int64(_scramble(stream.counter) >> np.uint64(11))) * 2.0**-53


def cycle_keys(counters: NDArray[np.uint64], times: NDArray[np.int64]) -> NDArray[np.uint64]:
    """From each of many streams, open another for one cycle."""
    keys: NDArray[np.uint64] = _scramble(_scramble(counters) + times.astype(np.uint64) * _GOLDEN_GAMMA)
    return keys


def uniform_table(counters: NDArray[np.uint64], first: int, end: int) -> NDArray[np.float64]:
    """A row for each stream, with its draws number `first` to `end - 1`. They are 52 bits long."""
    steps = np.arange(first + 1, end + 1, dtype=np.uint64) * _GOLDEN_GAMMA
    table: NDArray[np.float64] = (_scramble(counters[:, None] + steps) >> np.uint64(12)) * 2.0**-52
    return table


@kernel
def spread(stream: Stream, radius: float) -> float:
    """Draw from [-radius, radius)."""
    return (2.0 * uniform(stream) - 1.0) * radius


@kernel
def pick(stream: Stream, count: int) -> int:
    """Draw one of 0 to count - 1."""
    return int(uniform(stream) * count)


@kernel
def happens(stream: Stream, chance: float) -> bool:
    return chance > 0.0 and uniform(stream) < chance


@kernel
def any_direction(stream: Stream) -> complex:
    return unit(uniform(stream) * 360.0)


@kernel
def noise(stream: Stream, limit: float) -> complex:
    """The server's noise vector: uniform in length and in direction, so not uniform on a disc."""
    # One draw has bits enough for both: its first 21 give the direction, and the other 32 the length.
    draw = uniform(stream) * 2.0**21
    whole = toward_zero(draw)
    return unit(whole * (360.0 / 2.0**21)) * ((draw - whole) * limit)


@kernel
def normal(stream: Stream, deviation: float) -> float:
    return any_direction(stream).real * math.sqrt(-2.0 * math.log(1.0 - uniform(stream))) * deviation
