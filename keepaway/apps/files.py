"""Checks of the files that a command is to write."""

import os
from pathlib import Path

from keepaway.checks import InputError


def check_writable(path: Path) -> None:
    """Fail ahead of a long run, not after it."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")
