"""How a game says which parts of its state a seat cannot see."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .errors import unknown
from .jit.compiling import rule


class Hidden:
    """Fields of the state that a seat cannot see, which `resample` must draw anew.

    `Hidden("deck")` hides the deck from everyone, and `Hidden("players.card", unless=owned)` hides each
    player's card from the others. A field that several declarations name is hidden if any of them hides it.

    Args:
        fields: Paths from the state, with no indices. A record or an array stands for all that it holds.
        unless: `unless(state, seat, *places)` says whether the seat sees the field now. It gets one place
            for each array on the path, so it is asked about `players[2].card` as `unless(state, seat, 2)`.
    """

    def __init__(self, *fields: str, unless: Callable[..., Any] | None = None) -> None:
        self.fields, self.unless = fields, unless

    def where(self, state: Any, seat: int, shape: tuple[int, ...]) -> np.ndarray:
        """Which places of a field this declaration hides from a seat.

        Args:
            state: The game's state.
            seat: The seat that looks.
            shape: The lengths of the arrays on the field's path.

        Returns:
            Booleans of that shape, true where the seat cannot see.
        """
        if self.unless is None:
            return np.ones(shape, bool)
        return np.reshape([not self.unless(state, seat, *places) for places in np.ndindex(shape)], shape)


@rule
def owned(state: Any, seat: int, place: int) -> bool:
    """The condition that a seat sees only its own place in an array, for `Hidden(..., unless=owned)`.

    Args:
        state: The game's state, which is not read.
        seat: The seat that looks.
        place: The index in an array that has one place for each seat.

    Returns:
        Whether the place is the seat's own.
    """
    return place == seat


def bytes_of(dtype: np.dtype, path: str) -> np.ndarray:
    """The offsets of a field's bytes in a record: an axis for each array on the path, and then the bytes."""
    starts = np.zeros((), np.intp)
    for name in path.split("."):
        fields: Any = dtype.fields or {}
        if name not in fields:
            raise unknown(f"field in the hidden path {path!r}:", name, fields)
        field, offset = fields[name][:2]
        dtype = field.base
        steps = np.arange(0, field.itemsize, dtype.itemsize).reshape(field.shape)
        starts = np.add.outer(starts, offset + steps)
    return np.add.outer(starts, np.arange(dtype.itemsize))


def leaf_paths(dtype: np.dtype, prefix: str = "") -> Iterator[str]:
    """The path of every field that holds numbers, however deep in records it lies."""
    for name in dtype.names or ():
        inner = dtype[name].base
        yield from leaf_paths(inner, f"{prefix}{name}.") if inner.names else [prefix + name]
