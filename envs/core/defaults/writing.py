"""Writes a rule's source, line by line. Compiled code cannot loop over the fields of a record."""

import linecache
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from ..jit.compiling import rule
from .fields import Cover, Part


class RuleWriter:
    """The source of one rule, and the globals that it reads.

    Args:
        name: The rule's name.
        arguments: Its arguments, with commas.
    """

    def __init__(self, name: str, arguments: str) -> None:
        self._name, self._depth = name, 1
        self._lines = [f"def {name}({arguments}):", "    pass"]
        self._globals: dict[str, Any] = {"__name__": __name__}

    def line(self, text: str) -> None:
        """Add a statement."""
        self._lines.append("    " * self._depth + text)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        """Put the lines that follow under an `if` or a `for`."""
        self.line(f"{head}:")
        self._depth += 1
        yield
        self._depth -= 1

    @contextmanager
    def loops(self, shape: Sequence[int]) -> Iterator[list[str]]:
        """Put the lines that follow in a loop for each length in `shape`. Gives the names of the indices."""
        indices = [f"index_{axis}" for axis in range(len(shape))]
        with ExitStack() as stack:
            for index, length in zip(indices, shape, strict=True):
                stack.enter_context(self.block(f"for {index} in range({length})"))
            yield indices

    def refer(self, value: Any) -> str:
        """The name by which the rule can use a constant, a record class or another rule."""
        name = f"given_{len(self._globals)}"
        self._globals[name] = value
        return name

    def sees(self, covers: Iterable[Cover], indices: Sequence[str]) -> str:
        """The condition that `seat` sees a place: none of the declarations that cover it hides it."""
        tests = [
            f"{self.refer(_as_rule(hidden.unless))}({', '.join(['state', 'seat', *indices[:count]])})"
            if hidden.unless
            else "False"
            for hidden, count in covers
        ]
        return " and ".join(tests) or "True"

    def finish(self) -> Any:
        """The rule. Tracebacks and debuggers show its source."""
        source = "\n".join(self._lines) + "\n"
        file = f"<default {self._name} {zlib.crc32(source.encode()):08x}>"
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        exec(compile(source, file, "exec"), self._globals)
        return rule(self._globals[self._name])


def place(record: str, parts: Iterable[Part], indices: Iterable[str]) -> str:
    """The expression for one number in a record, such as `state.players[index_0].coins`."""
    left, words = iter(indices), [record]
    for name, shape in parts:
        words.append(f"{name}[{', '.join(next(left) for _ in shape)}]" if shape else name)
    return ".".join(words)


def _as_rule(function: Any) -> Any:
    return function if "rule" in vars(function) else rule(function)
