"""Lists the numbers in a game's state, each with the declarations that hide it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

from ..episode import GameState
from ..hidden import Hidden
from ..records import ARRAYS, PerSeat, RecordType, Within

TO_MOVE = "to_move"
"""The field of the state that says whose turn it is, in a game that has no `decides`."""
CLOCK = "episode.clock"


class Part(NamedTuple):
    """One name on a field's path, with the shape of its array, or `()` if it is none."""

    name: str
    shape: tuple[int, ...] = ()


class Cover(NamedTuple):
    """A declaration that hides a field, and how many of the field's indices its `unless` gets."""

    hidden: Hidden
    indices: int


@dataclass(frozen=True)
class Field:
    """A field of the state that holds numbers, however deep in records and arrays it lies.

    Attributes:
        parts: Its path from the state.
        kind: `int`, `float`, `bool` or a `Kind`.
        within: Its bounds, if it declares any.
        per_seat: Whether its path starts at a `PerSeat` array.
        covers: The declarations that name it, or a record that holds it.
    """

    parts: tuple[Part, ...]
    kind: type
    within: Within | None
    per_seat: bool
    covers: tuple[Cover, ...]

    @property
    def path(self) -> str:
        """The path with no indices, as `Hidden` takes it."""
        return ".".join(part.name for part in self.parts)

    @property
    def shape(self) -> tuple[int, ...]:
        """The lengths of all the arrays on the path."""
        return _shape(self.parts)

    @property
    def is_own(self) -> bool:
        """Whether the game declared it. Every state has the others."""
        return self.parts[0].name not in GameState.__annotations__

    @property
    def never_seen(self) -> bool:
        """Whether it is hidden from every seat at all times."""
        return any(cover.hidden.unless is None for cover in self.covers)


def state_fields(game: Any) -> list[Field]:
    """Every field of a game's state, in order."""
    fields = []
    for name, hint in get_type_hints(game.state, include_extras=True).items():
        per_seat = get_origin(hint) is Annotated and get_origin(get_args(hint)[0]) is PerSeat
        for parts, kind, within in _leaves(name, hint):
            names = [part.name for part in parts]
            covers = [
                Cover(hidden, len(_shape(parts[:length])))
                for hidden in game.hidden
                for length in range(1, len(parts) + 1)
                if ".".join(names[:length]) in hidden.fields
            ]
            fields.append(Field(parts, kind, within, per_seat, tuple(covers)))
    return fields


def _leaves(name: str, hint: Any) -> Iterator[tuple[tuple[Part, ...], type, Within | None]]:
    shape: tuple[int, ...] = ()
    within = None
    while get_origin(hint) is Annotated:
        hint, *notes = get_args(hint)
        if get_origin(hint) in ARRAYS:
            hint, shape = get_args(hint)[0], (*shape, *notes)
        else:
            within = next((note for note in notes if isinstance(note, Within)), None)
    if not isinstance(hint, RecordType):
        yield (Part(name, shape),), hint, within
        return
    for inner in get_type_hints(hint, include_extras=True).items():
        for parts, kind, bounds in _leaves(*inner):
            yield (Part(name, shape), *parts), kind, bounds


def _shape(parts: tuple[Part, ...]) -> tuple[int, ...]:
    return tuple(length for part in parts for length in part.shape)
