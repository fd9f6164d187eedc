"""Prolog text to terms. docs/prolog.md defines the subset."""

import re
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple, NoReturn

from keepaway.checks import InputError, printable
from keepaway.logic.terms import NIL, Clause, Term, Var, as_list, conjuncts, predicate_of

MOST_BYTES = 64 << 20
DEEPEST = 200  # Of terms inside terms, where each item of a list or a conjunction counts too.
LARGEST = 2.0**53

_COMPARISONS = r"= \= == \== is < > =< >= =:= =\= =.. @< @> @=< @>="
_LEVELS = {
    (1200, "xfx"): ":- -->",
    (1100, "xfy"): ";",
    (1050, "xfy"): "->",
    (1000, "xfy"): ",",
    (700, "xfx"): _COMPARISONS,
    (500, "yfx"): "+ -",
    (400, "yfx"): "* / // mod",
    (200, "xfx"): "**",
    (200, "xfy"): "^ :",
}
# The priority of each, and the highest that its left and right operands may have.
INFIX = {
    name: (level, level - (form[0] == "x"), level - (form[2] == "x"))
    for (level, form), names in _LEVELS.items()
    for name in names.split()
}
PREFIX = {":-": 1200, "?-": 1200, "\\+": 900, "not": 900, "-": 200, "+": 200, "#": 200}
PREFIX |= dict.fromkeys(("dynamic", "discontiguous"), 1150)
ARGUMENT = 999

_TOKEN = re.compile(
    r"""(?:\s+|%[^\n]*|/\*.*?\*/)*+
    (?: (?P<number>[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)
      | (?P<word>\w+)
      | (?P<end>\.(?=\s|%|\Z))
      | (?P<mark>[(),\[\]|])
      | (?P<open_comment>/\*)
      | (?P<sign>[-+*/\\^<>=~:.?@\#&$]+|[!;])
      | (?P<quoted>'(?:[^'\\\n]|\\.|'')*'|"(?:[^"\\\n]|\\.)*")
      | (?P<stray>.)
      | (?P<last>\Z) )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(.)|'(')")
_MISTYPED = {"<=": "=<", "=>": ">=", "!=": "=\\=", "<-": ":-", "and": "a comma", "or": ";"}


class Place(NamedTuple):
    name: str
    text: str
    offset: int

    def fault(self, cause: str, near: str = "") -> InputError:
        """`near` is a name in the clause, to point at."""
        found = near and re.compile(rf"(?<!\w){re.escape(near)}(?!\w)").search(self.text, self.offset)
        offset = found.start() if found else self.offset
        line, column = self.text.count("\n", 0, offset) + 1, offset - self.text.rfind("\n", 0, offset)
        return InputError(printable(f"{self.name}, line {line}, column {column}: {cause}"))


def fault_at(place: Place | None, cause: str, near: str = "") -> InputError:
    """A clause that was made, and not read, has no place."""
    return place.fault(cause, near) if place else InputError(cause)


class Source(NamedTuple):
    clauses: list[Clause]
    directives: list[tuple[Term, Place]]


def read_text(path: str | PathLike[str]) -> str:
    file = Path(path).expanduser()
    if not file.is_file():
        raise InputError(f"there is no file {file}")
    if file.stat().st_size > MOST_BYTES:
        raise InputError(f"{file} is too large for a Prolog file: the limit is {MOST_BYTES >> 20} MB")
    try:
        return file.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{file}, line {line}: this is not UTF-8 text; save the file as that") from None


def parse(text: str, name: str = "the text") -> Source:
    source = Source([], [])
    for term, place in _Parser(text, name).sentences():
        if predicate_of(term) in ((":-", 1), ("?-", 1)):
            source.directives.extend((goal, place) for goal in conjuncts(term[1]))
            continue
        head, body = (term[1], conjuncts(term[2])) if predicate_of(term) == (":-", 2) else (term, ())
        if not isinstance(head, str | tuple):
            raise place.fault("a clause begins with a name in lower case")
        source.clauses.append(Clause(head, body, place))
    return source


def parse_term(text: str) -> Term:
    """The full stop may be left out."""
    terms = [term for term, _ in _Parser(text.rstrip().removesuffix(".") + " .", "the text").sentences()]
    if len(terms) != 1:
        raise InputError(f"expected one term, and found {len(terms)}")
    return terms[0]


def parse_clause(text: str) -> Clause:
    term = parse_term(text)
    return Clause(term[1], conjuncts(term[2])) if predicate_of(term) == (":-", 2) else Clause(term)


class _Parser:
    def __init__(self, text: str, name: str) -> None:
        self._text, self._name, self._tokens = text, name, _TOKEN.finditer(text)
        self._anonymous = self._end = 0
        self._advance()

    def sentences(self) -> Iterator[tuple[Term, Place]]:
        while self._kind != "last":
            place, self._anonymous = Place(self._name, self._text, self._start), 0
            term = self._term(1200, 0)
            if self._kind != "end":
                self._expected("a comma, an operator or a full stop")
            self._advance()
            yield term, place

    def _advance(self) -> None:
        token = next(self._tokens)
        self._kind = kind = token.lastgroup or ""
        self._word, self._start, self._before = token[kind], token.start(kind), self._end
        self._end = token.end()

    def _fail(self, cause: str, offset: int | None = None) -> NoReturn:
        raise Place(self._name, self._text, self._start if offset is None else offset).fault(cause)

    def _expected(self, wanted: str) -> NoReturn:
        word = "!=" if self._text.startswith("!=", self._start) else self._word
        if self._kind == "last":
            self._fail(f"expected {wanted}, but the text ends", self._before)
        if self._kind == "open_comment" or word in ("'", '"'):
            self._fail(f"this {'comment' if word == '/*' else 'quote'} is never closed")
        hint = f"; write {_MISTYPED[word]}" if word in _MISTYPED else ""
        hint = "; a name must touch its bracket" if word == "(" else hint
        self._fail(f"expected {wanted}, not {word[:30]}{hint}")

    def _skip(self, mark: str) -> bool:
        if found := self._word == mark and self._kind == "mark":
            self._advance()
        return found

    def _close(self, mark: str) -> None:
        if not self._skip(mark):
            self._expected(f"a comma or {mark}")

    def _term(self, most: int, depth: int) -> Term:
        if depth > DEEPEST:
            self._fail(f"this is nested or listed over {DEEPEST} deep")
        left, level = self._operand(most, depth), 0
        while (operator := INFIX.get(self._word)) and operator[0] <= most and level <= operator[1]:
            name, level, depth = self._word, operator[0], depth + 1
            self._advance()
            left = name, left, self._term(operator[2], depth)
        return left

    def _arguments(self, depth: int, deepens: bool) -> list[Term]:
        items = [self._term(ARGUMENT, depth + 1)]
        while self._skip(","):
            items.append(self._term(ARGUMENT, depth + 1 + deepens * len(items)))
            if len(items) > DEEPEST:
                self._fail(f"a term has at most {DEEPEST} arguments")
        return items

    def _operand(self, most: int, depth: int) -> Term:
        kind, word = self._kind, self._word
        if kind == "number":
            if (number := float(word)) > LARGEST:
                self._fail("this number is over 2^53")
            self._advance()
            return number
        if self._skip("("):
            inner = self._term(1200, depth + 1)
            self._close(")")
            return inner
        if self._skip("["):
            if self._skip("]"):
                return NIL
            items = self._arguments(depth, True)
            tail = self._term(ARGUMENT, depth + len(items)) if self._skip("|") else NIL
            self._close("]")
            return as_list(items, tail)
        if kind not in ("word", "sign", "quoted"):
            self._expected("a name, a number or a variable")
        self._advance()
        touches = self._start == self._before
        if kind == "word" and (word[0].isupper() or word[0] == "_"):
            if touches and self._word == "(":
                self._fail(f"{word} is a variable, and a predicate's name begins in lower case", self._start)
            self._anonymous += word == "_"
            return Var(f"_#{self._anonymous}" if word == "_" else word)
        if kind == "quoted":
            word = _ESCAPE.sub(lambda found: {"n": "\n", "t": "\t"}.get(found[1], found[0][1]), word[1:-1])
        if touches and self._skip("("):
            arguments = self._arguments(depth, False)
            self._close(")")
            return word, *arguments
        if word == "-" and touches and self._kind == "number":
            return -self._operand(most, depth) or 0.0
        is_alone = self._kind == "end" or self._word in (",", ")", "]", "|", "=")
        if word in PREFIX and kind != "quoted" and not is_alone:
            return word, self._term(min(most, PREFIX[word]), depth + 1)
        return word
