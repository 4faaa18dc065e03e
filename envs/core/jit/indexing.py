"""Array access for the hottest loops, where an index is known not to be negative.

Compiled, `values[index]` first tests whether the index counts from the end. These leave that test out.
"""

from typing import Any

import numpy as np

from .compiling import rule

_FLAGS = np.array([0, 1], np.float32)


@rule
def unsigned(index: int) -> int:
    """An index that is 0 or more, in the type that spares an array access its test."""
    return np.uint64(np.int64(index))  # pyright: ignore[reportReturnType]


@rule
def read_at(values: Any, index: int) -> int:
    """`values[index]` as a plain integer, for an index that is 0 or more."""
    return int(np.int64(values[unsigned(index)]))  # Compiled, int() alone would leave a byte unsigned.


@rule
def add_at(grid: Any, row: int, column: int, amount: int) -> None:
    """`grid[row, column] += amount`, for a row and a column that are 0 or more."""
    grid[unsigned(row), unsigned(column)] += amount


@rule
def flag(condition: bool) -> float:
    """A condition as the 1 or 0 of an observation.

    Assigning the bool itself gives the same, but compiles to a jump, which the processor often guesses wrong.
    """
    return _FLAGS[unsigned(condition)]
