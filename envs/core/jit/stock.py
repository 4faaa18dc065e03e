"""Compiles rules through Numba's public API alone, as a way round a fault in `tuned` and a check on it.

Episodes are the same. Kernels take longer to compile and to run, are not kept on disk, and hold the GIL.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba.extending import overload, register_jitable

from ..errors import UserError
from .fingerprints import Fingerprint
from .mistakes.places import is_users
from .notices import say


def add_rule(function: Callable[..., Any]) -> None:
    """Let compiled code call a function. A user's gets Numba's own bounds checks."""
    register_jitable(boundscheck=is_users(function))(function)


def make_kernel(function: Callable[..., Any], name: str, reached: Fingerprint) -> Any:
    """A function's compiled form, which is made at its first call."""
    say(f"compiling {name} at every run, since FREEBOOTER_STOCK_NUMBA is set")
    return numba.njit(function)


def forget_rules() -> None:
    """Refuse to go on after an edit, since no public call makes Numba compile a rule again."""
    raise UserError("A rule was edited. With FREEBOOTER_STOCK_NUMBA set, restart Python to use it.")


def address_for(kernel: Any, arguments: tuple[Any, ...]) -> int:
    """A number that stands for a kernel. Numba looks at the arguments' types itself, at each call."""
    return id(kernel)


def add_call_at(call_at: Callable[..., None]) -> None:
    """Have compiled code run `call_at` as the Python that it is."""

    def through_python(address: Any, arguments: Any) -> None:
        with numba.objmode():
            call_at(address, arguments)

    overload(call_at, strict=False)(lambda address, arguments: through_python)
