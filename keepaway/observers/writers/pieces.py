"""Text for many frames at once. A piece is a string that all rows share, or a column with one for each."""

from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from keepaway.observers.schema import as_column, as_texts

Piece = Any

_DIGITS = 6  # The server prints numbers as C++ does by default.
_POWERS_OF_TEN = 10.0 ** np.arange(-20, 20)


def numbers(values: NDArray[Any], decimals: int | None = None) -> Piece:
    """In the fewest digits that read back the same, after any rounding."""
    if decimals is not None:
        values = values.astype(np.float64).round(decimals)
    # Whole numbers print several times as fast, and most of a log's never change.
    if values.dtype.kind == "f" and (np.abs(values) < 2**31).all() and (values == np.trunc(values)).all():
        values = values.astype(np.int32)
    if len(values) and (values == values[0]).all():
        return as_column(values[:1]).cast(pa.string())[0].as_py()
    return as_column(values).cast(pa.string())


def significant(values: NDArray[Any]) -> Piece:
    """To six significant digits."""
    magnitude = np.searchsorted(_POWERS_OF_TEN, np.abs(values), "right") - 20
    scale = 10.0 ** np.maximum(_DIGITS - magnitude, 0)
    return numbers(np.round(values * scale) / scale)


def spelled(values: NDArray[Any], spell: Any) -> Piece:
    """For a column with few different values, each of which a function turns into text."""
    kinds, places = np.unique(values, return_inverse=True)
    texts = [spell(kind) for kind in kinds.tolist()]
    return texts[0] if len(texts) == 1 else as_texts(texts).take(as_column(places))


def spaced(*pieces: Piece) -> list[Piece]:
    """With a space ahead of each."""
    return [part for piece in pieces for part in (" ", piece)]


def joined(*pieces: Piece) -> Piece:
    merged: list[Piece] = []
    for is_shared, run in groupby(pieces, lambda piece: isinstance(piece, str)):
        alike = [*run]
        merged += ["".join(alike)] if is_shared else alike
    if len(merged) == 1:
        return merged[0]
    return pc.binary_join_element_wise(*map(_operand, [*merged, ""]))


def only(rows: NDArray[np.bool_], *pieces: Piece) -> Piece:
    """The pieces in some rows, and nothing in the others."""
    if not rows.any():
        return ""
    text = joined(*pieces)
    return text if rows.all() else pc.if_else(as_column(rows), _operand(text), _operand(""))


def as_bytes(piece: Piece, rows: int) -> Any:
    """All the rows, end to end."""
    if isinstance(piece, str):
        return piece.encode() * rows
    _, ends, data = piece.buffers()
    start, end = np.frombuffer(ends, np.int32)[[piece.offset, piece.offset + rows]]
    return memoryview(data)[start:end]


def _operand(piece: Piece) -> Any:
    return as_texts([piece])[0] if isinstance(piece, str) else piece
