"""Looks over a ship's whole range at once, which is several times as quick as tile by tile.

A set of places is a number with one bit for each tile in range, by its place in the spiral around a centre.
So `a & b` are the places in both, and `a & ~b` those of `a` that are not in `b`. Nothing here is kept between
calls: each set is read off the chart, a row at a time.
"""

from typing import Any

import numpy as np

from ..core import NOBODY, hot_rule, rule
from ..core.jit.bits import bits_where, ones_above
from ..core.jit.indexing import read_at, unsigned
from .rules.grid import SPIRAL, column_and_row, gap, tile_at, tiles_in_range, wrapped
from .state import MAX_RANGE, MAX_WIDTH, Chart

CENTRE = 1  # The set that has only the centre.

_SIDE = 2 * MAX_RANGE + 1
_PATTERNS = 1 << _SIDE
_BITS = 1 << np.arange(len(SPIRAL), dtype=np.int64)
_ACROSS, _DOWN = (SPIRAL + MAX_RANGE).T
_ONE = np.uint64(1)
# For each row of the largest range, and each pattern of columns in it, the set of those places.
_PLACES = np.array(
    [
        _BITS[(row == _DOWN) & (pattern >> _ACROSS & 1 == 1)].sum()
        for row in range(_SIDE)
        for pattern in range(_PATTERNS)
    ]
)

_NEAR = 8  # To a goal this near, no tile in range has a shorter way round the other side of the map.
_GAPS = range(-_NEAR, _NEAR + 1)
# For each step to such a goal, the places that are nearer to it than the centre is.
_NEARER = np.array(
    [[_BITS[((SPIRAL - (x, y)) ** 2).sum(axis=1) < x * x + y * y].sum() for x in _GAPS] for y in _GAPS]
)


@hot_rule
def in_range(reach: int) -> int:
    """All the places within `reach`, the centre included."""
    return (1 << tiles_in_range(reach)) - 1


@hot_rule
def first_of(places: int) -> int:
    """The first of some places, which is one of the nearest to the centre."""
    return int(ones_above(~np.uint64(places << 1), 0))


@hot_rule
def take_first(places: int) -> tuple[int, int]:
    """The first of some places, and the set without it."""
    return first_of(places), places & places - 1


@hot_rule
def first_from(places: int, start: int) -> int:
    """The first of some places from `start` on, or else the first of all."""
    later = places >> start << start
    return first_of(later if later else places)


@hot_rule
def _places_where(chart: Chart, by_tile: Any, value: int, centre: int, reach: int) -> int:
    """The places within `reach` whose tiles have `value` in one of the chart's arrays."""
    column, row = column_and_row(centre)
    left = wrapped(column - MAX_RANGE, chart.width)
    start, to_edge = np.uint64(left), np.uint64(chart.width - 1 - left)
    on_map, places = ~np.uint64(0) >> np.uint64(MAX_WIDTH - chart.width), 0
    for down in range(-reach, reach + 1):
        columns = bits_where(by_tile, tile_at(0, wrapped(row + down, chart.height)), value) & on_map
        pattern = (columns >> start | columns << _ONE << to_edge) & np.uint64(_PATTERNS - 1)
        places |= read_at(_PLACES, (down + MAX_RANGE) * _PATTERNS + int(np.int64(pattern)))
    return places & in_range(reach)


@rule
def owned_in_range(chart: Chart, power: int, centre: int, reach: int) -> int:
    """The places within `reach` that a power owns."""
    return _places_where(chart, chart.owner, power, centre, reach)


@rule
def island_in_range(chart: Chart, island: int, centre: int, reach: int) -> int:
    """The places within `reach` that are part of an island. For NOBODY, those that are sea."""
    return _places_where(chart, chart.island, island, centre, reach)


@rule
def ships_in_range(chart: Chart, centre: int, reach: int) -> int:
    """The places within `reach` that have a ship on them."""
    return in_range(reach) & ~_places_where(chart, chart.ship, NOBODY, centre, reach)


@hot_rule
def toward(chart: Chart, centre: int, goal: int) -> int:
    """The places that are worth trying on the way to `goal`. None of the rest is nearer than the centre."""
    (column, row), (goal_column, goal_row) = column_and_row(centre), column_and_row(goal)
    across, down = gap(column, goal_column, chart.width), gap(row, goal_row, chart.height)
    if max(abs(across), abs(down)) > _NEAR:
        return in_range(MAX_RANGE)
    return int(_NEARER[unsigned(down + _NEAR), unsigned(across + _NEAR)])


@rule
def next_owned(chart: Chart, power: int, after: int) -> int:
    """The first tile past `after` of a faction or a band, or NOBODY. After NOBODY comes its first of all."""
    column, first_row = column_and_row(after + 1)
    for row in range(first_row, chart.height):
        columns = bits_where(chart.owner, tile_at(0, row), power) >> np.uint64(column)
        if columns:
            return tile_at(column if columns & _ONE else column + 1 + int(ones_above(~columns, 0)), row)
        column = 0
    return NOBODY
