"""Whose code a rule is, and how a message points at one of its lines."""

import hashlib
import linecache
from types import CodeType
from typing import Any

from ...errors import RuleError

_PACKAGE = __name__.partition(".")[0]
_marked: dict[str, Any] = {}


def is_users(function: Any) -> bool:
    """Whether a function comes from outside this package."""
    return str(function.__module__).partition(".")[0] != _PACKAGE


def mark_of(function: Any) -> str:
    """A name for a function's code, by which compiled code points at it in any process.

    It does not change when the function moves within its file, so that compiles nothing.
    """
    code = function.__code__
    whole = (code.co_name, code.co_code, code.co_names, code.co_linetable)
    mark = hashlib.sha256(repr(whole).encode()).hexdigest()[:16]
    _marked[mark] = function
    return mark


def marked(mark: str) -> Any:
    """The function that `mark_of` last gave this mark."""
    return _marked[mark]


def source_line(function: Any, line: int) -> str:
    """The text of a line in a function's file, or `""` if there is no such file."""
    linecache.checkcache(function.__code__.co_filename)
    return linecache.getline(function.__code__.co_filename, line, function.__globals__).strip()


def mistake(function: Any, line: int | None, words: str) -> RuleError:
    """The error for a mistake in a rule.

    Args:
        function: The rule.
        line: The line's number in its file, or `None` for the rule as a whole.
        words: What is wrong, and what to do.
    """
    code: CodeType = function.__code__
    line = line or code.co_firstlineno
    while source_line(function, line).startswith("@"):  # A function's first line is its decorator's.
        line += 1
    shown = [f"    {text}"] if (text := source_line(function, line)) else []
    return RuleError("\n".join([f'File "{code.co_filename}", line {line}, in {code.co_name}', *shown, words]))
