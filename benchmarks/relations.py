"""Time `qsr.relations` with every calculus on, in microseconds of processor time a frame.

Usage: python benchmarks/relations.py
"""

import statistics
import time

import numpy as np

from keepaway import qsr

ROUNDS = 7
CASES = ((6, 50_000, 1), (23, 5_000, 1), (6, 1, 2_000), (23, 1, 2_000))  # objects, frames a call, calls


def microseconds(objects: int, frames: int, calls: int) -> tuple[int, float]:
    """Objects are placed anew in each frame, so that the processor can guess nothing."""
    rng = np.random.default_rng(0)
    positions = rng.uniform(-10, 10, (calls, frames, objects, 2))
    velocities = rng.normal(0, 0.5, positions.shape)
    headings = rng.uniform(-180, 180, positions.shape[:3])
    timings = []
    for _ in range(1 + ROUNDS):
        began = time.process_time()
        for tracks in zip(positions, headings, velocities, strict=True):
            found = qsr.relations(*tracks, sizes=0.6, regions={"region": (-10, -10, 10, 10)})
        timings.append((time.process_time() - began) / (frames * calls))
    return len(found.names), 1e6 * statistics.median(timings[1:])


if __name__ == "__main__":
    print("| Objects | Relations | Frames a call | µs a frame |\n|---|---|---|---|")
    for objects, frames, calls in CASES:
        columns, taken = microseconds(objects, frames, calls)
        print(f"| {objects} | {columns:,} | {frames:,} | {taken:.2f} |")
