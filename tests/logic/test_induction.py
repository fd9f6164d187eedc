"""Learning programs whose answers are known."""

import json
import time
from dataclasses import replace

import numpy as np
import pytest
from logs import SHARED, needs_shared

from keepaway import InputError
from keepaway.cli.commands import dispatch
from keepaway.logic import Background, Problem, Prover, Settings, induce, parse_clause, read_problem, subsumes

MODES = """
:- modeh(1, good(+train)). :- modeb(*, car(+train, -car)).
:- modeb(1, colour(+car, #colour)). :- modeb(1, heavy(+car)). :- modeb(1, \\+ roofed(+car)).
heavy(Car) :- weight(Car, Tons), Tons * 1000 > 5000.
"""
TARGET = parse_clause("good(T) :- car(T, C), colour(C, red), heavy(C), \\+ roofed(C)")


def trains(count=300, flipped=0.0, **settings):
    rng, facts = np.random.default_rng(0), []
    for train, car in np.ndindex(count, 3):
        name = f"c{train}_{car}"
        facts += [f"car(t{train}, {name}). colour({name}, {rng.choice(['red', 'blue'])})."]
        facts += [f"weight({name}, {rng.integers(10)})." + f" roofed({name})." * int(rng.integers(2))]
    background = Background().add(MODES + "\n".join(facts), "trains")
    prover, examples = Prover([*background.clauses, TARGET]), ([], [])
    for example in (("good", f"t{train}") for train in range(count)):
        examples[int(bool(prover.ask(example, 1)) == (rng.random() < flipped))].append(example)
    return Problem(background, *examples, Settings(clauselength=5, **settings))


def is_target(rule):
    return subsumes(rule.clause, TARGET) and subsumes(TARGET, rule.clause)


@pytest.mark.parametrize("search", ["bf", "df", "heuristic"])
@pytest.mark.parametrize("evalfn", ["coverage", "compression"])
def test_each_search_finds_a_rule_with_negation_and_arithmetic(search, evalfn):
    theory = induce(trains(), search=search, evalfn=evalfn)
    assert [*map(is_target, theory.rules)] == [True]
    assert theory.accuracy == 1


def test_wrong_labels_need_room_for_noise():
    problem = trains(flipped=0.04)
    assert not any(map(is_target, induce(problem).rules))
    assert is_target(induce(problem, noise=20, minacc=0.85, minpos=10).rules[0])


@pytest.mark.parametrize("limit", [{"clauselength": 4}, {"i": 1}, {"nodes": 3}, {"minpos": 200}])
def test_a_tight_limit_keeps_the_rule_out_of_reach(limit):
    assert induce(trains(), **limit).rules == []


def test_chi_squared_keeps_the_true_description_and_drops_those_by_chance():
    problem = trains(flipped=0.04, noise=50, minacc=0.85, minpos=2)
    assert [*map(is_target, induce(problem, "descriptive").rules)] == [True]
    labels = np.random.default_rng(1).permutation(len(examples := problem.positives + problem.negatives))
    shuffled = replace(
        problem,
        positives=[examples[at] for at in labels[:150]],
        negatives=[examples[at] for at in labels[150:]],
    )
    assert induce(shuffled, "descriptive", minacc=0.55, noise=150, significance=1).rules
    assert not induce(shuffled, "descriptive", minacc=0.55, noise=150).rules


def write(folder, background, positives, negatives=None):
    for ending, text in zip("bfn", (background, positives, negatives), strict=True):
        if text is not None:
            (folder / f"p.{ending}").write_text(text)
    return folder / "p"


def test_it_learns_a_recursion(tmp_path):
    chain = " ".join(f"edge({n}, {n + 1})." for n in range(6))
    modes = """:- mode(*, path(+node, +node)). :- modeb(*, edge(+node, -node)).
        :- determination(path/2, path/2). :- determination(path/2, edge/2). """
    pairs = sorted(np.ndindex(7, 7), key=lambda pair: abs(pair[0] - pair[1]))
    examples = (" ".join(f"path({a}, {b})." for a, b in pairs if (a < b) == side) for side in (True, False))
    theory = induce(write(tmp_path, modes + chain, *examples))
    assert [str(rule.clause) for rule in theory.rules] == [
        "path(A, B) :- edge(A, B).",
        "path(A, B) :- edge(A, C), path(C, B).",
    ]
    assert theory.accuracy == 1


def test_a_constraint_stands_in_for_negative_examples(tmp_path):
    background = """:- modeh(1, kind(+animal, #kind)). :- modeb(*, has(+animal, #part)).
        has(hen, eyes). has(owl, eyes). has(cod, eyes). has(eel, eyes).
        has(hen, wings). has(owl, wings). has(cod, gills). has(eel, gills). """
    examples = "kind(hen, bird). kind(owl, bird). kind(cod, fish). kind(eel, fish)."
    wanted = ["kind(A, bird) :- has(A, wings).", "kind(A, fish) :- has(A, gills)."]
    path = write(tmp_path, background, examples)
    assert [str(rule.clause) for rule in induce(path).rules] == ["kind(_, bird).", "kind(_, fish)."]
    assert [str(rule.clause) for rule in induce(path, evalfn="posonly").rules] == wanted
    write(tmp_path, background + "aleph_false :- has(A, _), kind(A, bird), kind(A, fish).", examples)
    assert [str(rule.clause) for rule in induce(path).rules] == wanted


def test_files_that_are_written_give_the_same_theory_and_are_never_replaced(tmp_path, capsys):
    problem = trains(60, search="heuristic")
    problem.write(tmp_path / "a.1")
    assert read_problem(tmp_path / "a.1.b").settings == problem.settings
    assert dispatch(["induce", str(tmp_path / "a.1.b"), "--set", "nodes=900", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rules"] == induce(problem).report()["rules"] != []
    with pytest.raises(InputError, match="exists already"):
        problem.write(tmp_path / "a.1")


def test_endless_background_and_an_exploding_search_give_the_best_so_far(tmp_path):
    background = """:- modeh(1, p(+n)). :- modeb(*, near(+n, -n)).
        :- modeb(1, small(+n)). :- modeb(1, stuck(+n)).
        :- set(i, 4). :- set(clauselength, 12). :- set(nodes, 1000000).
        small(N) :- N < 3.
        stuck(N) :- stuck(N), stuck(N). stuck(N) :- stuck(N).
        near(N, M) :- between(1, 40, K), M is 100 + K * 50 + N mod 2 * 0."""
    began, theory = (
        time.monotonic(),
        induce(
            write(tmp_path, background, "p(1). p(2). p(7). p(8).", "p(5). p(6)."),
            seconds=3,
            search="heuristic",
        ),
    )
    assert [str(rule.clause) for rule in theory.rules] == ["p(A) :- small(A)."]
    assert "3 seconds" in " ".join(theory.limits)
    assert "steps" in " ".join(theory.limits)
    assert time.monotonic() - began < 60


@pytest.mark.parametrize(
    ("background", "positives", "message"),
    [
        ("a.\n:- modeh(0, p(+a)).", "p(a).", r"p\.b, line 2, column 1: a mode's recall"),
        (":- modeh(1, p(X)).", "p(a).", "column 15: a mode has"),
        (":- set(nodes, many).", "p(a).", "line 1, column 1: nodes must be"),
        (":- shell('touch x').", "p(a).", "a directive is never run"),
        (":- [missing].", "p(a).", "no file"),
        (":- modeh(1, p(+a)).", "p(a).\np(X).", r"p\.f, line 2, column 1: an example"),
        (":- modeh(1, p(+a)).", "q(a).", "no modeh fits"),
        (":- modeh(1, p(+a)).", "", "no positive examples"),
    ],
)
def test_a_bad_problem_is_refused(tmp_path, background, positives, message):
    with pytest.raises(InputError, match=message):
        induce(write(tmp_path, background, positives))


@needs_shared
@pytest.mark.parametrize("name", ["trains", "member", "animals", "zendo", "trains1000", "amine"])
def test_the_standard_problems_are_solved_as_well_as_aleph_solves_them(name):
    assert induce(SHARED / "ilp-problems" / name).accuracy >= (0.731 if name == "amine" else 1)
