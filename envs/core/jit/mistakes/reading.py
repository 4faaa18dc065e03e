"""Mistakes that can be read from a rule's bytecode, whether or not it is ever compiled."""

import dis
import inspect
import os
import random
from collections.abc import Iterator, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ...errors import LIBRARIES, RuleError, echo
from ..fingerprints import globals_in
from .places import is_users, mistake

NUMBER, TRUTH, ACTION = "a number", "True or False", "an action's number"
"""What `check_rule` may ask a rule to return."""

_CHANCE_MODULES = ("random", "_random", "secrets", "numpy.random")
_IMPORT = dis.opmap["IMPORT_NAME"]
_FOREIGN_CHANCE = (
    "This chance comes from outside the game, so a seed would not give the same episode again. "
    "Draw from a stream: between(state.chance.dice, 1, 6) rolls a die, and a bot has its `dice`. "
    "There are also below, uniform and happens."
)


def check_rule(function: Any, role: str, parameters: Sequence[str], returns: str | None = None) -> None:
    """Refuse a function that cannot be called as one of a game's rules.

    Args:
        function: What the game gave.
        role: What it is to the game, such as `score`.
        parameters: What it will be passed.
        returns: What it must return, if anything. That is checked when it is compiled.

    Raises:
        RuleError: If it is no function, or takes other arguments.
    """
    wanted = f"{role}({', '.join(parameters)})"
    function = getattr(function, "py_func", function)  # Under Numba's own decorator.
    if not isinstance(function, FunctionType):
        raise RuleError(f"{wanted} must be a function marked @rule, not {echo(function)}.")
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        raise mistake(function, None, f"This rule is called as {wanted}, so it must take those.") from None
    if returns and is_users(function):
        vars(function)["returns"] = returns


def refuse_foreign_chance(kernel: Any) -> None:
    """Raise a `RuleError` if anything that a kernel reaches draws from `random` or from NumPy."""
    for function in reached_from(kernel):
        code = function.__code__
        for name, value in values_in(function):
            if _is_chance(value):
                raise mistake(function, line_with(code, name), _FOREIGN_CHANCE)
            if value is np and "random" in code.co_names:  # By way of a variable.
                raise mistake(function, line_with(code, "random"), _FOREIGN_CHANCE)
        if _IMPORT in code.co_code[::2]:
            for line, step in instructions(code):
                if (
                    step.opname in ("IMPORT_NAME", "IMPORT_FROM", "LOAD_ATTR")
                    and step.argval in _CHANCE_MODULES
                ):
                    raise mistake(function, line, _FOREIGN_CHANCE)


def reached_from(*roots: Any) -> list[Any]:
    """Some functions, the rules that they reach, and on the way any other function that is no library's."""
    found = list(dict.fromkeys(getattr(root, "py_func", root) for root in roots))
    known = set(found)
    for function in found:
        for _, value in values_in(function):
            value = getattr(value, "py_func", value) if callable(value) else value
            if isinstance(value, FunctionType) and value not in known:
                known.add(value)
                own = is_users(value) and not value.__code__.co_filename.startswith(LIBRARIES)
                found += [value] * (own or "rule" in vars(value))
    return found


def values_in(function: Any) -> Iterator[tuple[str, Any]]:
    """What a function reads from outside, each with the last part of its name, as `rand` or `between`."""
    code = function.__code__
    outer = dict(
        zip(code.co_freevars, (cell.cell_contents for cell in function.__closure__ or ()), strict=True)
    )
    defaults = zip(
        reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ()), strict=False
    )
    yield from (*outer.items(), *defaults)
    for name, *attributes in globals_in(code):
        if name in function.__globals__:
            value = function.__globals__[name]
            for attribute in attributes:
                if not isinstance(value, ModuleType | type) or not hasattr(value, attribute):
                    break
                name, value = attribute, getattr(value, attribute)
            yield name, value


def instructions(code: CodeType) -> Iterator[tuple[int, dis.Instruction]]:
    """Each instruction of a function and of those inside it, with its line."""
    for step in dis.get_instructions(code):
        yield (step.positions and step.positions.lineno) or code.co_firstlineno, step
        if isinstance(step.argval, CodeType):
            yield from instructions(step.argval)


def line_with(code: CodeType, name: str) -> int | None:
    """The first line of a function that reads a name."""
    lines = (line for line, step in instructions(code) if step.argval == name and "LOAD" in step.opname)
    return next(lines, None)


def _is_chance(value: Any) -> bool:
    owner = getattr(value, "__self__", value) if inspect.isroutine(value) else value
    if value is os.urandom or isinstance(owner, random.Random):
        return True
    homes = [owner.__name__ if isinstance(owner, ModuleType) else type(owner).__module__]
    homes += [getattr(value, "__module__", None)] * callable(value)
    return any(f"{home}.".startswith(f"{module}.") for home in homes for module in _CHANCE_MODULES)
