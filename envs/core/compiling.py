"""Compiles rules with Numba, behind a disk cache that is named by everything the rules reach."""

import hashlib
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from enum import EnumType
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numba
import numpy as np
import platformdirs
from numba.core import config
from numba.core.errors import TypingError
from numba.extending import register_jitable

from . import calls, linking, lowering
from .kernel_cache import KernelCache, say
from .records import RecordType, dtype_of

F = TypeVar("F", bound=Callable[..., Any])

_LIBRARIES = ("numba", "numpy", "math", "builtins")
_COMPILER = tuple(map(inspect.getsource, (calls, linking, lowering, sys.modules[__name__])))
# Only kernels are entered from Python, and wrappers for every rule would slow the compile.
_RULE_OPTIONS = {
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": linking.RuleCompiler,
}
_config: Any = config
_njit: Any = numba.njit


def rule(function: F) -> F:
    """Mark a function as callable from compiled code. From Python it stays ordinary Python.

    A rule cannot make arrays or lists, which spares all reference counting. It uses `scratch` records.
    """
    register_jitable(**_RULE_OPTIONS)(function)
    return function


def hot_rule(function: F) -> F:
    """A rule that is compiled into each of its callers, for short ones that run at every step."""
    vars(function)["hot"] = True
    return rule(function)


@rule
def unsigned(index: int) -> int:
    """For the hottest loops: an unsigned index spares an array access its test for negative ones."""
    return np.uint64(np.int64(index))  # pyright: ignore[reportReturnType]


def cache_folder() -> Path:
    return Path(os.environ.get("FREEBOOTER_CACHE") or platformdirs.user_cache_dir("freebooter"))


def kernel(function: F, name: str, *layouts: np.dtype) -> F:
    """Compile `function` at its first call, or load it. `layouts` are the records that it is passed."""
    if _config.DISABLE_JIT:
        return function
    digest = fingerprint(function, *layouts)
    # Closures of one function share a symbol name, and cached code is linked by name.
    function.__qualname__ = f"{function.__name__}_{digest}"
    folder = cache_folder() / f"{name}-{digest}"
    saved = _config.CACHE_DIR, _config.CACHE_LOCATOR_CLASSES
    _config.CACHE_DIR, _config.CACHE_LOCATOR_CLASSES = str(folder), "UserProvidedCacheLocator"
    compiled = _njit(nogil=True, _nrt=False)(function)
    try:
        compiled._cache = KernelCache(function, f"compiling {name}; later runs load it from {folder.parent}")
    except RuntimeError:
        say(f"compiling {name}, but cannot write to {folder.parent}; set FREEBOOTER_CACHE")
    finally:
        _config.CACHE_DIR, _config.CACHE_LOCATOR_CLASSES = saved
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


def fingerprint(*roots: Any) -> str:
    """A hash of the code and constants that `roots` reach.

    Numba's own cache watches one file. This reads the loaded bytecode, not files, so it is also right
    when a file changes under a running program.
    """
    settings = (sys.version, numba.__version__, np.__version__, _config.BOUNDSCHECK, int(_config.OPT))
    parts = _describe((settings, _COMPILER, roots), set())
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def _describe(value: Any, seen: set[FunctionType]) -> Iterator[str]:
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType):
        yield f"{value.__module__}.{value.__name__} {vars(value).get('hot')}"
        if value not in seen and value.__module__.partition(".")[0] not in _LIBRARIES:
            seen.add(value)
            yield from _describe((value.__code__, value.__defaults__, _reached_by(value)), seen)
    elif isinstance(value, CodeType):
        yield from _describe((value.co_code, value.co_names, value.co_varnames, value.co_consts), seen)
    elif isinstance(value, tuple):
        yield f"{getattr(value, '_fields', '')}{len(value)}"
        for element in value:
            yield from _describe(element, seen)
    elif isinstance(value, np.ndarray):
        yield repr((value.dtype, value.shape, value.tobytes()))
    elif isinstance(value, EnumType):
        yield repr(dict(value.__members__))
    elif isinstance(value, RecordType):
        yield repr(dtype_of(value))
    else:
        yield getattr(value, "__name__", None) or repr(value)


def _reached_by(function: FunctionType) -> tuple[Any, ...]:
    """The closure cells, globals and module attributes that a function names."""
    names = list(_names_in(function.__code__))
    reached = [cell.cell_contents for cell in function.__closure__ or ()]
    reached += [function.__globals__[name] for name in names if name in function.__globals__]
    modules: set[ModuleType] = set()
    for value in reached:  # Grows as it goes, for `package.module.NAME`.
        if isinstance(value, ModuleType) and value.__name__ not in _LIBRARIES and value not in modules:
            modules.add(value)
            reached += [vars(value)[name] for name in names if name in vars(value)]
    return tuple(reached)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
