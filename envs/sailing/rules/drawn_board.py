"""Reads a board that a designer drew as ASCII art."""

from functools import lru_cache
from typing import Annotated

from ...core import Array, Byte, Record, scratch
from ...core.hexgrid.flood import FARTHEST
from ...core.hexgrid.hexes import MAX_SIDE, TILES, tile_at
from ..state import MAX_MARKS, MAX_SHIPS, Board, Tile
from .water import measure_distances, tiles_to

_WATER, _LAND, _BERTH = ".~", "#", "S"
_MARKS = "".join(str(number + 1) for number in range(MAX_MARKS))


class Drawing(Record):
    """A drawn board, in the form that compiled rules can read."""

    width: int  # 0 when there is no drawing.
    height: int
    mark_count: int
    berth_count: int
    marks: Annotated[Array[int], MAX_MARKS]
    berths: Annotated[Array[int], MAX_SHIPS]
    tiles: Annotated[Array[Byte], TILES]


@lru_cache(maxsize=16)
def read_drawing(art: str, mark_radius: int) -> Drawing:
    """Read and check a drawn board, with one line for each row.

    Spaces do not count, so odd rows may be indented to look like hexes. A `ValueError` names any fault.
    """
    drawing, rows = scratch(Drawing), ["".join(line.split()) for line in art.splitlines()]
    if not rows:
        return drawing
    _check_shape(rows)
    drawing.width, drawing.height = len(rows[0]), len(rows)
    found: dict[str, list[int]] = {sign: [] for sign in _WATER + _LAND + _BERTH + _MARKS}
    for row, line in enumerate(rows):
        for column, sign in enumerate(line):
            if sign not in found:
                raise ValueError(f"board.ascii has {sign!r} in row {row + 1}. Use . # S and 1-{MAX_MARKS}")
            found[sign].append(tile_at(column, row))
            drawing.tiles[tile_at(column, row)] = Tile.LAND if sign == _LAND else Tile.WATER
    berths, drawn = found[_BERTH], "".join(sign * len(found[sign]) for sign in _MARKS)
    if not 1 <= len(berths) <= MAX_SHIPS:
        raise ValueError(f"board.ascii needs 1 to {MAX_SHIPS} berths (S), not {len(berths)}")
    if not drawn or drawn != _MARKS[: len(drawn)]:
        raise ValueError(
            f"board.ascii needs marks that count up from 1, each once, not {list(map(int, drawn))}"
        )
    drawing.berth_count, drawing.mark_count = len(berths), len(drawn)
    for index, tile in enumerate(berths):
        drawing.berths[index] = tile
    for index, sign in enumerate(drawn):
        drawing.marks[index] = found[sign][0]
    _check_course(drawing, berths, mark_radius)
    return drawing


def _check_shape(rows: list[str]) -> None:
    if max(len(rows), len(rows[0])) > MAX_SIDE:
        raise ValueError(f"board.ascii is {len(rows[0])}x{len(rows)}, and the limit is {MAX_SIDE}x{MAX_SIDE}")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise ValueError(f"board.ascii has {len(row)} tiles in row {number} and {len(rows[0])} in row 1")


def _check_course(drawing: Drawing, berths: list[int], mark_radius: int) -> None:
    board, starts = scratch(Board), berths
    board.tiles, board.height = drawing.tiles, drawing.height
    for index in range(drawing.mark_count):
        board.marks[index] = drawing.marks[index]
        measure_distances(board, index)
        legs = [tiles_to(board, index, tile, 0) for tile in starts]
        if max(legs) >= FARTHEST:
            raise ValueError(
                f"board.ascii has no way by water, under {FARTHEST} tiles long, to mark {index + 1}"
            )
        if index == 0 and min(legs) <= mark_radius:
            raise ValueError(f"board.ascii has a berth within mark_radius ({mark_radius}) of mark 1")
        starts = [board.marks[index]]
