"""Marks functions as rules and compiles them into kernels.

A rule is a Python function that compiled code may call. A kernel is a compiled function that Python calls,
with all the rules that it reaches built in.
"""

import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from . import lowering  # noqa: F401  # pyright: ignore[reportUnusedImport]
from .backend import NUMBA_CONFIG, STOCK, backend
from .fingerprints import Fingerprint, fingerprint
from .mistakes.reading import refuse_foreign_chance

F = TypeVar("F", bound=Callable[..., Any])

_CHECK_SECONDS = 0.5

_factories: list[Any] = []
_fingerprints: list[Fingerprint] = []  # Of the kernels that were made since the last edit.


def rule(function: F) -> F:
    """Mark a function as callable from compiled code. From Python it stays ordinary Python.

    A rule works on numbers, tuples, records and the arrays in them, and may call other rules. It cannot make
    arrays or lists, which spares all reference counting. For room to work in, it uses a `scratch` record.

    Args:
        function: The function. The globals that it reads are compiled in as constants.

    Returns:
        The same function.
    """
    vars(function).setdefault("rule", "plain")
    backend.add_rule(function)
    return function


def hot_rule(function: F) -> F:
    """Mark a function as a `rule` that is compiled into each of its callers, which saves the cost of a call.

    Start with `rule`: the two give the same results, and the compiler already copies the smallest rules into
    their callers. Change to `hot_rule` only for a function that runs at nearly every step and has few callers
    or few lines, and keep the change only if the step rate rises. Each copy is optimised anew, so a long
    `hot_rule` with many callers slows the first compile.

    Args:
        function: A function that keeps to the limits of a `rule`.

    Returns:
        The same function.
    """
    vars(function)["rule"] = "hot"
    return rule(function)


def kernel_factory(make: F) -> F:
    """Cache the kernels that a function makes, by its arguments, until `follow_edits` finds an edit."""
    kept: Any = cache(make)
    _factories.append(kept)
    return kept


def follow_edits() -> float:
    """Forget all compiled code if a rule or a constant that it used has changed, as in a notebook.

    Returns:
        The `time.monotonic()` at which a running env should ask again. Asking takes about a millisecond.
    """
    edited = not all(reached.holds() for reached in _fingerprints)
    if edited or not (_fingerprints or STOCK):  # Before the first kernel, an edit would go unseen.
        _forget_compiled_code()
    return time.monotonic() + _CHECK_SECONDS


def _forget_compiled_code() -> None:
    backend.forget_rules()
    _fingerprints.clear()
    for factory in _factories:
        factory.cache_clear()


def kernel(function: F, name: str, *layouts: Any, checks: bool = True) -> F:
    """Turn a function into a kernel, which is compiled or loaded from the disk cache at its first call.

    Args:
        function: The entry point. It has the limits of a `rule`.
        name: What messages and the cache's folder call it.
        *layouts: The record classes and dtypes that it is passed, so that a change to one compiles it again.
        checks: Whether the user's rules that it reaches are checked as they run.

    Returns:
        The kernel, or `function` itself under `NUMBA_DISABLE_JIT=1`. A call raises `RuleError` for a mistake.
    """
    if STOCK:  # The tuned compiler looks only when it compiles, which keeps start-up short.
        refuse_foreign_chance(function)
    if NUMBA_CONFIG.DISABLE_JIT:
        return function
    follow_edits()
    checks = vars(function)["checks"] = checks or bool(NUMBA_CONFIG.BOUNDSCHECK)
    reached = fingerprint(function, checks, *layouts)
    _fingerprints.append(reached)
    # Closures of one function share a symbol name, and cached code is linked by name.
    function.__qualname__ = f"{function.__name__}_{reached.digest}"
    return backend.make_kernel(function, name, reached)
