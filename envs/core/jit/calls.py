"""Lets one kernel call another by its address.

A runner can then mix a game's driver with any bots, and none of them is compiled again for the mix.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

_UNCOMPILED: list[Callable[..., None]] = []


def address_of(function: Any, *arguments: Any) -> int:
    """Where a kernel is, for arguments of these types. It is never 0, and holds for this process only."""
    if not hasattr(function, "overloads"):
        _UNCOMPILED.append(function)
        return len(_UNCOMPILED)
    signature = tuple(map(numba.typeof, arguments))
    function.compile(signature)
    compiled = function.overloads[signature]
    return compiled.library.get_pointer_to_function(compiled.fndesc.mangled_name)


def call_at(address: int, arguments: tuple[Any, ...]) -> None:
    """Call a kernel that returns nothing. Nothing checks that the types are those given to `address_of`."""
    _UNCOMPILED[address - 1](*arguments)


type_callable(call_at)(lambda _: lambda address, arguments: types.none)


@lower_builtin(call_at, types.Integer, types.BaseTuple)
def _call_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kinds, convention = tuple(signature.args[1]), context.call_conv
    callee = builder.inttoptr(args[0], convention.get_function_type(types.none, kinds).as_pointer())
    values = cgutils.unpack_tuple(builder, args[1])
    status, _ = convention.call_function(builder, callee, types.none, kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return context.get_dummy_value()
