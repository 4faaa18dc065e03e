"""A way into a kernel that skips Numba's look at the types of its arguments."""

from collections.abc import Callable, Hashable
from typing import Any

import numba
import numpy as np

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
