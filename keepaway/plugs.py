"""Compiled functions that the loop calls by their address.

Each is compiled on its own, and only for those who use it. So a new family of policies adds nothing to the
loop's compile, and the loop is not compiled again for it.
"""

from typing import Any

import numba
from numba import types
from numba.extending import lower_builtin, type_callable

from keepaway.records import Record


class Socket(Record):
    """The addresses of a function and of the record that is its first argument. 0 if there is none."""

    function: int
    own: int


class Plug:
    """An entry with a record of its own, which it may also use as room to work in.

    A socket holds bare addresses. So keep the plug while the socket is used, and in a copy plug in anew.
    """

    def __init__(self, function: Any, own: Any, *examples: Any) -> None:
        """`examples` are arguments of the types that `call` will be given."""
        self.own, self._kept = own, list[Plug]()
        compiled = function.get_compile_result(types.none(*map(numba.typeof, (own, *examples))))
        self._function = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)

    def keeping(self, other: "Plug") -> "Plug":
        """Keep a plug that is plugged into its own record."""
        self._kept.append(other)
        return self

    def plug_into(self, socket: Socket) -> None:
        socket.function, socket.own = self._function, self.own.__array_interface__["data"][0]


def call(socket: Socket, *arguments: Any) -> None:
    """Call what is plugged in, with up to five records and arrays."""
    raise NotImplementedError("only compiled code can call by address")


type_callable(call)(lambda context: lambda socket, a, b=None, c=None, d=None, e=None: types.none)


@lower_builtin(call, types.Record, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
def _lower_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kinds, convention = signature.args, context.call_conv
    function, own = (
        context.get_getattr(kinds[0], name)(context, builder, kinds[0], arguments[0], name)
        for name in ("function", "own")
    )
    # Every record is passed as a bare pointer, so the socket's type can stand for that of the plug's own.
    values = builder.inttoptr(own, arguments[0].type), *arguments[1:]
    callee = builder.inttoptr(function, convention.get_function_type(types.none, kinds).as_pointer())
    convention.call_function(builder, callee, types.none, kinds, values)
    return context.get_dummy_value()
