"""The passes that take a rule from bytecode to LLVM's IR: Numba's own, less the work that rules never need.

Four of Numba's passes end by finding where each variable dies, which only generators and reference counts
need. Here they stop short of that.
"""

from functools import cache
from types import CodeType, SimpleNamespace
from typing import Any

from numba import types
from numba.core import typed_passes as typed
from numba.core import untyped_passes as untyped
from numba.core.compiler import DefaultPassBuilder
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.rewrites.registry import rewrite_registry
from numba.core.ssa import reconstruct_ssa
from numba.core.transforms import canonicalize_cfg

from .emitting import LeanLower, RuleLower
from .fingerprints import takes_checks
from .mistakes.guards import Guarded

_IDLE = {
    untyped.WithLifting,
    untyped.InlineClosureLikes,
    untyped.MakeFunctionToJitFunction,
    typed.IRLegalization,
    typed.AnnotateTypes,
    typed.DumpParforDiagnostics,
}


def pipeline(state: Any) -> Any:
    """The passes for the function in a compiler's `state`.

    One with an inner function, a `yield`, a `try` or a `with` gets all of Numba's.
    """
    code, flags = state.func_id.code, state.flags
    guarded = flags.boundscheck and takes_checks(state.func_id.func)
    has_inner = any(isinstance(constant, CodeType) for constant in code.co_consts)
    if has_inner or code.co_exceptiontable or state.func_id.is_generator or flags.debuginfo:
        passes = DefaultPassBuilder.define_nopython_pipeline(state)
        lowering = _lowering_pass(RuleLower, guarded)
        passes.passes = [(lowering if step is typed.NativeLowering else step, n) for step, n in passes.passes]
        passes.finalize()
        return passes
    return _short_pipeline(_lowering_pass(LeanLower, guarded))


@cache
def _short_pipeline(lowering: Any) -> Any:
    flags = SimpleNamespace(no_rewrites=False, enable_ssa=True, auto_parallel=SimpleNamespace(enabled=False))
    usual = DefaultPassBuilder.define_nopython_pipeline(SimpleNamespace(func_ir=None, flags=flags))
    passes = _Passes(usual.pipeline_name)
    for step, description in usual.passes:
        if step not in _IDLE:
            passes.add_pass(lowering if step is typed.NativeLowering else step, description)
    passes.finalize()
    return passes


@cache
def _lowering_pass(base: type, guarded: bool) -> Any:
    """The pass that writes LLVM's IR with one of our lowerings, and if `guarded` with its checks."""
    name = f"{'Guarded' * guarded}{base.__name__}"
    lowering = type(name, (Guarded, base), {}) if guarded else base
    step = type(name, (typed.NativeLowering,), {"_name": f"freebooter_{name}", "lowering_class": lowering})
    return register_pass(mutates_CFG=True, analysis_only=False)(step)


class _Passes(PassManager):
    def _runPass(self, index: int, pss: Any, internal_state: Any) -> None:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Run a pass, without the timers, events and checks that cost a small rule as much as the pass."""
        state, function = internal_state, internal_state.func_ir
        match pss:
            case untyped.IRProcessing():
                function.blocks = canonicalize_cfg(function.blocks)
            case untyped.GenericRewrites():
                _rewrite(state)
            case untyped.ReconstructSSA():
                _replace(state, reconstruct_ssa(function))
            case typed.PreLowerStripPhis():
                _replace(state, pss._strip_phi_nodes(function))
            case typed.NopythonRewrites() if not _has_text(state):
                pass  # It rewrites `record["field"]`, and expressions that make arrays.
            case _:
                pss.analysis = self._analysis
                pss.run_pass(state)


def _rewrite(state: Any) -> None:
    """Apply each of Numba's rewrites to each block, until it no longer matches."""
    blocks = state.func_ir.blocks
    for kind in rewrite_registry.rewrites["before-inference"]:
        rewrite = kind(state)
        for label in reversed(blocks):
            while rewrite.match(state.func_ir, blocks[label], state.typemap, state.calltypes):
                blocks[label] = rewrite.apply()


def _replace(state: Any, function: Any) -> None:
    function._definitions = build_definitions(function.blocks)
    state.func_ir = function


def _has_text(state: Any) -> bool:
    return any(isinstance(kind, types.StringLiteral) for kind in state.typemap.values())
