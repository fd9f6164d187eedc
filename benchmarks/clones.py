"""Measure the default clones: how long they keep the ball, what they predict, and what they cost.

Usage: python benchmarks/clones.py [GAME.rcg ...], where each log has its .rcl beside it.
"""

import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from experiments.lab import Lab, Sizes
from experiments.playing import played
from experiments.reports import Row, Table, as_markdown
from traces import measured

import keepaway
from keepaway.apps.estimates import estimate

SIZES = Sizes(played=4_000)
ROUNDS, TIMED_EPISODES = 5, 1_000
HELD_OUT = 0.2
RECIPES = {
    "forest (the default)": {},
    "tree": {"method": "tree"},
    "boosted": {"method": "boosted"},
    "forest, decision level": {"level": "decision"},
}
# getrusage would count the parent's memory too.
_FIT = """
import re, sys, time
began = time.perf_counter()
import keepaway
keepaway.imitate(sys.argv[1])
peak = re.search("VmHWM:[^0-9]*([0-9]+)", open("/proc/self/status").read())[1]
print(time.perf_counter() - began, int(peak) / 1e3)
"""


def speed_beside_hand(clone: object) -> float:
    def rate(keepers: object) -> float:
        result = keepaway.run(keepers=keepers, episodes=TIMED_EPISODES, threads=1)
        return result.cycles / result.seconds

    return statistics.median(rate(clone) / rate("hand") for _ in range(ROUNDS))


def from_recordings(lab: Lab) -> Table:
    rows = [{"keepers": "hand"} | played(["hand"], SIZES)]
    for name, recipe in RECIPES.items():
        clones = lab.clones(recipe)
        speeds = [speed_beside_hand(clone) for clone in clones]
        rows.append(
            {"keepers": name} | played(clones, SIZES) | {"speed, % of hand's": [100 * s for s in speeds]}
        )
    return Table(f"From {SIZES.watched} episodes of hand", "", rows, digits=1)


def from_log(log: Path) -> Row:
    facts, seeds = keepaway.info(log), range(SIZES.seeds)
    clones, split = (
        [keepaway.imitate(log, seed=seed) for seed in seeds],
        round(facts["episodes"] * (1 - HELD_OUT)),
    )
    fitted = (keepaway.imitate(log, episodes=slice(split), seed=seed) for seed in seeds)
    accuracies = [keepaway.score(clone, log, episodes=slice(split, None)).accuracy for clone in fitted]
    seconds, peak = measured(_FIT, str(log))
    return (
        {"log": log.name, "episodes": facts["episodes"], "its teacher": facts["mean_length"]}
        | played(clones, SIZES, **clones[0].origin["game"])
        | {"input": ", ".join(clone.origin["beliefs"] for clone in clones)}
        | {"accuracy (%)": estimate(100 * np.array(accuracies)), "seconds": seconds, "peak MB": peak}
    )


def main() -> None:
    with TemporaryDirectory() as scratch:
        print(as_markdown(from_recordings(Lab(SIZES, Path(scratch)))), flush=True)
    if logs := sys.argv[1:]:
        print(as_markdown(Table("From logs", "", [from_log(Path(log)) for log in logs], digits=1)))


if __name__ == "__main__":
    main()
