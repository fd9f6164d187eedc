"""Set `serve` and `connect` beside the real server and the benchmark's players, which you must have built.

python benchmarks/real_programs.py RCSSSERVER KEEPAWAY_PLAYER [--episodes N] [--keepers POLICY ...]

rcssserver listens on every interface, so run this where that does no harm.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

import keepaway
from keepaway.apps.estimates import estimate
from keepaway.apps.run import check_headless
from keepaway.sim.params import DEFAULTS, setting

PORT = 5800
# A player is blind in one cycle of three, settled by when it joins. Takers who blink together lose 5%.
EPISODES_PER_JOINING = 100
SET_UP = {
    name: value for name, value in check_headless({}).server_values().items() if value != DEFAULTS[name]
}
SET_UP |= {"game_logging": False, "text_logging": False, "keepaway_start": 3, "keepaway_log_fixed": True}
SET_UP |= {"keepaway_log_fixed_name": "run", "port": PORT, "coach_port": PORT + 1, "olcoach_port": PORT + 2}


@contextmanager
def started(*command: Any, **more: Any) -> Iterator["subprocess.Popen[bytes]"]:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*map(str, command)], **quiet | more) as process:
        try:
            yield process
        finally:
            process.kill()


def options(**more: Any) -> list[str]:
    return [f"server::{setting(name, value)}" for name, value in (SET_UP | more).items()]


def real_team(stack: ExitStack, player: Path, team: str, size: int, folder: Path) -> list[Any]:
    players = []
    for _ in range(size):
        flags = "-t", team, "-q", "hand", "-k", 3, "-j", 2, "-e", 0, "-x", -1, "-y", -1, "-p", PORT
        players.append(stack.enter_context(started(player, *flags, cwd=folder)))
        time.sleep(random.uniform(0.1, 0.4))
    return players


def lengths_in(folder: Path) -> list[int]:
    lines = (folder / "run.kwy").read_text().splitlines(keepends=True)
    return [int(line.split()[3]) for line in lines if line[0] != "#" and line.endswith("\n")]


def cpu_seconds(process: "subprocess.Popen[bytes]") -> float:
    ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def real_players(server: list[Any], player: Path, episodes: int) -> str:
    counts = np.diff([*range(0, episodes, EPISODES_PER_JOINING), episodes])
    lengths, costs = zip(*(one_joining(server, player, count) for count in counts), strict=True)
    cycles, cpu, wall = np.sum(costs, axis=0)
    length = estimate(np.concatenate(lengths)).describe()
    return f"{length} | {1000 * cpu / cycles:.2f} ms | {cycles / wall:,.0f}"


def one_joining(server: list[Any], player: Path, episodes: int) -> tuple[list[int], Any]:
    """The lengths, and the cycles, processor's time and time from the first episode's end to the last's."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        is_ours = len(server) > 1
        own = started(*server, *options(), cwd=folder, **{"stderr": subprocess.PIPE} if is_ours else {})
        process = stack.enter_context(own)
        while process.stderr and b"Serving" not in process.stderr.readline():
            assert process.poll() is None
        time.sleep(0.5)
        real_team(stack, player, "keepers", 3, folder)
        real_team(stack, player, "takers", 2, folder)
        marks = []
        for least in (1, episodes):
            while len(lengths := lengths_in(folder)) < least:
                time.sleep(0.5)
            marks.append((sum(lengths), cpu_seconds(process), time.monotonic()))
        return lengths[:episodes], np.diff(marks, axis=0)[0]


def our_keepers(server: Path, player: Path, keepers: str, episodes: int, max_cycles: int) -> str:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        line = sys.executable, "-m", "keepaway", "connect", "--keepers", keepers, "--port", PORT, "--json"
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        stack.enter_context(started(server, *options(keepaway_start=8, synch_micro_sleep=100), cwd=folder))
        client = stack.enter_context(
            started(*line, "--episodes", episodes, "--max-cycles", max_cycles, **pipes)
        )
        assert client.stderr
        while b"joined" not in client.stderr.readline():
            assert client.poll() is None
        takers = real_team(stack, player, "takers", 2, folder)
        printed, warnings = client.communicate()
        report, exits = json.loads(printed), [each.poll() for each in takers]
        faults = sum(count for own in report["players"].values() for count in own.values())
        there = estimate(np.minimum(lengths_in(folder)[:episodes], max_cycles))
    assert report["episodes"] == episodes, (
        f"it ended early: {warnings!r}; the takers' exit statuses are {exits}"
    )
    here = estimate(keepaway.run(keepers=keepers, episodes=4000, max_cycles=max_cycles).lengths)
    return f"{here.describe()} | {there.describe()} | {there.mean / here.mean:.0%} | {faults}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("server", type=lambda text: Path(text).absolute())
    parser.add_argument("player", type=lambda text: Path(text).absolute())
    parser.add_argument("--episodes", type=int, default=500)
    parser.add_argument(
        "--keepers", nargs="+", help="play these on the real server, in place of the real ones here"
    )
    parser.add_argument("--max-cycles", type=int, default=10_000, help="for our keepers")
    given = parser.parse_args()
    if given.keepers:
        print("| Keepers | Here | On the real server | Kept | Faults |\n|---|--:|--:|--:|--:|")
        for keepers in given.keepers:
            row = our_keepers(given.server, given.player, keepers, given.episodes, given.max_cycles)
            print(f"| `{keepers}` | {row} |", flush=True)
        return
    print("| Server | Mean length | Its processor time a cycle | Cycles a second |\n|---|--:|--:|--:|")
    servers = {"`keepaway serve`": [sys.executable, "-m", "keepaway", "serve"], "rcssserver": [given.server]}
    for name, server in servers.items():
        print(f"| {name} | {real_players(server, given.player, given.episodes)} |", flush=True)


if __name__ == "__main__":
    main()
