"""Words of 64 bits, and arrays of bytes 64 at a time. Compiled, each of these is a few instructions."""

from typing import Any

import numpy as np


def bits_where(values: Any, start: int, value: int) -> Any:
    """A word whose bit k says whether byte `start + k` is `value`."""
    return np.packbits(values[start : start + 64] == value, bitorder="little").view("<u8")[0]


def subtract_where(values: Any, start: int, bits: Any, amount: int) -> None:
    """Take `amount` from byte `start + k`, for each bit k that is set."""
    chosen = np.unpackbits(np.array([bits], "<u8").view(np.uint8), bitorder="little")
    values[start : start + 64] -= chosen * np.uint8(amount)


def ones_above(word: Any, place: int) -> int:
    """How many bits in a row are set, going up from just above bit `place`."""
    rest = int(word) >> int(place) + 1
    return (rest ^ rest + 1).bit_length() - 1


def ones_below(word: Any, place: int) -> int:
    """How many bits in a row are set, going down from just below bit `place`, which is not bit 0."""
    return place - (~int(word) & (1 << int(place)) - 1).bit_length()
