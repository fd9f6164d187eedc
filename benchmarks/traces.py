"""Time recording beside `run`, and the reading of logs and traces at two sizes.

Usage: python benchmarks/traces.py [FOLDER], where FOLDER is on the disk to be measured.
Each timing is a process of its own. The logs are converted recordings.
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory

ROUNDS = 5

_PEAK = "import resource; peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3"
_RUN = f"""
import json, sys, keepaway
seconds = keepaway.run(**json.loads(sys.argv[1])).seconds
{_PEAK}
print(seconds, peak)
"""
_LOAD = f"""
import sys, time
from keepaway.observers import load_trace
began = time.perf_counter()
load_trace(sys.argv[1])
{_PEAK}
print(time.perf_counter() - began, peak)
"""
_STREAM = f"""
import sys, time
from keepaway.observers import load_trace
began = time.perf_counter()
frames = sum(len(episode.positions) for episode in load_trace(sys.argv[1]))
{_PEAK}
print(frames / (time.perf_counter() - began), peak)
"""
_CONVERT = "import sys, keepaway; keepaway.convert(*sys.argv[1].split('|'))"


def measured(program: str, argument: str) -> list[float]:
    """A time or a rate, and the peak memory in MB."""
    done = subprocess.run([sys.executable, "-c", program, argument], stdout=subprocess.PIPE, check=True)
    return [*map(float, done.stdout.split())]


def time_recording(folder: Path, **arguments: object) -> None:
    shares, peaks = [], []
    for _ in range(ROUNDS):
        plain, _ = measured(_RUN, json.dumps(arguments))
        recorded, peak = measured(_RUN, json.dumps(arguments | {"record": str(folder / "trace")}))
        shares.append(plain / recorded)
        peaks.append(peak)
        rmtree(folder / "trace")
    spread = f"{min(shares):.2f} to {max(shares):.2f}"
    print(f"{arguments}: {statistics.median(shares):.2f} of run's speed ({spread}), {max(peaks):.0f} MB")


def time_reading(folder: Path, episodes: int) -> None:
    trace, log = folder / f"trace-{episodes}", folder / f"log-{episodes}.rcg.gz"
    measured(_RUN, json.dumps({"episodes": episodes, "record": str(trace)}))
    measured(_CONVERT, f"{trace}|{log}")
    seconds, peaks = zip(*(measured(_LOAD, str(log)) for _ in range(ROUNDS)), strict=True)
    print(f"A log pair of {episodes:,} episodes: {statistics.median(seconds):.2f} s, {min(peaks):.0f} MB")


def time_streaming(folder: Path, episodes: int) -> None:
    measured(_RUN, json.dumps({"episodes": episodes, "record": str(folder / "trace")}))
    size = sum(part.stat().st_size for part in (folder / "trace").iterdir())
    rate, peak = measured(_STREAM, str(folder / "trace"))
    print(f"Streaming {episodes:,} episodes, {size / 1e9:.1f} GB: {rate:,.0f} frames a second, {peak:.0f} MB")
    rmtree(folder / "trace")


if __name__ == "__main__":
    with TemporaryDirectory(dir=sys.argv[1] if sys.argv[1:] else None) as scratch:
        for count in (300, 3_000):
            time_reading(Path(scratch), count)
        for count in (5_000, 50_000):
            time_streaming(Path(scratch), count)
        for count, threads in ((1_000, 1), (10_000, 1), (1_000, 2), (10_000, 2), (50_000, 2)):
            time_recording(Path(scratch), episodes=count, threads=threads)
