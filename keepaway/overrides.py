"""Kernels that have another version for another kind of record.

The version is chosen as the caller is compiled. So soccer shares the loop, and keepaway compiles none of it.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba.extending import overload

from keepaway.jit import KERNEL_OPTIONS, Function
from keepaway.records import DTYPES, Record

_versions: dict[Callable[..., Any], dict[type[Record], Callable[..., Any]]] = {}


def overridable(usual: Function) -> Function:
    """A kernel that others can stand in for. Called from Python, it is always itself."""
    versions = _versions[usual] = {}

    def choose(*kinds: Any) -> Callable[..., Any]:
        fitting = (own for layout, own in versions.items() if numba.from_dtype(DTYPES[layout]) in kinds)
        return next(fitting, usual)

    overload(usual, jit_options=KERNEL_OPTIONS, strict=False)(choose)
    return usual


def overrides(usual: Callable[..., Any], layout: type[Record]) -> Callable[[Function], Function]:
    """Stand in for a kernel wherever one of its arguments is a record of this layout."""

    def register(own: Function) -> Function:
        _versions[usual][layout] = own
        return own

    return register
