"""Lets one kernel call another by its address.

A runner can then mix a game's driver with any bots, and none of them is compiled again for the mix.
"""

from collections.abc import Callable, Hashable
from typing import Any

from .backend import backend
from .entry import type_key

_kernels: dict[int, Callable[..., None]] = {}
_addresses: dict[Hashable, int] = {}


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
