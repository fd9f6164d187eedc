"""How terms and code lie in the machine's memory, which is one array of 64-bit cells.

A number is its own bits plus 2^51, which frees the cells from 0 to 2^51. There the two lowest bits are a tag.
A structure is a name with its arity, followed by its arguments. In code, a variable or a structure is placed
relative to its clause's frame, unless it is FIXED: a structure with no variables, which all frames share.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import kernel
from keepaway.plugs import Socket
from keepaway.records import Fixed, Record

Cells = NDArray[np.int64]

VARIABLE, NAME, STRUCTURE, FIXED = range(4)

(
    CALL,  # predicate, arity, arguments
    FOREIGN,  # number, arity, arguments
    UNIFY,  # one, other
    IDENTICAL,  # one, other
    IS_OF_TYPE,  # bits of the types, term
    EVALUATE,  # result, length, formula in postfix
    TRY,  # how far to jump on failing
    JUMP,  # how far
    MARK,  # the slot in which to note the choices so far
    CUT,  # such a slot
    FAIL,
    PROCEED,
    ANSWER,
) = range(13)

IS_VARIABLE, IS_ATOM, IS_STRUCTURE, IS_WHOLE, IS_FRACTION = (1 << bit for bit in range(5))

# A frame's first slots. After them comes a copy of its clause's variables and structures.
CALLER, RETURN, CHOICES_BEFORE, DEPTH, FRAME_HEAD = range(5)

# Bits of `Worker.troubles`.
TOO_DEEP, TOO_LONG, BAD_ARITHMETIC = 1, 2, 4

MOST_FOREIGN_ARGUMENTS = 4
_NUMBERS = 1 << 51


class Question(Record):
    """A call of a foreign predicate, which writes numbers and atoms over the arguments that it knows.

    The machine unifies those with the call's, so an answer that does not fit merely fails.
    """

    predicate: int
    cursor: int  # 0 at first. The predicate leaves where it is to go on, or 0 if there is no more.
    found: bool
    arguments: Annotated[Cells, Fixed(MOST_FOREIGN_ARGUMENTS, np.int64)]


class Worker(Record):
    foreign: Socket
    question: Question
    free: int  # Where the code ends.
    deepest: int
    most_steps: int
    troubles: int
    # Of the proof under way. The heap, the trail and the choices each have a part of the free cells.
    steps: int
    heap: int
    heap_end: int
    trail: int
    choice: int
    first_choice: int


@kernel
def is_number(cell: int) -> bool:
    return cell >> 51 != 0


@kernel
def has_tag(cell: int, tag: int) -> bool:
    return cell & (-_NUMBERS | 3) == tag


@kernel
def number_cell(value: float) -> int:
    """Both zeros are one number."""
    bits = int(np.float64(value).view(np.int64))
    return (0 if bits == -(1 << 63) else bits) + _NUMBERS


@kernel
def number_in(cell: int) -> float:
    return float(np.int64(cell - _NUMBERS).view(np.float64))


def number_cells(values: NDArray[np.number]) -> Cells:
    return (values.astype(np.float64) + 0.0).view(np.int64) + _NUMBERS


def numbers_in(cells: Cells) -> NDArray[np.float64]:
    """NaN for a cell that is no number."""
    return (cells - _NUMBERS).view(np.float64)


@kernel
def name_cell(name: int, arity: int) -> int:
    return (name << 8 | arity) << 2 | NAME


@kernel
def name_in(cell: int) -> int:
    return cell >> 10


@kernel
def arity_in(cell: int) -> int:
    return cell >> 2 & 255


@kernel
def placed(cell: int, frame: int) -> int:
    """A cell of code, as it is in a frame."""
    if is_number(cell) or cell & 3 == NAME:
        return cell
    return cell - FIXED + STRUCTURE if cell & 3 == FIXED else cell + (frame << 2)


@kernel
def followed(cells: Cells, cell: int) -> int:
    """What a variable stands for. A free one holds itself."""
    while has_tag(cell, VARIABLE) and cells[cell >> 2] != cell:
        cell = cells[cell >> 2]
    return cell
