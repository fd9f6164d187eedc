"""A policy as the bytes of an .npz. docs/policy-format.md is its definition, and a change raises FORMAT."""

import hashlib
import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from keepaway import __version__
from keepaway.checks import InputError
from keepaway.policies.learned.packing import Packed, Shelf

FORMAT = 1
MOST_BYTES = 256 << 20  # Also once it is unzipped.
_MOST_ARRAYS = 20_000
_HEADER, _ARRAY = "header", "$array"


def to_bytes(packed: Packed) -> bytes:
    """The header is JSON, in which each array has left its name."""
    arrays: dict[str, Any] = {}

    def without_arrays(value: Any, name: str) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name] = value
            return {_ARRAY: name}
        if isinstance(value, dict):
            return {key: without_arrays(part, f"{name}.{key}".lstrip(".")) for key, part in value.items()}
        if isinstance(value, list | tuple):
            return [without_arrays(part, f"{name}.{at}") for at, part in enumerate(value)]
        return value

    header = json.dumps(without_arrays({"format": FORMAT, "version": __version__} | packed, ""))
    arrays[_HEADER], content = np.frombuffer(header.encode(), np.uint8), io.BytesIO()
    np.savez_compressed(content, **arrays)
    return content.getvalue()


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is not a policy: one has at most {MOST_BYTES >> 20} MB")
    return path.read_bytes()


def from_bytes(content: bytes) -> Shelf:
    """Nothing is unpickled."""
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(content), allow_pickle=False) as archive:
            members: list[zipfile.ZipInfo] = archive.zip.infolist()  # type: ignore[union-attr]
            if len(members) > _MOST_ARRAYS or sum(member.file_size for member in members) > MOST_BYTES:
                raise ValueError(f"it unzips to over {MOST_BYTES >> 20} MB or {_MOST_ARRAYS:,} arrays")
            if any(
                member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members
            ):
                raise ValueError("it is not compressed as numpy does it")
            arrays = dict(archive)
        if _HEADER not in arrays:
            raise ValueError("it has no header, so keepaway did not write it")
        # Each array is handed out once, so that a small file cannot stand for a huge policy.
        header = json.loads(
            arrays.pop(_HEADER).tobytes(),
            object_hook=lambda part: arrays.pop(part[_ARRAY], None) if _ARRAY in part else part,
        )
    except Exception as error:  # zipfile, zlib, numpy and json each have several errors of their own.
        raise InputError(" ".join(str(error).split())[:200] or type(error).__name__) from None
    shelf = Shelf(header)
    if (found := shelf.whole_number("format", 1, 10**6)) > FORMAT:
        raise InputError(f"it is of format {found}, and this release reads up to {FORMAT}; upgrade keepaway")
    return shelf
