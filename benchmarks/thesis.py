"""The comparisons of Wai (2011), with the trees of Young and Hawes (2015) beside its rules and cases.

python benchmarks/thesis.py [--seconds S] [--teachers NAME ...] [--play]

Each teacher plays two matches of 3v3 against `krislet` to learn from, and two to be tested on. A cell is the
macro F1 over the qualitative classes, the rules or cases, and the seconds. * marks a search that was cut off.
"""

import argparse
import logging
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import keepaway
from keepaway.learning.reactive.lessons import lessons_in

TEACHERS = ("krislet", "krislet2", "sprinter", "formation")
GAME: dict[str, Any] = {"game": "soccer", "task": "3v3", "right": "krislet"}


def progol(**changes: Any) -> dict[str, Any]:
    return {"method": "rules", "settings": {"search": "bf", "boundaries": "aligned"} | changes}


WAYS: dict[str, dict[str, Any]] = {
    "The thesis's best: breadth-first, 5,000 nodes, constants, egocentric, aligned": progol(),
    "Depth-first": progol(search="df"),
    "Heuristic": progol(search="heuristic"),
    "2,500 nodes": progol(nodes=2_500),
    "10,000 nodes": progol(nodes=10_000),
    "Variable arguments": progol(arguments="variables"),
    "Variable arguments, heuristic": progol(arguments="variables", search="heuristic"),
    "All frames": progol(frames="all"),
    "Unaligned boundaries": progol(boundaries="unaligned"),
    "Learned boundaries": progol(boundaries="learned"),
    "Descriptive": {"method": "descriptive", "settings": {"boundaries": "aligned"}},
    "Cases": {"method": "cases", "settings": {}},
    "A qualitative tree": {"method": "tree", "representation": "qsr"},
    "The default list, egocentric": {"method": "rules", "settings": {"frames": "egocentric"}},
    "**The default list**": {"method": "rules", "settings": {}},
}


def column(teacher: str, seconds: float) -> Iterator[str]:
    with TemporaryDirectory() as folder:
        train, test = (Path(folder) / name for name in ("train", "test"))
        for seed, path in enumerate((train, test)):
            keepaway.run(**GAME, left=teacher, episodes=2, seed=seed, record=path, percepts=True)
        for way in WAYS.values():
            limits = (
                {"settings": way["settings"] | {"seconds": seconds, "senses": "picture"}}
                if "settings" in way
                else {}
            )
            policy = keepaway.imitate(train, **way | limits)
            facts, f1 = policy.report(), keepaway.score(policy, test, classes="qualitative").macro_f1
            is_cut = any("seconds" in limit for limit in getattr(policy, "limits", ()))
            size = f"{facts[facts['kind']]}, " if facts["kind"] in facts else ""
            yield f"{f1:.2f} ({size}{policy.seconds:.0f} s{'*' * is_cut})"


def in_play() -> None:
    with TemporaryDirectory() as folder:
        keepaway.run(game="soccer", left="krislet", right="krislet", episodes=1, record=folder)
        clone, lessons = keepaway.imitate(folder, method="rules", players="0,1,2"), lessons_in([folder])
    pupil, (piece, *_) = clone.pupil, lessons.pieces
    rows, timings = np.arange(len(piece.shown)), []
    for _ in range(5):
        began = time.perf_counter()
        pupil.act(piece.shown, None, None, rows)
        timings.append(1e6 * (time.perf_counter() - began) / len(rows))
    print(f"A choice takes {min(timings):.1f} µs from a row of percepts, called from Python.")
    for side, other in (("left", "right"), ("right", "left")):
        result = keepaway.run(
            game="soccer", episodes=200, seed=1 + (side == "right"), **{side: clone, other: "krislet"}
        )
        print(
            f"On the {side}, the clone wins {result['wins'][side]} and loses {result['wins'][other]} of 200."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=15, help="the limit of each search")
    parser.add_argument("--teachers", nargs="+", default=TEACHERS)
    parser.add_argument("--play", action="store_true", help="play a clone of krislet against it instead")
    given = parser.parse_args()
    logging.getLogger("keepaway").setLevel(logging.ERROR)
    if given.play:
        in_play()
        return
    print(f"| | {' | '.join(f'`{name}`' for name in given.teachers)} |\n|---|{'--:|' * len(given.teachers)}")
    for way, *cells in zip(WAYS, *(column(name, given.seconds) for name in given.teachers), strict=True):
        print(f"| {way} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
