"""How a game says which parts of its state a seat cannot see."""

from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from typing import Any

import numpy as np

from .errors import UserError, echo, unknown
from .jit.compiling import rule


class Die:
    """Says that each place of a hidden field is rolled by itself: `Die(range(1, 7))`.

    Args:
        faces: The whole numbers that a roll can give. A number that is listed twice is twice as likely.
    """

    def __init__(self, faces: Iterable[int]) -> None:
        self.values = _whole_numbers("Die", faces)


class Deck:
    """Says that the places of hidden fields are dealt from one shuffled deck: `Deck([1, 1, 2, 2, 3, 3])`.

    Declarations that are given the same `Deck` object share its cards.

    Args:
        cards: Every card in the deck, as whole numbers or a `Kind`.
        face_up: Paths of the fields where its cards lie for all to see, such as a discard pile. A value there
            that is no card of the deck is an empty place.
    """

    def __init__(self, cards: Iterable[int], face_up: str | Iterable[str] = ()) -> None:
        self.values = _whole_numbers("Deck", cards)
        self.face_up = (face_up,) if isinstance(face_up, str) else tuple(face_up)


def _whole_numbers(what: str, values: Any) -> tuple[int, ...]:
    listed = list(values) if isinstance(values, Iterable) else []
    if not listed or not all(isinstance(value, Integral) for value in listed):
        raise UserError(f"A {what} takes whole numbers, such as range(1, 7), and not {echo(values)}.")
    return tuple(map(int, listed))


class Hidden:
    """Fields of the state that a seat cannot see, which `resample` must draw anew.

    `Hidden("deck")` hides the deck from everyone, and `Hidden("players.card", unless=owned)` hides each
    player's card from the others. A field that several declarations name is hidden if any of them hides it.

    Args:
        fields: Paths from the state, with no indices. A record or an array stands for all that it holds.
        unless: `unless(state, seat, *places)` says whether the seat sees the field now. It gets one place
            for each array on the path, so it is asked about `players[2].card` as `unless(state, seat, 2)`.
        drawn_from: The `Deck` or the `Die` that the fields come from, from which `resample` is derived.
    """

    def __init__(
        self, *fields: str, unless: Callable[..., Any] | None = None, drawn_from: Deck | Die | None = None
    ) -> None:
        if not isinstance(drawn_from, Deck | Die | None):
            raise UserError(f"drawn_from is a Deck or a Die, not {echo(drawn_from)}.")
        self.fields, self.unless, self.drawn_from = fields, unless, drawn_from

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
