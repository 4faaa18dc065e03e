"""The checks that are compiled into a user's rules: of indices, endless loops and missing results."""

import operator
import zlib
from inspect import signature
from typing import Any

import llvmlite.binding as llvm
from llvmlite.ir import ArrayType, GlobalVariable
from numba import types
from numba.core import cgutils, ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.callconv import CPUCallConv
from numba.core.cpu import CPUContext
from numba.core.errors import TypingError
from numba.core.ir_utils import get_definition, guard
from numba.core.lowering import Lower

from . import faults
from .places import mark_of

_SYMBOL = "freebooter_fault_numbers"  # Cached code finds them by name, since their address varies.
_EPISODE = f"{__name__.rsplit('.', 3)[0]}.episode"
_TEXT = (types.StringLiteral, types.UnicodeType)

llvm.add_symbol(_SYMBOL, faults.NUMBERS.ctypes.data)


class _Context(CPUContext):
    call_conv: Any = None  # Numba's own cannot be assigned to.


class _Locating(CPUCallConv):
    """Gives the rule's file and line to each of Python's own errors that it raises."""

    def __init__(self, lowering: "Guarded") -> None:
        super().__init__(lowering.context)
        self._lowering = lowering

    def return_user_exc(
        self, builder: Any, exc: Any, exc_args: Any = None, loc: Any = None, func_name: Any = None
    ) -> None:
        """Write the code that raises an error."""
        if builder is self._lowering.builder and getattr(exc, "__module__", None) == "builtins":
            exc_args = (*self._lowering.place(), faults.RAISED, faults.raised(exc, exc_args or ()))
            exc, loc = faults.PlayError, None
        super().return_user_exc(builder, exc, exc_args, loc, func_name)


class Guarded(Lower):
    """A lowering that writes a check before each statement that could go wrong unnoticed."""

    context: Any
    builder: Any
    func_ir: Any
    loc: Any

    def init(self) -> None:
        """Get ready to lower the function."""
        super().init()
        self.builder, self._rule = None, self.func_ir.func_id.func
        self._mark, context = mark_of(self._rule), self.context
        context.__class__ = _Context  # It is this lowering's own copy.
        context.call_conv = _Locating(self)
        context.error_model = type(context.error_model)(self.call_conv)
        blocks = self.func_ir.blocks
        loops = compute_cfg_from_blocks(blocks).loops().values()
        self._whiles = [loop for loop in loops if not any(blocks[loop.header].find_exprs("iternext"))]
        self._rounds: dict[int, Any] = {}

    def place(self, line: int | None = None) -> tuple[str, int]:
        """The first two arguments of a `PlayError` at a line, which by default is the one being lowered."""
        return self._mark, (line or self.loc.line) - self._rule.__code__.co_firstlineno

    def pre_block(self, block: Any) -> None:
        """Count a `while` loop's rounds, from each time that it is entered."""
        super().pre_block(block)
        blocks, builder = self.func_ir.blocks, self.builder
        for loop in self._whiles:
            if loop.header not in self._rounds:
                self._rounds[loop.header] = cgutils.alloca_once(builder, cgutils.intp_t)
            rounds = self._rounds[loop.header]
            if any(block is blocks[label] for label in loop.entries):
                builder.store(cgutils.intp_t(0), rounds)
            elif block is blocks[loop.header]:
                builder.store(count := builder.add(builder.load(rounds), cgutils.intp_t(1)), rounds)
                line = min(blocks[label].terminator.loc.line for label in loop.body)
                with cgutils.if_unlikely(
                    builder, builder.icmp_signed(">", count, count.type(faults.MOST_ROUNDS))
                ):
                    self._fail(faults.ENDLESS_LOOP, line=line)

    def lower_inst(self, inst: Any) -> None:
        """Lower one statement, after its check."""
        expr: Any = inst.value if isinstance(inst, ir.Assign) else None
        if isinstance(inst, ir.SetItem | ir.StaticSetItem):
            self._check_subscript(inst.target, inst.index if isinstance(inst, ir.SetItem) else inst.index_var)
        elif isinstance(expr, ir.Expr):
            if expr.op in ("getitem", "static_getitem"):
                self._check_subscript(expr.value, expr.index if expr.op == "getitem" else expr.index_var)
            elif expr.op == "call":
                self._check_seat(expr)
            elif expr.op == "cast":  # Of what is returned.
                self._check_result(expr.value)
            elif expr.op == "binop" and expr.fn in (operator.eq, operator.ne, operator.contains):
                self._refuse_text(expr)
        super().lower_inst(inst)

    def _fail(self, words: str, *details: Any, line: int | None = None) -> None:
        self.call_conv.return_user_exc(self.builder, faults.PlayError, (*self.place(line), words, *details))

    def _check_subscript(self, variable: Any, index: Any) -> None:
        array, builder = self.typeof(variable.name), self.builder
        if index is None or not isinstance(array, types.Array):
            return
        subscript: Any = self.typeof(index.name)
        many = bool(isinstance(subscript, types.BaseTuple))
        header = self.context.make_array(array)(self.context, builder, self.loadvar(variable.name))
        for axis, kind in enumerate(subscript.types if many else [subscript]):
            if types.unliteral(kind) in types.integer_domain:
                given, size = self.loadvar(index.name), builder.extract_value(header.shape, axis)
                at = self.context.cast(
                    builder, builder.extract_value(given, axis) if many else given, kind, types.intp
                )
                first = builder.neg(size) if kind.signed else size.type(0)  # As in Python, -1 is the last.
                items = ("rows", "columns")[axis] if array.ndim == 2 else "items"
                self._check_range(at, first, size, faults.OUT_OF_RANGE, self._name_of(variable), items)
            elif not isinstance(kind, types.SliceType):
                return

    def _name_of(self, array: Any) -> str:
        origin = guard(get_definition, self.func_ir, array)
        if isinstance(origin, ir.Expr) and origin.op == "getattr":
            return origin.attr
        name = origin.name if isinstance(origin, ir.Global | ir.FreeVar | ir.Arg) else array.unversioned_name
        return name if name.isidentifier() else "the array"

    def _check_seat(self, call: Any) -> None:
        """The rules that take an episode and a seat are shared with every game, so their caller checks."""
        callee: Any = getattr(self.typeof(call.func.name), "typing_key", None)
        if getattr(callee, "__module__", None) != _EPISODE or call.vararg:
            return
        given = signature(callee).bind(*call.args, **dict(call.kws)).arguments
        if "seat" in given and "episode" in given:
            episode, seat = given["episode"].name, given["seat"].name
            at = self.context.cast(self.builder, self.loadvar(seat), self.typeof(seat), types.intp)
            size = at.type(self.typeof(episode).typeof("endings").shape[0])
            self._check_range(at, at.type(0), size, faults.NO_SEAT, callee.__name__, "seats")

    def _check_range(self, at: Any, first: Any, size: Any, *words: str) -> None:
        builder, row = self.builder, zlib.crc32(repr((self.place(), words)).encode()) % len(faults.NUMBERS)
        outside = builder.icmp_unsigned(">=", builder.sub(at, first), builder.sub(size, first))
        with cgutils.if_unlikely(builder, outside):
            numbers = builder.module.globals.get(_SYMBOL) or GlobalVariable(
                builder.module, ArrayType(cgutils.intp_t, faults.NUMBERS.size), _SYMBOL
            )
            for column, number in enumerate((at, size)):
                builder.store(number, cgutils.gep(builder, numbers, 0, 2 * row + column))
            self._fail(*words, row)

    def _check_result(self, result: Any) -> None:
        if (wanted := vars(self._rule).get("returns")) and self.typeof(result.name) == types.none:
            with self.builder.if_then(cgutils.true_bit):
                self._fail(faults.NO_RESULT, wanted)

    def _refuse_text(self, comparison: Any) -> None:
        """Numba takes a number and a text for unequal, as in `action == "roll"`, and says nothing."""
        kinds = [self.typeof(side.name) for side in (comparison.lhs, comparison.rhs)]
        kinds = [part for kind in kinds for part in getattr(kind, "types", [kind])]
        if any(isinstance(kind, _TEXT) for kind in kinds) and any(isinstance(k, types.Number) for k in kinds):
            raise TypingError("A number is compared with unicode_type.", loc=self.loc)
