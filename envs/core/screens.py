"""Laying out lines of text."""

from collections.abc import Iterable
from itertools import zip_longest

WIDTH = 79
_LONGEST_BAR = 1000  # Its value may come from a damaged replay.


def beside(*columns: tuple[Iterable[str], int]) -> list[str]:
    """Blocks of lines side by side, each padded to its width."""
    rows = zip_longest(*(lines for lines, _ in columns), fillvalue="")
    return ["".join(cell.ljust(width) for cell, (_, width) in zip(row, columns, strict=True)) for row in rows]


def bar(value: int, top: int) -> str:
    """A gauge with `top` places and its value, such as `[###--] 3`."""
    if max(abs(value), abs(top)) > _LONGEST_BAR:
        raise ValueError(f"a bar is longer than the limit of {_LONGEST_BAR}")
    return f"[{'#' * value}{'-' * (top - value)}] {value}"


def spaced(name: str) -> str:
    """A name from the code as words, with spaces for its underscores."""
    return name.replace("_", " ")


def heading(title: str) -> str:
    """A title in a line of dashes as wide as the screen."""
    return f"-- {title} ".ljust(WIDTH, "-")


def flowed(items: Iterable[str], width: int = WIDTH) -> list[str]:
    """The items packed into lines of `width`, as many to a line as fit and none broken."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + 2 + len(item) <= width:
            lines[-1] += f"  {item}"
        else:
            lines.append(item)
    return lines
