"""Has Numba optimise and assemble a kernel once, with all its rules, as a C compiler would.

Left alone, Numba does both for every rule, together with all that it calls, and again at each level above.
"""

from collections.abc import Iterable
from graphlib import TopologicalSorter
from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class RuleCompiler(Compiler):
    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        super().__init__(typing, target, _RuleLibrary(target.codegen(), "rule"), *rest)

    def define_pipelines(self) -> Any:
        """Inlining is asked for this late so that callees do not inherit it, and are not compiled twice."""
        state: Any = self.state
        state.flags.forceinline = vars(state.func_id.func).get("rule") == "hot"
        return super().define_pipelines()


class _RuleLibrary(JITCodeLibrary):
    """Holds one rule's IR. It is never run, only linked into what is."""

    _whole: Any = None

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen

    def finalize(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _get_module_for_linking(self) -> Any:
        if self._whole is None:
            self._whole = _own_module(self).clone()
            # Callers come first, since the linker leaves out what nothing has asked for yet.
            for library in reversed(list(TopologicalSorter(_callees(self, {})).static_order())[:-1]):
                self._whole.link_in(_own_module(library), preserve=True)
        return self._whole


def _own_module(library: Any) -> Any:
    return JITCodeLibrary._get_module_for_linking(library)


def _callees(library: Any, found: dict[Any, Iterable[Any]]) -> dict[Any, Iterable[Any]]:
    if isinstance(library, _RuleLibrary) and library not in found:
        found[library] = library._linking_libraries
        for callee in library._linking_libraries:
            _callees(callee, found)
    return found
