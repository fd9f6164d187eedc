"""Measure soccer: how the built-in teams fare, how fast a match is, and whether random play always ends.

python benchmarks/soccer.py [teams] [speed] [random]
"""

import argparse
import statistics
from typing import Any

import numpy as np

import keepaway
from keepaway.apps.run import check_headless
from keepaway.envs.batch import Batch
from keepaway.envs.seats import OVER
from keepaway.sim.endings import FULL_TIME
from keepaway.sim.modes import MODES

GAMES: tuple[dict[str, Any], ...] = (
    {"right": "krislet", "episodes": 200},
    {"left": "krislet", "episodes": 200},
    {"episodes": 400},
    {"left": "krislet", "right": "krislet", "episodes": 400},
    {"task": "5v5", "player_types": "mixed", "episodes": 400},
    {"left": "krislet2", "right": "krislet", "episodes": 100},
    *({"scenario": "half_field", "task": task, "episodes": 4000} for task in ("1v1", "2v2", "4v5")),
)
TIMED: tuple[dict[str, Any], ...] = (
    {"max_cycles": 6000, "episodes": 1},
    {"episodes": 1},
    {"left": "krislet", "right": "krislet", "episodes": 1},
    {"task": "5v5", "episodes": 4},
    {"task": "3v2", "episodes": 10},
    {"task": "3v2", "left": "krislet", "right": "krislet", "episodes": 10},
    {"scenario": "half_field", "episodes": 1000},
)
RANDOM_MATCHES = {"11v11": 1000, "5v5": 2000, "3v2": 3000, "1v1": 4000}
LONGEST_WAIT = 200  # No timer of the referee's is longer.


def flags(options: dict[str, Any]) -> str:
    return "`" + " ".join(f"--{name.replace('_', '-')} {value}" for name, value in options.items()) + "`"


def teams() -> None:
    print("| Options | Left won | Drawn | Goals, left | Goals, right |\n|---|--:|--:|--:|--:|")
    for options in GAMES:
        result: Any = keepaway.run(game="soccer", **options)
        goals = " | ".join(own.describe(digits=2) for own in result.goals.values())
        print(
            f"| {flags(options)} | {result.win_rates['left'].describe()} | {result.draws} | {goals} |",
            flush=True,
        )


def speed() -> None:
    print("| Options | Seconds | Cycles a second |\n|---|--:|--:|")
    for options in TIMED:
        results = [keepaway.run(game="soccer", threads=1, seed=seed, **options) for seed in range(9)]
        seconds = statistics.median(result.seconds for result in results)
        rate = statistics.median(result.cycles / result.seconds for result in results)
        print(f"| {flags(options)} | {seconds:.2f} | {rate:,.0f} |", flush=True)


def random() -> None:
    """A mode is stuck if the clock stands for longer than any wait, or the match is not over by its limit."""
    for task, matches in RANDOM_MATCHES.items():
        batch = Batch(
            check_headless({"game": "soccer", "task": task, "left": "random", "right": "random"}), 1
        )
        world, modes, longest = batch.worlds[0], set(), 0
        for number in range(matches):
            batch.start(0, number)
            batch.advance(0)
            while batch.episodes[0].stage != OVER:
                before = world.time
                batch.advance(LONGEST_WAIT)
                modes.add(MODES[world.mode].removesuffix("_l").removesuffix("_r"))
                assert world.time > before or world.ending, f"match {number} is stuck in {MODES[world.mode]}"
            finite = np.isfinite(
                [world.ball.pos, world.ball.vel, *batch.players[0]["pos"], *batch.players[0]["body"]]
            )
            assert finite.all(), f"match {number} has a NaN"
            assert world.ending == FULL_TIME, f"match {number} did not end"
            longest = max(longest, world.steps)
        print(
            f"{task}: all {matches:,} ended, within {longest:,} cycles. Seen: {', '.join(sorted(modes))}",
            flush=True,
        )


def main() -> None:
    parts = {part.__name__: part for part in (teams, speed, random)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    for name in parser.parse_args().parts or parts:
        if name not in parts:
            parser.error(f"choose from {', '.join(parts)}")
        parts[name]()


if __name__ == "__main__":
    main()
