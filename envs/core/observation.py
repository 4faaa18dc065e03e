"""Observations: a record of named fields in the game's units, given to learners as one scaled array."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np

from .errors import UserError
from .records import ARRAYS, RecordType, dtype_of

_INDEX = re.compile(r"\[(\d+)]")


@dataclass(frozen=True)
class Seen:
    """Describes a field: `hull: Annotated[float, Seen("Hull left", 0, 15)]`.

    Learners get the value divided by `scale`. That is a power of two, so bots get the exact value back.
    It covers the bounds, unless `typical` names a smaller size that the value usually stays within.
    """

    meaning: str
    low: float = 0
    high: float = 1
    typical: float | None = None
    dtype = np.dtype(np.float32)

    @property
    def scale(self) -> float:
        """The power of two that learners get the value divided by."""
        return 2.0 ** math.ceil(math.log2(self.typical or max(-self.low, self.high)))


@dataclass(frozen=True)
class OneHot(Seen):
    """Describes one of a record's flags `is_NAME`, which together stand for a member of a `Kind`."""


def _fields(hint: Any, name: str) -> Iterator[tuple[str, Seen]]:
    if get_origin(hint) is not Annotated:
        for field, inner in get_type_hints(hint, include_extras=True).items():
            yield from _fields(inner, f"{name}.{field}" if name else field)
        return
    inner, *notes = get_args(hint)
    if get_origin(inner) in ARRAYS:
        for place in np.ndindex(*notes):
            yield from _fields(get_args(inner)[0], name + "".join(f"[{index}]" for index in place))
    else:
        yield name, notes[0]


class ObservationLayout:
    """The names, scales and bounds of an observation class, in the order of the flat array."""

    def __init__(self, kind: RecordType) -> None:
        self.dtype = dtype_of(kind)
        self.fields = dict(_fields(kind, ""))
        self.names = tuple(self.fields)
        self.scales = np.array([seen.scale for seen in self.fields.values()], np.float32)
        self.low = np.array([seen.low for seen in self.fields.values()], np.float32) / self.scales
        self.high = np.array([seen.high for seen in self.fields.values()], np.float32) / self.scales

    @cached_property
    def arrays(self) -> dict[str, np.ndarray]:
        """The keys of a raw observation, each with its places in the flat one, in the shape of its array.

        `rivals[0].at.ahead` to `rivals[2].at.ahead` make `rivals_at_ahead`, and a lone number has shape (1,).
        Keys have no dots, which torch refuses in the name of a layer.
        """
        members: dict[str, list[int]] = {}
        for place, name in enumerate(self.names):
            members.setdefault(_INDEX.sub("", name), []).append(place)
        arrays = {}
        for path, places in members.items():
            if (key := path.replace(".", "_")) in arrays:
                raise UserError(f"Two observed fields would both be {key} in a raw observation. Rename one.")
            shape = [int(last) + 1 for last in _INDEX.findall(self.names[places[-1]])]
            arrays[key] = np.reshape(places, shape or 1)
        return arrays

    def in_words(self, observation: np.ndarray) -> list[str]:
        """One flat observation for a person to read, such as `["coins 3", "card queen"]`."""
        words = []
        for (name, seen), value in zip(
            self.fields.items(), (observation * self.scales).tolist(), strict=True
        ):
            if not isinstance(seen, OneHot):
                words.append(f"{name} {value:g}")
            elif value:
                words.append(" ".join(name.rsplit(".is_", 1)))
        return words

    def named(self, observation: np.ndarray) -> Any:
        """One flat observation as a record in the game's units, or a batch as an array of them."""
        unscaled = np.ascontiguousarray(observation * self.scales, np.float32)
        records = unscaled.view(self.dtype).view(np.recarray)
        return records[0] if unscaled.ndim == 1 else records[..., 0]
