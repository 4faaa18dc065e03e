"""Numba's typing context, made to remember its answers.

Numba works out the type of `a + b` anew, from a list of candidates, in each round of type inference and
again when it writes the IR. A game asks the same few hundred questions over and over.
"""

import copy
import operator
from difflib import get_close_matches
from types import BuiltinFunctionType, FunctionType
from typing import Any

from numba import types
from numba.core.errors import TypingError
from numba.core.typing.context import Context
from numba.core.typing.templates import signature
from numba.extending import lower_builtin, models, register_model

_NUMBERS = types.integer_domain | types.real_domain
_contexts: dict[str, "_Typing"] = {}


def remembering(stock: Any, flags: Any) -> Any:
    """A context that knows all that `stock` does. Callees inherit `flags`, so each set has its own."""
    if (key := spelt(flags)) not in _contexts:
        context = _contexts[key] = copy.copy(stock)
        context.__class__, context.calls, context.functions = _Typing, {}, {}
    return _contexts[key]


def spelt(flags: Any) -> str:
    """Text that tells one set of compiler flags from another, in any process."""
    return repr(sorted(flags._values.items()))


def forget_answers() -> None:
    """Forget which compiled rule each call led to."""
    _contexts.clear()


class _Typing(Context):
    calls: dict[Any, tuple[Any, Any]]
    functions: dict[Any, Any]

    def resolve_value_type(self, val: Any) -> Any:
        """The type of a constant. That of a function remembers its calls."""
        known = self._lookup_global(val) if isinstance(val, FunctionType | BuiltinFunctionType) else None
        if known not in self.functions:
            found = super().resolve_value_type(val)
            ours = _Function(found.templates) if type(found) is types.Function else found
            if found is not known or known is None:
                return ours
            self.functions[known] = ours
        return self.functions[known]

    def resolve_function_type(self, func: Any, args: Any, kws: Any) -> Any:
        """The signature of a call. One that was seen before needs no search."""
        if isinstance(func, _Function) and not kws and (func, *args) in self.calls:
            return func.get_call_type(self, args, kws)
        return super().resolve_function_type(func, args, kws)

    def resolve_getattr(self, typ: Any, attr: str) -> Any:
        """The type of an attribute. Numba's own gives a bare KeyError for a field that a record lacks."""
        if isinstance(typ, types.Record) and attr in typ.fields:
            return typ.typeof(attr)
        try:
            return super().resolve_getattr(typ, attr)
        except KeyError:
            raise _no_such_field(typ, attr) from None

    def resolve_setattr(self, target: Any, attr: str, value: Any) -> Any:
        """The signature of an assignment to an attribute, with the same message."""
        self.resolve_getattr(target, attr)
        return super().resolve_setattr(target, attr, value)


def _no_such_field(record: Any, name: str) -> Exception:
    fields = list(getattr(record, "fields", ()))
    near = get_close_matches(name, fields, 1)
    hint = f"Did you mean {near[0]!r}?" if near else f"Its fields are: {', '.join(fields)}."
    return TypingError(f"The record has no field {name!r}. {hint}")


class _Function(types.Function):
    _impl_keys: dict[Any, Any]

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        """The signature of a call with arguments of these types."""
        if not isinstance(context, _Typing):
            return super().get_call_type(context, args, kws)
        key = (self, *args, *dict(kws).items())
        if (answer := context.calls.get(key)) is None:
            answer = None if kws else _built_in(context, self.typing_key, args)
            if answer is None:
                found: Any = super().get_call_type(context, args, kws)
                answer = found, self._impl_keys[found.args]
            context.calls[key] = answer
        found, self._impl_keys[answer[0].args] = answer
        return found


register_model(_Function)(models.OpaqueModel)


def _built_in(context: Any, function: Any, args: Any) -> tuple[Any, Any] | None:
    """The signature and the lowering of a call for which Numba would compile a function of its own."""
    kinds = [types.unliteral(kind) for kind in args]
    if function in (min, max) and len(kinds) == 2 and all(kind in _NUMBERS for kind in kinds):
        return signature(context.unify_types(*kinds), *kinds), _least if function is min else _greatest
    if function is int and len(kinds) == 1 and kinds[0] in _NUMBERS | {types.boolean}:
        return signature(kinds[0] if kinds[0] in types.integer_domain else types.intp, *kinds), _converted
    return None


def _least(context: Any, builder: Any, call: Any, args: Any) -> Any:
    return _second_if(operator.lt, context, builder, call, args)


def _greatest(context: Any, builder: Any, call: Any, args: Any) -> Any:
    return _second_if(operator.gt, context, builder, call, args)


def _second_if(beats: Any, context: Any, builder: Any, call: Any, args: Any) -> Any:
    kind = call.return_type
    first, second = (context.cast(builder, *given, kind) for given in zip(args, call.args, strict=True))
    compare = context.get_function(beats, signature(types.boolean, kind, kind))
    return builder.select(compare(builder, (second, first)), second, first)


def _converted(context: Any, builder: Any, call: Any, args: Any) -> Any:
    return context.cast(builder, args[0], call.args[0], call.return_type)


for _lowering in (_least, _greatest, _converted):
    lower_builtin(_lowering, types.VarArg(types.Any))(_lowering)
