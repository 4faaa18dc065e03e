"""Has Numba optimise and assemble a kernel once, with all its rules, as a C compiler would.

Left alone, Numba does both for every rule, together with all that it calls, and again at each level above.
"""

import gc
import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from graphlib import TopologicalSorter
from types import SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import CodeLibrary, JITCodeLibrary
from numba.core.compiler import Compiler, compile_result
from numba.core.environment import Environment
from numba.core.errors import ForceLiteralArg, NumbaError, TypingError
from numba.core.funcdesc import PythonFunctionDescriptor, default_mangler
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.core.typing.templates import signature

from ..errors import RuleError, UserError
from . import rule_cache
from .emitting import compiled_rules
from .fingerprints import Fingerprint, fingerprint
from .mistakes.reading import refuse_foreign_chance
from .mistakes.wording import explain, explain_call, wrong_result
from .notices import Progress, say
from .passes import pipeline
from .rule_cache import RuleCode
from .typing_memo import forget_answers, remembering, spelt

_ADDRESSES = ("numba.dynamic.globals", ".numba.unresolved")  # Globals that point into this process.
_ENVIRONMENT = "NumbaEnv"  # So does one with this in its name, which Numba defines even where it is unused.

_compiled: dict[Any, Fingerprint] = {}  # The rules that Numba has in memory, and what they were then.
_running: list[Progress] = []  # Of the compile that is under way. Numba's lock lets only one be.
_failed: dict[tuple[Any, ...], RuleError] = {}  # In that compile, by the rule and its arguments' types.
_FAILURE = "Failed rule #"


def forget_rules() -> None:
    """Drop the rules' compiled forms. Numba keeps them by identity, which an edit in place leaves alone."""
    typing: Any = cpu_target.typing_context
    for function in _compiled:
        for template in getattr(typing._lookup_global(function), "templates", ()):
            template._impl_cache.clear()
    _compiled.clear()
    compiled_rules.clear()
    forget_answers()
    rule_cache.forget_loaded()


@contextmanager
def _compiling(name: str) -> Iterator[Progress]:
    """Surrounds the compile of a function. The outermost pauses the garbage collector, and shows progress."""
    if _running:
        yield _running[0]
        return
    if not all(reached.holds() for reached in _compiled.values()):
        forget_rules()  # Or a caller would be stored under its new key, with its callee's old code.
    collecting = gc.isenabled()
    gc.disable()  # Numba makes millions of objects, and keeps most of them.
    try:
        with Progress(name) as progress:
            _running.append(progress)
            yield progress
    finally:
        _running.clear()
        _failed.clear()
        if not gc.get_freeze_count():  # Count them all as old, or they would be searched three times over.
            gc.freeze()
            gc.unfreeze()
        if collecting:
            gc.enable()


class _Compiler(Compiler):
    state: Any

    def define_pipelines(self) -> Any:
        """The passes, which are run with a typing context that remembers."""
        state = self.state
        state.typingctx = state.targetctx.typing_context = remembering(state.typingctx, state.flags)
        return [pipeline(state)]


class KernelCompiler(_Compiler):
    """Numba's compiler for a kernel. It raises a `RuleError` for a rule that cannot be compiled."""

    def compile_extra(self, func: Any) -> Any:
        """Compile a function, with all the rules that it reaches."""
        refuse_foreign_chance(func)
        name, state = vars(func)["kernel"], self.state
        # Callees read the flag. The context was made without it, so Numba adds no checks of its own.
        state.flags.boundscheck = vars(func)["checks"] and fingerprint(func).checkable
        with _compiling(name):
            state.library = _KernelLibrary(state.targetctx.codegen(), func.__qualname__)
            state.library.enable_object_caching()
            try:
                compiled = super().compile_extra(func)
            except NumbaError as error:
                raise _explained(func, error) from None
        if unknown := vars(func).get("uncached"):
            say(f"compiling {name} at every run, since an edit to {unknown} could not be noticed")
        return compiled


class RuleCompiler(_Compiler):
    """Numba's compiler for a rule. It stops at LLVM's IR, and leaves machine code to the kernel."""

    def compile_extra(self, func: Any) -> Any:
        """Load a rule from the cache, or compile it and store it there."""
        with _compiling(func.__name__) as progress:
            if (call := (func, *self.state.args)) not in _failed:
                try:
                    compiled = self._load_or_compile(func, progress)
                except (UserError, ForceLiteralArg):
                    raise
                except Exception as error:
                    _failed[call] = _explained(func, error)
                else:
                    if not (wrong := wrong_result(func, compiled.signature.return_type)):
                        compiled_rules[compiled.entry_point] = compiled.fndesc, compiled.library
                        return compiled
                    _failed[call] = wrong
            # Numba may yet succeed with other types. If not, all that it passes on to the caller is text.
            raise TypingError(f"{_FAILURE}{list(_failed).index(call)}: {_failed[call]}")

    def _load_or_compile(self, func: Any, progress: Progress) -> Any:
        state, caller = self.state, ConfigStack.top_or_none()
        if func not in _compiled:
            _compiled[func] = fingerprint(func)
        # A rule that reaches nothing to check is compiled once, for kernels with checks and without.
        state.flags.boundscheck = bool(caller and caller.boundscheck and _compiled[func].checkable)
        library = state.library = _RuleLibrary(state.targetctx.codegen())
        if key := self._key(func):
            state.targetctx.mangler = partial(_symbol, f"{func.__module__}.{func.__qualname__}", key)
            if code := rule_cache.load(key):
                return self._result_of(func, code)
        compiled = super().compile_extra(func)
        if compiled.library is not library:  # Numba starts anew at a `with`.
            return compiled
        library.code.result = compiled.signature.return_type
        if key and library.stand_alone():
            rule_cache.store(key, library.code)
        progress.count()
        gc.collect(0)  # What this rule left, while it is still in the processor's cache.
        return compiled

    def define_pipelines(self) -> Any:
        """The passes, with inlining forced for a `hot_rule`.

        It is asked for this late so that callees do not inherit it, and are not compiled twice.
        """
        passes = super().define_pipelines()
        self.state.flags.forceinline = _is_hot(self.state.func_id.func)
        return passes

    def _key(self, func: Any) -> str | None:
        """A hash of all that decides the rule's IR, or None if some of that cannot be described."""
        state = self.state
        reached, kinds = _compiled[func], [rule_cache.describe(kind) for kind in state.args]
        if reached.unknown or reached.jitted or None in kinds or state.flags.debuginfo or not func.__module__:
            return None
        target = (spelt(state.flags), state.targetctx.codegen().magic_tuple())
        whole = (func.__module__, func.__qualname__, reached.digest, vars(func).get("returns"), kinds, target)
        return hashlib.sha256(repr(whole).encode()).hexdigest()[:32]

    def _result_of(self, func: Any, code: RuleCode) -> Any:
        """What Numba's passes would have left for the callers of a rule."""
        state, name = self.state, func.__qualname__
        target, library, kinds = state.targetctx, state.library, tuple(state.args)
        library.hold(code)
        described = PythonFunctionDescriptor(
            native=True,
            modname=func.__module__,
            qualname=name,
            unique_name=name,
            doc="",
            typemap=None,
            restype=code.result,
            calltypes=None,
            args=func.__code__.co_varnames[: len(kinds)],
            kws=(),
            mangler=target.mangler,
            argtypes=kinds,
            inline=_is_hot(func),
        )
        entry = target.get_executable(library, described, Environment.from_fndesc(described))
        target.insert_user_function(entry, described, [library])
        return compile_result(
            typing_context=state.typingctx,
            target_context=target,
            entry_point=entry,
            library=library,
            signature=signature(code.result, *kinds),
            objectmode=False,
            lifted=(),
            fndesc=described,
        )


def _explained(function: Any, error: Exception) -> RuleError:
    """Why a function could not be compiled, which may be a mistake in a rule that it calls."""
    if passed_on := re.search(rf"{_FAILURE}(\d+)", str(error)):
        (callee, *_), inner = list(_failed.items())[int(passed_on[1])]
        return explain_call(function, error, callee, inner)
    return explain(function, error)


def _symbol(rule: str, key: str, name: str, kinds: Any, **numbered: Any) -> str:
    """Name a rule after its key, and a helper that is compiled along with it as Numba does."""
    if name.endswith(rule):
        return default_mangler(f"{name}_{key}", ())
    return default_mangler(name, kinds, **numbered)


def _is_hot(function: Any) -> bool:
    return vars(function).get("rule") == "hot"


class _Library(JITCodeLibrary):
    _final_module: Any

    def _optimize_functions(self, ll_module: Any) -> None:
        """Simplify each function by itself. Numba's own also builds its passes for each declaration."""
        codegen: Any = self._codegen
        ll_module.data_layout = codegen._data_layout
        for function in ll_module.functions:
            if not function.is_declaration:
                passes, builder = codegen._function_pass_manager()
                passes.run(function, builder)

    def _called(self) -> tuple[list[RuleCode], list[Any]]:
        """The rules that the IR calls, and the other libraries."""
        libraries = dict.fromkeys(self._linking_libraries)
        rules = [library.code for library in libraries if isinstance(library, _RuleLibrary)]
        return rules, [library for library in libraries if not isinstance(library, _RuleLibrary)]


class _KernelLibrary(_Library):
    """Holds a kernel's IR, and then its machine code."""

    def finalize(self) -> None:
        """Link in each rule once, then optimise and assemble the whole."""
        rules, others = self._called()
        self._linking_libraries = others + _link(self._final_module, rules)
        super().finalize()


class _RuleLibrary(_Library):
    """Holds one rule's IR. It is never run, only linked into what is."""

    code: RuleCode

    def __init__(self, codegen: Any) -> None:
        CodeLibrary.__init__(self, codegen, "rule")  # The usual one also parses an empty module.
        self._linking_libraries = []

    @property
    def codegen(self) -> Any:
        """Numba's code generator, until the IR is complete. After that, nothing is registered with it."""
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen

    def add_ir_module(self, ir_module: Any) -> None:
        """Take the rule's IR, and simplify it."""
        self._functions = {function.name for function in ir_module.functions if not function.is_declaration}
        self._names = list(ir_module.globals)
        for function in ir_module.functions:
            if function.name in self._functions and not function.linkage:
                function.linkage = "linkonce_odr"  # Dropped once it is inlined everywhere.
        super().add_ir_module(ir_module)

    def add_llvm_module(self, ll_module: Any) -> None:
        """Make a module the library's one and only."""
        self._optimize_functions(ll_module)
        self._final_module = ll_module

    def finalize(self) -> None:
        """Close the library without optimising or assembling it."""
        self.hold(RuleCode(self._final_module.as_bitcode(), *self._called()))

    def hold(self, code: RuleCode) -> None:
        """Close the library, with `code` as its rule."""
        self.code, self._finalized = code, True

    def stand_alone(self) -> bool:
        """Give the rule its own copy of what it calls of Numba's, whose names hold only in this process.

        Returns:
            Whether the IR can now be used by another process. If not, the rule is left as it was.
        """
        module, code = self._final_module, self.code
        for library in code.others:
            module.link_in(library._get_module_for_linking(), preserve=True)
        names = [value.name for value in module.global_variables] if code.others else self._names
        if any(name.startswith(_ADDRESSES) for name in names):
            return False
        if environments := [name for name in names if _ENVIRONMENT in name]:
            text = str(module)
            if any(text.count(name) > 1 for name in environments):  # It is used, and not only defined.
                return False
        if code.others:
            for value in (*module.functions, *module.global_variables):
                if not value.is_declaration and value.name not in self._functions:
                    value.linkage = "internal"
            code.bitcode, code.others = module.as_bitcode(), []
        return True

    def get_pointer_to_function(self, name: str) -> int:
        """0, since a rule has no machine code of its own."""
        self._ensure_finalized()
        return 0

    def _get_module_for_linking(self) -> Any:
        """The IR of this rule and of all that it calls, for a caller that is no kernel."""
        module = llvm.parse_bitcode(self.code.bitcode)
        for library in self.code.others + _link(module, self.code.callees):
            module.link_in(library._get_module_for_linking(), preserve=True)
        return module


def _link(module: Any, rules: Iterable[RuleCode]) -> list[Any]:
    """Link some rules and all their callees into a module, and return the other libraries that they need."""
    calls: dict[RuleCode, list[RuleCode]] = {}
    waiting = list(rules)
    while waiting:
        if (code := waiting.pop()) not in calls:
            calls[code] = code.callees
            waiting += code.callees
    # Callers come first, since the linker leaves out what nothing has asked for yet.
    for code in reversed(list(TopologicalSorter(calls).static_order())):
        module.link_in(llvm.parse_bitcode(code.bitcode))
    return list(dict.fromkeys(library for code in calls for library in code.others))
