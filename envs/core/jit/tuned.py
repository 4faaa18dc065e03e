"""Compiles rules the quick way, which leans on private parts of Numba. Hence the cap on Numba's version.

It leaves out reference counting, optimises each kernel once (`linking`), keeps kernels on disk
(`kernel_cache`) and calls from one kernel straight into another. It does so through subclasses and options of
our own functions, so other users of Numba in the process are compiled as ever.
"""

import hashlib
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, register_jitable, type_callable

from ..errors import RuleError
from . import linking
from .fingerprints import Fingerprint
from .kernel_cache import KernelCache, cache_folder
from .linking import KernelCompiler, RuleCompiler
from .notices import say

# Only kernels are entered from Python, and wrappers for every rule would slow the compile.
_RULE_OPTIONS = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_KERNEL_OPTIONS: dict[str, Any] = {"_nrt": False, "nogil": True, "no_cfunc_wrapper": True}
_WRONG_TYPES = "A kernel was called with other types than those that its address was taken for."


def add_rule(function: Callable[..., Any]) -> None:
    """Let compiled code call a function."""
    register_jitable(pipeline_class=RuleCompiler, **_RULE_OPTIONS)(function)


def make_kernel(function: Callable[..., Any], name: str, reached: Fingerprint) -> Any:
    """A function's compiled form, which at its first call is loaded from the disk cache or made."""
    vars(function)["kernel"] = name
    compiled: Any = numba.njit(pipeline_class=KernelCompiler, **_KERNEL_OPTIONS)(function)
    for method in ("compile", "_compile_for_args"):
        setattr(compiled, method, _without_numbas_frames(getattr(compiled, method)))
    if reached.unknown:
        vars(function)["uncached"] = reached.unknown[0]
    else:
        try:
            compiled._cache = KernelCache(function, name, reached)
        except RuntimeError:
            say(f"compiling {name}, but cannot write to {cache_folder()}; set FREEBOOTER_CACHE")
    return compiled


def _without_numbas_frames(method: Callable[..., Any]) -> Callable[..., Any]:
    """One of a kernel's ways to compile itself, with a short traceback for a mistake in a rule."""

    def compile_kernel(*arguments: Any) -> Any:
        try:
            return method(*arguments)
        except RuleError as error:
            found = error.with_traceback(None)
        found.__context__ = None
        raise found

    return compile_kernel


def forget_rules() -> None:
    """Drop the rules' compiled forms, after an edit."""
    linking.forget_rules()


def address_for(kernel: Any, arguments: tuple[Any, ...]) -> int:
    """Compile a kernel for arguments of these types, and return the address of its `_entry`."""
    signature = tuple(map(numba.typeof, arguments))
    kernel.compile(signature)
    compiled = kernel.overloads[signature]
    code = compiled.library.get_pointer_to_function(compiled.fndesc.mangled_name)
    return _entry(code, _types_hash(signature)).ctypes.data


@cache  # Which also keeps the memory alive.
def _entry(code: int, types_hash: int) -> np.ndarray:
    """Two words: where a kernel's machine code is, and which types of arguments that takes."""
    return np.array([code, types_hash], np.intp)


def _types_hash(kinds: Iterable[Any]) -> int:
    """It is the same in every process, since callers are cached on disk with it."""
    names = ", ".join(str(types.unliteral(kind)) for kind in kinds)
    return int.from_bytes(hashlib.sha256(names.encode()).digest()[:7], "little")


def add_call_at(call_at: Callable[..., None]) -> None:
    """Compile `call_at` as a check of the arguments' types and a direct call."""
    type_callable(call_at)(lambda _: lambda address, arguments: types.none)
    lower_builtin(call_at, types.Integer, types.BaseTuple)(_call_at)


def _call_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kinds, convention = tuple(signature.args[1]), context.call_conv
    entry = builder.load(builder.inttoptr(args[0], ir.ArrayType(cgutils.intp_t, 2).as_pointer()))
    code, types_hash = cgutils.unpack_tuple(builder, entry)
    with cgutils.if_unlikely(builder, builder.icmp_signed("!=", types_hash, code.type(_types_hash(kinds)))):
        convention.return_user_exc(builder, TypeError, (_WRONG_TYPES,))
    callee = builder.inttoptr(code, convention.get_function_type(types.none, kinds).as_pointer())
    values = cgutils.unpack_tuple(builder, args[1])
    status, _ = convention.call_function(builder, callee, types.none, kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return context.get_dummy_value()
