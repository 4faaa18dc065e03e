"""Fingerprints: a hash of all the code and constants that a kernel reaches, which names its cache entry.

Numba's own cache watches one file. This reads the loaded bytecode, so it is also right when a file changes
under a running program, and it can tell afterwards that a notebook has reloaded something.
"""

import hashlib
import sys
from collections.abc import Iterator
from dis import EXTENDED_ARG, opmap
from enum import Enum, EnumType
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args

import numba
import numpy as np

from ..errors import UserError
from ..records import RecordType, dtype_of
from .mistakes.places import is_users, mark_of

_LIBRARIES = ("numba", "numpy", "math", "cmath", "operator", "_operator", "builtins", "random")
_OURS = __name__.rsplit(".", 2)[0]  # Its functions that are no rules are compiled by `lowering`.
_CONSTANTS = (type(None), type(...), int, float, complex, str, bytes, slice, range, np.generic, np.dtype)
_LOAD_GLOBAL = opmap["LOAD_GLOBAL"]
# The bits of flags that each instruction keeps below the number of its name.
_ATTRIBUTE_LOADS = (
    {opmap["LOAD_ATTR"]: 1}
    if sys.version_info >= (3, 12)
    else {opmap["LOAD_ATTR"]: 0, opmap["LOAD_METHOD"]: 0}
)
_first_fields: dict[RecordType, str] = {}
# The files that decide what machine code a rule becomes.
_COMPILER_FILES = ("emitting", "linking", "lowering", "passes", "rule_cache", "tuned", "typing_memo")
_COMPILER_FILES += ("mistakes/faults", "mistakes/guards")
_COMPILER = hashlib.sha256(
    "".join((Path(__file__).parent / f"{name}.py").read_text("utf-8") for name in _COMPILER_FILES).encode()
).hexdigest()
_CONFIG: Any = numba.config  # pyright: ignore[reportPrivateImportUsage]


def fingerprint(*roots: Any) -> "Fingerprint":
    """The `Fingerprint` of all that `roots` reach, together with the compiler and its settings."""
    versions = (sys.version, numba.__version__, np.__version__)
    return Fingerprint(versions, (_CONFIG.BOUNDSCHECK, int(_CONFIG.OPT)), _COMPILER, *roots)


def takes_checks(function: Any) -> bool:
    """Whether a checked kernel checks this rule: a user's, or under `NUMBA_BOUNDSCHECK=1` any."""
    return "rule" in vars(function) and (is_users(function) or bool(_CONFIG.BOUNDSCHECK))


class Fingerprint:
    """A hash of some values and of all the code, constants and record layouts that they reach.

    Args:
        *roots: Functions, record classes, dtypes and constants.

    Attributes:
        digest: Equal digests mean equal compiled code, unless something is `unknown`.
        unknown: Values that cannot be described. Code that uses one must not be cached.
        jitted: Whether it reaches a function under Numba's own decorator, which keeps its compiled form.
        checkable: Whether it reaches a rule that `takes_checks`.
    """

    def __init__(self, *roots: Any) -> None:
        self.unknown: list[str] = []
        self.jitted = self.checkable = False
        self._codes: dict[FunctionType, tuple[CodeType, Any]] = {}
        self._bindings: dict[tuple[int, str], tuple[dict[str, Any], str, Any]] = {}
        self._cells: list[tuple[Any, Any]] = []
        self._arrays: list[tuple[np.ndarray, bytes]] = []
        self._roots = [root for root in roots if isinstance(root, FunctionType)]
        self.digest = hashlib.sha256("\n".join(self._describe(roots)).encode()).hexdigest()[:16]

    def holds(self) -> bool:
        """Whether all that was read is still as it was. It is much quicker than a new fingerprint."""
        return (
            all(f.__code__ is code and f.__defaults__ is given for f, (code, given) in self._codes.items())
            and all(names.get(name) is value for names, name, value in self._bindings.values())
            and all(cell.cell_contents is value for cell, value in self._cells)
            and all(array.tobytes() == content for array, content in self._arrays)
        )

    def _describe(self, value: Any) -> Iterator[str]:
        """Lines of text that change whenever what `value` compiles to does."""
        if hasattr(value, "py_func"):  # Numba's own decorator.
            self.jitted = True
            yield repr(sorted(value.targetoptions.items()))
            yield from self._function(value.py_func)
        elif isinstance(value, CodeType):
            parts = (value.co_code, value.co_exceptiontable, value.co_names, value.co_varnames)
            yield from self._describe((*parts, value.co_consts))
        elif isinstance(value, tuple | frozenset):
            yield f"{getattr(value, '_fields', '')}{len(value)}"
            for element in value if isinstance(value, tuple) else sorted(value, key=repr):
                yield from self._describe(element)
        elif isinstance(value, np.ndarray):
            self._arrays.append((value, value.tobytes()))
            yield repr((value.dtype, value.shape, value.tobytes()))
        elif isinstance(value, (Enum, *_CONSTANTS)):
            yield repr(value)
        elif isinstance(value, type):
            yield from self._class(value)
        elif _is_a_librarys(value):
            yield f"{getattr(value, '__module__', '')}.{getattr(value, '__name__', None) or value!r}"
        elif isinstance(value, FunctionType) and self._is_compiled_as_written(value):
            yield from self._function(value)
        else:
            self.unknown.append(getattr(value, "__name__", type(value).__name__))
            yield self.unknown[-1]

    def _is_compiled_as_written(self, function: FunctionType) -> bool:
        """Whether its own code is what runs. Any other may have an `@overload` elsewhere."""
        return "rule" in vars(function) or function in self._roots or function.__module__.startswith(_OURS)

    def _class(self, kind: type) -> Iterator[str]:
        if isinstance(kind, EnumType):
            yield repr(dict(kind.__members__))
        elif isinstance(kind, RecordType):
            self._watch_fields(kind)
            yield repr(dtype_of(kind))
        elif issubclass(kind, tuple) and hasattr(kind, "_fields"):
            self._bind(kind, "_fields")
            yield from self._describe((kind.__name__, vars(kind)["_fields"], kind.__new__.__defaults__))
        else:
            if not (_is_a_librarys(kind) or issubclass(kind, BaseException)):
                self.unknown.append(kind.__name__)
            yield f"{kind.__module__}.{kind.__name__}"

    def _watch_fields(self, hint: Any) -> None:
        """Refuse a record class that a reload changed in place, since its arrays stay as they were."""
        if isinstance(hint, RecordType):
            fields = hint.__annotations__
            self._bind(hint, "__annotations__")
            if _first_fields.setdefault(hint, repr(fields)) != repr(fields):
                raise UserError(f"The fields of {hint.__name__} were changed. Restart Python to use them.")
        for inner in hint.__annotations__.values() if isinstance(hint, RecordType) else get_args(hint):
            self._watch_fields(inner)

    def _function(self, function: Any) -> Iterator[str]:
        yield f"{function.__name__} {vars(function).get('rule')}"
        if function in self._codes:
            yield str(list(self._codes).index(function))
            return
        code, cells = function.__code__, function.__closure__ or ()
        self._codes[function] = code, function.__defaults__
        if takes_checks(function):  # Its checks say which line failed.
            self.checkable = True
            yield f"{mark_of(function)} {vars(function).get('returns')}"
        self._cells += [(cell, cell.cell_contents) for cell in cells]
        if (
            function.__doc__ and function.__doc__ not in code.co_consts[1:]
        ):  # A docstring compiles to nothing.
            code = code.replace(co_consts=tuple(None if c is function.__doc__ else c for c in code.co_consts))
        yield from self._describe((code, function.__defaults__, *(cell.cell_contents for cell in cells)))
        if "rule" in vars(function) or function in self._roots or not function.__module__.startswith(_OURS):
            for first, *attributes in globals_in(code):
                if first in function.__globals__:
                    yield from self._describe(self._look_up(function.__globals__, first, attributes))

    def _look_up(self, names: dict[str, Any], name: str, attributes: list[str]) -> Any:
        """A global, followed through modules as in `package.module.NAME`."""
        value = names[name]
        self._bindings[id(names), name] = names, name, value
        if isinstance(value, ModuleType) and attributes and attributes[0] in vars(value):
            return self._look_up(vars(value), attributes[0], attributes[1:])
        return value

    def _bind(self, kind: type, name: str) -> None:
        names: Any = vars(kind)
        self._bindings[id(kind), name] = names, name, names.get(name)


def _is_a_librarys(value: Any) -> bool:
    """A library's own function, class or module, which its version describes."""
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0] in _LIBRARIES
    home = "numpy" if isinstance(value, np.ufunc) else getattr(value, "__module__", None) or ""
    # Numba's wrappers of a user's function, such as `@vectorize`, are not Numba's own.
    return home.partition(".")[0] in _LIBRARIES and not home.startswith(("numba.np.ufunc", "numba.core.cc"))


@lru_cache(4096)  # A rule is read again for each of its callers.
def globals_in(code: CodeType) -> list[list[str]]:
    """Each global that the code loads, with the attributes that it then takes. `dis` is ten times slower."""
    found: list[list[str]] = []
    raw, extra, following = code.co_code, 0, False
    for operation, argument in zip(raw[::2], raw[1::2], strict=True):
        if not operation:  # Padding.
            continue
        argument |= extra
        extra = argument << 8 if operation == EXTENDED_ARG else 0
        if operation == _LOAD_GLOBAL:
            found.append([code.co_names[argument >> 1]])
            following = True
        elif following and operation in _ATTRIBUTE_LOADS:
            found[-1].append(code.co_names[argument >> _ATTRIBUTE_LOADS[operation]])
        elif operation != EXTENDED_ARG:
            following = False
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return found + [names for nested in inner for names in globals_in(nested)]
