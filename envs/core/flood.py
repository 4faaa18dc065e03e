"""Shortest distances over a hex grid.

This is most of a reset's cost, so it is a breadth-first search on bits, 64 tiles to a word, which is
several times as fast as one with a queue.
"""

from typing import Annotated, Any

import numpy as np

from .compiling import rule
from .hexes import STEPS, TILES
from .records import Array, Grid, Record, scratch

FARTHEST = 254  # Longer distances are held to this.
WALLED = 255
Distances = Annotated[Array[Annotated[int, np.uint8]], TILES]

_Word = Annotated[Any, np.uint64]
_WORDS = TILES // 64
_PLANES = 8
_ROW = np.uint64(STEPS.max())
_ONE, _WIDTH = np.uint64(1), np.uint64(64)
# A count in Gray code changes one bit a step. This is that bit, for each distance.
_CHANGED_BIT = np.array([(distance & -distance).bit_length() - 1 for distance in range(FARTHEST + 1)])


class _Search(Record):
    passable: Annotated[Array[_Word], _WORDS]
    unseen: Annotated[Array[_Word], _WORDS]
    seen: Annotated[Array[_Word], _WORDS + 2]  # With an empty word at each end.
    planes: Annotated[Grid[_Word], _PLANES, _WORDS]  # Plane k has bit k of every tile's distance.


@rule
def flood(tiles: Array[int], passable: int, source: int, distances: Any) -> None:
    """Fill in each tile's distance from `source` over `passable` tiles, or `WALLED` if it has none."""
    search = scratch(_Search)
    for word in range(_WORDS):
        bits = np.uint64(0)
        for bit in range(64):
            bits |= np.uint64(tiles[word * 64 + bit] == passable) << np.uint64(bit)
        search.passable[word] = search.unseen[word] = bits
    search.passable[source // 64] |= _ONE << np.uint64(source % 64)
    search.unseen[source // 64] &= ~(_ONE << np.uint64(source % 64))
    distance = 1
    while _spread(search, distance):
        distance += 1
    _unpack(search, distances)


@rule
def _spread(search: _Search, distance: int) -> bool:
    """Count one more step for every unseen tile, then see those beside a seen one. False if there are none."""
    if distance <= FARTHEST:
        plane = _CHANGED_BIT[distance]
        for word in range(_WORDS):
            search.planes[plane, word] ^= search.unseen[word]
    for word in range(_WORDS):
        search.seen[word + 1] = search.passable[word] & ~search.unseen[word]
    found = np.uint64(0)
    for word in range(_WORDS):
        before, here, after = search.seen[word], search.seen[word + 1], search.seen[word + 2]
        beside = _beside(before, here, after, _ONE) | _beside(before, here, after, _ROW)
        beside |= _beside(before, here, after, _ROW - _ONE)
        found |= beside & search.unseen[word]
        search.unseen[word] &= ~beside
    return bool(found)


@rule
def _beside(before: Any, here: Any, after: Any, step: Any) -> Any:
    return here << step | before >> (_WIDTH - step) | here >> step | after << (_WIDTH - step)


@rule
def _unpack(search: _Search, distances: Any) -> None:
    for word in range(_WORDS):
        walled, binary = search.unseen[word] | ~search.passable[word], np.uint64(0)
        for plane in range(_PLANES - 1, -1, -1):
            binary ^= search.planes[plane, word]
            search.planes[plane, word] = binary | walled
    eights, planes = distances.view(np.uint64), search.planes.view(np.uint8)  # pyright: ignore
    for index in range(TILES // 8):
        eight = np.uint64(0)
        for plane in range(_PLANES):
            eight |= _bits_as_bytes(np.uint64(planes[plane, index])) << np.uint64(plane)
        eights[index] = eight


@rule
def _bits_as_bytes(bits: Any) -> Any:
    """Bit k of a byte moves to byte k of a word."""
    low_seven = (bits & np.uint64(0x7F)) * np.uint64(0x0000_0408_1020_4081)
    return (low_seven | bits << np.uint64(49)) & np.uint64(0x0101_0101_0101_0101)
