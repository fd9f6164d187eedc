"""How the package is compiled with numba, and how its cache is kept fresh."""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

KERNEL_OPTIONS: Any = {
    "_nrt": False,  # Kernels allocate nothing, so reference counts would be pure cost.
    "forceinline": True,  # A third faster than leaving it to LLVM, for little more compile time.
    "error_model": "numpy",
    # Lets `vector * number` skip the number's zero imaginary part. Neither flag changes a rounding.
    "fastmath": {"nnan", "nsz"},
}
_ENTRY_OPTIONS: dict[str, Any] = {"nogil": True, "no_cfunc_wrapper": True}
_CONFIG: Any = numba.config
_QUICK_TO_COMPILE = tuple(
    f"keepaway.{name}"
    for name in (
        "observers",
        "rcss.sexp",
        "envs.tape",
        "players.command_box",
        "qsr",
        "logic",
        "policies.learned",
        "learning",
    )
)
_PACKAGE = Path(__file__).parent
_entries: set[Callable[..., Any]] = set()


_SIMULATOR = (
    "*.py",
    "sim/**/*.py",
    "players/**/*.py",
    "policies/*.py",
    "policies/soccer/*.py",
    "envs/**/*.py",
)
_changed_at: dict[Path, int] = {}


@cache
def _sources(pattern: str) -> bytes:
    paths = sorted(_PACKAGE.glob(pattern))
    _changed_at.update({path: path.stat().st_mtime_ns for path in paths if path not in _changed_at})
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()


def source_digest(*patterns: str) -> str:
    """Hash the package's files that match these glob patterns."""
    return hashlib.sha256(b"".join(map(_sources, patterns))).hexdigest()[:16]


@cache
def _is_unedited(module: str) -> bool:
    """After an edit in mid-import, the loaded modules match neither the old digest nor the new."""
    return all(path.stat().st_mtime_ns == time for path, time in _changed_at.items())


# Beside the simulator's sources, those whose kernels the entries of a folder can reach.
_MORE_SOURCES = {
    "": (),
    "rcss": ("rcss/*.py",),
    "observers": ("rcss/*.py", "observers/**/*.py"),
    "network": ("rcss/*.py", "network/**/*.py"),
    "qsr": ("qsr/*.py",),
    "logic": ("logic/kernels/*.py",),
    "policies.learned": ("qsr/*.py", "logic/kernels/*.py", "policies/learned/**/*.py"),
    "learning": ("qsr/*.py", "policies/learned/**/*.py", "learning/**/*.py"),
}
_DIGESTS = {folder: source_digest(*_SIMULATOR, *more) for folder, more in _MORE_SOURCES.items()}
SOURCE_DIGEST = _DIGESTS[""]


def kernel(function: Function) -> Function:
    """Mark a function for compiled callers. It is compiled as part of the entries that reach it."""
    return register_jitable(**KERNEL_OPTIONS)(function)


def routine(function: Function) -> Function:
    """A large kernel that is called from several places, or seldom. It is not inlined."""
    return register_jitable(**KERNEL_OPTIONS | {"forceinline": False})(function)


def pasted(function: Function) -> Function:
    """A kernel whose code is pasted into its caller before either is compiled.

    That lets it give back part of an array, which needs reference counts otherwise. And a thin wrapper
    round much code is spared a compiled copy of its own, which would take 10 to 20 MB.
    """
    return cast(Function, numba.njit(inline="always")(function))


def entry(function: Function) -> Function:
    """Compile a function that Python calls, release the GIL in it, and cache it on disk."""
    # numba's cache watches only the function's own file, but names its files after the function.
    checked = "_checked" if _CONFIG.BOUNDSCHECK else ""
    folder = next((name for name in _DIGESTS if function.__module__.startswith(f"keepaway.{name}.")), "")
    function.__qualname__ += f"_{_DIGESTS[folder]}{checked}"
    compiled: Any = numba.njit(**KERNEL_OPTIONS, **_ENTRY_OPTIONS)(function)
    with suppress(RuntimeError, FileNotFoundError):  # No folder can be written, or a source is gone.
        if compiled is not function and _is_unedited(function.__module__):
            compiled.enable_caching()
    _entries.add(compiled)
    return cast(Function, compiled)


class _CompileWatch(event.Listener):
    """Tunes LLVM while an entry compiles, and explains the pause. No setting changes a rounding.

    The switches are global, so they are put back. numba holds its compiler's lock in between.
    """

    def __init__(self) -> None:
        self._told = False
        self._saved: list[tuple[Any, Any]] = []

    def on_start(self, event: Any) -> None:
        dispatcher = event.data["dispatcher"]
        if not (self._saved or dispatcher in _entries):
            return
        self._saved.append((_CONFIG.OPT, _CONFIG.SLP_VECTORIZE))
        # What is inlined gets optimised with its caller. Doing little before that saves 50 MB.
        usual = self._saved[0][0]
        inlined = dispatcher not in _entries and dispatcher.targetoptions.get("forceinline", True)
        _CONFIG.OPT = min(usual, type(usual)(1)) if inlined else usual
        # Doing both halves of a complex number at once gains a tenth, and not unrolling loops half that.
        _CONFIG.SLP_VECTORIZE = 1
        binding.set_option("keepaway", "-unroll-runtime=false")
        is_long = len(self._saved) == 1 and not dispatcher.py_func.__module__.startswith(_QUICK_TO_COMPILE)
        if is_long and not self._told:
            self._told = True
            logging.getLogger("keepaway").warning(
                "Compiling the simulator for this machine: a minute or so, the first time only."
            )

    def on_end(self, event: Any) -> None:
        if self._saved:
            _CONFIG.OPT, _CONFIG.SLP_VECTORIZE = self._saved.pop()
            if not self._saved:
                binding.set_option("keepaway", "-unroll-runtime=true")


event.register("numba:compile", _CompileWatch())
