"""The one parser of messages and logs, against a slow one that is plainly right."""

import re

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from keepaway.rcss import sexp
from keepaway.rcss.parsing import is_number

ATOMS = st.text('ab09.-+ex_é"', min_size=1, max_size=6).map(
    lambda word: '"' + word.replace('"', " (") + '"' if '"' in word else word
)
LISTS = st.lists(st.recursive(ATOMS, lambda inner: st.lists(inner, max_size=4), max_leaves=20), max_size=5)


def written(item, space):
    return item if isinstance(item, str) else f"({space.join(written(part, space) for part in item)})"


def plainly(text):
    stack = [[]]
    for token in re.findall(r'"[^"]*"|[()"]|[^\0- ()"]+', text):
        if token == "(":
            stack.append([])
        elif len(stack) == 1 or token == '"':
            return stack[0], True
        else:
            item = stack.pop() if token == ")" else token
            stack[-1].append(item)
    return stack[0], len(stack) > 1


def compiled(text):
    found = []
    try:
        for expression in sexp.parse(text):
            found.append(expression)
    except ValueError:
        return found, True
    return found, False


def atom(word):
    text = np.frombuffer(f"({word})".encode(), np.uint8)
    return sexp.scan(text, np.array([0]), np.array([len(text)])).nodes[1]


@given(st.lists(LISTS, max_size=3), st.sampled_from([" ", "\t ", "\r\n", "\0"]))
def test_what_is_written_is_read_back(expressions, space):
    assert [*sexp.parse(space.join(written(one, space) for one in expressions))] == expressions


@settings(max_examples=500)
@given(st.text('((())) "a1.e-é\0', max_size=30))
def test_any_text_gives_the_whole_lists_ahead_of_its_first_fault(text):
    assert compiled(text) == plainly(text)


@settings(max_examples=500)
@given(st.text("0123456789.-+eE", min_size=1, max_size=7))
@example("1e-005")
@example("-0")
@example("5.")
@example("1e")
def test_numbers_are_those_of_the_servers_grammar(word):
    node = atom(word)
    assert (node.kind == sexp.NUMBER) == is_number(word)
    if is_number(word) and 1e-200 < abs(float(word)) < 1e200:
        assert node.value == pytest.approx(float(word), rel=1e-14)


@given(st.integers(-(10**15) + 1, 10**15 - 1), st.integers(0, 15))
def test_logged_numbers_are_read_to_the_last_bit(digits, places):
    word = f"{digits / 10**places:.{places}f}"
    assert atom(word).value == float(word)


@pytest.mark.parametrize(
    ("word", "value"), [("0x1", 1), ("0x8040F", 0x8040F), ("3." + "3" * 40, 10 / 3), ("1" + "0" * 30, 1e30)]
)
def test_flags_and_long_numbers(word, value):
    assert atom(word).value == pytest.approx(value, rel=1e-15)


def test_a_word_is_known_by_its_code():
    assert atom("change_view").value == sexp.code_of("change_view") != sexp.code_of("change_focus")
    assert atom("0x").kind == atom("12ab").kind == sexp.WORD


def test_nesting_has_a_limit():
    assert compiled("(" * 100 + ")" * 100)[1] is False
    with pytest.raises(ValueError, match="more than 100 deep"):
        [*sexp.parse("(" * 10**6)]
