"""The sample logs, copies of them to change, and comparisons of traces."""

import gzip
import os
from pathlib import Path

import numpy as np
import pytest

FOLDER = Path(__file__).parent / "data" / "logs"
SHARED = Path(os.environ.get("KEEPAWAY_REFERENCE_DATA", "no reference data"))
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="KEEPAWAY_REFERENCE_DATA is not set")


def text_of(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())


def copies(folder, *names, change=lambda text: text):
    """Write samples as plain files, and give the first one's path."""
    for name in names:
        (folder / name).write_bytes(change(text_of(name)))
    return folder / names[0]


def assert_same_frames(first, second, columns=None):
    if columns is None:
        assert first.columns == second.columns
    for name in columns or first.columns:
        np.testing.assert_array_equal(first[name], second[name], name)
