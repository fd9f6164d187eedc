"""Set our induction beside Aleph's, which you must have, with SWI-Prolog to run it.

python benchmarks/aleph.py ALEPH.pl [--problems FOLDER ...] [--train LOG ... --test LOG ...]

ALEPH.pl is the version that reads .b, .f and .n files. Times are the processor's, for the search alone.
"""

import argparse
import subprocess
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from keepaway.learning.reactive.bias import HEAD, coverage_of, modes_of
from keepaway.learning.reactive.classes import class_names
from keepaway.learning.reactive.inducing import bodies_by_class
from keepaway.learning.reactive.lessons import lessons_in
from keepaway.learning.reactive.study import Study
from keepaway.logic import Background, Clause, Problem, Prover, Var, induce, parse_term, read_problem
from keepaway.logic.modes import Mode
from keepaway.logic.prover import bits_of
from keepaway.logic.reading import parse
from keepaway.logic.settings import Watch
from keepaway.logic.terms import predicate_of, substitute, variables_in
from keepaway.policies.learned.reactive.vocabulary import ALIGNED, KEYS, derived

THESIS = Study.checked({"method": "rules", "settings": {"search": "bf", "boundaries": "aligned"}})
READY_MADE = ["dir_region(S, self, X, R)", "dist_region(S, self, X, R)", "seen(S, X)", "shirt(S, X, N)"]
GOAL = (
    "read_all(p), statistics(cputime, A), induce, statistics(cputime, B), ignore(write_rules('rules.pl')), "
    "T is B - A, open('time', write, F), write(F, T), close(F)"
)


def aleph(program: Path, problem: Problem) -> tuple[list[Clause], float]:
    """Its rules, without the examples that it keeps as facts."""
    with TemporaryDirectory() as name:
        problem.write(Path(name) / "p")
        (Path(name) / "rules.pl").touch()
        line = ["swipl", "-q", "-g", "set(verbosity, 0)", "-g", GOAL, "-t", "halt", str(program)]
        subprocess.run(line, cwd=name, check=True, stdout=subprocess.DEVNULL, stdin=subprocess.DEVNULL)
        rules, seconds = ((Path(name) / each).read_text() for each in ("rules.pl", "time"))
    return [rule for rule in parse(rules).clauses if rule.body or variables_in(rule.head)], float(seconds)


def accuracy(problem: Problem, rules: list[Clause]) -> float:
    prover: Prover = replace(
        problem, background=replace(problem.background, clauses=problem.background.clauses + rules)
    ).prover()
    right = [bool(prover.ask(each, 1)) for each in problem.positives]
    return float(np.mean(right + [not prover.ask(each, 1) for each in problem.negatives]))


def standard_problems(program: Path, folders: list[Path]) -> None:
    print("| Problem | Aleph's accuracy | Ours | Aleph's seconds | Ours | Ratio |\n|---|--:|--:|--:|--:|--:|")
    induce(folders[0])
    for folder in folders:
        theirs, seconds = aleph(program, problem := read_problem(folder))
        began, ours = time.process_time(), induce(problem)
        own = time.process_time() - began
        scores = (
            f"{accuracy(problem, theirs):.3f} | {accuracy(problem, [rule.clause for rule in ours.rules]):.3f}"
        )
        print(f"| `{folder.name}` | {scores} | {seconds:.3f} | {own:.3f} | {seconds / own:.1f} |", flush=True)


class Games:
    def __init__(self, logs: list[Path]) -> None:
        self.lessons = lessons = lessons_in(logs)
        self.rows, self.names = (
            np.arange(len(lessons.kinds)),
            class_names(lessons.kinds, lessons.numbers, True),
        )
        self.coverage = coverage_of(lessons, self.rows, THESIS, ALIGNED)

    def f1(self, name: str, bodies: list[tuple]) -> float:
        """Of one class's rules against all other classes, as the thesis scores them."""
        covered, true = 0, bits_of(self.names == name)
        for body in bodies:
            covered |= self.coverage.of(body)
        return 2 * (covered & true).bit_count() / (covered.bit_count() + true.bit_count())

    def background(self) -> Background:
        clauses = [each for each in derived() if predicate_of(each.head)[0] in ("is_a", "not_seen")]
        for goal in map(parse_term, READY_MADE):
            scene, *asked = variables_in(goal)
            found = self.coverage.prover.answers([goal], [scene], asked, self.coverage.table, 100)
            clauses += [
                Clause(substitute(goal, dict(zip([scene, *asked], [KEYS * row, *answer], strict=True))))
                for row, answers in enumerate(found)
                for answer in answers
            ]
        # Aleph has no modes for a built-in `=`.
        clauses.append(Clause(("same", Var("X"), Var("X"))))
        modes = [
            Mode(mode.recall, ("same", *mode.template[1:])) if mode.predicate == ("=", 2) else mode
            for mode in modes_of(THESIS)
        ]
        return Background(clauses, [HEAD], modes)


def thesis(program: Path, train: Games, test: Games) -> None:
    induce(Problem(Background(head_modes=[HEAD]), [("action", 0)], []))  # It loads the compiled code.
    names, began = sorted({*test.names}), time.process_time()
    classes = [bits_of(train.names == name) for name in names]
    ours = [*bodies_by_class(train.coverage, train.rows, classes, THESIS, Watch(3600))]
    results = {"keepaway": (ours, time.process_time() - began)}
    background, theirs, total = train.background(), [], 0.0
    for name in names:
        sides = (
            [("action", KEYS * int(row)) for row in train.rows[own]]
            for own in (train.names == name, train.names != name)
        )
        rules, seconds = (
            aleph(program, Problem(background, *sides, THESIS.limits)) if name in train.names else ([], 0.0)
        )
        renamed = (rule.renamed({rule.head[1]: test.coverage.variables[0]}).body for rule in rules)
        theirs.append(
            [tuple(("=", *goal[1:]) if goal[0] == "same" else goal for goal in body) for body in renamed]
        )
        total += seconds
    results["Aleph"] = theirs, total
    print("\n| Learner | Dash | Turn | Kick | Macro F1 | Rules | Seconds |\n|---|--:|--:|--:|--:|--:|--:|")
    for learner, (bodies, seconds) in results.items():
        scores = dict(zip(names, map(test.f1, names, bodies), strict=True))
        means = (
            np.mean([scores[name] for name in names if name.startswith(kind)])
            for kind in ("dash", "turn", "kick", "")
        )
        cells = " | ".join(f"{mean:.3f}" for mean in means)
        print(f"| {learner} | {cells} | {sum(map(len, bodies))} | {seconds:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("aleph", type=lambda text: Path(text).absolute())
    for name in ("--problems", "--train", "--test"):
        parser.add_argument(name, nargs="+", type=Path)
    given = parser.parse_args()
    if given.problems:
        standard_problems(given.aleph, given.problems)
    if given.train:
        thesis(given.aleph, Games(given.train), Games(given.test or given.train))


if __name__ == "__main__":
    main()
