"""Has Numba optimise and assemble a kernel once, with all its rules, as a C compiler would.

Left alone, Numba does both for every rule, together with all that it calls, and again at each level above.
"""

from collections.abc import Iterable
from graphlib import TopologicalSorter
from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.errors import TypingError


class _ArgumentTypes(tuple[Any, ...]):
    """Numba spells out a function's argument types before each pass, and a state takes long to spell."""

    def __str__(self) -> str:
        return f"{len(self)} arguments"


class KernelCompiler(Compiler):
    """Numba's compiler for a kernel, with a short message for a rule that cannot be compiled."""

    def __init__(self, typing: Any, target: Any, library: Any, arguments: Any, *rest: Any) -> None:
        super().__init__(typing, target, library, _ArgumentTypes(arguments), *rest)

    def compile_extra(self, func: Any) -> Any:
        """Compile a function. Numba's own error spells out every record at every level of calls."""
        try:
            return super().compile_extra(func)
        except TypingError as error:
            innermost = str(error).rpartition("Failed in nopython mode pipeline")[2].splitlines()[1:16]
            lines = [line if len(line) < 200 else f"{line[:150]}..." for line in innermost]
            raise TypingError("\n".join(["A rule cannot be compiled:", *lines])) from None


class RuleCompiler(Compiler):
    """Numba's compiler for a rule. It stops at LLVM's IR, and leaves machine code to the kernel."""

    def __init__(self, typing: Any, target: Any, _: Any, arguments: Any, *rest: Any) -> None:
        library = _RuleLibrary(target.codegen(), "rule")
        super().__init__(typing, target, library, _ArgumentTypes(arguments), *rest)

    def define_pipelines(self) -> Any:
        """Numba's usual passes, with inlining forced for a `hot_rule`.

        It is asked for this late so that callees do not inherit it, and are not compiled twice.
        """
        state: Any = self.state
        state.flags.forceinline = vars(state.func_id.func).get("rule") == "hot"
        return super().define_pipelines()


class _RuleLibrary(JITCodeLibrary):
    """Holds one rule's IR. It is never run, only linked into what is."""

    _whole: Any = None

    @property
    def codegen(self) -> Any:
        """Numba's code generator, until the IR is complete. After that, nothing is registered with it."""
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen

    def finalize(self) -> None:
        """Close the library without optimising or assembling it."""
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        """0, since a rule has no machine code of its own."""
        self._ensure_finalized()
        return 0

    def _get_module_for_linking(self) -> Any:
        """The IR of this rule and of all that it calls, each once."""
        if self._whole is None:
            self._whole = _own_module(self).clone()
            # Callers come first, since the linker leaves out what nothing has asked for yet.
            for library in reversed(list(TopologicalSorter(_callees(self, {})).static_order())[:-1]):
                self._whole.link_in(_own_module(library), preserve=True)
        return self._whole


def _own_module(library: Any) -> Any:
    return JITCodeLibrary._get_module_for_linking(library)


def _callees(library: Any, found: dict[Any, Iterable[Any]]) -> dict[Any, Iterable[Any]]:
    """Fill `found` with the libraries that each rule's library calls, from `library` down."""
    if isinstance(library, _RuleLibrary) and library not in found:
        found[library] = library._linking_libraries
        for callee in library._linking_libraries:
            _callees(callee, found)
    return found
