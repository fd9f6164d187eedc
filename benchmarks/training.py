"""Measure `keepaway train` over five seeds, as tables and plots. See docs/training.md.

Usage: python benchmarks/training.py OUT_DIR [--only NAME ...] [--minutes N] [--threads N]
"""

import argparse
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from experiments.lab import UNSEEN_SEED, Lab, Sizes
from experiments.reports import Row, Table, as_markdown
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

import keepaway
from keepaway.apps.estimates import estimate

SEEDS = 5
# rcssserver with the benchmark's learner, one run: the simulated hours at each bin's end, and its mean.
REAL_SARSA = {2: 57.7, 4: 68.0, 6: 75.1, 8: 79.5, 10: 85.1, 12: 88.1, 14: 94.3, 16: 98.7, 17.4: 97.5}
QUALITATIVE = {"method": "tree", "representation": "qsr", "level": "decision"}
PPO_STEPS = {"kicks": 700_000, "macro": 1_500_000}
GOAL = 1.2  # Times the length of `hand`.
BLUE, GREY, ORANGE = "#0072b2", "0.45", "#d55e00"


@cache
def length(keepers: Any = "hand", takers: Any = "hand", task: str = "3v2", episodes: int = 4_000) -> float:
    return keepaway.run(
        keepers=keepers, takers=takers, task=task, episodes=episodes, seed=UNSEEN_SEED
    ).mean_length


def draw_seeds(axes: Any, along: Any, lengths: Any, colour: str, label: str) -> None:
    axes.plot(along, np.mean(lengths, axis=0), color=colour, label=label)
    axes.fill_between(along, np.min(lengths, axis=0), np.max(lengths, axis=0), color=colour, alpha=0.2, lw=0)


def finish(axes: Any, title: str, unit: str) -> None:
    axes.axhline(length(), color=ORANGE, linestyle="--", label="hand")
    axes.set(title=title, xlabel=unit, ylabel="mean length: five seeds' mean and range", ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")


def sarsa(lab: Lab, given: argparse.Namespace) -> tuple[Table, Figure]:
    keepaway.train(method="sarsa", steps=1)  # Compile or load ahead of the clock.
    figure, rows = Figure(figsize=(9.5, 3.8), layout="constrained"), []
    practice_axes, policy_axes = figure.subplots(1, 2, sharey=True)
    clones = [[clone] for clone in lab.clones(QUALITATIVE)]
    for name, starts, colour in (("nothing", [[]] * SEEDS, GREY), ("a qualitative clone", clones, BLUE)):
        runs, seconds = [], []
        for seed, start in enumerate(starts):
            began = time.perf_counter()
            runs.append(keepaway.train(*start, method="sarsa", hours=17.4, seed=seed, threads=given.threads))
            seconds.append(time.perf_counter() - began)
        hours = [point.hours for point in runs[0].curve]
        practice = np.array([[point.practice_length for point in run.curve[1:]] for run in runs])
        # A bin's mean is its cycles over its episodes.
        episodes = np.pad(np.cumsum(np.diff(hours) / practice, axis=1), ((0, 0), (1, 0)))
        ends = [0, *REAL_SARSA]
        binned = np.array([np.diff(ends) / np.diff(np.interp(ends, hours, own)) for own in episodes])
        middles = np.convolve(ends, [0.5, 0.5], "valid")
        draw_seeds(practice_axes, middles, binned, colour, f"from {name}")
        draw_seeds(
            policy_axes,
            hours,
            [[point.mean_length for point in run.curve] for run in runs],
            colour,
            f"from {name}",
        )
        row: Row = {"start": name} | {
            f"to {end} h": estimate(own) for end, own in zip(REAL_SARSA, binned.T, strict=True)
        }
        row |= {"worst gap to the real (%)": 100 * np.abs(binned / [*REAL_SARSA.values()] - 1).max()}
        rows.append(row | {"policy": estimate(np.array([length(run) for run in runs])), "seconds": seconds})
    practice_axes.plot(middles, [*REAL_SARSA.values()], "ko", markersize=4, label="the real learner")
    finish(practice_axes, "Sarsa in practice", "simulated hours")
    finish(policy_axes, "Its policy, not exploring", "simulated hours")
    policy_axes.set_ylabel("")
    return Table("Sarsa", "Mean lengths in practice, with 95% intervals over seeds.", rows, 1), figure


def steps_to_goal(run: Any) -> float:
    """With its lessons."""
    reached = (point.steps for point in run.curve if point.mean_length >= GOAL * length())
    return next(reached, np.inf) + run.origin["lesson_steps"]


def jump(lab: Lab, given: argparse.Namespace) -> tuple[Table, Figure]:
    figure, rows = Figure(figsize=(9.5, 3.8), layout="constrained"), []
    for axes, (actions, steps) in zip(figure.subplots(1, 2), PPO_STEPS.items(), strict=True):
        for name, colour in (("a clone", BLUE), ("nothing", GREY)):
            starts = [[clone] if name == "a clone" else [] for clone in lab.clones({})]
            runs = [
                keepaway.train(*start, actions=actions, steps=steps, seed=seed, threads=given.threads)
                for seed, start in enumerate(starts)
            ]
            lengths = np.array([[point.mean_length for point in run.curve] for run in runs])
            along = [point.steps + runs[0].origin["lesson_steps"] for point in runs[0].curve]
            draw_seeds(axes, along, lengths, colour, f"from {name}")
            row: Row = {
                "actions": actions,
                "start": name,
                "steps to 1.2x hand (thousands)": [steps_to_goal(run) / 1e3 for run in runs],
            }
            if starts[0]:
                shares = 100 * lengths / np.array([[length(*start)] for start in starts])
                row |= {
                    "% of the clone, at first": [*shares[:, 0]],
                    "least in ten updates": [*shares[:, 1:11].min(axis=1)],
                }
            rows.append(
                row | {"in the end": estimate(np.array([length(run, episodes=1_000) for run in runs]))}
            )
        axes.xaxis.set_major_formatter(EngFormatter())
        finish(axes, f"PPO on {actions}", "steps, with those of lessons")
    return Table("PPO from a clone and from nothing", "A figure for each seed.", rows, 0), figure


def best(lab: Lab, given: argparse.Namespace, method: str, tasks: dict[str, int]) -> tuple[Table, None]:
    rows = []
    for task, seeds in tasks.items():
        for seed in range(seeds):
            clone = keepaway.imitate(lab.recording(lab.sizes.watched, seed, task), seed=seed)
            run = keepaway.train(
                clone, method=method, minutes=given.minutes, seed=seed, threads=given.threads
            )
            own = keepaway.run(keepers=run, task=task, episodes=500, seed=UNSEEN_SEED)
            row: Row = {"task": task, "seed": seed, "cycles (millions)": run.summary()["cycles"] / 1e6}
            row |= {"against hand": estimate(own.lengths), "cut off": own.ends["cut_off"]}
            row |= {
                "times hand's": own.mean_length / length(task=task),
                "against press": length(run, "press", task),
            }
            rows.append(row | {"hand against press": length(takers="press", task=task)})
    return Table(f"{method}, for {given.minutes:g} minutes on {given.threads} threads", "", rows, 1), None


EXPERIMENTS = {
    "sarsa": sarsa,
    "jump": jump,
    "ppo": lambda *given: best(*given, "ppo", {"3v2": SEEDS}),
    "search": lambda *given: best(*given, "search", {"3v2": SEEDS}),
    "larger": lambda *given: best(*given, "search", {"4v3": 1, "5v4": 1}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path, metavar="OUT_DIR")
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=[*EXPERIMENTS])
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--threads", type=int, default=2)
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        lab = Lab(Sizes(seeds=SEEDS), Path(scratch))
        for name in given.only:
            table, figure = EXPERIMENTS[name](lab, given)
            (given.out / f"{name}.md").write_text(as_markdown(table), encoding="utf-8")
            print(as_markdown(table), flush=True)
            if figure:
                figure.savefig(given.out / f"{name}.png", dpi=100)


if __name__ == "__main__":
    main()
