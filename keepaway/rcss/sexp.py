"""S-expressions, the syntax of the server's messages and logs.

One compiled scanner reads them all, into a flat array of nodes in the order of the text. `parse` makes lists
of those, and readers of long logs use the array as it is.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keepaway.hints import from_the_start
from keepaway.jit import entry, kernel
from keepaway.records import DTYPES, Record, Rows

Expression = list["str | Expression"]
Text = NDArray[np.uint8]
Places = NDArray[np.int64]

MAX_DEPTH = 100

LIST, NUMBER, HEX, WORD, QUOTED = range(5)
SOUND, UNCLOSED, UNQUOTED, STRAY, TOO_DEEP = range(5)
FAULTS = {
    UNCLOSED: "a bracket is not closed",
    UNQUOTED: "a quotation mark is not closed",
    STRAY: "there is text outside the brackets",
    TOO_DEEP: f"brackets are nested more than {MAX_DEPTH} deep",
}

_OPEN, _CLOSE, _QUOTE, _SPACE, _MINUS, _PLUS, _POINT, _ZERO, _A, _E, _X = b'()" -+.0aex'
_LOWER_CASE = 0x20
_POWERS = 10.0 ** np.arange(290)
_MOST_DIGITS = 10**17


class Node(Record):
    value: float  # A number's value, or a word's `code_of`.
    start: np.int32
    end: np.int32
    after: np.int32  # The next node that is not part of this one. 0 for a list that is never closed.
    kind: np.int8
    depth: np.int8


class Scan(NamedTuple):
    """The nodes of span i are `firsts[i]` to `firsts[i + 1]`. A span's reading stops at its fault.

    A few blank nodes follow the last, so that the parts of any list can be looked at before it is measured.
    """

    text: Text
    nodes: Any
    firsts: Places
    faults: NDArray[np.int8]

    def source(self, node: int) -> str:
        return self.text[self.nodes[node].start : self.nodes[node].end].tobytes().decode(errors="replace")

    def heads(self, lists: Places) -> NDArray[np.float64]:
        """The code of each list's first word, or 0. A list that is never closed has one too."""
        own, first = self.nodes.take(lists), self.nodes.take(lists + 1)
        named = (own["kind"] == LIST) & (first["kind"] == WORD) & (first["depth"] > own["depth"])
        return np.where(named, first["value"], 0.0)

    def spans_of(self, nodes: Places) -> Places:
        return np.searchsorted(self.firsts, nodes, "right") - 1

    def expressions(self, span: int) -> Iterator[Expression]:
        """Yield each list that is whole, and then raise ValueError if the span has a fault."""
        first, text = int(self.firsts[span]), self.text.data
        stack: list[Expression] = [[]]
        for _, start, end, after, kind, depth in self.nodes[first : self.firsts[span + 1]].tolist():
            if not after:
                break
            del stack[depth + 1 :]
            item: str | Expression = [] if kind == LIST else str(text[start:end], "utf-8", "replace")
            stack[depth].append(item)
            if isinstance(item, list):
                stack.append(item)
        yield from (whole for whole in stack[0] if isinstance(whole, list))
        if self.faults[span]:
            raise ValueError(FAULTS[self.faults[span]])


_SPARE_NODES = 12


def scan(text: Text, starts: Places, ends: Places) -> Scan:
    """Read some spans of a text of under 2 GB, which must not overlap."""
    nodes = np.empty(len(text) + _SPARE_NODES, DTYPES[Node])
    firsts, faults = np.empty(len(starts) + 1, np.int64), np.empty(len(starts), np.int8)
    count = _scan(text, starts, ends, nodes, firsts, faults)
    return Scan(text, nodes[: count + _SPARE_NODES], firsts, faults)


def parse(text: str) -> Iterator[Expression]:
    """Yield each bracketed expression in turn. Quoted strings keep their quotes.

    Raises ValueError on reaching anything else, so those before it have been yielded.
    """
    data = np.frombuffer(text.encode(errors="replace"), np.uint8)
    return scan(data, np.zeros(1, np.int64), np.array([len(data)])).expressions(0)


def code_of(word: str) -> float:
    """The number that stands for a word among the nodes."""
    return word_code(list(word.encode()), 0, len(word.encode()))


@kernel
def word_code(text: Any, start: int, end: int) -> float:
    code = 1
    for at in range(start, end):
        code = (code * 1021 + text[at]) & (2**52 - 1)
    return float(code + 1)


@entry
def _scan(text: Any, starts: Rows[int], ends: Rows[int], nodes: Any, firsts: Any, faults: Any) -> int:
    text, nodes, count = from_the_start(text), from_the_start(nodes), 0
    for span in range(len(starts)):
        firsts[span] = count
        count, faults[span] = _scan_span(text, starts[span], ends[span], nodes, count)
    firsts[len(starts)] = count
    for at in range(count, count + _SPARE_NODES):
        node = nodes[at]
        node.value, node.start, node.end, node.after, node.kind, node.depth = 0.0, 0, 0, 0, QUOTED, 0
    return count


@kernel
def _scan_span(text: Any, at: int, end: int, nodes: Any, count: int) -> tuple[int, int]:
    # While a list is open, its `end` names the list that holds it.
    depth = holder = 0
    while at < end:
        byte = text[at]
        if byte <= _SPACE:
            at += 1
        elif depth == 0 and byte != _OPEN:
            return count, STRAY
        elif byte == _CLOSE:
            node, at, depth = nodes[holder], at + 1, depth - 1
            holder, node.end, node.after = node.end, at, count
        else:
            node = nodes[count]
            node.start, node.depth, node.value = at, depth, 0.0
            if byte == _OPEN:
                if depth == MAX_DEPTH:
                    return count, TOO_DEEP
                node.kind, node.end, node.after = LIST, holder, 0
                holder, at, depth = count, at + 1, depth + 1
            elif byte == _QUOTE:
                at += 1
                while at < end and text[at] != _QUOTE:
                    at += 1
                if at == end:
                    return count, UNQUOTED
                at += 1
                node.kind, node.end, node.after = QUOTED, at, count + 1
            else:
                at = _read_atom(text, at, end, node)
                node.end, node.after = at, count + 1
            count += 1
    return count, UNCLOSED if depth else SOUND


@kernel
def _read_atom(text: Any, start: int, end: int, node: Any) -> int:
    at, node.kind, node.value = _read_number(text, start, end)
    if node.kind == WORD or not _ends_atom(text, at, end):
        while not _ends_atom(text, at, end):
            at += 1
        node.kind, node.value = WORD, word_code(text, start, at)
    return at


@kernel
def _ends_atom(text: Any, at: int, end: int) -> bool:
    if at >= end:
        return True
    byte = text[at]
    return bool((byte <= _SPACE) | (byte == _CLOSE) | (byte == _OPEN) | (byte == _QUOTE))


@kernel
def _read_number(text: Any, start: int, end: int) -> tuple[int, int, float]:
    """Where it ends, its kind, and its value, which is the nearest float for up to 15 digits."""
    if start + 2 < end and text[start] == _ZERO and text[start + 1] == _X:
        return _read_hex(text, start + 2, end)
    first = start + ((text[start] == _MINUS) | (text[start] == _PLUS))
    at, digits, power = read_digits(text, first, end, 0)
    count = at - first
    if at < end and text[at] == _POINT:
        point = at + 1
        at, digits, unused = read_digits(text, point, end, digits)
        count, power = count + at - point, power + unused - (at - point)
    if not count:
        return at, WORD, 0.0
    if at + 1 < end and text[at] | _LOWER_CASE == _E:
        first = at + 1 + ((text[at + 1] == _MINUS) | (text[at + 1] == _PLUS))
        last, exponent, _ = read_digits(text, first, end, 0)
        if last > first:
            at, power = last, power + (-exponent if text[first - 1] == _MINUS else exponent)
    scale = _POWERS[min(abs(power), len(_POWERS) - 1)]
    size = digits / scale if power < 0 else digits * scale
    return at, NUMBER, -size if text[start] == _MINUS else size


@kernel
def read_digits(text: Any, at: int, end: int, value: int) -> tuple[int, int, int]:
    """Append digits to a value. Give where they end, the value, and how many it had no room for."""
    unused = 0
    while at < end and _ZERO <= text[at] <= _ZERO + 9:
        if value < _MOST_DIGITS:
            value = value * 10 + (np.int64(text[at]) - _ZERO)  # type: ignore[assignment]
        else:
            unused += 1
        at += 1
    return at, value, unused


@kernel
def _read_hex(text: Any, start: int, end: int) -> tuple[int, int, float]:
    at, value = start, 0.0
    while at < min(end, start + 12):
        byte = int(np.int64(text[at]))
        if _ZERO <= byte <= _ZERO + 9:
            value = value * 16.0 + (byte - _ZERO)
        elif _A <= byte | _LOWER_CASE <= _A + 5:
            value = value * 16.0 + ((byte | _LOWER_CASE) - _A + 10)
        else:
            break
        at += 1
    return at, HEX if at > start else WORD, value
