"""Eight numbers at once, for kernels that do the same sums for several players.

In Python, lanes are numpy arrays. Compiled, they are the processor's vectors, which LLVM will not use for
loops this short. A kernel that keeps to arithmetic and the functions here, with `select` for `if`, takes
lanes and single numbers alike, and rounds them alike.
"""

import operator
from collections.abc import Callable
from typing import Annotated, Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_model,
    type_callable,
)
from numpy.typing import NDArray

from keepaway.jit import KERNEL_OPTIONS
from keepaway.records import Fixed

WIDTH = 8

Lanes = Any  # WIDTH real or complex numbers. They may stand wherever one is annotated.
Column = NDArray[np.float64]
OneSet = Annotated[Column, Fixed(WIDTH)]


def load(column: Column, at: int) -> Lanes:
    """The set of lanes number `at` in a flat array."""
    return column[at * WIDTH : (at + 1) * WIDTH].copy()


def store(column: Column, at: int, values: Lanes) -> None:
    column[at * WIDTH : (at + 1) * WIDTH] = values


def spread_out(value: float) -> Lanes:
    return np.full(WIDTH, value)


def points(x: float, y: float) -> complex:
    return x + 1j * y


def select(condition: Any, if_so: float, if_not: float) -> float:
    chosen: Any = np.where(condition, if_so, if_not)
    return cast(float, chosen[()])


def table_row(table: NDArray[np.float64], index: float) -> tuple[float, float, float, float]:
    """Look up a table of four columns. The index is cut to a whole number, modulo a length that is 2**n."""
    first, second, third, fourth = table[np.int64(index) % len(table)].T
    return first, second, third, fourth


def leading_bits(value: float, dropped: int) -> float:
    """A positive number's bits as a whole number, less the last ones: a cheap kind of logarithm."""
    return cast(float, (np.float64(value).view(np.int64) >> dropped) * 1.0)


def root(value: float) -> float:
    return cast(float, np.sqrt(value))


def toward_zero(value: float) -> float:
    return cast(float, np.trunc(value))


def nearest_whole(value: float) -> float:
    """Round with ties to even, as the server does."""
    return cast(float, np.rint(value))


# The rest teaches numba the above.


class _Vector(types.Type):
    pass


class _Points(types.Type):
    pass


_NUMBERS, _FLAGS, _POINTS = _Vector("lanes"), _Vector("flag_lanes"), _Points("point_lanes")
_DOUBLE, _INDEX = ir.DoubleType(), ir.IntType(32)
_DOUBLES = ir.VectorType(_DOUBLE, WIDTH)


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        held = _DOUBLES if kind == _NUMBERS else ir.VectorType(ir.IntType(1), WIDTH)
        super().__init__(manager, kind, held)  # type: ignore[no-untyped-call]


@register_model(_Points)
class _PointsModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("real", _NUMBERS), ("imag", _NUMBERS)])  # type: ignore[no-untyped-call]


make_attribute_wrapper(_Points, "real", "real")
make_attribute_wrapper(_Points, "imag", "imag")


def _gathered(builder: Any, values: list[Any]) -> Any:
    vector = ir.VectorType(values[0].type, WIDTH)(ir.Undefined)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, _INDEX(lane))
    return vector


def _define(function: Any, arity: int, result: Any, emit: Callable[..., Any], ours: bool = True) -> None:
    """Compile a function of numbers and flags by `emit(builder, *values)`. Lanes make lanes of all.

    `result` is its type for lanes. Of Python's own functions, only the use with lanes is defined.
    """
    singles = {_NUMBERS: types.float64, _FLAGS: types.boolean, _POINTS: types.complex128}

    def result_type(*kinds: Any) -> Any:
        if not all(isinstance(kind, _Vector | types.Float | types.Integer | types.Boolean) for kind in kinds):
            return None
        return (
            result if any(isinstance(kind, _Vector) for kind in kinds) else singles[result] if ours else None
        )

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = []
        for value, kind in zip(arguments, signature.args, strict=True):
            if not isinstance(kind, _Vector | types.Boolean):
                value = context.cast(builder, value, kind, types.float64)
            spreads = signature.return_type == result and not isinstance(kind, _Vector)
            values.append(_gathered(builder, [value] * WIDTH) if spreads else value)
        return emit(builder, *values)

    typers = (lambda a: result_type(a), lambda a, b: result_type(a, b), lambda a, b, c: result_type(a, b, c))
    type_callable(function)(lambda context: typers[arity - 1])
    anything, mixed = (types.Any,) * arity, {(_Vector,) * arity, (_Vector, types.Any), (types.Any, _Vector)}
    for kinds in [anything] if ours else [kinds for kinds in mixed if len(kinds) == arity]:
        lower_builtin(function, *kinds)(lower)


def _intrinsic(name: str) -> Callable[..., Any]:
    def emit(builder: Any, value: Any) -> Any:
        suffix, kind = (
            f"v{WIDTH}f64" if value.type == _DOUBLES else "f64",
            ir.FunctionType(value.type, [value.type]),
        )
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.{suffix}"), [value]
        )

    return emit


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, one, other: builder.fcmp_ordered(sign, one, other)


def _like(value: Any, element: Any) -> Any:
    return ir.VectorType(element, WIDTH) if isinstance(value.type, ir.VectorType) else element


def _emit_leading_bits(builder: Any, value: Any, dropped: Any) -> Any:
    whole = _like(value, ir.IntType(64))
    return builder.sitofp(
        builder.lshr(builder.bitcast(value, whole), builder.fptosi(dropped, whole)), value.type
    )


_Builder = ir.IRBuilder
for _function, _emit in (
    (operator.add, _Builder.fadd),
    (operator.sub, _Builder.fsub),
    (operator.mul, _Builder.fmul),
    (operator.truediv, _Builder.fdiv),
):
    _define(_function, 2, _NUMBERS, _emit, ours=False)
for _function, _sign in ((operator.lt, "<"), (operator.gt, ">"), (operator.ge, ">=")):
    _define(_function, 2, _FLAGS, _comparison(_sign), ours=False)
_define(operator.xor, 2, _FLAGS, _Builder.xor, ours=False)
_define(operator.neg, 1, _NUMBERS, _Builder.fneg, ours=False)
_define(abs, 1, _NUMBERS, _intrinsic("fabs"), ours=False)
for _ours, _name in ((root, "sqrt"), (toward_zero, "trunc"), (nearest_whole, "rint")):
    _define(_ours, 1, _NUMBERS, _intrinsic(_name))
_define(select, 3, _NUMBERS, _Builder.select)
_define(leading_bits, 2, _NUMBERS, _emit_leading_bits)
_define(points, 2, _POINTS, lambda builder, *parts: cgutils.make_anonymous_struct(builder, parts))

type_callable(spread_out)(lambda context: lambda value: _NUMBERS if value == types.float64 else None)
lower_builtin(spread_out, types.Float)(
    lambda context, builder, signature, values: _gathered(builder, [*values] * WIDTH)
)
type_callable(load)(lambda context: lambda column, at: _NUMBERS)
type_callable(store)(lambda context: lambda column, at, values: types.none if values == _NUMBERS else None)
type_callable(table_row)(lambda context: lambda table, index: types.UniTuple(index, 4))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    column = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(builder.bitcast(column.data, _DOUBLES.as_pointer()), [arguments[1]])


@lower_builtin(load, types.Array, types.Integer)  # type: ignore[untyped-decorator]
def _lower_load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_address(context, builder, signature, arguments), align=8)


@lower_builtin(store, types.Array, types.Integer, _Vector)  # type: ignore[untyped-decorator]
def _lower_store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)
    return context.get_dummy_value()


@lower_builtin(table_row, types.Array, types.Any)  # type: ignore[untyped-decorator]
def _lower_table_row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Whole rows are loaded and then transposed, which is faster than a gather for each column."""
    table, index = context.make_array(signature.args[0])(context, builder, arguments[0]), arguments[1]
    last = builder.trunc(builder.sub(builder.extract_value(table.shape, 0), ir.IntType(64)(1)), _INDEX)
    wholes, rows = (
        builder.fptosi(index, _like(index, _INDEX)),
        builder.bitcast(table.data, ir.VectorType(_DOUBLE, 4).as_pointer()),
    )
    if index.type == _DOUBLE:
        start = builder.gep(rows, [builder.and_(wholes, last)])
        columns = [
            builder.load(builder.gep(builder.bitcast(start, _DOUBLE.as_pointer()), [_INDEX(n)]))
            for n in range(4)
        ]
    else:
        wholes = builder.and_(wholes, _gathered(builder, [last] * WIDTH))
        parts = [
            builder.load(builder.gep(rows, [builder.extract_element(wholes, _INDEX(lane))]), align=8)
            for lane in range(WIDTH)
        ]
        while len(parts) > 1:
            both = [*range(2 * parts[0].type.count)]
            parts = [_shuffled(builder, *pair, both) for pair in zip(parts[::2], parts[1::2], strict=True)]
        columns = [_shuffled(builder, parts[0], parts[0], [*range(n, 4 * WIDTH, 4)]) for n in range(4)]
    return context.make_tuple(builder, signature.return_type, columns)


def _shuffled(builder: Any, one: Any, other: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(one, other, ir.VectorType(_INDEX, len(order))(order))


@overload(operator.sub, jit_options=KERNEL_OPTIONS)
def _subtract_points(one, other):  # type: ignore[no-untyped-def]
    if _POINTS in (one, other):
        return lambda one, other: points(one.real - other.real, one.imag - other.imag)
    return None


@overload(operator.mul, jit_options=KERNEL_OPTIONS)
def _multiply_points(one, other):  # type: ignore[no-untyped-def]
    if _POINTS in (one, other):
        return lambda one, other: points(
            one.real * other.real - one.imag * other.imag, one.real * other.imag + one.imag * other.real
        )
    return None


@overload_method(_Points, "conjugate", jit_options=KERNEL_OPTIONS)  # type: ignore[call-arg]
def _conjugate_points(one):  # type: ignore[no-untyped-def]
    return lambda one: points(one.real, -one.imag)
