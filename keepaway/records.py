"""Records: one annotated class gives numpy its dtype and mypy its fields."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Protocol, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

Row = TypeVar("Row", covariant=True)

_SCALARS = {float: np.float64, int: np.int64, bool: np.bool_, complex: np.complex128}
DTYPES: dict[type, np.dtype[np.void]] = {}


class Record:
    """Base of the record layouts. They are never instantiated: rows come from `zeros`."""

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        if hidden := [name for name in hints if hasattr(np.record, name)]:
            raise TypeError(f"numpy's own attribute would hide the field {cls.__name__}.{hidden[0]}")
        DTYPES[cls] = np.dtype([(name, _field(hint)) for name, hint in hints.items()], align=True)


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


def _field(hint: Any) -> Any:
    if get_origin(hint) is Annotated:
        plain, note = get_args(hint)
        return (note.scalar, (note.length,)) if isinstance(note, Fixed) else _field(plain)
    return DTYPES[hint] if issubclass(hint, Record) else _SCALARS.get(hint, hint)


def zeros(layout: type[Record], *shape: int) -> Any:
    """Make an array of zeroed records, or with no shape a single one. Fields read as attributes of a row."""
    rows = np.zeros(shape or 1, (np.record, DTYPES[layout]))
    return rows if shape else rows[0]
