"""Repeat the experiments of Young and Hawes (2013, 2015), as tables and plots. See docs/experiments.md.

Usage: python benchmarks/papers.py OUT_DIR [--quick] [--only NAME ...] [--people TRACE]
"""

import argparse
import sys
import time
from dataclasses import fields, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from experiments import classifying, people, playing
from experiments.lab import QUICK, Lab, Sizes
from experiments.reports import write_report

from keepaway import InputError

EXPERIMENTS = {
    "learners": classifying.learners,
    "curves": classifying.curves,
    "time": classifying.kinds_of_time,
    "search": classifying.search,
    "team": playing.team,
    "play": playing.play,
    "play-v15": playing.play_v15,
}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path, metavar="OUT_DIR", help="gets NAME.md, NAME.json and NAME.png")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, whose figures mean little")
    names = [*EXPERIMENTS, "people"]
    parser.add_argument(
        "--only", nargs="+", action="extend", choices=names, metavar="NAME", help=", ".join(names)
    )
    parser.add_argument("--people", type=Path, metavar="TRACE", help="from `keepaway play --record`")
    for size in fields(Sizes):
        if "help" in size.metadata:
            flag, text = "--" + size.name.replace("_", "-"), f"{size.metadata['help']} ({size.default:,})"
            parser.add_argument(flag, type=int, metavar="N", help=text)
    return parser


def run_experiments(given: argparse.Namespace) -> None:
    changed = {size.name: getattr(given, size.name, None) for size in fields(Sizes)}
    usual = QUICK if given.quick else Sizes()
    sizes = replace(usual, **{name: value for name, value in changed.items() if value is not None})
    experiments = EXPERIMENTS
    if given.people:
        experiments = experiments | {"people": people.Players(given.people, sizes).experiment}
    elif "people" in (given.only or ()):
        raise InputError("the experiment people needs --people TRACE")
    given.out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        lab = Lab(sizes, Path(scratch))
        for name in dict.fromkeys(given.only or experiments):
            print(f"Running {name}", file=sys.stderr)
            began = time.process_time()
            report = experiments[name](lab)
            print(write_report(report, given.out / name, sizes, time.process_time() - began), flush=True)


def main(arguments: list[str] | None = None) -> None:
    parser = make_parser()
    try:
        run_experiments(parser.parse_args(arguments))
    except (InputError, OSError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
