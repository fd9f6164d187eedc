"""Measure keepaway beside other simulators, three against two, in about five minutes.

    python -m venv .peers && .peers/bin/pip install -r benchmarks/requirements.txt
    python benchmarks/speed.py --peers-python .peers/bin/python

A step is one cycle of one world, but under macro actions one decision.
 The Markdown report goes to stdout, and progress to stderr.
"""

import argparse
import json
import os
import platform
import shlex
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PEERS = str(Path(__file__).with_name("peers.py"))
ADAPTERS = str(Path(__file__).with_name("adapters.py"))
COMMANDS = {"actions": "commands", "takers": "agent"}
BATCHES = {"vmas": (4096, 8192, 16384, 32768), "jaxmarl": (128, 512, 4096)}
RATIOS = (  # numerator, denominator, the least that we aim for
    ("noisy", "VMAS", 1.3),
    ("true", "robosoc2d", 1.2),
    ("soccer", "VMAS", 2.0),
    ("soccer", "robosoc2d", None),
    ("noisy", "robosoc2d", None),
    ("noisy", "JaxMARL", None),
    ("two threads", "noisy", 1.8),
    ("vector", "JaxMARL 512", 1.5),
    ("vector, random", "JaxMARL 512", 1.5),
    ("vector", "JaxMARL", None),
    ("parallel", "mpe2", 20),
    ("parallel, macro", "mpe2", 20),
)


class Run(NamedTuple):
    label: str
    command: list[str]
    threads: int = 1


def cpu_model() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())


def physical_cores() -> list[int]:
    """One usable CPU per core, since two hyperthreads are not two cores. Empty if the OS cannot pin."""
    if not hasattr(os, "sched_setaffinity"):
        return []
    cores: dict[str, int] = {}
    for cpu in sorted(os.sched_getaffinity(0)):
        siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        cores.setdefault(siblings.read_text() if siblings.exists() else str(cpu), cpu)
    return list(cores.values())


CORES = physical_cores()


def speed(run: Run) -> float:
    """Steps of one world per second in one run, in a fresh process."""
    if CORES:
        os.sched_setaffinity(0, CORES[-run.threads :])  # the child inherits it
    done = subprocess.run(run.command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{shlex.join(run.command)} failed:\n{done.stderr}")
    result = json.loads(done.stdout[done.stdout.index("{") :])  # JaxMARL prints a banner first
    rate = result.get("steps", result["cycles"]) / result["seconds"]
    print(f"{rate:>12,.0f}  {run.label}", file=sys.stderr)
    return rate


def keepaway(vision: str, threads: int = 1) -> Run:
    options = ["--json", "--episodes", "40000", "--threads", str(threads), "--vision", vision]
    label = f"keepaway, hand against hand, `--vision {vision} --threads {threads}`"
    return Run(label, [sys.executable, "-m", "keepaway", "run", *options], threads)


def soccer() -> Run:
    options = ["--json", "--game", "soccer", "--task", "3v2", "--episodes", "300", "--threads", "1"]
    return Run(
        "soccer, formation against formation, `--vision cone_sync`",
        [sys.executable, "-m", "keepaway", "run", *options],
    )


def adapter(name: str, worlds: int, **options: object) -> Run:
    label = f"keepaway, {name}, batch {worlds}, `{json.dumps(options)}`"
    return Run(label, [sys.executable, ADAPTERS, name, str(worlds), json.dumps(options)])


def best_batch(label: str, python: str, name: str) -> Run:
    sweep = [Run(f"{label}, batch {batch:,}", [python, PEERS, name, str(batch)]) for batch in BATCHES[name]]
    return max(sweep, key=speed)


def report(runs: dict[str, Run], rates: dict[str, list[float]]) -> None:
    median = {name: statistics.median(rates[name]) for name in runs}
    print("| Name | Run | Steps per second (median) | Range |\n|---|---|--:|--:|")
    for name, run in runs.items():
        spread = f"{min(rates[name]):,.0f} to {max(rates[name]):,.0f}"
        print(f"| {name} | {run.label} | {median[name]:,.0f} | {spread} |")
    print("\n| Ratio | Measured | Target |\n|---|--:|--:|")
    for top, bottom, target in RATIOS:
        print(f"| {top} / {bottom} | {median[top] / median[bottom]:.2f} | {target or ''} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peers-python", default=sys.executable, metavar="PATH", help="default: this one")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each simulator (default: 3)")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    python = args.peers_python
    runs = {
        "noisy": keepaway("360"),
        "VMAS": best_batch("football, random actions", python, "vmas"),
        "soccer": soccer(),
        "true": keepaway("true"),
        "robosoc2d": Run("soccer, built-in players", [python, PEERS, "robosoc2d"]),
        "two threads": keepaway("360", threads=2),
        "JaxMARL": best_batch("simple_tag, random actions", python, "jaxmarl"),
        "vector": adapter("vector", 512, **COMMANDS),
        "JaxMARL 512": Run("simple_tag, random actions, batch 512", [python, PEERS, "jaxmarl", "512"]),
        "vector, random": adapter("vector", 512, **COMMANDS, random_actions=True),
        "parallel": adapter("parallel", 1, **COMMANDS),
        "parallel, macro": adapter("parallel", 1),
        "mpe2": Run("simple_tag, random actions, PettingZoo API", [python, PEERS, "mpe2"]),
    }
    rates: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(args.rounds):  # interleaved, so that the machine's drift hits all alike
        for name, run in runs.items():
            rates[name].append(speed(run))
    pinning = f"pinned, with {len(CORES)} cores available" if CORES else "not pinned"
    print(f"CPU: {cpu_model()} ({pinning}). Rounds: {args.rounds}.\n")
    report(runs, rates)


if __name__ == "__main__":
    main()
