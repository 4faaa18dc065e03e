"""Derives an observation, and the rule that fills it in, from the state's fields that are not hidden."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from ..errors import UserError
from ..events import NOBODY
from ..hidden import owned
from ..observation import OneHot, Seen
from ..records import Array, Grid, Kind, Record, RecordType
from .fields import CLOCK, TO_MOVE, Field, Part
from .writing import RuleWriter, place

TYPICAL = 16
"""What a number with no declared bounds is divided by."""
_EXACT = 2**24  # The bound of such a number. Up to here, a float32 holds every whole number.
_MINE, _OTHERS = "mine", "others"

_Tree = dict[Part, "_Tree | Seen"]


def derive_observation(fields: Sequence[Field], most_seats: int) -> tuple[RecordType, Any]:
    """The observation's record class, and the rule `observe`.

    Args:
        fields: The state's fields.
        most_seats: The largest number of seats that the config allows.
    """
    _check_names(fields)
    observer = _Observer(most_seats)
    if most_seats > 1:
        observer.show([Part("seat")], [], Seen("The seat that looks", 0, most_seats - 1), "seat")
    for field in fields:
        if field.never_seen or not (field.is_own or field.path == CLOCK):
            continue
        if field.per_seat:
            observer.add_per_seat(field)
        else:
            with observer.source.loops(field.shape) as indices:
                observer.add(field, indices, field.parts if field.is_own else field.parts[1:], indices)
    return _record("Observation", observer.tree), observer.source.finish()


def _check_names(fields: Sequence[Field]) -> None:
    """Refuse a field of the state whose name the observation needs for something else."""
    taken = {"seat", "clock", _MINE, _OTHERS, *(f"{field.path}_known" for field in fields if field.covers)}
    for field in fields:
        for name in taken.intersection([field.path, field.parts[0].name]):
            raise UserError(
                f"The default observation has its own use for the name {name}. "
                "Rename that field of the state, or give the game an observation."
            )


class _Observer:
    """Builds the observation's fields and the rule's lines together."""

    def __init__(self, most_seats: int) -> None:
        self.most_seats, self.source = most_seats, RuleWriter("observe", "state, seat, config, seen")
        self.tree: _Tree = {}

    def add_per_seat(self, field: Field) -> None:
        """Show the seat's own place under `mine`, and those of the seats after it under `others`."""
        (name, lengths), *inner = field.parts
        if len(lengths) != 1 or lengths[0] < self.most_seats:
            raise UserError(f"{name} is a PerSeat, so it needs a place for each of {self.most_seats} seats.")
        unowned = tuple(cover for cover in field.covers if (cover.hidden.unless, cover.indices) != (owned, 1))
        with self.source.loops(field.shape[1:]) as indices:
            mine = [Part(_MINE), Part(name), *inner]
            self.add(replace(field, covers=unowned), ["seat", *indices], mine, indices)
            if self.most_seats > 1 and unowned == field.covers:
                with self.source.block("for other in range(config.seats - 1)"):
                    theirs = [Part(_OTHERS, (self.most_seats - 1,)), Part(name), *inner]
                    self.add(
                        field, ["(seat + 1 + other) % config.seats", *indices], theirs, ["other", *indices]
                    )

    def add(
        self, field: Field, indices: list[str], target: Sequence[Part], target_indices: list[str]
    ) -> None:
        """Show the field's place at `indices` as `target`, whenever the seat sees it."""
        value, (*outer, last) = place("state", field.parts, indices), target
        with self.source.block(f"if {self.source.sees(field.covers, indices)}"):
            if issubclass(field.kind, Kind):
                for member, name in zip(field.kind, field.kind.names(), strict=True):
                    seen = OneHot(f"Whether {field.path} is {name}")
                    self.show(
                        [*target, Part(f"is_{name}")], target_indices, seen, f"{value} == {int(member)}"
                    )
            else:
                self.show(target, target_indices, self._described(field), value)
            if field.covers:
                known = [*outer, Part(f"{last.name}_known", last.shape)]
                self.show(known, target_indices, Seen(f"Whether {field.path} is seen"), "1")

    def show(self, target: Sequence[Part], indices: list[str], seen: Seen, value: str) -> None:
        """Add one number to the observation."""
        branch: Any = self.tree
        for part in target[:-1]:
            branch = branch.setdefault(part, {})
        branch[target[-1]] = seen
        self.source.line(f"{place('seen', target, indices)} = {value}")

    def _described(self, field: Field) -> Seen:
        if field.within:
            return Seen(field.path, field.within.low, field.within.high)
        if field.kind is bool:
            return Seen(field.path)
        if field.path == TO_MOVE:
            return Seen("The seat whose turn it is", NOBODY, max(self.most_seats - 1, 1))
        return Seen(field.path, -_EXACT, _EXACT, TYPICAL)


def _record(name: str, tree: _Tree) -> RecordType:
    hints = {}
    for (field, shape), inner in tree.items():
        item: Any = Annotated[float, inner] if isinstance(inner, Seen) else _record(field.title(), inner)
        array: Any = Array if len(shape) == 1 else Grid
        hints[field] = Annotated[array[item], *shape] if shape else item
    return RecordType(name, (Record,), {"__annotations__": hints})
