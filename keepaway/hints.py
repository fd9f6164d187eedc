"""Functions that do little or nothing in Python, and tell the compiler what it cannot know."""

import operator
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

Array = TypeVar("Array")


def rarely(condition: bool) -> bool:
    """Give back a condition. Compiled, it keeps LLVM from working out a costly branch on the off chance."""
    return condition


type_callable(rarely)(lambda context: lambda condition: types.boolean)


@lower_builtin(rarely, types.boolean)  # type: ignore[untyped-decorator]
def _lower_rarely(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bit = arguments[0].type
    expect = builder.module.declare_intrinsic("llvm.expect", [bit], ir.FunctionType(bit, [bit, bit]))
    return builder.call(expect, [arguments[0], bit(0)])


def overwrite(target: Any, source: Any) -> None:
    """Copy one record over another of its layout."""
    target.setfield(source, target.dtype)


type_callable(overwrite)(lambda context: lambda target, source: types.none if target == source else None)


@lower_builtin(overwrite, types.Record, types.Record)  # type: ignore[untyped-decorator]
def _lower_overwrite(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    size = context.get_constant(types.intp, signature.args[0].size)
    cgutils.raw_memcpy(builder, arguments[0], arguments[1], size, 1)
    return context.get_dummy_value()


def from_the_start(rows: Array) -> Array:
    """Give back an array. Compiled, it and its rows take no negative index, which saves testing for one."""
    return rows


class _ForwardArray(types.Array):
    def __init__(self, dtype: Any, ndim: int) -> None:
        super().__init__(dtype, ndim, "C", name=f"forward_array({dtype}, {ndim}d)")

    def copy(self, dtype: Any = None, ndim: Any = None, layout: Any = None, readonly: Any = None) -> Any:
        return _ForwardArray(dtype or self.dtype, self.ndim if ndim is None else ndim)


register_model(_ForwardArray)(models.ArrayModel)
type_callable(from_the_start)(lambda context: lambda rows: _ForwardArray(rows.dtype, rows.ndim))
lower_builtin(from_the_start, types.Array)(lambda context, builder, signature, arguments: arguments[0])


@lower_builtin(operator.getitem, _ForwardArray, types.Integer)  # type: ignore[untyped-decorator]
def _lower_forward_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, index = signature.args
    unsigned = signature.replace(args=(types.Array(kind.dtype, kind.ndim, "C"), types.uintp))
    position = context.cast(builder, arguments[1], index, types.uintp)
    return context.get_function(operator.getitem, unsigned)(builder, (arguments[0], position))


def fetch_ahead(rows: Any) -> None:
    """Compiled, start bringing an array into the processor's cache."""


type_callable(fetch_ahead)(lambda context: lambda rows: types.none)


@lower_builtin(fetch_ahead, types.Array)  # type: ignore[untyped-decorator]
def _lower_fetch_ahead(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    rows, word = context.make_array(signature.args[0])(context, builder, arguments[0]), cgutils.int32_t
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
    prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    size = builder.mul(rows.nitems, rows.itemsize)
    with cgutils.for_range_slice(builder, size.type(0), size, size.type(64)) as (offset, _):
        address = builder.gep(builder.bitcast(rows.data, cgutils.voidptr_t), [offset])
        builder.call(prefetch, [address, word(0), word(2), word(1)])  # Data to read, into the second level.
    return context.get_dummy_value()
