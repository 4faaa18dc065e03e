"""Quick calls of a kernel: by its address from another kernel, and past Numba's dispatch from Python.

A runner can then mix a game's driver with any bots, and none of them is compiled again for the mix.
"""

from collections.abc import Callable, Hashable
from typing import Any

import numba
import numpy as np

from .backend import backend

_kernels: dict[int, Callable[..., None]] = {}
_addresses: dict[Hashable, int] = {}
_entry_points: dict[Hashable, Callable[..., Any]] = {}


def type_key(value: Any) -> Hashable:
    """A key that two values share only if Numba gives them one type. For records it is far quicker to get."""
    if isinstance(value, np.ndarray):
        flags = value.flags
        return type(value), value.dtype, value.ndim, flags.c_contiguous, flags.f_contiguous, flags.writeable
    if isinstance(value, tuple):
        return type(value), *map(type_key, value)
    return numba.typeof(value)


def entry_point(kernel: Any, *arguments: Any) -> Callable[..., Any]:
    """Call `kernel` once, and return it for further arguments of the very same types, which nothing checks.

    Telling the type of a record array takes as long as a whole step of a small game.
    """
    kernel(*arguments)
    if not hasattr(kernel, "overloads"):  # Uncompiled.
        return kernel
    if (key := (kernel, type_key(arguments))) not in _entry_points:
        _entry_points[key] = kernel.compile(tuple(map(numba.typeof, arguments)))
    return _entry_points[key]


def type_name(value: Any) -> str:
    """Numba's type for a value, as a text that is the same in every process."""
    return str(numba.typeof(value))


def address_of(function: Callable[..., None], *arguments: Any) -> int:
    """The number by which `call_at` finds a kernel.

    Args:
        function: A kernel that returns nothing.
        *arguments: Examples of what it will be passed. Only their types matter.

    Returns:
        An address. It is never 0, and holds for this process only.
    """
    if (key := (function, type_key(arguments))) not in _addresses:
        _addresses[key] = backend.address_for(function, arguments)
        _kernels[_addresses[key]] = function
    return _addresses[key]


def call_at(address: int, arguments: tuple[Any, ...]) -> None:
    """Call a kernel from a rule or from another kernel. What it raises is passed on.

    Args:
        address: What `address_of` returned.
        arguments: The kernel's arguments.

    Raises:
        TypeError: If the call is direct, and their types are not those that `address_of` was shown.
    """
    _kernels[address](*arguments)


backend.add_call_at(call_at)
