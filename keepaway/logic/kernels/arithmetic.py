"""Formulas in postfix. An operator is a NAME cell with its place in OPERATORS and its arity."""

import math

from keepaway.jit import kernel, routine
from keepaway.logic.kernels.cells import (
    NAME,
    Cells,
    arity_in,
    followed,
    has_tag,
    is_number,
    name_in,
    number_cell,
    number_in,
    placed,
)

COMPARISONS = ("<", ">", "=<", ">=", "=:=", "=\\=")
_BINARY = (*COMPARISONS, "+", "-", "*", "/", "//", "mod", "min", "max", "**", "atan2")
_UNARY = ("-", "abs", "sign", "sqrt", "sin", "cos", "exp", "log", "floor", "ceiling", "round", "truncate")
OPERATORS = {
    (name, arity): place for arity, names in ((1, _UNARY), (2, _BINARY)) for place, name in enumerate(names)
}
OPERATORS["^", 2] = OPERATORS["**", 2]
_LESS, _MORE, _AT_MOST, _AT_LEAST, _EQUAL, _UNEQUAL, _PLUS, _MINUS = range(8)
_TIMES, _OVER, _WHOLE_OVER, _MODULO, _MIN, _MAX, _POWER = range(8, 15)
_NEGATIVE, _ABS, _SIGN, _ROOT, _SINE, _COSINE, _EXP, _LOG, _FLOOR, _CEILING, _ROUND = range(11)

NO_RESULT = 0  # It is no number's cell.
_UNDEFINED = 1e200  # Kernels must meet no NaN, so this stands for it, and for overflow.


@kernel
def evaluate(cells: Cells, start: int, end: int, frame: int, room: int) -> int:
    """The result's cell. A comparison gives 1 or 0."""
    top = room
    for at in range(start, end):
        if has_tag(cells[at], NAME):
            operator, last = name_in(cells[at]), number_in(cells[top - 1])
            top -= arity_in(cells[at])
            is_unary = arity_in(cells[at]) == 1
            value = _unary(operator, last) if is_unary else _binary(operator, number_in(cells[top]), last)
            if abs(value) >= _UNDEFINED:
                return NO_RESULT
            cells[top] = number_cell(value)
        else:
            cells[top] = followed(cells, placed(cells[at], frame))
            if not is_number(cells[top]):
                return NO_RESULT
        top += 1
    return int(cells[room])


@kernel
def _binary(operator: int, one: float, other: float) -> float:
    if operator < _PLUS:
        holds = (one < other, one > other, one <= other, one >= other, one == other, one != other)
        return 1.0 if holds[operator] else 0.0
    if operator <= _TIMES:
        return one + other if operator == _PLUS else one - other if operator == _MINUS else one * other
    return _rarer_binary(operator, one, other)


@routine
def _rarer_binary(operator: int, one: float, other: float) -> float:
    if operator <= _MODULO:
        if other == 0.0 or abs(one / other) >= _UNDEFINED:
            return _UNDEFINED
        if operator == _MODULO:
            return one % other
        return one / other if operator == _OVER else _truncated(one / other)
    if operator <= _MAX:
        return min(one, other) if operator == _MIN else max(one, other)
    if operator == _POWER:
        return _UNDEFINED if one < 0.0 and other % 1.0 else math.pow(one, other)
    return math.atan2(one, other)


@routine
def _unary(operator: int, value: float) -> float:
    if operator <= _SIGN:
        sign = 1.0 if value > 0.0 else -1.0 if value < 0.0 else 0.0
        return -value if operator == _NEGATIVE else abs(value) if operator == _ABS else sign
    if operator == _ROOT:
        return math.sqrt(value) if value >= 0.0 else _UNDEFINED
    if operator <= _EXP:
        return (
            math.sin(value)
            if operator == _SINE
            else math.cos(value)
            if operator == _COSINE
            else math.exp(value)
        )
    if operator == _LOG:
        return math.log(value) if value > 0.0 else _UNDEFINED
    if operator <= _CEILING:
        return value // 1.0 if operator == _FLOOR else -(-value // 1.0)
    return _truncated(value + math.copysign(0.5, value) if operator == _ROUND else value)


@kernel
def _truncated(value: float) -> float:
    return math.copysign(abs(value) // 1.0, value)
