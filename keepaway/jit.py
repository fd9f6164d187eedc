"""How the package is compiled with numba, and how its cache is kept fresh."""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import event
from numba.extending import lower_builtin, register_jitable, type_callable

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "_nrt": False,  # Kernels allocate nothing, so reference counts would be pure cost.
    "forceinline": True,  # A third faster than leaving it to LLVM, for little more compile time.
    "error_model": "numpy",
    # Lets `vector * number` skip the number's zero imaginary part. Neither flag changes a rounding.
    "fastmath": {"nnan", "nsz"},
}
_ENTRY_OPTIONS: dict[str, Any] = {"nogil": True, "no_cfunc_wrapper": True}
_PACKAGE = Path(__file__).parent
_entries: set[Callable[..., Any]] = set()


def source_digest(*patterns: str) -> str:
    """Hash the package's files that match these glob patterns."""
    digest = hashlib.sha256()
    for pattern in patterns:
        for path in sorted(_PACKAGE.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _kernel_digest() -> str:
    return source_digest("*.py", "sim/*.py", "players/*.py", "policies/*.py", "rcss/*.py", "envs/*.py")


_DIGEST_AT_IMPORT = _kernel_digest()


def kernel(function: Function) -> Function:
    """Mark a function for compiled callers. It is compiled as part of the entries that reach it."""
    return register_jitable(**_OPTIONS)(function)


def slicer(function: Function) -> Function:
    """A kernel that gives back part of an array. Without reference counts, it has to be pasted in."""
    return cast(Function, numba.njit(inline="always")(function))


def entry(function: Function) -> Function:
    """Compile a function that Python calls, release the GIL in it, and cache it on disk."""
    # numba's cache watches only the function's own file, but names its files after the function.
    checked = "_checked" if numba.config.BOUNDSCHECK else ""  # type: ignore[attr-defined]
    function.__qualname__ += f"_{_DIGEST_AT_IMPORT}{checked}"
    compiled: Any = numba.njit(**_OPTIONS, **_ENTRY_OPTIONS)(function)
    # After an edit in mid-import, the loaded modules match neither the old digest nor the new.
    if compiled is not function and _kernel_digest() == _DIGEST_AT_IMPORT:
        with suppress(RuntimeError):  # No folder can be written.
            compiled.enable_caching()
    _entries.add(compiled)
    return cast(Function, compiled)


def rarely(condition: bool) -> bool:
    """Give back a condition. Compiled, it keeps LLVM from working out a costly branch on the off chance."""
    return condition


@type_callable(rarely)
def _type_rarely(context: Any) -> Any:
    return lambda condition: numba.boolean


@lower_builtin(rarely, numba.boolean)  # type: ignore[untyped-decorator]
def _lower_rarely(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bit = arguments[0].type
    expect = builder.module.declare_intrinsic("llvm.expect", [bit], ir.FunctionType(bit, [bit, bit]))
    return builder.call(expect, [arguments[0], bit(0)])


class _CompileNotice(event.Listener):
    """Explains the pause, once a process. numba raises the event only when its cache has missed."""

    told = False

    def on_start(self, event: Any) -> None:
        if not self.told and event.data["dispatcher"] in _entries:
            self.told = True
            logging.getLogger("keepaway").warning(
                "Compiling the simulator for this machine: about half a minute, the first time only."
            )

    def on_end(self, event: Any) -> None:
        """Say nothing: the result that follows shows that the wait is over."""


event.register("numba:compile", _CompileNotice())
