"""A trace on disk: a folder of Parquet parts, each of which appears whole or not at all."""

import json
import os
import re
import sys
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from keepaway.checks import InputError
from keepaway.observers.schema import FORMAT, Header

_KEY = b"keepaway"
_PART = re.compile(r"part-(\d+)\.parquet", re.IGNORECASE)
_LOCK, _DRAFT = ".lock", ".draft-"
_NOISY = ("_x", "_y", "_vx", "_vy", "_body")
_BUFFER_BYTES = 1 << 20


def numbered_parts(folder: Path) -> dict[int, Path]:
    matches = ((_PART.fullmatch(path.name), path) for path in folder.iterdir())
    return dict(sorted((int(match[1]), path) for match, path in matches if match))


class TraceWriter:
    """It holds the folder's lock until it is closed. Any thread may call `write`."""

    def __init__(self, folder: Path, header: Header, overwrite: bool) -> None:
        self.folder, self._metadata = folder.absolute(), {_KEY: header.as_json().encode()}
        if folder.exists() and not folder.is_dir():
            raise InputError(f"cannot record to {folder}: it is a file, and a trace is a folder")
        self._is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        if not numbered_parts(folder) and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise InputError(f"cannot record to {folder}: it holds other files; name a new or empty folder")
        # The system frees the lock of a process that is killed.
        self._lock = FileLock(self.folder / _LOCK, thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"another recording is writing to {folder}") from None
        self._old_parts = [*numbered_parts(self.folder).values()]
        self._parts, self._numbering = 0, threading.Lock()
        self._process, self._spares_old = os.getpid(), False
        self._latest = deque[Path](maxlen=3)
        if self._old_parts and not overwrite:
            self._lock.release()
            raise InputError(f"{folder} holds a trace already; name another folder, or ask to overwrite it")
        for draft in self.folder.glob(f"{_DRAFT}*"):
            draft.unlink()

    def write(self, table: pa.Table) -> None:
        """Add a part. An old trace goes only when the first is ready."""
        if os.getpid() != self._process:
            raise InputError(
                f"{self.folder} is another process's recording; make each Recorder in its worker"
            )
        if self._spares_old and self._old_parts:
            return
        draft = self.folder / f"{_DRAFT}{threading.get_ident()}"
        try:
            _write_part(table.replace_schema_metadata(self._metadata), draft)
            with self._numbering:
                self._remove_old()
                self._latest.append(draft.replace(self.folder / f"part-{self._parts:06}.parquet"))
                self._parts += 1
                latest = [*self._latest]
            for part in latest:
                _free_cache(part)
        except OSError as error:
            kept = f"its {self._parts} finished part{'s' * (self._parts != 1)} can be read"
            raise OSError(error.errno, f"cannot write to {self.folder} ({cause_of(error)}); {kept}") from None
        finally:
            draft.unlink(missing_ok=True)

    def spare_old(self) -> None:
        """If an old trace is still there, write nothing in its place."""
        self._spares_old = True

    def adopt(self, parts: Sequence[Path]) -> None:
        """Move finished parts into the folder, in place of any old trace."""
        self._remove_old()
        # From the last, so that a trace whose move is interrupted tells that parts are missing.
        for part in reversed(parts):
            part.replace(self.folder / part.name)
            self._parts += 1

    def close(self) -> None:
        if os.getpid() != self._process:
            return
        self._lock.release()
        if self._is_new and not self._parts:
            with suppress(OSError):
                (self.folder / _LOCK).unlink(missing_ok=True)
                self.folder.rmdir()

    def _remove_old(self) -> None:
        while self._old_parts:
            self._old_parts.pop().unlink(missing_ok=True)


def cause_of(error: OSError) -> str:
    """In the system's words, around which pyarrow puts many of its own."""
    return os.strerror(error.errno) if error.errno else str(error)


def _free_cache(path: Path) -> None:
    """The first call sends a file on to the disk, and a later one frees its memory for the next to reuse.

    In a virtual machine, filling fresh memory can cost more than all the play.
    """
    if sys.platform == "linux":
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _write_part(table: pa.Table, path: Path) -> None:
    # Noisy numbers hardly compress, and dictionaries and statistics for them would cost more than the play.
    labels: Any = [field.name for field in table.schema if pa.types.is_dictionary(field.type)]
    codecs: Any = {name: "none" if name.endswith(_NOISY) else "lz4" for name in table.column_names}
    indexed: Any = ["episode"]
    with pa.output_stream(str(path), buffer_size=_BUFFER_BYTES) as file:
        pq.write_table(
            table,
            file,
            compression=codecs,
            use_dictionary=labels,
            write_statistics=indexed,
            write_batch_size=max(1, len(table)),
        )


class StoredPart:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._stamp = self._present_stamp()

    def _present_stamp(self) -> tuple[int, ...] | None:
        with suppress(FileNotFoundError):
            status = self.path.stat()
            return status.st_ino, status.st_size, status.st_mtime_ns
        return None

    def header(self) -> Header:
        with self._opened() as file:
            text = (file.schema_arrow.metadata or {}).get(_KEY)
            if text is None:
                raise InputError(f"{self.path} is a Parquet file, but not part of a trace")
            fields = json.loads(text)
            if fields["format"] > FORMAT:
                raise InputError(
                    f"{self.path} is of trace format {fields['format']}, from keepaway {fields['version']}; "
                    f"this version reads up to format {FORMAT}, so upgrade keepaway"
                )
            return Header(**fields)

    def column_names(self) -> list[str]:
        with self._opened() as file:
            names: list[str] = file.schema_arrow.names
            return names

    def read(self, columns: Sequence[str]) -> pa.Table:
        with self._opened() as file:
            table: pa.Table = file.read(columns, use_threads=False).select(columns)
            return table.replace_schema_metadata()

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        if self._present_stamp() != self._stamp:
            raise InputError(f"{self.path} was replaced or removed after the trace was loaded; load it again")
        with pa.OSFile(str(self.path), "rb") as source:
            try:
                yield pq.ParquetFile(source)
            except InputError:
                raise
            except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
                cause = " ".join(str(error).split())
                raise InputError(f"{self.path} is damaged, or not part of a trace: {cause}") from None
