"""Teaches Numba our record classes and enums, and the machine code of the functions that are no rules.

It uses Numba's extension API, on our own types and functions only. Those functions must also run as Python,
which an `@intrinsic` cannot, and an `@overload` would compile a wrapper for every record class. So each has a
`type_callable`, which gives the type of its result, and a `lower_builtin`, which writes its LLVM IR.
"""

from typing import Any

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable, typeof_impl

from ..records import KindType, RecordType, clear, copy_into, dtype_of, scratch
from .atomics import load_now
from .bits import bits_where, ones_above, ones_below, subtract_where
from .prefetch import prefetch, prefetch_head, prefetch_through
from .vectors import BLOCK, sum_rows

_ALIGNMENT = 8
_CACHE_LINE = 64
_BYTES, _BITS = ir.VectorType(ir.IntType(8), 64), ir.VectorType(ir.IntType(1), 64)
_FLOATS = ir.VectorType(ir.FloatType(), BLOCK)


class _KindClass(types.IntEnumClass):
    """Numba's type for a `Kind` class, whose members are plain integers.

    Numba's own enum members can neither index an array nor share a variable with an integer.
    """

    @property
    def member_type(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        """The type of each member."""
        return types.int64


register_model(_KindClass)(models.OpaqueModel)
typeof_impl.register(KindType)(lambda kind, _: _KindClass(kind, types.int64))
typeof_impl.register(RecordType)(lambda kind, _: types.TypeRef(from_dtype(dtype_of(kind))))

type_callable(scratch)(lambda _: lambda kind: kind.instance_type)
type_callable(clear)(lambda _: lambda record: types.none)
type_callable(prefetch)(lambda _: lambda part, start=None, stop=None: types.none)
type_callable(prefetch_through)(lambda _: lambda first, last: types.none)
type_callable(prefetch_head)(lambda _: lambda record, size: types.none)
type_callable(copy_into)(lambda _: lambda target, source: types.none if target == source else None)
type_callable(bits_where)(lambda _: lambda values, start, value: types.uint64)
type_callable(subtract_where)(lambda _: lambda values, start, bits, amount: types.none)
type_callable(ones_above)(lambda _: lambda word, place: types.int64)
type_callable(ones_below)(lambda _: lambda word, place: types.int64)
type_callable(load_now)(lambda _: lambda numbers, index: types.int64)
type_callable(sum_rows)(lambda _: lambda sums, table, places, factors, count: types.none)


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


def _items(context: Any, builder: Any, kind: Any, part: Any) -> tuple[Any, Any, Any]:
    """The address, the item size and the number of items of an array, or of a record as one item."""
    if isinstance(kind, types.Record):
        return part, cgutils.intp_t(kind.size), cgutils.intp_t(1)
    array = context.make_array(kind)(context, builder, part)
    return array.data, array.itemsize, array.nitems


def _hint(builder: Any, address: Any, offset: Any) -> None:
    hint_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    hint = cgutils.get_or_insert_function(builder.module, hint_type, "llvm.prefetch.p0")
    # To the second-level cache: at 10,000 envs, that is a fifth quicker than to the first.
    for_reading_data = [cgutils.int32_t(flag) for flag in (0, 2, 1)]
    builder.call(hint, [cgutils.pointer_add(builder, address, offset, cgutils.voidptr_t), *for_reading_data])


def _hint_range(builder: Any, address: Any, start: Any, stop: Any) -> None:
    with cgutils.for_range_slice(builder, start, stop, cgutils.intp_t(_CACHE_LINE)) as (offset, _):
        _hint(builder, address, offset)


@lower_builtin(prefetch, types.Record)
@lower_builtin(prefetch, types.Array)
@lower_builtin(prefetch, types.Array, types.Integer)
@lower_builtin(prefetch, types.Array, types.Integer, types.Integer)
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address, size, count = _items(context, builder, signature.args[0], args[0])
    given = zip(args[1:], signature.args[1:], strict=True)
    indices = [context.cast(builder, index, kind, types.intp) for index, kind in given]
    offsets = [builder.mul(index, size) for index in indices or (cgutils.intp_t(0), count)]
    if len(offsets) == 1:
        _hint(builder, address, *offsets)
    else:
        _hint_range(builder, address, *offsets)
    return context.get_dummy_value()


@lower_builtin(prefetch_through, types.Any, types.Any)
def _prefetch_through(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    first, _, _ = _items(context, builder, signature.args[0], args[0])
    last, size, count = _items(context, builder, signature.args[1], args[1])
    between = builder.sub(builder.ptrtoint(last, cgutils.intp_t), builder.ptrtoint(first, cgutils.intp_t))
    stop = builder.add(between, builder.mul(size, count))
    _hint_range(builder, first, cgutils.intp_t(0), stop)
    _hint(builder, first, builder.sub(stop, cgutils.intp_t(1)))  # It may reach into one more cache line.
    return context.get_dummy_value()


@lower_builtin(prefetch_head, types.Record, types.Integer)
def _prefetch_head(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    _hint_range(builder, args[0], cgutils.intp_t(0), args[1])
    return context.get_dummy_value()


def _bytes_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """A pointer to the 64 bytes of an array that start at an index."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _BYTES.as_pointer())


def _in_every_lane(builder: Any, vector: Any, value: Any) -> Any:
    first = builder.insert_element(vector(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, vector.count)(None))


def _in_every_byte(builder: Any, value: Any) -> Any:
    return _in_every_lane(builder, _BYTES, builder.trunc(value, _BYTES.element))


@lower_builtin(bits_where, types.Array, types.Integer, types.Integer)
def _bits_where(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    values = builder.load(_bytes_at(context, builder, signature, args), align=1)
    return builder.bitcast(
        builder.icmp_signed("==", values, _in_every_byte(builder, args[2])), ir.IntType(64)
    )


@lower_builtin(subtract_where, types.Array, types.Integer, types.Integer, types.Integer)
def _subtract_where(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    place = _bytes_at(context, builder, signature, args)
    amounts = builder.select(builder.bitcast(args[2], _BITS), _in_every_byte(builder, args[3]), _BYTES(None))
    builder.store(builder.sub(builder.load(place, align=1), amounts), place, align=1)
    return context.get_dummy_value()


@lower_builtin(ones_above, types.uint64, types.Integer)
def _ones_above(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    rest = builder.lshr(builder.lshr(*args), args[1].type(1))
    return builder.cttz(builder.not_(rest), cgutils.false_bit)


@lower_builtin(ones_below, types.uint64, types.Integer)
def _ones_below(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    rest = builder.shl(args[0], builder.sub(args[1].type(64), args[1]))
    return builder.ctlz(builder.not_(rest), cgutils.false_bit)


@lower_builtin(load_now, types.int64[::1], types.Integer)
def _load_now(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    numbers = _items(context, builder, signature.args[0], args[0])[0]
    return builder.load_atomic(builder.gep(numbers, [args[1]]), "acquire", 8)


_REALS = types.float32[::1]


@lower_builtin(sum_rows, _REALS, _REALS, types.int32[::1], _REALS, types.int64)
def _sum_rows(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    arrays = zip(signature.args[:4], args[:4], strict=True)
    sums, table, places, factors = (_items(context, builder, *array)[0] for array in arrays)

    def block(address: Any) -> Any:
        return builder.bitcast(address, _FLOATS.as_pointer())

    total = cgutils.alloca_once_value(builder, builder.load(block(table), align=4))
    with cgutils.for_range(builder, args[4]) as loop:
        place, factor = (builder.load(builder.gep(each, [loop.index])) for each in (places, factors))
        row = builder.load(block(builder.gep(table, [place])), align=4)
        builder.store(
            builder.fadd(builder.load(total), builder.fmul(row, _in_every_lane(builder, _FLOATS, factor))),
            total,
        )
    builder.store(builder.load(total), block(sums), align=4)
    return context.get_dummy_value()
