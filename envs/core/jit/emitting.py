"""Writes a rule's LLVM IR as Numba does, but with far fewer instructions for what rules mostly do.

Numba copies an array's header to the stack for each item that is read, and leaves LLVM to clear that away.
Making, printing, parsing and deleting those instructions was the largest part of a compile.
"""

from functools import partial
from math import prod
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.errors import LoweringError, TypingError, new_error_context  # pyright: ignore[reportAttributeAccessIssue]
from numba.core.lowering import Lower

from .mistakes.guards import Guarded

_DATA, _SHAPE = 4, 5  # Their places in an array's header.
_COUNTER = types.range_iter64_type

# Each compiled rule's description and library, by the entry point that a call to it is resolved to.
compiled_rules: dict[Any, tuple[Any, Any]] = {}


class RuleLower(Lower):
    """Numba's lowering, for a function that has no Python environment."""

    context: Any
    builder: Any
    loc: Any

    def lower_print(self, inst: Any) -> None:
        """Lower `print`. Numba's own finds no environment, and returns with the GIL held, which hangs."""
        python = self.context.get_python_api(self.builder)
        gil = python.gil_ensure()
        for place, argument in enumerate([*inst.args, *filter(None, [inst.vararg])]):
            kind = self.typeof(argument.name)
            python.print_string(" " if place else "")
            if place in inst.consts:
                python.print_string(str(inst.consts[place]))
            elif isinstance(kind, types.StringLiteral):
                python.print_string(kind.literal_value)
            elif isinstance(kind, types.Number | types.Boolean):
                number = python.from_native_value(types.unliteral(kind), self.loadvar(argument.name))
                python.print_object(number)
                python.decref(number)
            else:
                raise TypingError(f"print cannot show {kind}", loc=self.loc)
        python.print_string("\n")
        python.gil_release(gil)


class LeanLower(RuleLower):
    """Numba's lowering, for a function with no reference counts, no `try` and no debug information."""

    flags: Any

    def init(self) -> None:
        """Get ready to lower the function."""
        super().init()
        self._counted: dict[int, tuple[Any, Any, Any]] = {}  # Each range, start and stop, by the range's id.

    def emit_environment_object(self) -> None:
        """Declare the function's Python environment, unless it is a rule's, which is never filled in."""
        if not self.flags.no_cpython_wrapper:
            super().emit_environment_object()

    def lower_block(self, block: Any) -> None:
        """Lower each statement of a block."""
        self.pre_block(block)
        for statement in block.body:
            self.loc = statement.loc
            try:
                self.lower_inst(statement)
            except Exception:
                with new_error_context(
                    "lowering at {loc}", loc=self.loc, errcls_=partial(LoweringError, loc=self.loc)
                ):
                    raise
        self.post_block(block)

    def lower_inst(self, inst: Any) -> None:
        """Lower one statement."""
        if isinstance(inst, ir.Assign):
            self.notify_loc(self.loc)
            self.storevar(self.lower_assign(self.typeof(inst.target.name), inst), inst.target.name)
        elif not (isinstance(inst, ir.SetItem | ir.StaticSetItem) and self._set_item(inst)):
            super().lower_inst(inst)

    def storevar(self, value: Any, name: str, argidx: Any = None) -> None:
        """Assign to a variable."""
        if name in self._singly_assigned_vars:
            self._blk_local_varmap[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    def alloca_lltype(self, name: str, lltype: Any, datamodel: Any = None) -> Any:
        """Room on the stack for a variable."""
        return cgutils.alloca_once(self.builder, lltype, name=name)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        """The value of an expression, as the type `resty`."""
        if expr.op == "getattr":
            record = self.typeof(expr.value.name)
            if isinstance(record, types.Record) and expr.attr in record.fields:
                return self._cast(self._field(record, expr), record.typeof(expr.attr), resty)
        elif expr.op in ("getitem", "static_getitem"):
            index = expr.index if expr.op == "getitem" else expr.index_var
            if (item := self._item(expr.value, index)) is not None:
                array = self.typeof(expr.value.name)
                value = self.context.unpack_value(self.builder, array.dtype, item, _alignment(array))
                return self._cast(value, array.dtype, resty)
        elif expr.op in ("pair_first", "pair_second"):
            pair = self.loadvar(expr.value.name)
            return self.builder.extract_value(pair, int(expr.op == "pair_second"))
        elif expr.op == "getiter" and (
            bounds := self._counted.get(id(self._blk_local_varmap.get(expr.value.name)))
        ):
            return self._start_counting(*bounds[1:])
        elif expr.op == "iternext" and self.typeof(expr.value.name) == _COUNTER:
            return self._count(self.loadvar(expr.value.name))
        return super().lower_expr(resty, expr)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        """The value of an operator. Only a constant exponent needs Numba's search for a special form."""
        if expr.static_lhs is not ir.UNDEFINED or expr.static_rhs is not ir.UNDEFINED:
            return super().lower_binop(resty, expr, op)
        typing, call = self.context.typing_context, self.fndesc.calltypes[expr]
        operands = [self._load(expr.lhs, call.args[0]), self._load(expr.rhs, call.args[1])]
        function = typing.resolve_value_type(op)
        write = self.context.get_function(function, function.get_call_type(typing, call.args, {}))
        return self._cast(write(self.builder, operands), call.return_type, resty)

    def _lower_call_normal(self, fnty: Any, expr: Any, signature: Any) -> Any:
        """Numba's own first spells out the signature, with all its records, for a log that is off."""
        if expr.target is not None or signature.recvr:
            return super()._lower_call_normal(fnty, expr, signature)
        values = self.fold_call_args(fnty, signature, expr.args, expr.vararg, expr.kws)
        function, kinds = getattr(fnty, "typing_key", None), signature.args
        if function is bool and kinds == (types.boolean,):
            return values[0]
        if function is range and kinds in ((types.int64,), (types.int64, types.int64)):
            return self._range(*[values[0].type(0), *values][-2:])
        rule = isinstance(fnty, types.Function) and compiled_rules.get(fnty.get_impl_key(signature))
        if rule and not isinstance(signature.return_type, types.Optional):
            return self._call_rule(*rule, values)
        return self.context.get_function(fnty, signature)(self.builder, values, self.loc)

    def _call_rule(self, rule: Any, library: Any, values: Any) -> Any:
        """Call a rule. Nothing is caught here, so what it raises is written straight to our caller."""
        context, builder = self.context, self.builder
        callee = builder.module.globals.get(rule.mangled_name)
        if callee is None:
            callee = context.declare_function(builder.module, rule)
            self.library.add_linking_library(library)
        with builder.goto_entry_block():
            result = builder.alloca(callee.args[0].type.pointee)
        arguments = context.get_arg_packer(rule.argtypes).as_arguments(builder, values)
        status = builder.call(callee, [result, builder.function.args[1], *arguments])
        with cgutils.if_unlikely(builder, builder.icmp_signed("!=", status, status.type(0))):
            builder.ret(status)
        return context.get_returned_value(builder, rule.restype, builder.load(result))

    def _range(self, start: Any, stop: Any) -> Any:
        """`range(start, stop)`. Its bounds are noted, so that a loop over it need not allow for any step."""
        made = cgutils.pack_struct(self.builder, [start, stop, start.type(1)])
        self._counted[id(made)] = made, start, stop
        return made

    def _start_counting(self, start: Any, stop: Any) -> Any:
        """Numba's iterator over a range: the next number, the stop, the step and how many are left."""
        builder, zero = self.builder, start.type(0)
        length = builder.sub(stop, start)
        left = builder.select(builder.icmp_signed(">", length, zero), length, zero)
        next_at, left_at = (cgutils.alloca_once_value(builder, value) for value in (start, left))
        return cgutils.pack_struct(builder, [next_at, stop, start.type(1), left_at])

    def _count(self, counter: Any) -> Any:
        """An iterator's next number, and whether there was one."""
        builder = self.builder
        next_at, step, left_at = (builder.extract_value(counter, member) for member in (0, 2, 3))
        number, left = builder.load(next_at), builder.load(left_at)
        goes_on = builder.icmp_signed(">", left, left.type(0))
        with builder.if_then(goes_on):
            builder.store(builder.sub(left, left.type(1), flags=["nsw"]), left_at)
            builder.store(builder.add(number, step), next_at)
        return cgutils.pack_struct(builder, [builder.select(goes_on, number, number.type(0)), goes_on])

    def _cast(self, value: Any, kind: Any, wanted: Any) -> Any:
        return value if kind is wanted else self.context.cast(self.builder, value, kind, wanted)

    def _load(self, variable: Any, wanted: Any) -> Any:
        return self._cast(self.loadvar(variable.name), self.typeof(variable.name), wanted)

    def _field(self, record: Any, expr: Any) -> Any:
        """A record's field. The header of an array in a record is constant, but for the address."""
        context, kind = self.context, record.typeof(expr.attr)
        is_array = isinstance(kind, types.NestedArray)
        stored = context.get_data_type(kind.dtype if is_array else kind)
        place = cgutils.get_record_member(
            self.builder, self.loadvar(expr.value.name), record.offset(expr.attr), stored
        )
        if not is_array:
            return context.unpack_value(self.builder, kind, place, _alignment(record))
        parts = [None, None, prod(kind.shape), kind.size, None, list(kind.shape), list(kind.strides)]
        return self.builder.insert_value(llvm.Constant(context.get_value_type(kind), parts), place, _DATA)

    def _set_item(self, inst: Any) -> bool:
        """Lower `array[index] = number`, and say whether the statement was that."""
        if not isinstance(self.typeof(inst.value.name), types.Number | types.Boolean):
            return False
        item = self._item(inst.target, inst.index if isinstance(inst, ir.SetItem) else inst.index_var)
        if item is None:
            return False
        self.notify_loc(self.loc)
        array, given = self.typeof(inst.target.name), self.fndesc.calltypes[inst].args[2]
        value = self._cast(self._load(inst.value, given), given, array.dtype)
        self.context.pack_value(self.builder, array.dtype, value, item, align=_alignment(array))
        return True

    def _item(self, variable: Any, index: Any) -> Any:
        """The address of one item of a contiguous array, or None if the subscript is of another sort."""
        array, builder = self.typeof(variable.name), self.builder
        unchecked = self.context.enable_boundscheck and not isinstance(self, Guarded)
        if index is None or unchecked or type(array) not in (types.Array, types.NestedArray):
            return None
        subscript: Any = self.typeof(index.name)
        many = bool(isinstance(subscript, types.BaseTuple))
        kinds = list(subscript.types) if many else [subscript]
        whole = 0 < len(kinds) == array.ndim and all(isinstance(kind, types.Integer) for kind in kinds)
        if not whole or array.layout != "C" or isinstance(array.dtype, types.Array):
            return None
        header, given, offset = self.loadvar(variable.name), self.loadvar(index.name), None
        for axis, kind in enumerate(kinds):
            if isinstance(array, types.NestedArray):
                size = cgutils.intp_t(array.shape[axis])
            else:
                size = builder.extract_value(header, [_SHAPE, axis])
            at = builder.extract_value(given, axis) if many else given
            at = self._cast(at, kind, types.intp if kind.signed else types.uintp)
            if kind.signed:
                at = builder.select(cgutils.is_neg_int(builder, at), builder.add(at, size), at)
            offset = at if offset is None else builder.add(builder.mul(offset, size), at)
        return builder.gep(builder.extract_value(header, _DATA), [offset])


def _alignment(kind: Any) -> int | None:
    return None if kind.aligned else 1
