"""Teaches Numba our record classes and enums. Nothing here is a rule of any game."""

from typing import Any

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.imputils import lower_builtin
from numba.core.typing.typeof import typeof_impl
from numba.extending import models, register_model, type_callable

from .records import KindType, RecordType, clear, copy_into, dtype_of, prefetch, scratch

_ALIGNMENT = 8
_CACHE_LINE = 64


class _KindClass(types.IntEnumClass):
    """Numba's own enum members can neither index an array nor share a variable with an integer."""

    @property
    def member_type(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        return types.int64


register_model(_KindClass)(models.OpaqueModel)
typeof_impl.register(KindType)(lambda kind, _: _KindClass(kind, types.int64))
typeof_impl.register(RecordType)(lambda kind, _: types.TypeRef(from_dtype(dtype_of(kind))))

type_callable(scratch)(lambda _: lambda kind: kind.instance_type)
type_callable(clear)(lambda _: lambda record: types.none)
type_callable(prefetch)(lambda _: lambda record, start, stop: types.none)
type_callable(copy_into)(lambda _: lambda target, source: types.none if target == source else None)


@lower_builtin(scratch, types.TypeRef)
def _scratch(context: Any, builder: Any, signature: Any, _: Any) -> Any:
    with builder.goto_entry_block():
        record = builder.alloca(context.get_data_type(signature.return_type))
    record.align = _ALIGNMENT
    cgutils.memset(builder, record, cgutils.intp_t(signature.return_type.size), 0)
    return record


@lower_builtin(clear, types.Record)
def _clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], cgutils.intp_t(signature.args[0].size), 0)
    return context.get_dummy_value()


@lower_builtin(copy_into, types.Record, types.Record)
def _copy_into(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memmove(builder, args[0], args[1], cgutils.intp_t(signature.args[0].size), 1)
    return context.get_dummy_value()


@lower_builtin(prefetch, types.Record, types.Integer, types.Integer)
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    record, start, stop = args
    hint_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    hint = cgutils.get_or_insert_function(builder.module, hint_type, "llvm.prefetch.p0")
    for_reading_data = [cgutils.int32_t(flag) for flag in (0, 3, 1)]
    with cgutils.for_range_slice(builder, start, stop, cgutils.intp_t(_CACHE_LINE)) as (offset, _):
        builder.call(
            hint, [cgutils.pointer_add(builder, record, offset, cgutils.voidptr_t), *for_reading_data]
        )
    return context.get_dummy_value()
