"""A way into a kernel that skips Numba's look at the types of its arguments."""

from collections.abc import Callable
from typing import Any

import numba


def entry_point(kernel: Any, *arguments: Any) -> Callable[..., Any]:
    """Call `kernel` once, and return it for further arguments of the very same types, which nothing checks.

    Telling the type of a record array takes as long as a whole step of a small game.
    """
    kernel(*arguments)
    if not hasattr(kernel, "overloads"):  # Uncompiled.
        return kernel
    return kernel.compile(tuple(map(numba.typeof, arguments)))
