"""Shortest distances over a hex grid.

This is most of a reset's cost, so it is a breadth-first search on bits, 64 tiles to a word, which is
several times as fast as one with a queue.
"""

from typing import Annotated, Any

import numpy as np

from .bits import add_where, bits_where
from .compiling import rule, unsigned
from .hexes import MAX_SIDE, STEPS, TILES, tile_at
from .records import Array, Grid, Record, scratch

FARTHEST = 254  # Longer distances are held to this.
WALLED = 255
Distances = Annotated[Array[Annotated[int, np.uint8]], TILES]

_Word = Annotated[Any, np.uint64]
_WORDS = TILES // 64
_BLOCK = 16  # Words. A low grid is searched in fewer blocks, and each fills whole vectors.
_PLANES = 8
_ROW = np.uint64(STEPS.max())
_ONE, _WIDTH = np.uint64(1), np.uint64(64)
# A count in Gray code changes one bit a step. This is that bit, for each distance.
_CHANGED_BIT = np.array([(distance & -distance).bit_length() - 1 for distance in range(FARTHEST + 1)])


class _Search(Record):
    passable: Annotated[Array[_Word], _WORDS]
    seen: Annotated[Grid[_Word], 2, _WORDS + 2]  # Now and next, with an empty word at each end.
    # Plane k has bit k of every tile's distance. One more takes the steps past FARTHEST.
    planes: Annotated[Grid[_Word], _PLANES + 1, _WORDS]


@rule
def flood(tiles: Array[int], passable: int, height: int, source: int, distances: Any) -> None:
    """Fill in each tile's distance from `source` over `passable` tiles, or `WALLED` if it has none."""
    search, blocks = scratch(_Search), tile_at(MAX_SIDE, height - 1) // (64 * _BLOCK) + 1
    for word in range(blocks * _BLOCK):
        search.passable[word] = bits_where(tiles, word * 64, passable)
    seen: Any = search.seen
    planes: Any = search.planes
    seen[1, source // 64 + 1] = _ONE << np.uint64(source % 64)
    for distance in range(1, TILES):
        plane = _CHANGED_BIT[distance] if distance <= FARTHEST else _PLANES
        found = False
        for block in range(blocks):
            found |= _spread(search, block, seen[distance % 2], seen[1 - distance % 2], planes[plane])
        if not found:
            break
    _unpack(search, blocks * _BLOCK, distances)


@rule
def _spread(search: _Search, block: int, seen: Array[Any], next_seen: Array[Any], plane: Array[Any]) -> bool:
    """Count a step for each unseen tile, then see those beside a seen one. False if there are none."""
    found = np.uint64(0)
    for place in range(_BLOCK):
        word = block * _BLOCK + place
        before, here, after = seen[unsigned(word)], seen[unsigned(word + 1)], seen[unsigned(word + 2)]
        beside = _beside(before, here, after, _ONE) | _beside(before, here, after, _ROW)
        beside |= _beside(before, here, after, _ROW - _ONE)
        fresh = beside & search.passable[unsigned(word)] & ~here
        plane[unsigned(word)] ^= ~here
        next_seen[unsigned(word + 1)] = here | fresh
        found |= fresh
    return bool(found)


@rule
def _beside(before: Any, here: Any, after: Any, step: Any) -> Any:
    return here << step | before >> (_WIDTH - step) | here >> step | after << (_WIDTH - step)


@rule
def _unpack(search: _Search, words: int, distances: Any) -> None:
    for tile in range(TILES):
        distances[tile] = WALLED
    for tile in range(words * 64):
        distances[tile] = 0
    for word in range(words):
        walled, binary = ~search.seen[0, word + 1], np.uint64(0)
        for plane in range(_PLANES - 1, -1, -1):
            binary ^= search.planes[plane, word]
            add_where(distances, word * 64, binary | walled, 1 << plane)
