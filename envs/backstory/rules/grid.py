"""The wrapping square grid. A diagonal step counts as one tile."""

import numpy as np

from ...core import NOBODY, Stream, below, hot_rule, rule
from ...core.jit.indexing import read_at
from ..state import MAX_RANGE, MAX_WIDTH, Chart

_SPAN = range(-MAX_RANGE, MAX_RANGE + 1)
# The steps to every tile in range, nearest first, starting with no step at all.
SPIRAL = np.array(sorted(((x, y) for x in _SPAN for y in _SPAN), key=lambda step: np.hypot(*step)))
_ACROSS, _DOWN = SPIRAL[:, 0].copy(), SPIRAL[:, 1].copy()
_COLUMN_BITS = MAX_WIDTH.bit_length() - 1
SIDES_OF_A_TILE = 4  # They come right after the centre in the spiral.


@hot_rule
def tile_at(column: int, row: int) -> int:
    """The number of the tile at a column and a row."""
    return row * MAX_WIDTH + column


@hot_rule
def column_and_row(tile: int) -> tuple[int, int]:
    """A tile's column and row. It uses bits, since compiled division must allow for negatives."""
    return tile & MAX_WIDTH - 1, tile >> _COLUMN_BITS


def position(tile: int) -> list[int]:
    """A tile's `[column, row]`, for views and files."""
    return list(column_and_row(int(tile)))


@hot_rule
def tiles_in_range(reach: int) -> int:
    """How many tiles lie within `reach` of a tile, itself included. They are the spiral's first."""
    return (2 * reach + 1) * (2 * reach + 1)


@hot_rule
def wrapped(place: int, length: int) -> int:
    """A column or row that is at most one lap off the map, brought back onto it."""
    return place + length if place < 0 else place - length if place >= length else place


@hot_rule
def shifted(chart: Chart, tile: int, across: int, down: int) -> int:
    """The tile that lies `across` columns to the right of `tile`, and `down` rows below it."""
    column, row = column_and_row(tile)
    return tile_at(wrapped(column + across, chart.width), wrapped(row + down, chart.height))


@hot_rule
def around(chart: Chart, centre: int, index: int) -> int:
    """The tile at `index` of the spiral around `centre`."""
    return shifted(chart, centre, read_at(_ACROSS, index), read_at(_DOWN, index))


@hot_rule
def owners_beside(chart: Chart, tile: int) -> tuple[int, int, int, int]:
    """Who owns the tiles on the four sides of a tile."""
    (column, row), owner = column_and_row(tile), chart.owner
    return (
        read_at(owner, tile - 1 if column > 0 else tile + chart.width - 1),
        read_at(owner, tile + 1 if column < chart.width - 1 else tile - column),
        read_at(owner, tile_at(column, row - 1 if row > 0 else chart.height - 1)),
        read_at(owner, tile_at(column, row + 1 if row < chart.height - 1 else 0)),
    )


@hot_rule
def gap(start: int, end: int, length: int) -> int:
    """The shortest signed way from `start` to `end` around a loop of `length`."""
    return wrapped(end - start + length // 2, length) - length // 2


@hot_rule
def _apart(chart: Chart, tile: int, other: int) -> tuple[int, int]:
    """The columns and the rows between two tiles, the shorter way round."""
    (column, row), (other_column, other_row) = column_and_row(tile), column_and_row(other)
    across, down = abs(column - other_column), abs(row - other_row)
    return min(across, chart.width - across), min(down, chart.height - down)


@rule
def distance(chart: Chart, tile: int, other: int) -> int:
    """The steps between two tiles, the shorter way round."""
    across, down = _apart(chart, tile, other)
    return max(across, down)


@hot_rule
def squared_distance(chart: Chart, tile: int, other: int) -> int:
    """The square of the straight-line distance between two tiles, for finding the nearest."""
    across, down = _apart(chart, tile, other)
    return across * across + down * down


@hot_rule
def heading_for(chart: Chart, tile: int, goal: int, reach: int) -> int:
    """The one tile within `reach` that is nearest the goal, or NOBODY if both ways round are as short."""
    (column, row), (goal_column, goal_row) = column_and_row(tile), column_and_row(goal)
    across, down = gap(column, goal_column, chart.width), gap(row, goal_row, chart.height)
    if 2 * abs(across) == chart.width or 2 * abs(down) == chart.height:
        return NOBODY
    return shifted(chart, tile, min(max(across, -reach), reach), min(max(down, -reach), reach))


@hot_rule
def is_land(chart: Chart, tile: int) -> bool:
    """Whether a tile is part of an island."""
    return chart.island[tile] != NOBODY


@rule
def random_tile(chart: Chart, dice: Stream) -> int:
    """Any tile of the map, land or sea, with equal chance."""
    return tile_at(below(dice, chart.width), below(dice, chart.height))
