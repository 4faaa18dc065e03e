"""Says in plain words why a rule could not be compiled.

The compiler has already refused the rule. So nothing here can refuse a sound one: it only picks the likeliest
cause, from the rule's bytecode and from the compiler's message.
"""

import builtins
import inspect
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from enum import EnumType
from traceback import walk_tb
from types import CodeType, FunctionType, ModuleType
from typing import Any

from numba import types

from ...errors import RuleError
from ..fingerprints import globals_in
from .places import is_users, mistake, source_line
from .reading import ACTION, instructions, line_with, values_in

_CORE = __name__.rsplit(".", 3)[0]
_NO_COLLECTIONS = (
    "A rule cannot make a list, dict, set or array. Use a tuple, an Array field of the state, "
    "or scratch(SomeRecord) for room to work in."
)
_NO_TEXT = (
    "A rule cannot make, keep or compare text. Use a number, such as a member of a Kind. "
    'To debug, print takes several values: print("total", total).'
)
_NO_WALRUS = "The compiler cannot follow this `:=`. Give the variable its value on a line of its own."
_BY_INSTRUCTION = {
    r"BUILD_(LIST|SET|MAP|CONST_KEY_MAP)|(LIST|SET|MAP)_(APPEND|ADD)": _NO_COLLECTIONS,
    r"FORMAT_\w+|BUILD_STRING": _NO_TEXT,
    r"STORE_GLOBAL": "A rule cannot change a global. Keep what changes in a field of the state.",
    r"IMPORT_NAME": "A rule cannot import. Move this to the top of the file.",
}
_BY_BUILTIN = dict.fromkeys(("list", "dict", "set", "sorted"), _NO_COLLECTIONS) | dict.fromkeys(
    ("str", "repr", "format"), _NO_TEXT
)
# Each group is a type, unless it is used by its name.
_BY_MESSAGE = {
    r"no field '__call__'": "A record class cannot be called. scratch(SomeRecord) makes a record.",
    r"compiler re-entrant": "A rule cannot call itself, even by way of another. Use a loop.",
    r"Variable '(?P<name>\w+)' is not defined": "{name} is read before it is given a value.",
    r"Cannot unify (.+) and (.+?) for '": "A value is {} on one path and {} on another. Keep to one type.",
    r"Can't unify return type": "This rule returns different types on different paths. It must keep to one.",
    r"Unknown attribute '(?P<name>\w+)' of type Module": "A rule cannot use {name}: it has no compiled form.",
    r"Unknown attribute '(?P<name>\w+)' of type (.*)": "This asks {1} for {name!r}, which it lacks.",
    r"Untyped global name '(?P<name>\w+)'": "A rule cannot use {name}. It can use numbers, tuples, records, "
    "arrays and other rules.",
    r"unicode_type|Literal\[str\]": _NO_TEXT,
    r"NRT|>>> (?:zeros|ones|empty|full|array|arange|copy)(?:_like)?\(": _NO_COLLECTIONS,
    r">>> numpy_take": "This gives a whole array where one item is needed.",
    r"No definition for lowering": "A rule cannot do this with values of these types.",
    r"print cannot show (.*)": "Compiled, print shows numbers and fixed text, and not {}. "
    "With NUMBA_DISABLE_JIT=1 it shows anything.",
    r"yield in a closure": "A rule cannot use a generator expression. Write a for loop.",
    r"Invalid use of getiter with parameters \((.*)": "This loops over {}. To count, use range().",
    r"failed to unpack (.*)": "This unpacks {}, where a tuple is needed.",
    r"Invalid use of (.*) with parameters": "This calls {}, which cannot be called like that.",
    r"(?:Cannot cast|No conversion from) (.+?) to (.+)": "This gives {} where {} is needed.",
}
_BAD_CALL = (
    r"too many positional arguments|(missing a required|got an unexpected|multiple values for) [^']*'\w+'"
)
# Numba's names for types, in a designer's words.
_TYPES = {
    r"(Literal\[int\]|u?int\d|IntEnum)": "a whole number",
    r"float\d": "a float",
    r"(Literal\[bool\]|bool)": "a bool",
    r"none": "None",
    r"(Literal\[str\]|unicode_type)": "text",
    r"Record": "a record",
    r"(unaligned |readonly )*(nested)?array": "an array",
    r"\w*Tuple": "a tuple",
    r"(reflected )?list|LiteralList": "a list",
    r"Optional": "a value that may be None",
    r"Function|type\(": "a function",
}


def explain(function: Any, error: Exception) -> RuleError:
    """The error for a user, from the one that the compiler gave for a function's own code."""
    message, line = _without_source(error), line_of(function, error)
    if found := re.search(r"(?:Untyped global name|global name) '(\w+)'", message):
        outer = dict(values_in(function)).get(found[1])
        if isinstance(outer, FunctionType) and is_users(outer) and not is_users(function):
            return mistake(outer, None, f"Put @rule above {outer.__name__}, so that it can be compiled.")
    if found := re.search(r"has no field '(?!__)(\w+)'\..*", message):
        owner = re.search(rf"([\w.]+(?:\[[^][]*\][\w.]*)*)\.{found[1]}\b", source_line(function, line or 0))
        return mistake(function, line, f"{owner[1] if owner else 'The record'} {found[0]}")
    if "compiler re-entrant" in message:
        line = line_with(function.__code__, function.__name__) or line
    suspects = list(_suspects(function, message))
    if suspects:
        return mistake(function, *next((one for one in suspects if one[0] == line), suspects[0]))
    return mistake(function, line, _from_message(function, message))


def explain_call(caller: Any, error: Exception, callee: Any, inner: RuleError) -> RuleError:
    """The error for a function that failed because of a rule that it calls.

    Where that rule is one of ours, the mistake is in what it was given, and so in the caller.
    """
    if is_users(callee) or not (is_users(caller) or (_is_core(callee) and not _is_core(caller))):
        return inner
    cause = inner.args[0].splitlines()[-1]
    words = f"{callee.__name__} cannot use what it is given here. It takes {_parameters(callee)}."
    return mistake(caller, line_of(caller, error), f"{words} Inside it: {cause}")


def wrong_result(function: Any, kind: Any) -> RuleError | None:
    """The error for a rule that returns this type, unless it is what `check_rule` asked for."""
    wanted, given = vars(function).get("returns"), kind.type if isinstance(kind, types.Optional) else kind
    allowed = (types.Integer, types.Boolean, types.IntEnumMember, *[types.Float] * (wanted != ACTION))
    if not wanted or isinstance(given, allowed):
        return None
    returns = [line for line, step in instructions(function.__code__) if step.opname.startswith("RETURN")]
    line = returns[0] if len(returns) == 1 and given != types.none else None
    return mistake(function, line, f"This rule must return {wanted}, and it returns {_plain(str(given))}.")


def line_of(function: Any, error: Exception) -> int | None:
    """The line of a function that the compiler's error points at, if it points at one."""
    code = function.__code__
    own_place = getattr(error, "loc", None)
    # Failing that and its text, the lowering that it passed through knows.
    passed = [getattr(frame.f_locals.get("self"), "loc", None) for frame, _ in walk_tb(error.__traceback__)]
    quoted = re.findall(rf"{re.escape(code.co_filename)} \((\d+)", str(error))
    lines = [*_lines_in(code, [own_place]), *map(int, quoted), *_lines_in(code, passed)]
    own = {line for line, _ in instructions(code)}
    return next((line for line in lines if line in own), None)


def _lines_in(code: CodeType, places: list[Any]) -> list[int]:
    return [place.line for place in places if getattr(place, "filename", None) == code.co_filename]


def _is_core(function: Any) -> bool:
    return str(function.__module__).startswith(_CORE)


def _without_source(error: Exception) -> str:
    """The compiler's own words, without colours, headings, or the lines of source that it quotes."""
    message = re.sub(r"\x1b\[[\d;]*m|Failed in \w+ mode pipeline.*", "", str(error))
    return re.sub(r'(?m)^ *File ".*\n.*\n.*\n.*\^.*', "", message).strip()


def _suspects(function: Any, message: str) -> Iterator[tuple[int | None, str]]:
    """What no rule may have in it, each with its line."""
    code = function.__code__
    for name, *attributes in globals_in(code):
        if name in function.__globals__:
            yield from _missing_attribute(code, name, function.__globals__[name], attributes)
        elif not hasattr(builtins, name):
            known = [*code.co_varnames, *function.__globals__]
            yield line_with(code, name), f"The name {name!r} is not defined.{_nearest(name, known)}"
        elif name in _BY_BUILTIN:
            yield line_with(code, name), _BY_BUILTIN[name]
    for name, value in values_in(function):
        if f"'{name}'" in message and (words := _unusable(name, value)):
            yield line_with(code, name), words
    is_lost = re.search(r"Type of variable '\$", message)
    for line, step in instructions(code):
        if is_lost and ":=" in source_line(function, line or 0):
            yield line, _NO_WALRUS
        yield from (
            (line, words) for names, words in _BY_INSTRUCTION.items() if re.fullmatch(names, step.opname)
        )


def _missing_attribute(code: CodeType, name: str, value: Any, attributes: list[str]) -> Iterator[Any]:
    for attribute in attributes:
        if not isinstance(value, ModuleType | EnumType):
            return
        if not hasattr(value, attribute):
            yield line_with(code, attribute), f"{name} has no {attribute!r}.{_nearest(attribute, dir(value))}"
            return
        name, value = attribute, getattr(value, attribute)


def _unusable(name: str, value: Any) -> str | None:
    if isinstance(value, list | dict | set):
        return (
            f"{name} is a {type(value).__name__}, which a rule cannot read. Make it a tuple or a NumPy array."
        )
    if isinstance(value, FunctionType) and is_users(value) and "rule" not in vars(value):
        return f"{name} is not a rule, and a rule can call only rules. If it is yours, put @rule above it."
    return None


def _from_message(function: Any, message: str) -> str:
    rules = {value.__name__: value for _, value in values_in(function) if isinstance(value, FunctionType)}
    call = re.search(r">>> (\w+)\((.*)\)", message)
    if call and call[1] in rules and (found := re.search(_BAD_CALL, message)):
        return f"{call[1]} takes {_parameters(rules[call[1]])}, and this call does not fit: {found[0]}."
    for pattern, words in _BY_MESSAGE.items():
        if found := re.search(pattern, message):
            return words.format(*map(_plain, found.groups()), **found.groupdict())
    if call:
        given = [_plain(part) for part in _arguments(call[2])]
        if call[1].endswith(("getitem", "setitem")):
            return _subscript(*given)
        return f"A rule cannot apply {call[1]} to {' and '.join(given) or 'nothing'}."
    return f"This cannot be compiled: {(message.splitlines() or [''])[0].partition('. Raised from')[0][:200]}"


def _subscript(whole: str, index: str = "", *stored: str) -> str:
    if whole == "a tuple":
        return "A tuple cannot be changed, and one of mixed types takes only a constant index."
    if whole != "an array":
        return f"This indexes {whole}, and only arrays and tuples have items."
    if index not in ("a whole number", "a tuple"):
        return f"An index must be a whole number, and this one is {index}. Use // or int()."
    return (
        f"This array cannot hold {stored[0]} at this index."
        if stored
        else "This index does not fit the array."
    )


def _arguments(text: str) -> list[str]:
    """The types in one of Numba's signatures, without what they have in brackets."""
    text = text.replace("Literal[", "Literal<").replace("](", ">(")
    while (shorter := re.sub(r"\([^()]*\)|\[[^][]*\]", "", text)) != text:
        text = shorter
    return [part.strip().replace("<", "[").replace(">", "]") for part in text.split(",") if part.strip()]


def _plain(kind: str) -> str:
    return next((words for pattern, words in _TYPES.items() if re.match(pattern, kind)), kind[:40])


def _parameters(function: Any) -> str:
    return f"({', '.join(inspect.signature(function).parameters)})"


def _nearest(name: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean {near!r}?" for near in get_close_matches(name, list(known), 1))
