"""Whatever is written is made under a hidden name, and moved into place when it is whole."""

import gzip
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from keepaway.checks import InputError
from keepaway.observers.store import cause_of

_GZIP_LEVEL = 3  # Twice as fast as the usual 6.


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def check_free(path: Path, overwrite: bool) -> None:
    if not overwrite and os.path.lexists(path):
        raise InputError(f"{path} exists already; name another destination, or ask to overwrite it")


@contextmanager
def draft_folder(within: Path, destination: Path) -> Iterator[Path]:
    """`within` must be on the destination's file system, for a move to be atomic."""
    try:
        with TemporaryDirectory(prefix=".converting-", dir=within) as folder:
            yield Path(folder)
    except OSError as error:
        raise OSError(error.errno, f"cannot write {destination} ({cause_of(error)})") from None


@contextmanager
def new_files(paths: Sequence[Path], overwrite: bool) -> Iterator[list[Any]]:
    """Open files of one folder for bytes. The first appears last, so it never lacks the others."""
    with draft_folder(paths[0].parent, paths[0]) as folder:
        with ExitStack() as stack:
            yield [stack.enter_context(_opened(folder / path.name)) for path in paths]
        for path in paths:  # One may have appeared in the meantime.
            check_free(path, overwrite)
        for path in reversed(paths):
            (folder / path.name).replace(path)


def _opened(path: Path) -> Any:
    return gzip.GzipFile(path, "wb", _GZIP_LEVEL, mtime=0) if is_gzipped(path) else path.open("wb")
