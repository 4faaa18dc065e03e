"""Hints that ask the processor to start loading memory that will soon be read.

A large batch outgrows the processor's cache, so the driver calls a game's `warm` on a later table while it
plays this one. A hint changes no result, is harmless out of bounds, and does nothing uncompiled.
"""

from typing import Any


def prefetch(part: Any, start: int = ..., stop: int = ..., /) -> None:  # pyright: ignore[reportArgumentType]
    """Start loading a record, an array, or some of an array's items.

    Args:
        part: A record or an array, such as `state.run.fight` or `board.tiles`.
        start: An index into the array. Alone, it asks for the beginning of that one item.
        stop: With it, the hint is for `part[start:stop]`.
    """


def prefetch_through(first: Any, last: Any, /) -> None:
    """Start loading two fields of one record, each a record or an array, and all that lies between them."""


def prefetch_head(record: Any, size: int, /) -> None:
    """Start loading the first `size` bytes of a record."""
