"""Derives `resample` from what the hidden fields are declared to be drawn from."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from ..chance import Stream, below
from ..errors import UserError, unknown
from ..hidden import Deck, Die
from ..jit.compiling import rule
from ..records import Array, Byte, Record, RecordType, scratch
from .fields import Field
from .writing import RuleWriter, place


def derive_resample(fields: Sequence[Field]) -> Any:
    """The rule `resample` for a state with these fields.

    It notes which places are hidden, takes the cards that the seat can see out of each deck, and then deals
    or rolls every hidden place. No hidden value has a say in what is drawn.

    Raises:
        UserError: If a hidden field does not say what it is drawn from.
    """
    source = RuleWriter("resample", "state, seat, config")
    secrets = {field: _drawn_from(field) for field in fields if field.covers}
    decks = dict.fromkeys(drawn for drawn in secrets.values() if isinstance(drawn, Deck))
    for number, deck in enumerate(decks):
        source.line(f"gone_{number} = {_flags(source, len(deck.values))}")
        for field in _face_up(deck, fields):
            with source.loops(field.shape) as indices:
                value = place("state", field.parts, indices)
                source.line(f"{source.refer(_take_out)}({_values(source, deck)}, gone_{number}, {value})")
    gone = {deck: f"gone_{number}" for number, deck in enumerate(decks)}

    for number, (field, drawn) in enumerate(secrets.items()):
        source.line(f"hidden_{number} = {_flags(source, math.prod(field.shape))}")
        with source.loops(field.shape) as indices:
            value, values = place("state", field.parts, indices), _values(source, drawn)
            with source.block(f"if not ({source.sees(field.covers, indices)})"):
                source.line(f"hidden_{number}[{_flat(field, indices)}] = 1")
                with source.block(f"if not {source.refer(_is_among)}({values}, {value})"):
                    source.line(f"raise {source.refer(UserError)}({_STRAY.format(path=field.path)!r})")
            if drawn in gone:
                with source.block("else"):
                    source.line(f"{source.refer(_take_out)}({values}, {gone[drawn]}, {value})")

    for number, (field, drawn) in enumerate(secrets.items()):
        with (
            source.loops(field.shape) as indices,
            source.block(f"if hidden_{number}[{_flat(field, indices)}]"),
        ):
            draw, pile = (_deal, f", {gone[drawn]}") if drawn in gone else (_roll, "")
            call = f"{source.refer(draw)}(state.chance.dice, {_values(source, drawn)}{pile})"
            source.line(f"{place('state', field.parts, indices)} = {call}")
    return source.finish()


def _drawn_from(field: Field) -> Any:
    origins = {cover.hidden.drawn_from for cover in field.covers} - {None}
    if len(origins) > 1:
        raise UserError(f"{field.path} is declared to be drawn from two different things.")
    if not origins:
        raise UserError(_UNKNOWN_ORIGIN.format(path=field.path))
    return origins.pop()


def _face_up(deck: Deck, fields: Sequence[Field]) -> list[Field]:
    public = {field.path: field for field in fields if field.is_own and not field.covers}
    for path in deck.face_up:
        if path not in public:
            raise unknown("field that everyone sees, in face_up:", path, public)
    return [public[path] for path in dict.fromkeys(deck.face_up)]


def _values(source: RuleWriter, drawn: Deck | Die) -> str:
    return source.refer(np.array(drawn.values, np.int64))


def _flags(source: RuleWriter, count: int) -> str:
    """The expression for a new array of `count` zeros."""
    room = RecordType("Flags", (Record,), {"__annotations__": {"each": Annotated[Array[Byte], count]}})
    return f"{source.refer(scratch)}({source.refer(room)}).each"


def _flat(field: Field, indices: Sequence[str]) -> str:
    """The expression for the number of a place, counted through all the arrays on the field's path."""
    terms = [f"{index} * {math.prod(field.shape[axis + 1 :])}" for axis, index in enumerate(indices)]
    return " + ".join(terms) or "0"


@rule
def _is_among(values: Any, value: int) -> bool:
    for each in values:
        if each == value:
            return True
    return False


@rule
def _take_out(cards: Any, gone: Array[int], card: int) -> None:
    """Mark one copy of a card as gone. Any other value, such as that of an empty place, takes out none."""
    for index in range(len(cards)):
        if cards[index] == card and not gone[index]:
            gone[index] = 1
            return


@rule
def _deal(stream: Stream, cards: Any, gone: Array[int]) -> int:
    left = 0
    for index in range(len(cards)):
        left += 1 - int(gone[index])
    skipped = below(stream, left)
    for index in range(len(cards)):
        skipped -= 1 - int(gone[index])
        if skipped < 0:
            gone[index] = 1
            return cards[index]
    raise UserError("The hidden places need more cards than their Deck has left.")


@rule
def _roll(stream: Stream, faces: Any) -> int:
    return faces[below(stream, len(faces))]


_UNKNOWN_ORIGIN = (
    "{path} is hidden, so planners need a way to draw it anew. If chance alone sets it, say how, as in "
    "Hidden(..., drawn_from=Deck(cards)) or drawn_from=Die(faces). If a player chooses it, or what is seen "
    "narrows it down, give the game a rule resample(state, seat, config)."
)
_STRAY = (
    "A hidden place of {path} holds a value that its Deck or Die does not have. If places can be empty, "
    "say with Hidden(..., unless=...) that an empty one is seen, or give the game its own resample."
)
