"""Distances by water, for scoring, for observing and for checking that a course can be sailed."""

from ...core import hot_rule, rule
from ...core.hexgrid.flood import flood
from ...core.hexgrid.lanes import find_lanes
from ...core.jit.indexing import read_at
from ..state import Board, Chart, Tile


@rule
def measure_distances(board: Board, mark: int) -> None:
    """Fill in a mark's chart with each tile's distance to it. No ship may be on the board."""
    flood(board.tiles, Tile.WATER, board.height, board.marks[mark], board.charts[mark].distance)


@rule
def measure_board(board: Board) -> None:
    """Find the lanes of a new board, and measure it for every mark."""
    find_lanes(board.tiles, Tile.WATER, board.height, board.lanes)
    for mark in range(board.mark_count):
        measure_distances(board, mark)


@rule
def by_water(chart: Chart, tile: int) -> int:
    """Moves from a tile to the chart's mark, or `WALLED` for land and for water that is cut off from it."""
    return read_at(chart.distance, tile)


@rule
def tiles_to(board: Board, mark: int, tile: int, radius: int) -> int:
    """Moves by water from a tile until a ship is within `radius` of the mark."""
    return max(by_water(board.charts[mark], tile) - radius, 0)


@hot_rule
def mark_after(board: Board, mark: int, tile: int, radius: int) -> int:
    """The next mark of a ship that was bound for `mark` and has come to `tile`."""
    while mark < board.mark_count and tiles_to(board, mark, tile, radius) == 0:
        mark += 1
    return mark
