"""Open a trace or a log, whichever a path is."""

import os
from dataclasses import replace
from pathlib import Path

from keepaway.checks import InputError
from keepaway.observers.store import StoredPart, numbered_parts
from keepaway.observers.trace import Trace

Source = str | os.PathLike[str] | Trace


def load_trace(path: Source) -> Trace:
    """Open a recorded folder, or read a log: .rcg, .rcl, .kwy or .lsf, plain or gzipped."""
    if isinstance(path, Trace):
        return path
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"a trace is named by its path, not by {path!r}")
    path = Path(path).expanduser()
    if not path.exists():
        raise InputError(f"there is no file or folder {path}")
    if path.is_dir():
        return _open_parts(path, numbered_parts(path))
    return _open_parts(path, {0: path})


def _open_parts(path: Path, numbered: dict[int, Path]) -> Trace:
    if not numbered:
        raise InputError(f"{path} is not a trace: it has no part-000000.parquet. For a log, name the file")
    parts = [StoredPart(file) for file in numbered.values()]
    header = parts[0].header()
    for part in parts[1:]:
        if part.header() != header:
            raise InputError(f"{part.path} is from another recording than {parts[0].path.name}")
    if missing := max(numbered) + 1 - len(numbered):
        header = replace(
            header, notes=[*header.notes, f"{missing} of {max(numbered) + 1} parts are missing."]
        )
    return Trace(header, parts)
