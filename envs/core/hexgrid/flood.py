"""Shortest distances over a hex grid.

This is most of a reset's cost, so it is a breadth-first search on bits, one row to a word, which is
several times as fast as one with a queue.
"""

from typing import Annotated, Any

import numpy as np

from ..jit.bits import bits_where, subtract_where
from ..jit.compiling import rule
from ..jit.indexing import unsigned
from ..records import Array, Grid, Record, scratch
from .hexes import MAX_SIDE, TILES, column_of, row_of, tile_at

FARTHEST = 254  # Longer distances are held to this.
WALLED = 255
Distances = Annotated[Array[Annotated[int, np.uint8]], TILES]

_Word = Annotated[Any, np.uint64]
_BLOCK = 16  # Rows. A low grid is searched in fewer blocks, and each fills whole vectors.
_PLANES = 8
_ONE, _COLUMNS = np.uint64(1), np.uint64(2**MAX_SIDE - 1)
_ODD_ROW = np.arange(_BLOCK, dtype=np.uint64) % 2 * _COLUMNS
# A count in Gray code changes one bit a step. This is that bit, for each distance.
_CHANGED_BIT = np.array([(distance & -distance).bit_length() - 1 for distance in range(FARTHEST + 1)])


class _Search(Record):
    """A search under way. Each word is a row of the grid, with a bit for each column."""

    passable: Annotated[Array[_Word], MAX_SIDE]
    seen: Annotated[Grid[_Word], 2, MAX_SIDE + 2]  # Now and next, with an empty row at each end.
    # Plane k has bit k of every tile's distance. One more takes the steps past FARTHEST.
    planes: Annotated[Grid[_Word], _PLANES + 1, MAX_SIDE]


@rule
def flood(tiles: Array[int], passable: int, height: int, source: int, distances: Any) -> None:
    """Measure every tile's distance from one tile, going round what is in the way.

    Args:
        tiles: What is on each tile, as bytes.
        passable: The value in `tiles` of those that can be crossed.
        height: The number of rows in use.
        source: The tile to measure from.
        distances: Filled with each tile's steps, at most `FARTHEST`, or `WALLED` if there is no way.
    """
    search, blocks = scratch(_Search), (height - 1) // _BLOCK + 1
    for row in range(height):
        search.passable[row] = bits_where(tiles, tile_at(0, row), passable) & _COLUMNS
    seen: Any = search.seen
    planes: Any = search.planes
    seen[1, row_of(source) + 1] = _ONE << np.uint64(column_of(source))
    for distance in range(1, TILES):
        plane = _CHANGED_BIT[distance] if distance <= FARTHEST else _PLANES
        found = False
        for block in range(blocks):
            found |= _spread(search, block, seen[distance % 2], seen[1 - distance % 2], planes[plane])
        if not found:
            break
    _unpack(search, height, distances)


@rule
def _spread(search: _Search, block: int, seen: Array[Any], next_seen: Array[Any], plane: Array[Any]) -> bool:
    """Count a step for each unseen tile, then see those beside a seen one. False if there are none."""
    found = np.uint64(0)
    for place in range(_BLOCK):
        row = block * _BLOCK + place
        here, around = seen[unsigned(row + 1)], seen[unsigned(row)] | seen[unsigned(row + 2)]
        # In the rows around, an odd row also touches the next column, and an even row the one before.
        from_east = around & _ODD_ROW[place]
        beside = around | (here | from_east) >> _ONE | (here | around ^ from_east) << _ONE
        fresh = beside & search.passable[unsigned(row)] & ~here
        plane[unsigned(row)] ^= ~here
        next_seen[unsigned(row + 1)] = here | fresh
        found |= fresh
    return bool(found)


@rule
def _unpack(search: _Search, height: int, distances: Any) -> None:
    """Turn the search's planes of bits into a byte for each tile.

    `WALLED` has every bit set, so a seen tile loses those that its distance lacks.
    """
    for tile in range(TILES):
        distances[tile] = WALLED
    for first in range(2):  # A row's 64 bytes reach into the next, which would have to wait for them.
        for row in range(first, height, 2):
            seen, binary = search.seen[0, row + 1], np.uint64(0)
            for plane in range(_PLANES - 1, -1, -1):
                binary ^= search.planes[plane, row]
                subtract_where(distances, tile_at(0, row), seen & ~binary, 1 << plane)
