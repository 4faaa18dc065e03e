"""Fixed-size NumPy records, declared as annotated classes so that a type checker knows their fields."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import EnumType, IntEnum
from functools import cache
from typing import Annotated, Any, Protocol, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from .errors import UserError, echo

T = TypeVar("T")

# For large arrays only. Read one with int(...): uncompiled, NumPy's small integers overflow.
Byte = Annotated[int, np.int8]
Short = Annotated[int, np.int16]

_SCALARS = {int: np.int64, float: np.float64, bool: np.bool_}


class Array(Protocol[T]):
    """The type of a field that holds a fixed number of items: `ships: Annotated[Array[Ship], 4]`."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int | slice, value: T, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


class PerSeat(Array[T], Protocol[T]):
    """The type of an `Array` with a place for each seat: `coins: Annotated[PerSeat[int], 4]`.

    Rules index it by seat. For a field of the state itself, the default observation has the seat's own place
    under `mine`, and those of the seats after it under `others`.
    """


class Grid(Protocol[T]):
    """The type of a field with rows and columns: `relations: Annotated[Grid[float], 8, 8]`."""

    def __getitem__(self, index: tuple[int, int], /) -> T: ...
    def __setitem__(self, index: tuple[int | slice, int | slice], value: T, /) -> None: ...


ARRAYS = (Array, PerSeat, Grid)


@dataclass(frozen=True)
class Within:
    """Gives the default observation a number's bounds and scale: `gold: Annotated[int, Within(0, 5000)]`.

    Attributes:
        low: The least value under any config.
        high: The greatest.
    """

    low: float
    high: float

    def __post_init__(self) -> None:
        if not -math.inf < self.low < self.high < math.inf:
            raise UserError(f"Within takes a finite low and a greater high, not {self.low} and {self.high}.")


class RecordType(type):
    """The metaclass of `Record`. It lets compiled code recognise a record class, as in `scratch(Ship)`."""


class Record(metaclass=RecordType):
    """The base class for declaring a record: named fields of fixed size, which rules read and write.

    Annotate each field as `int`, `float`, `bool`, a `Kind`, another record, an `Array` or a `Grid`. The class
    is never instantiated. Values are `np.record`s of `dtype_of(cls)`, as `scratch` makes, and start at zero.
    """


class KindType(EnumType):
    """The metaclass of `Kind`. It lets compiled code treat the members as plain integers."""


class Kind(IntEnum, metaclass=KindType):
    """An enum for rules: its members index arrays, fill `int` fields and mix with numbers."""

    @classmethod
    def names(cls) -> tuple[str, ...]:
        """The members' names in lower case, in order."""
        return tuple(member.name.lower() for member in cls)

    @classmethod
    def name_of(cls, value: int) -> str:
        """The name of a member, in lower case.

        Args:
            value: The member's number, as a field holds it.

        Returns:
            Such as `"water"` for `Tile.WATER`.
        """
        return cls(int(value)).name.lower()


class Fields(np.record):  # pyright: ignore[reportIncompatibleVariableOverride]
    """An `np.record` whose fields are five times as quick to reach from Python, which views depend on."""

    __getitem__ = np.void.__getitem__  # pyright: ignore[reportAssignmentType]

    def __getattribute__(self, name: str) -> Any:
        if name in _NUMPYS_OWN:
            return np.void.__getattribute__(self, name)
        try:
            return np.void.__getitem__(self, name)
        except (ValueError, LookupError):
            raise AttributeError(f"This record has no field {name!r}.") from None

    def __setattr__(self, name: str, value: Any) -> None:
        np.void.__setitem__(self, name, value)


_NUMPYS_OWN = frozenset(dir(Fields))


def record_dtype(fields: dict[str, Any]) -> np.dtype:
    """The dtype of a record, whose fields are attributes both compiled and uncompiled.

    Args:
        fields: Each field's name and dtype, in order.

    Raises:
        TypeError: If a name is one of `np.record`'s own, such as `size`.
    """
    taken = [name for name in fields if name in _NUMPYS_OWN]
    if taken:
        raise TypeError(f"np.record already has {taken}, so uncompiled rules would misread it. Rename it.")
    # NumPy forgets a nested np.record's alignment, so plain structures work out the offsets.
    plain: Any = np.dtype([(name, _plain(np.dtype(field))) for name, field in fields.items()], align=True)
    offsets = [plain.fields[name][1] for name in fields]
    layout: Any = {
        "names": [*fields],
        "formats": [*fields.values()],
        "offsets": offsets,
        "itemsize": plain.itemsize,
    }
    return np.dtype((Fields, np.dtype(layout, align=True)))


def _plain(dtype: np.dtype) -> np.dtype:
    if dtype.subdtype:
        return np.dtype((_plain(dtype.base), dtype.shape))
    return (
        np.dtype([(name, _plain(dtype[name])) for name in dtype.names], align=True) if dtype.names else dtype
    )


def field_dtype(hint: Any) -> np.dtype:
    """The dtype that a field's annotation asks for."""
    if get_origin(hint) is Annotated:
        inner, *notes = get_args(hint)
        if get_origin(inner) in ARRAYS:
            element = get_args(inner)[0]  # Numba has no arrays of bool inside records.
            return np.dtype((np.int8 if element is bool else field_dtype(element), tuple(notes)))
        return field_dtype(inner) if isinstance(notes[0], Within) else np.dtype(notes[0])
    if isinstance(hint, KindType):
        return field_dtype(int)
    if isinstance(hint, RecordType):
        return dtype_of(hint)
    if hint not in _SCALARS:
        raise UserError(
            f"A record's field cannot be {echo(hint)}. It is an int, a float, a bool, a Kind or a Record, "
            "or a fixed number of them, as in Annotated[Array[int], 4]."
        )
    return np.dtype(_SCALARS[hint])


@cache
def dtype_of(kind: RecordType) -> np.dtype:
    """The NumPy dtype that a record class declares."""
    hints = get_type_hints(kind, include_extras=True)
    return record_dtype({name: field_dtype(hint) for name, hint in hints.items()})


@cache
def layout_mark(kind: RecordType) -> int:
    """A checksum of the names, types and places of a record's fields.

    Stored raw bytes mean the same only under the same mark.
    """
    return zlib.crc32(repr(dtype_of(kind)).encode())


def offset_of(kind: RecordType, field: str) -> int:
    """How many bytes into a record one of its fields starts."""
    fields: Any = dtype_of(kind).fields
    return fields[field][1]


def scratch(kind: type[T]) -> T:
    """Make a record for a rule to work in.

    Compiled, it lives on the stack: pass it down to other rules, but never return it.

    Args:
        kind: A `Record` class.

    Returns:
        A record of that class, with every field zero.
    """
    return np.zeros(1, dtype_of(kind))[0]


def clear(record: Any) -> None:
    """Set every field of a record to zero.

    Args:
        record: The record, which is changed in place.
    """
    copy_into(record, np.zeros(1, record.dtype)[0])


def copy_into(target: Any, source: Any) -> None:
    """Overwrite a record with another of its class.

    Args:
        target: The record that is changed.
        source: The record that is read.
    """
    for name in target.dtype.names:
        target[name] = source[name]


def as_plain(value: Any) -> Any:
    """Convert a record to plain Python, as for JSON.

    Args:
        value: A record, an array of records, or any field of one.

    Returns:
        A dict for each record, a list for each array, and Python's numbers and bools.
    """
    if value.dtype.names is None:
        return value.tolist()
    if value.shape:
        return [as_plain(element) for element in value]
    return {name: as_plain(value[name]) for name in value.dtype.names}
