"""Reading, writing and proving."""

import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keepaway import InputError
from keepaway.logic import Clause, Prover, Var, parse_clause, parse_term, subsumes
from keepaway.logic.reading import parse, read_text
from keepaway.logic.subsumption import without_subsumed
from keepaway.logic.terms import substitute, variables_in
from keepaway.logic.writing import term_text

PROGRAM = r"""
fib(0, 0). fib(1, 1).
fib(N, F) :- N > 1, A is N - 1, B is N - 2, fib(A, X), fib(B, Y), F is X + Y.
r(a, 1). r(b, 2). r(c, f(x)). r(a, 4). r(d, [1, 2]). r(e, f(y)).
first(X) :- r(X, _), !.
sign(X, minus) :- X < 0, !.
sign(_, plus).
either(X) :- ( member(X, [1, 2, 3]), X > 1, ! ; X = none ).
either(never).
local(X) :- member(X, [1, 2]), \+ (member(_, [a, b]), !, fail).
loop(X) :- loop(X), loop(X).
loop(1).
grow(X) :- grow(f(X)).
"""


@pytest.fixture(scope="module")
def prover():
    return Prover(PROGRAM)


@pytest.mark.parametrize(
    ("query", "answers"),
    [
        ("fib(15, X)", "610"),
        ("r(a, X)", "1 4"),
        ("r(_, f(X))", "x y"),
        ("r(X, 2.0)", "b"),
        ("r(z, X)", ""),
        ("first(X)", "a"),
        ("sign(-1, X)", "minus"),
        ("sign(3, X)", "plus"),
        ("either(X)", "2"),
        ("local(X)", "1 2"),
        ("(member(X, [1, 2, 3]), X > 1 -> true ; X = none)", "2"),
        ("(fail -> X = 1 ; member(X, [a, b]))", "a b"),
        ("between(1, 3, X), X \\= 2", "1 3"),
        ("append(X, _, [a, b])", "[] [a] [a,b]"),
        ("select(b, [a, b, c], _L), length(_L, X)", "2"),
        ("f(X, g(_Y)) = f(_Y, g(3))", "3"),
        ("f(_A) \\== f(_B), f(_A) == f(_A), var(_A), X = 1", "1"),
        ("member(X, [a, 1, 1.5, f(a)]), atomic(X), \\+ integer(X)", "a 1.5"),
        ("X is 0 * -1, X = 0", "0"),
    ],
)
def test_answers_come_in_prologs_order(prover, query, answers):
    assert [term_text(each["X"]).replace(" ", "") for each in prover.ask(query)] == answers.split()


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        *(("2 + 3 * 4 - 1", 13), ("10 - 3 - 2", 5), ("7 / 2", 3.5), ("-7 // 2", -3), ("-7 mod 3", 2)),
        *(
            ("2 ** 3 + 2 ^ 2", 12),
            ("min(1, 2) + max(3, 4)", 5),
            ("abs(-2) * sign(-3)", -2),
            ("- (1 + 2)", -3),
        ),
        *(
            ("floor(-1.5) + ceiling(1.2)", 0),
            ("round(2.5) + truncate(-1.7)", 2),
            ("sqrt(16) + exp(0) + log(1)", 5),
        ),
        *(("sin(pi / 2) + cos(0)", 2), ("atan2(1, 0)", math.pi / 2), ("0.1 + 0.2", 0.1 + 0.2)),
    ],
)
def test_arithmetic(prover, formula, value):
    assert prover.ask(f"X is {formula}") == [{"X": value}]


@pytest.mark.parametrize("query", ["X is 1 / 0", "X is sqrt(-1)", "X is 10 ** 400", "X > 1", "X = a, X < 2"])
def test_arithmetic_without_a_result_fails_and_says_so(prover, query, caplog):
    assert prover.ask(query) == []
    assert "arithmetic" in caplog.text


@pytest.mark.parametrize("query", ["loop(2)", "grow(a)", "X = f(X), Y = f(Y), X = Y", "X = f(X)"])
def test_what_never_ends_stops_at_a_limit(prover, query, caplog):
    assert prover.ask(query) == []
    assert "limit" in caplog.text or "deep" in caplog.text
    assert prover.ask("fib(5, X)") == [{"X": 5}]


@given(st.sets(st.tuples(*[st.integers(-2, 3)] * 2), min_size=1))
def test_indexed_joins_find_what_a_loop_finds(edges):
    prover = Prover([Clause(("e", *edge)) for edge in edges])
    found = [(each["A"], each["C"]) for each in prover.ask("e(A, B), e(C, B), \\+ e(A, C)")]
    assert found == [(a, c) for a, b in edges for c, d in edges if b == d and (a, c) not in edges]


NAMES = st.sampled_from(
    ["a", "b c", "it's", "\\", "", "[]", "-", "+", "=", ",", "is", "\\+", ";", "É", "[|]", "a\nb"]
)
LEAVES = NAMES | st.sampled_from([Var("X"), Var("Y")]) | st.floats(-1e15, 1e15)
TERMS = st.recursive(LEAVES, lambda inner: st.tuples(NAMES, inner) | st.tuples(NAMES, inner, inner))


@given(TERMS)
def test_what_is_written_is_read_back(term):
    assert parse_term(term_text(term)) == term


@given(st.text("ab X_1.,()[]|:-\\+'%\n=", max_size=25))
def test_any_text_is_read_or_refused_with_its_place(text):
    try:
        Prover(text)
    except InputError as error:
        assert ", column " in str(error)  # noqa: PT017


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.\nb :- c d.", "line 2, column 8: expected a comma, an operator or a full stop, not d"),
        ("a :- b\n\n", "line 1, column 7: .* the text ends"),
        ("a(X) :- X <= 1.", "column 11: .*write =<"),
        ("a('b).", "column 3: this quote is never closed"),
        ("/* a.", "comment is never closed"),
        ("Foo(a).", "Foo is a variable"),
        ("a(b, c.", "column 7: expected a comma or \\)"),
        ("good(1).\na :-\n   god(2).", "line 3, column 4: there is no predicate god/1; did you mean good/1"),
        ("a :- X.", "X cannot be called"),
        ("a :- shell('ls').", "no predicate shell/1"),
        ("a(X) :- X is foo + 1.", "column 14: foo is not a number"),
        ("X = Y.", "built in"),
        ("a(" + "f(" * 5000, "over 200 deep"),
        ("a :- " + "b, " * 5000 + "b.", "over 200 deep"),
        ("a([" + "b, " * 5000 + "b]).", "over 200 deep"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_names_its_line_and_column(text, message):
    with pytest.raises(InputError, match=message):
        Prover(text)


def test_a_file_as_windows_saves_it_reads_the_same(tmp_path):
    path = tmp_path / "a.pl"
    path.write_bytes(("% é\n" + PROGRAM.rstrip()).replace("\n", "\r\n").encode("utf-8-sig"))
    assert parse(read_text(path)).clauses == parse(PROGRAM).clauses
    path.write_text(PROGRAM, "utf-16")
    with pytest.raises(InputError, match="not UTF-8"):
        read_text(path)


GOALS = st.lists(st.tuples(st.just("q"), *[st.sampled_from([*map(Var, "XYZ"), "a"])] * 2), max_size=3)


@given(GOALS, GOALS)
def test_subsumption_agrees_with_trying_every_substitution(general, specific):
    own = variables_in(*general)
    tries = (
        dict(zip(own, each, strict=True))
        for each in itertools.product([*map(Var, "XYZ"), "a"], repeat=len(own))
    )
    expected = any({substitute(goal, each) for goal in general} <= {*specific} for each in tries)
    assert subsumes(Clause("p", (*general,)), Clause("p", (*specific,))) == expected


def test_subsumed_clauses_are_dropped():
    clauses = [
        *map(parse_clause, ["p(X) :- q(X, a), r(X)", "p(A) :- q(A, B)", "p(X) :- q(Y, X)", "p(Z) :- q(Z, _)"])
    ]
    assert without_subsumed(clauses) == clauses[1:3]
