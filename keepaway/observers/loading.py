"""Open a trace or a log, whichever a path is."""

import logging
import os
from dataclasses import replace
from pathlib import Path

from keepaway.checks import InputError
from keepaway.observers.logs.games import read_commands, read_game
from keepaway.observers.logs.kinds import beside, kind_of
from keepaway.observers.logs.kwy import read_kwy
from keepaway.observers.logs.lsf import read_lsf
from keepaway.observers.store import StoredPart, numbered_parts
from keepaway.observers.trace import Trace

Source = str | os.PathLike[str] | Trace


def load_trace(path: Source, *, rcl: str | os.PathLike[str] | None = None) -> Trace:
    """Open a recorded folder, or read a log: .rcg, .rcl, .kwy or .lsf, plain or gzipped.

    Either of an .rcg and an .rcl brings in the other, if it is beside it under the same name. Whatever had to
    be dropped or inferred is logged as a warning, and kept in `header.notes`.

    Args:
        rcl: the commands that go with an .rcg, if they are elsewhere.
    """
    trace = read_trace(path, rcl)
    for note in trace.header.notes if trace is not path else ():
        logging.getLogger("keepaway").warning(note)
    return trace


def read_trace(path: Source, rcl: str | os.PathLike[str] | None = None) -> Trace:
    """As `load_trace`, for a caller who shows the notes itself."""
    if isinstance(path, Trace):
        return path
    path = _existing(path)
    kind = "parts" if path.is_dir() or path.suffix.lower() == ".parquet" else kind_of(path)
    if rcl is not None and (kind != "rcg" or kind_of(_existing(rcl)) != "rcl"):
        raise InputError(f"rcl names the .rcl of an .rcg, and {path} and {rcl} are not such a pair")
    if kind == "parts":
        return _open_parts(path, numbered_parts(path) if path.is_dir() else {0: path})
    if kind == "rcg":
        return read_game(path, beside(path, "rcl") if rcl is None else _existing(rcl))
    if kind == "rcl":
        return read_commands(path)
    return read_kwy(path) if kind == "kwy" else read_lsf(path)


def _existing(given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"a trace is named by its path, not by {given!r}")
    path = Path(given).expanduser()
    if not path.exists():
        raise InputError(f"there is no file or folder {path}")
    if not (path.is_file() or path.is_dir()):
        raise InputError(f"{path} is a pipe or a device; name the log's file itself, which may be gzipped")
    return path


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
