"""Bisection, by which a skill or a temperature is fitted to a score."""

from collections.abc import Callable


def bracket(
    is_too_low: Callable[[float], bool], low: float, high: float, halvings: int
) -> tuple[float, float]:
    """The narrowed range in which `is_too_low` turns false."""
    for _ in range(halvings):
        middle = (low + high) / 2
        low, high = (middle, high) if is_too_low(middle) else (low, middle)
    return low, high
