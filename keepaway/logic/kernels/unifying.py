"""Unification, and copying a term out. Both use the cells above the heap as their stack."""

from keepaway.jit import kernel, routine
from keepaway.logic.kernels.cells import (
    STRUCTURE,
    VARIABLE,
    Cells,
    Worker,
    arity_in,
    followed,
    has_tag,
)

SLACK = 2048  # Cells past the heap's end, for one structure's arguments or one formula.


@kernel
def unify(cells: Cells, worker: Worker, one: int, other: int, binds: bool) -> bool:
    """Unless it `binds`, it tells whether they are identical already."""
    one, other = followed(cells, one), followed(cells, other)
    if one != other and has_tag(one, STRUCTURE) and has_tag(other, STRUCTURE):
        return _unify_structures(cells, worker, one, other, binds)
    return _unify_simply(cells, worker, one, other, binds)


@kernel
def _unify_simply(cells: Cells, worker: Worker, one: int, other: int, binds: bool) -> bool:
    if one == other:
        return True
    if has_tag(other, VARIABLE):
        one, other = other, one
    if not (binds and has_tag(one, VARIABLE)):
        return False
    cells[one >> 2], cells[worker.trail] = other, one
    worker.trail += 1
    return True


@routine
def _unify_structures(cells: Cells, worker: Worker, one: int, other: int, binds: bool) -> bool:
    """There is no occurs check, so it counts steps: a term may hold itself."""
    cells[worker.heap], cells[worker.heap + 1], top = one, other, worker.heap + 2
    while top > worker.heap:
        top -= 2
        one, other = followed(cells, cells[top]), followed(cells, cells[top + 1])
        if one != other and has_tag(one, STRUCTURE) and has_tag(other, STRUCTURE):
            worker.steps = worker.steps - 1 if top < worker.heap_end else -1
            if cells[one >> 2] != cells[other >> 2] or worker.steps < 0:
                return False
            for place in range(arity_in(cells[one >> 2]), 0, -1):
                cells[top], cells[top + 1] = cells[(one >> 2) + place], cells[(other >> 2) + place]
                top += 2
        elif not _unify_simply(cells, worker, one, other, binds):
            return False
    return True


@kernel
def copy_out(cells: Cells, worker: Worker, cell: int, copy: Cells, end: int, limit: int) -> int:
    """Write a term in prefix order, and give the new end. That is `limit` if it may not have fitted."""
    cells[worker.heap], top = cell, worker.heap + 1
    while top > worker.heap and end < limit:
        top -= 1
        copy[end] = cell = followed(cells, cells[top])
        if has_tag(cell, STRUCTURE):
            if top >= worker.heap_end:
                return limit
            copy[end] = cells[cell >> 2]
            for place in range(arity_in(copy[end]), 0, -1):
                cells[top] = cells[(cell >> 2) + place]
                top += 1
        end += 1
    return end
