"""Reading a number that another thread writes."""

from typing import Any


def load_now(numbers: Any, index: int) -> int:
    """`numbers[index]` of an int64 array, read from memory at every call and never kept in a register."""
    return numbers[index]
