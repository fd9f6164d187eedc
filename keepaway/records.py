"""Records: one annotated class gives numpy its dtype, Python its attributes and mypy its fields."""

from collections import namedtuple
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

Row = TypeVar("Row", covariant=True)

_SCALARS = {float: np.float64, int: np.int64, bool: np.bool_, complex: np.complex128}
DTYPES: dict[type, np.dtype[Any]] = {}

if TYPE_CHECKING:
    _Scalar = object
else:
    _Scalar = np.void


class Record(_Scalar):
    """Base of the record layouts. Rows come from `zeros`, and read alike in Python and in kernels.

    numpy's own `record` would do the same, at ten times the cost for each field.
    """

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        for name in hints:
            if hasattr(np.void, name):
                raise TypeError(f"the field {cls.__name__}.{name} would hide an attribute of numpy's")
            setattr(cls, name, _accessor(name))
        DTYPES[cls] = np.dtype(
            (cls, _aligned({name: np.dtype(_field(hint)) for name, hint in hints.items()}))
        )


class Rows(Protocol[Row]):
    """An array of records, or of such arrays, as a kernel uses it."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Row]: ...
    def __getitem__(self, index: int, /) -> Row: ...


@dataclass(frozen=True)
class Fixed:
    """Annotates a field that is an array of fixed length."""

    length: int
    scalar: type = np.float64


def _accessor(name: str) -> property:
    def write(row: Any, value: object) -> None:
        row[name] = value

    return property(itemgetter(name), write)


def _field(hint: Any) -> Any:
    if get_origin(hint) is Annotated:
        plain, note = get_args(hint)
        return (note.scalar, (note.length,)) if isinstance(note, Fixed) else _field(plain)
    return DTYPES.get(hint) or _SCALARS.get(hint, hint)


def _aligned(fields: dict[str, np.dtype[Any]]) -> np.dtype[np.void]:
    """Lay fields out as C would. `align` alone overlooks nested records that have a class."""
    offsets, end = [], 0
    for field in fields.values():
        offsets.append(end + -end % (8 if field.base.names else field.alignment))
        end = offsets[-1] + field.itemsize
    layout = {
        "names": [*fields],
        "formats": [*fields.values()],
        "offsets": offsets,
        "itemsize": end + -end % 8,
    }
    return np.dtype(layout, align=True)  # type: ignore[call-overload, no-any-return]


def zeros(layout: type[Record], *shape: int) -> Any:
    """Make an array of zeroed records, or with no shape a single one."""
    rows = np.zeros(shape or 1, DTYPES[layout])
    return rows if shape else rows[0]


def as_tuples(rows: Any) -> Iterator[Any]:
    """Copy flat records into named tuples of Python's numbers, which are quicker to read many times."""
    return map(_tuple_type(rows.dtype.names)._make, rows.tolist())


@cache
def _tuple_type(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", names)
