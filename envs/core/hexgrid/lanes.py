"""Straight runs over a hex grid. Each line of tiles is a word of bits, so a run's length needs no walk."""

from typing import Annotated, Any

import numpy as np

from ..jit.bits import bits_where, ones_above, ones_below
from ..jit.compiling import hot_rule, rule
from ..jit.indexing import unsigned
from ..jit.prefetch import prefetch
from ..records import Array, Record
from .hexes import MAX_SIDE, STEPS, TILES, column_of, row_of, tile_at

_Word = Annotated[Any, np.uint64]
_SOUTH_WEST, _SOUTH_EAST = int(STEPS[4]), int(STEPS[5])
_LINES = 64


class Lanes(Record):
    """Which tiles are passable, as one word of bits for each straight line of the grid.

    In a row's word, a tile's bit is its column + 1. For a slant, the tile is divided by the slant's step: the
    remainder picks the word, and the quotient the bit.
    """

    east: Annotated[Array[_Word], MAX_SIDE]
    south_west: Annotated[Array[_Word], _LINES]
    south_east: Annotated[Array[_Word], _LINES]


@rule
def find_lanes(tiles: Array[int], passable: int, height: int, lanes: Lanes) -> None:
    """Fill in `lanes` from the first `height` rows of `tiles`, where those equal to `passable` are open."""
    for row in range(height):
        lanes.east[row] = bits_where(tiles, tile_at(-1, row), passable)
    end = tile_at(MAX_SIDE, height - 1)
    _find_slanting(tiles, passable, end, _SOUTH_WEST, lanes.south_west)
    _find_slanting(tiles, passable, end, _SOUTH_EAST, lanes.south_east)


@hot_rule
def _find_slanting(tiles: Array[int], passable: int, end: int, step: int, lines: Array[Any]) -> None:
    lines[:] = 0
    for place in range(min(end, TILES - _LINES) // step + 1):
        across = bits_where(tiles, place * step, passable)
        for line in range(_LINES):
            lines[line] |= (across >> np.uint64(line) & np.uint64(1)) << np.uint64(place)


@hot_rule
def runs_from(lanes: Lanes, tile: int) -> tuple[int, int, int, int, int, int]:
    """How many passable tiles follow each other from `tile`, in each of the six directions."""
    row, column = lanes.east[unsigned(row_of(tile))], column_of(tile) + 1
    west_slant, west_place = lanes.south_west[unsigned(tile % _SOUTH_WEST)], tile // _SOUTH_WEST
    east_slant, east_place = lanes.south_east[unsigned(tile % _SOUTH_EAST)], tile // _SOUTH_EAST
    return (
        ones_above(row, column),
        ones_below(west_slant, west_place),
        ones_below(east_slant, east_place),
        ones_below(row, column),
        ones_above(west_slant, west_place),
        ones_above(east_slant, east_place),
    )


@hot_rule
def prefetch_lanes(lanes: Lanes, tile: int) -> None:
    """Start loading the three words that `runs_from` will read for a tile."""
    prefetch(lanes.east, row_of(tile))
    prefetch(lanes.south_west, tile % _SOUTH_WEST)
    prefetch(lanes.south_east, tile % _SOUTH_EAST)
