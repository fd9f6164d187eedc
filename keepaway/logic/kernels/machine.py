"""Resolution with backtracking, over code in cells.

A clause is the size of its frame, what a new frame holds, its head's arguments, and then its body.
A predicate is the start and end of a list of its clauses, and for each argument an index or 0.
An index is the number of its keys, those keys in order, and where the list of each starts and ends.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.jit import entry, kernel, routine
from keepaway.logic.kernels import cells as c
from keepaway.logic.kernels.arithmetic import NO_RESULT, evaluate
from keepaway.logic.kernels.cells import Cells, Worker, followed, has_tag, placed
from keepaway.logic.kernels.unifying import SLACK, copy_out, unify
from keepaway.plugs import call
from keepaway.records import Rows

Facts = NDArray[np.float32]  # Only the foreign predicates read it.
Bits = NDArray[np.uint8]

MOST_STALLS = 20
LARGEST_ANSWER = 400  # Cells.

# A choice is the instruction to go back to, its frame, what is left to try there, and the trail and heap.
_CHOICE = 6
_FRESH, _FAILED = 0, -1


@kernel
def open_query(cells: Cells, worker: Worker, query: int) -> int:
    """Give its frame. `next_answer` will go back to the one choice that this leaves, which is its body."""
    share = (len(cells) - worker.free - 2 * SLACK) // 3
    worker.heap, worker.heap_end = worker.free, worker.free + share
    worker.trail = worker.heap_end + SLACK
    worker.choice = worker.first_choice = worker.trail + share
    worker.steps = worker.most_steps
    frame = _new_frame(cells, worker, query)
    cells[frame + c.DEPTH], cells[frame + c.CHOICES_BEFORE] = 0, worker.choice
    return frame


@kernel
def head_of(cells: Cells, clause: int) -> int:
    return int(clause + 1 + cells[clause])


@kernel
def argument(cells: Cells, at: int, frame: int) -> int:
    return followed(cells, placed(cells[at], frame))


@kernel
def leave_choice(cells: Cells, worker: Worker, at: int, frame: int, first: int, end: int) -> None:
    top = worker.choice
    cells[top], cells[top + 1], cells[top + 2], cells[top + 3] = at, frame, first, end
    cells[top + 4], cells[top + 5] = worker.trail, worker.heap
    worker.choice = top + _CHOICE


@kernel
def _new_frame(cells: Cells, worker: Worker, clause: int) -> int:
    frame = worker.heap
    for slot in range(cells[clause]):
        cells[frame + c.FRAME_HEAD + slot] = placed(cells[clause + 1 + slot], frame)
    worker.heap = frame + c.FRAME_HEAD + cells[clause]
    return frame


@routine
def next_answer(cells: Cells, worker: Worker, facts: Facts) -> bool:
    at, frame, first, end = _FAILED, 0, _FRESH, 0
    while True:
        worker.steps -= 1
        if worker.steps < 0 or worker.choice > len(cells) - _CHOICE:
            worker.troubles, worker.steps = worker.troubles | c.TOO_LONG, -1
            return False
        if at == _FAILED:
            if worker.choice == worker.first_choice:
                return False
            top = worker.choice = worker.choice - _CHOICE
            at, frame, first, end = cells[top], cells[top + 1], cells[top + 2], cells[top + 3]
            for bound in range(cells[top + 4], worker.trail):
                cells[cells[bound] >> 2] = cells[bound]
            worker.trail, worker.heap = cells[top + 4], cells[top + 5]
        instruction = cells[at]
        if instruction == c.CALL:
            at, frame = _call(cells, worker, at, frame, first, end)
        elif instruction == c.FOREIGN:
            at = _call_foreign(cells, worker, facts, at, frame, first)
        elif instruction == c.PROCEED:
            at, frame = cells[frame + c.RETURN], cells[frame + c.CALLER]
        elif instruction == c.ANSWER:
            return True
        else:
            at = _built_in(cells, worker, at, frame)
        first = _FRESH


@kernel
def _call(cells: Cells, worker: Worker, at: int, frame: int, first: int, end: int) -> tuple[int, int]:
    """Try one clause, and give where to go on and in which frame."""
    arity, choices = cells[at + 2], worker.choice
    if first == _FRESH:
        first, end = _candidates(cells, at, frame)
    if first == end:
        return _FAILED, frame
    clause, depth, following = cells[first], cells[frame + c.DEPTH] + 1, at + 3 + arity
    if depth > worker.deepest:
        worker.troubles |= c.TOO_DEEP
        return _FAILED, frame
    if worker.heap + cells[clause] > worker.heap_end:
        worker.steps = -1
        return _FAILED, frame
    if first + 1 < end:
        leave_choice(cells, worker, at, frame, first + 1, end)
    head = head_of(cells, clause)
    is_ground_fact = cells[clause] == 0 and cells[head + arity] == c.PROCEED
    new = 0 if is_ground_fact else _new_frame(cells, worker, clause)
    for place in range(arity):
        if not unify(
            cells, worker, placed(cells[at + 3 + place], frame), placed(cells[head + place], new), True
        ):
            return _FAILED, frame
    if is_ground_fact:
        return following, frame
    cells[new + c.CALLER], cells[new + c.RETURN] = frame, following
    cells[new + c.CHOICES_BEFORE], cells[new + c.DEPTH] = choices, depth
    return head + arity, new


@kernel
def _candidates(cells: Cells, at: int, frame: int) -> tuple[int, int]:
    """The shortest list of clauses that an index gives for the call's arguments."""
    predicate = cells[at + 1]
    first, end = cells[predicate], cells[predicate + 1]
    for place in range(cells[at + 2]):
        index = cells[predicate + 2 + place]
        key = argument(cells, at + 3 + place, frame) if index and end - first > 2 else c.VARIABLE
        if has_tag(key, c.VARIABLE):
            continue
        key = cells[key >> 2] if has_tag(key, c.STRUCTURE) else key
        keys, low, left = cells[index], index + 1, cells[index]
        while left > 1:
            half = left >> 1
            low, left = low + half * (cells[low + half] <= key), left - half
        if cells[low] != key:
            return first, first
        if cells[low + keys + 1] - cells[low + keys] < end - first:
            first, end = cells[low + keys], cells[low + keys + 1]
    return first, end


@kernel
def _call_foreign(cells: Cells, worker: Worker, facts: Facts, at: int, frame: int, cursor: int) -> int:
    question, arity = worker.question, cells[at + 2]
    question.predicate, question.cursor, question.found = cells[at + 1], cursor, False
    for place in range(arity):
        question.arguments[place] = argument(cells, at + 3 + place, frame)
    call(worker.foreign, question, facts)
    if question.cursor:
        leave_choice(cells, worker, at, frame, question.cursor, 0)
    if not question.found:
        return _FAILED
    for place in range(arity):
        if not unify(cells, worker, placed(cells[at + 3 + place], frame), question.arguments[place], True):
            return _FAILED
    return int(at + 3 + arity)


@kernel
def _built_in(cells: Cells, worker: Worker, at: int, frame: int) -> int:
    instruction, operand = cells[at], cells[at + 1]
    if instruction == c.EVALUATE:
        following = int(at + 3 + cells[at + 2])
        result = evaluate(cells, at + 3, following, frame, worker.heap)
        worker.troubles |= c.BAD_ARITHMETIC * (result == NO_RESULT)
        holds = result != NO_RESULT and unify(cells, worker, placed(operand, frame), result, True)
        return following if holds else _FAILED
    if instruction in (c.UNIFY, c.IDENTICAL):
        one, other = placed(operand, frame), placed(cells[at + 2], frame)
        return at + 3 if unify(cells, worker, one, other, instruction == c.UNIFY) else _FAILED
    if instruction == c.IS_OF_TYPE:
        return at + 3 if _type_of(argument(cells, at + 2, frame)) & operand else _FAILED
    if instruction == c.JUMP:
        return int(at + operand)
    if instruction == c.TRY:
        leave_choice(cells, worker, at + operand, frame, _FRESH, 0)
    elif instruction == c.MARK:
        cells[frame + operand] = worker.choice
    elif instruction == c.CUT:
        worker.choice = cells[frame + operand]
    return _FAILED if instruction == c.FAIL else at + 2


@kernel
def _type_of(cell: int) -> int:
    if c.is_number(cell):
        return c.IS_FRACTION if c.number_in(cell) % 1.0 else c.IS_WHOLE
    return 1 << (cell & 3)


@entry
def prove(
    cells: Cells,
    workers: Rows[Worker],
    facts: Facts,
    query: int,
    inputs: Cells,
    outputs: int,
    rows: Any,
    most: int,
    counts: NDArray[np.int32],
    answers: Cells,
) -> int:
    """Ask a query for each row of `inputs` whose bit is set in `rows`, and clear the bits of those that fail.

    The query's head is its inputs and then its outputs. Count up to `most` answers for each row, and copy
    their outputs. Give the cells copied, or -1 if `answers` is too small.
    """
    worker, end, stalls, head, given = workers[0], 0, 0, head_of(cells, query), inputs.shape[1]
    for row in range(len(inputs)):
        if not rows[row >> 3] >> (row & 7) & 1:
            continue
        frame, count, fits = open_query(cells, worker, query), 0, stalls < MOST_STALLS
        for place in range(given):
            fits &= unify(
                cells, worker, placed(cells[head + place], frame), placed(inputs[row, place], 0), True
            )
        leave_choice(cells, worker, head + given + outputs, frame, _FRESH, 0)
        while fits and count < most and next_answer(cells, worker, facts):
            start, limit = end, end + LARGEST_ANSWER
            if outputs and limit > len(answers):
                return -1
            for place in range(given, given + outputs):
                end = copy_out(cells, worker, placed(cells[head + place], frame), answers, end, limit)
            worker.troubles |= c.TOO_DEEP * (end == limit)
            end, count = (start, count) if end == limit else (end, count + 1)
        stalls += worker.steps < 0
        counts[row] = count
        rows[row >> 3] ^= (count == 0) << (row & 7)
    return end
