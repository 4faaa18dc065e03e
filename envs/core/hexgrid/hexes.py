"""A hex grid in one flat array, so that each of the six neighbours is a constant step away.

People see columns and rows, with odd rows set half a tile to the right. Directions count anticlockwise
from east. Three tiles of margin surround the largest grid, so that looking that far needs no bounds check.
"""

import math
from typing import Any

import numpy as np

from ..jit.compiling import hot_rule, rule
from ..jit.indexing import unsigned
from ..jit.prefetch import prefetch

MAX_SIDE = 48
_MARGIN = 3
_STRIDE = MAX_SIDE + _MARGIN + 1
_ORIGIN = _MARGIN * _STRIDE + _MARGIN
TILES = 1024 * math.ceil((MAX_SIDE + 2 * _MARGIN) * _STRIDE / 1024)  # With room to read 64 at a time.
_ROWS = (2 * (np.arange(TILES) - _ORIGIN) // (2 * _STRIDE - 1)).astype(np.int8)

DIRECTIONS = 6
DIRECTION_NAMES = ("east", "north_east", "north_west", "west", "south_west", "south_east")
STEPS = np.array([1, 1 - _STRIDE, -_STRIDE, -1, _STRIDE - 1, _STRIDE])
# These two are unsigned, so that the compiler knows that a direction is no negative index.
_WRAPPED = np.arange(3 * DIRECTIONS, dtype=np.uint8) % DIRECTIONS
_FIRST = np.array([max((bits & -bits).bit_length() - 1, 0) for bits in range(1 << DIRECTIONS)], np.uint8)
_COSINES = np.array([1.0, 0.5, -0.5, -1.0, -0.5, 0.5])
_ROW_HEIGHT = math.sqrt(3) / 2
_SINES = np.array([0.0, 1.0, 1.0, 0.0, -1.0, -1.0]) * _ROW_HEIGHT


@rule
def tile_at(column: int, row: int) -> int:
    """The tile at a column and a row: its index in any array of `TILES` items."""
    return _ORIGIN + row * _STRIDE + column - row // 2


@rule
def row_of(tile: int) -> int:
    """A tile's row, counting from 0 in the north."""
    return int(np.int64(_ROWS[unsigned(tile)]))


@rule
def column_of(tile: int) -> int:
    """A tile's column, counting from 0 in the west."""
    return tile - tile_at(0, row_of(tile))


@rule
def turned(direction: int, points: int) -> int:
    """The direction up to six `points` (sixths of a circle) to the left, or to the right if negative."""
    return int(np.int64(_WRAPPED[unsigned(direction + points + DIRECTIONS)]))


@rule
def take_direction(directions: int) -> tuple[int, int]:
    """The first of a set of directions, and the set without it. A set has bit k on for direction k."""
    return int(np.int64(_FIRST[unsigned(directions)])), directions & directions - 1


@rule
def points_between(first: int, second: int) -> int:
    """How far apart two directions are, from 0 to 3."""
    apart = abs(first - second)
    return min(apart, DIRECTIONS - apart)


@rule
def hex_distance(first: int, second: int) -> int:
    """The number of steps between two tiles, if nothing is in the way."""
    down = row_of(second) - row_of(first)
    across = second - first - down * _STRIDE
    return (abs(across) + abs(down) + abs(across + down)) // 2


@hot_rule
def ahead_and_left(tile: int, facing: int, target: int) -> tuple[float, float]:
    """How far `target` lies ahead and to the left, in tile widths, from `tile` along `facing`."""
    down = row_of(target) - row_of(tile)
    east, north = target - tile - down * _STRIDE + down / 2, -down * _ROW_HEIGHT
    return east * _COSINES[facing] + north * _SINES[facing], north * _COSINES[facing] - east * _SINES[facing]


@rule
def unit_vector(direction: int) -> tuple[float, float]:
    """A direction as a vector of length 1: its part to the east, and its part to the north."""
    return _COSINES[direction], _SINES[direction]


@rule
def direction_to(tile: int, target: int) -> int:
    """The direction from `tile` that points most nearly at `target`."""
    east, north = ahead_and_left(tile, 0, target)
    return round(math.atan2(north, east) * DIRECTIONS / (2 * math.pi)) % DIRECTIONS


@hot_rule
def prefetch_toward(values: Any, tile: int, target: int) -> None:
    """Start loading an array by tile: three rows on each side of a tile, and six more toward `target`."""
    first = tile + min(max(target - tile, -3 * _STRIDE), 3 * _STRIDE) - 6 * _STRIDE
    for offset in range(0, 13 * _STRIDE, 64):
        prefetch(values, first + offset)


def position(tile: int) -> list[int]:
    """A tile as `[column, row]`, for views and messages."""
    return [int(column_of(tile)), int(row_of(tile))]


def rings(radius: int) -> np.ndarray:
    """The steps from a tile to all the others within `radius`.

    Returns:
        A row of steps for each facing: ring by ring outwards, and anticlockwise from straight ahead.
    """
    return np.array(
        [
            [
                ring * STEPS[turned(facing, side)] + along * STEPS[turned(turned(facing, side), 2)]
                for ring in range(1, radius + 1)
                for side in range(DIRECTIONS)
                for along in range(ring)
            ]
            for facing in range(DIRECTIONS)
        ]
    )
