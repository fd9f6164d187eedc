"""Many pieces of a log's text at once, in pyarrow's arrays."""

from typing import Any

import numpy as np
import pyarrow as pa

from keepaway.observers.schema import as_column
from keepaway.rcss.sexp import Places, Text


def cut_out(text: Text, starts: Places, ends: Places) -> Any:
    """Copy spans, which must be in order and not overlap."""
    bounds = np.append(np.stack([starts, ends], axis=1), len(text)).astype(np.int64)
    buffers: Any = [None, pa.py_buffer(bounds.data), pa.py_buffer(text.data)]
    with_gaps = pa.Array.from_buffers(pa.large_string(), len(bounds) - 1, buffers)
    return with_gaps.take(as_column(2 * np.arange(len(starts))))


def joined_by_frame(texts: Any, own_frames: Places, frames: int) -> Any:
    """For each frame its texts end to end, or null."""
    order = np.argsort(own_frames, kind="stable")
    _, offsets, data = texts.take(as_column(order)).buffers()
    firsts = np.searchsorted(own_frames[order], np.arange(frames + 1))
    bounds = np.frombuffer(offsets, np.int64, len(order) + 1)[firsts]
    known = np.packbits(np.diff(firsts) > 0, bitorder="little")
    buffers: Any = [pa.py_buffer(known.data), pa.py_buffer(bounds.data), data]
    return pa.Array.from_buffers(pa.large_string(), frames, buffers).cast(pa.string())


def distinct(texts: Any) -> tuple[list[str], Places]:
    """The different texts in the order that they first come in, and which of them each one is."""
    encoded = texts.dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy().astype(np.int64)
