"""The settings that may move: the values that each may take, and how large a change is."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from numbers import Real

import numpy as np

from ...envs.core import GameConfig, UserError
from ...envs.core.config.settings_files import allowed, build_settings, leaves
from ...envs.core.errors import echo

Candidate = tuple[float, ...]
"""A value for each setting that may move."""

TOUCH = 0.1  # The distance of changing a setting at all.
_DIGIT = 0.01  # What the search adds to a distance for each step to a less round number.
_COARSEST, _FINEST = 10, 2000  # Steps in a range.
_LARGEST = 1e15


@dataclass(frozen=True)
class Knob:
    """One setting that may stay at `start`, or move to a value from `low` to `high`."""

    key: str
    start: float
    low: float
    high: float
    is_whole: bool

    @property
    def span(self) -> float:
        """The width of the range, stretched to take in the start."""
        return max(self.high, self.start) - min(self.low, self.start)

    @cached_property
    def grids(self) -> list[np.ndarray]:
        """The range's multiples of ever smaller steps, such as 1, 0.5, 0.1 and 0.05, each with its ends."""
        width = Decimal(self.high - self.low)
        powers = range(width.adjusted(), width.adjusted() - 5, -1)
        steps = [Decimal(digit).scaleb(power) for power in powers for digit in (5, 1)]
        steps = [step for step in steps if width / _FINEST <= step <= width / _COARSEST]
        steps = [step for step in steps if step >= 1 or not self.is_whole] or [Decimal(1)]
        return [self._multiples(step) for step in steps]

    def _multiples(self, step: Decimal) -> np.ndarray:
        counts = range(math.ceil(Decimal(self.low) / step), math.floor(Decimal(self.high) / step) + 1)
        return np.unique([self.low, self.high, *(float(count * step) for count in counts)])

    def place(self, values: np.ndarray) -> np.ndarray:
        """Values on a scale from 0 to 1 that gives more room to those of about the start's size."""
        least, most = self._warped(np.array([min(self.low, self.start), max(self.high, self.start)]))
        return (self._warped(values) - least) / (most - least)

    def _warped(self, values: np.ndarray) -> np.ndarray:
        return np.arcsinh(values / (abs(self.start) or self.span / 4))

    def snap(self, places: np.ndarray, level: int) -> np.ndarray:
        """The values nearest to some places, on the grid of that number or else the finest."""
        grid = self.grids[min(level, len(self.grids) - 1)]
        own = self.place(grid)
        return grid[np.searchsorted((own[1:] + own[:-1]) / 2, places)]

    def step_back(self, value: float, share: float) -> float | None:
        """The next round value toward the start that is over a share of the range away, if there is one."""
        grid, way = self.grids[min(1, len(self.grids) - 1)], np.sign(self.start - value)
        between = grid[((grid - value) * way > share * self.span) & ((self.start - grid) * way > 0)]
        return float(between[np.abs(between - value).argmin()]) if len(between) else None

    def distance(self, values: np.ndarray) -> np.ndarray:
        """0 for the start, and otherwise `TOUCH` plus the move as a share of the range."""
        return np.where(values == self.start, 0, TOUCH + np.abs(values - self.start) / self.span)

    def roughness(self, values: np.ndarray) -> np.ndarray:
        """How many of the grids are too coarse to have each value. The start counts as round."""
        return np.sum([~np.isin(values, grid) for grid in self.grids], axis=0) * (values != self.start)

    def typed(self, value: float) -> float:
        """A value as the setting's own type."""
        return int(value) if self.is_whole else float(value)


class Space:
    """All the candidates. Its arrays have a row for each candidate and a column for each knob."""

    def __init__(self, knobs: Sequence[Knob]) -> None:
        self.knobs = list(knobs)
        self.start: Candidate = tuple(float(knob.start) for knob in knobs)
        self.levels = max(len(knob.grids) for knob in knobs)

    def places(self, values: np.ndarray) -> np.ndarray:
        """The candidates in the unit cube."""
        return np.column_stack([knob.place(own) for knob, own in zip(self.knobs, values.T, strict=True)])

    def snap(self, places: np.ndarray, level: int) -> np.ndarray:
        """The candidates nearest to points of the unit cube. A higher `level` allows less round numbers."""
        return np.column_stack([one.snap(own, level) for one, own in zip(self.knobs, places.T, strict=True)])

    def distance(self, values: np.ndarray) -> np.ndarray:
        """The size of each candidate's change, summed over the settings."""
        return np.sum([knob.distance(own) for knob, own in zip(self.knobs, values.T, strict=True)], axis=0)

    def cost(self, values: np.ndarray) -> np.ndarray:
        """What the search makes least: the distance, and a little more for numbers that are not round."""
        rough = np.sum([knob.roughness(own) for knob, own in zip(self.knobs, values.T, strict=True)], axis=0)
        return self.distance(values) + _DIGIT * rough

    def changes(self, candidate: Candidate) -> dict[str, float]:
        """The settings in which a candidate differs from the start."""
        pairs = zip(self.knobs, candidate, strict=True)
        return {knob.key: knob.typed(value) for knob, value in pairs if value != knob.start}


def with_value(candidate: Candidate, index: int, value: float) -> Candidate:
    """A candidate with one setting replaced."""
    return (*candidate[:index], float(value), *candidate[index + 1 :])


def parse_ranges(texts: Iterable[str]) -> dict[str, tuple[float, float]]:
    """The ranges that some `KEY=LOW:HIGH` give."""
    ranges = {}
    for text in texts:
        key, _, ends = text.partition("=")
        try:
            low, high = map(float, ends.split(":"))
        except ValueError:
            raise UserError(f"Expected KEY=LOW:HIGH, as in ship.hull=5:15, not {echo(text)}.") from None
        if key in ranges:
            raise UserError(f"The key {echo(key)} is given twice. Give it once.")
        ranges[key] = low, high
    return ranges


def space_of(rules: GameConfig, ranges: Mapping[str, Sequence[float]]) -> Space:
    """Check the ranges that a user gave against a game's config."""
    if not isinstance(ranges, Mapping) or not ranges:
        raise UserError("Name a setting that may move, with its range: --vary KEY=LOW:HIGH.")
    knobs = [_knob(rules, str(key).strip().lower(), ends) for key, ends in ranges.items()]
    keys = [knob.key for knob in knobs]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise UserError(f"{twice[0]} is given twice, in different spellings.")
    return Space(sorted(knobs, key=lambda knob: knob.key))


def _knob(rules: GameConfig, key: str, ends: Sequence[float]) -> Knob:
    field, start = next(((field, value) for name, field, value in leaves(rules) if name == key), (None, 0))
    if field is None:
        build_settings(rules, {key: 0})  # Raises, and suggests the key that was meant.
    if field is None or field.annotation not in (int, float):
        raise UserError(f"{key} is not one number, so it cannot be varied. Try its values with compare.")
    is_pair = isinstance(ends, Sequence) and len(ends) == 2
    if not is_pair or not all(isinstance(end, Real) and abs(end) <= _LARGEST for end in ends):
        raise UserError(f"The range of {key} must be two numbers, low and high, not {echo(ends)}.")
    low, high = map(float, ends)
    if low >= high:
        raise UserError(f"The range of {key} must go from low to high, not from {low:g} to {high:g}.")
    least = max((note.ge for note in field.metadata if hasattr(note, "ge")), default=low)
    most = min((note.le for note in field.metadata if hasattr(note, "le")), default=high)
    is_whole = field.annotation is int
    if low < least or high > most or (is_whole and (low % 1 or high % 1)):
        kind = allowed(field) or ("a whole number" if is_whole else f"from {least:g} to {most:g}")
        raise UserError(f"{key} must be {kind}, so it cannot vary from {low:g} to {high:g}.")
    return Knob(key, start, low, high, is_whole)
