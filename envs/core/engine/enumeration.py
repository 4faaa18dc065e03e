"""Lists every way that a compiled function's chance can fall, each with its exact probability.

The function runs as plain Python, in a copy whose `uniform` returns a number that is not yet drawn. Where a
rule compares that number or rounds it, as `happens` and `below` do, the run branches.
"""

import math
from collections.abc import Callable, Iterator
from types import CellType, FunctionType, ModuleType
from typing import Any

from ..chance import draw, uniform

MOST_OUTCOMES = 20_000  # Of one call.


class NotEnumerable(Exception):
    """What was asked for is too large to list, or cannot be listed at all. The message says why."""


class Enumerator:
    """Runs a kernel once for each outcome of its chance.

    Args:
        kernel: A compiled function. It and its rules are left as they are.

    Attributes:
        draws: How many numbers the last run drew.
    """

    def __init__(self, kernel: Callable[..., None]) -> None:
        self._swapped: dict[int, Any] = {id(uniform): self._uniform, id(draw): _refuse_draw}
        self._run = self._copy(getattr(kernel, "py_func", kernel))
        self._path: list[tuple[int, int]] = []  # At each branching: the way taken, and how many there are.
        self._depth, self._probability, self._ways, self.draws = 0, 1.0, 1, 0

    def outcomes(self, arguments: Callable[[], tuple[Any, ...]]) -> Iterator[float]:
        """Run the kernel on `arguments()` for each outcome, and yield that one's probability.

        Raises:
            NotEnumerable: If there are too many outcomes, or the kernel needs a drawn number's very value.
        """
        self._path = []
        for _ in range(MOST_OUTCOMES):
            self._depth, self._probability, self._ways, self.draws = 0, 1.0, 1, 0
            try:
                self._run(*arguments())
            except (TypeError, ValueError, OverflowError) as error:
                raise NotEnumerable("its chance is not a choice among a few outcomes") from error
            yield self._probability
            while self._path and self._path[-1][0] + 1 == self._path[-1][1]:
                self._path.pop()
            if not self._path:
                return
            taken, ways = self._path.pop()
            self._path.append((taken + 1, ways))
        raise _too_many()

    def narrow(self, span: list[float], cuts: list[float]) -> None:
        """Branch on which of the pieces of `span` between `cuts` a number lies in, and shrink it to that."""
        ends = [span[0], *sorted(cut for cut in cuts if span[0] < cut < span[1]), span[1]]
        if self._depth == len(self._path):
            self._path.append((0, len(ends) - 1))
        taken, ways = self._path[self._depth]
        self._depth, self._ways = self._depth + 1, self._ways * ways
        if self._ways > MOST_OUTCOMES:
            raise _too_many()
        self._probability *= (ends[taken + 1] - ends[taken]) / (span[1] - span[0])
        span[:] = ends[taken : taken + 2]

    def _uniform(self, stream: Any) -> "_Undrawn":
        stream.drawn += 1
        self.draws += 1
        return _Undrawn(self, [0.0, 1.0], 1.0, 0.0)

    def swap(self, value: Any) -> Any:
        """What the copies see in place of a value that a rule names."""
        if isinstance(value, ModuleType):
            return _Module(self, value)
        if id(value) not in self._swapped and isinstance(value, FunctionType) and "rule" in vars(value):
            return self._copy(value)
        return self._swapped.get(id(value), value)

    def _copy(self, function: Any) -> Any:
        cells = tuple(CellType() for _ in function.__closure__ or ())
        names = _Globals(self, function.__globals__)
        copy = FunctionType(function.__code__, names, function.__name__, function.__defaults__, cells)
        self._swapped[id(function)] = copy
        for cell, own in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self.swap(own.cell_contents)
        return copy


def _too_many() -> NotEnumerable:
    return NotEnumerable(f"its chance can fall in more than {MOST_OUTCOMES:,} ways at once")


def _refuse_draw(stream: Any) -> int:
    raise NotEnumerable("it draws whole keys, with `draw`")


class _Globals(dict[str, Any]):
    """A module's names, as a copy of one of its rules sees them."""

    def __init__(self, enumerator: Enumerator, names: dict[str, Any]) -> None:
        self._enumerator, self._names = enumerator, names

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, self._enumerator.swap(self._names[name]))


class _Module:
    """A module as a copy of a rule sees it, for a call such as `core.below(...)`."""

    def __init__(self, enumerator: Enumerator, module: ModuleType) -> None:
        self.__swap, self.__module = enumerator.swap, module

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, self.__swap(getattr(self.__module, name)))


class _Undrawn:
    """`scale` times a number that lies anywhere in `span`, plus `shift`. Its multiples share the span."""

    __array_ufunc__ = None  # So NumPy's scalars leave their arithmetic with it to this class.

    def __init__(self, enumerator: Enumerator, span: list[float], scale: float, shift: float) -> None:
        self._enumerator, self._span, self._scale, self._shift = enumerator, span, scale, shift

    def _settled(self, *marks: float) -> float:
        """One value that it may have, once it is decided between which of `marks` it lies."""
        if self._scale:
            self._enumerator.narrow(self._span, [(mark - self._shift) / self._scale for mark in marks])
        return self._scale * sum(self._span) / 2 + self._shift

    def _whole(self) -> float:
        low, high = sorted(self._scale * end + self._shift for end in self._span)
        if high - low > MOST_OUTCOMES:
            raise _too_many()
        return self._settled(*range(math.floor(low) + 1, math.ceil(high)))

    def __int__(self) -> int:
        return int(self._whole())

    def __floor__(self) -> int:
        return math.floor(self._whole())

    def __lt__(self, other: Any) -> bool:
        return self._settled(float(other)) < float(other)

    def __le__(self, other: Any) -> bool:
        return self._settled(float(other)) <= float(other)

    def __gt__(self, other: Any) -> bool:
        return not self <= other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __mul__(self, other: Any) -> "_Undrawn":
        return _Undrawn(self._enumerator, self._span, self._scale * float(other), self._shift * float(other))

    def __add__(self, other: Any) -> "_Undrawn":
        return _Undrawn(self._enumerator, self._span, self._scale, self._shift + float(other))

    def __sub__(self, other: Any) -> "_Undrawn":
        return self + -float(other)

    def __rsub__(self, other: Any) -> "_Undrawn":
        return self * -1 + other

    __rmul__, __radd__ = __mul__, __add__
