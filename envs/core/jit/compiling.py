"""Compiles rules with Numba, behind a disk cache that is named by everything the rules reach."""

import inspect
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar
from weakref import WeakSet

import numba
import numpy as np
from numba.core import config
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.extending import register_jitable

from . import calls, linking, lowering
from .fingerprints import Fingerprint
from .kernel_cache import KernelCache, cache_folder, say

F = TypeVar("F", bound=Callable[..., Any])

_COMPILER = tuple(map(inspect.getsource, (calls, linking, lowering)))
# Only kernels are entered from Python, and wrappers for every rule would slow the compile.
_RULE_OPTIONS = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_KERNEL_OPTIONS = {"_nrt": False, "nogil": True}
_CHECK_SECONDS = 0.5
_config: Any = config
_njit: Any = numba.njit

_rules: WeakSet[Any] = WeakSet()
_factories: list[Any] = []
_fingerprints: list[Fingerprint] = []  # Of the kernels that were made since the last edit.


def rule(function: F) -> F:
    """Mark a function as callable from compiled code. From Python it stays ordinary Python.

    A rule cannot make arrays or lists, which spares all reference counting. It uses `scratch` records.
    """
    vars(function).setdefault("rule", "plain")
    register_jitable(pipeline_class=linking.RuleCompiler, **_RULE_OPTIONS)(function)
    _rules.add(function)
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
    """Keep the kernels that a function makes, by its arguments, until `follow_edits` finds an edit."""
    kept: Any = cache(make)
    _factories.append(kept)
    return kept


def follow_edits() -> float:
    """Forget all compiled code if a rule or a constant that it used has changed, as in a notebook.

    Returns the `time.monotonic()` at which a running env should ask again. Asking takes about a millisecond.
    """
    if not (_config.DISABLE_JIT or (_fingerprints and all(reached.holds() for reached in _fingerprints))):
        _forget_compiled_code()
    return time.monotonic() + _CHECK_SECONDS


def _forget_compiled_code() -> None:
    _fingerprints.clear()
    for factory in _factories:
        factory.cache_clear()
    # Numba keeps each rule's compiled form by the function's identity, which a reload leaves alone.
    typing: Any = cpu_target.typing_context
    for function in _rules:
        for template in getattr(typing._lookup_global(function), "templates", ()):
            template._impl_cache.clear()


def kernel(function: F, name: str, *layouts: Any) -> F:
    """Compile `function` at its first call, or load it. `layouts` are the records that it is passed."""
    if _config.DISABLE_JIT:
        return function
    follow_edits()
    reached = fingerprint(function, *layouts)
    _fingerprints.append(reached)
    # Closures of one function share a symbol name, and cached code is linked by name.
    function.__qualname__ = f"{function.__name__}_{reached.digest}"
    compiled = _njit(**_KERNEL_OPTIONS)(function)
    if reached.unknown:
        say(f"compiling {name} at every run, since an edit to {reached.unknown[0]} could not be noticed")
    else:
        try:
            compiled._cache = KernelCache(function, name, reached)
        except RuntimeError:
            say(f"compiling {name}, but cannot write to {cache_folder()}; set FREEBOOTER_CACHE")
    compiled._compile_for_args = partial(_compile_tersely, compiled._compile_for_args)
    return compiled


def _compile_tersely(compile_for: Callable[..., Any], *arguments: Any) -> Any:
    """Numba spells out every record at every level of calls, which buries a typo under pages of text."""
    try:
        return compile_for(*arguments)
    except TypingError as error:
        innermost = str(error).rpartition("Failed in nopython mode pipeline")[2].splitlines()[1:16]
        lines = [line if len(line) < 200 else f"{line[:150]}..." for line in innermost]
        raise TypingError("\n".join(["A rule cannot be compiled:", *lines])) from None


def fingerprint(*roots: Any) -> Fingerprint:
    """What `roots` reach, together with the compiler and its settings."""
    versions = (sys.version, numba.__version__, np.__version__)
    settings = (_config.BOUNDSCHECK, int(_config.OPT), repr((_RULE_OPTIONS, _KERNEL_OPTIONS)))
    return Fingerprint(versions, settings, _COMPILER, *roots)
