"""Arithmetic on a block of floats at once, which compiled code keeps in vector registers."""

from typing import Any

import numpy as np

BLOCK = 32  # Floats. Four registers of AVX2, which is enough to hide the wait for each addition.
_LINE = 64  # Bytes.


def sum_rows(sums: Any, table: Any, places: Any, factors: Any, count: int) -> None:
    """Set the first block of `sums` to the first block of `table` plus `count` more of its blocks, scaled.

    The block that starts at `table[places[k]]` is multiplied by `factors[k]`. They are added in that order,
    so every processor gives the same bits.
    """
    total = table[:BLOCK].copy()
    for place, factor in zip(places[:count], factors[:count], strict=True):
        total += factor * table[place : place + BLOCK]
    sums[:BLOCK] = total


def aligned(words: np.ndarray) -> np.ndarray:
    """A copy of an int64 array that starts on a cache line, where vectors load quickest."""
    room = np.zeros(len(words) + _LINE // 8, np.int64)
    copy = room[-room.ctypes.data % _LINE // 8 :][: len(words)]
    copy[:] = words
    return copy


def whole_lines(words: Any) -> np.ndarray:
    """Words padded with zeros to whole cache lines, so that what follows them stays aligned."""
    return np.pad(np.asarray(words, np.int64), (0, -len(words) % (_LINE // 8)))
