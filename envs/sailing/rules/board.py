"""Lays out a board and its course: generated from the map's chance, or copied from a drawing."""

from ...core import Array, Stream, below, between, hot_rule, rule
from ...core.hexgrid.flood import FARTHEST
from ...core.hexgrid.hexes import DIRECTIONS, STEPS, TILES, direction_to, hex_distance, tile_at, turned
from ..config import AUTO, BoardConfig
from ..state import MAX_SHIPS, Board, Course, Tile
from .drawn_board import Drawing
from .water import measure_board, tiles_to

_INSET = 3  # Marks and berths stay this far from the edge.
_SEA_ROOM = 2  # And this far from land.
_MARK_SPACING = 5
_MARK_TRIES = 40


@rule
def lay_course(board: Board, course: Course, dice: Stream, config: BoardConfig) -> None:
    """Lay out the board, the marks and the berths, and measure the course."""
    if config.drawing.width > 0:
        _copy_drawing(board, course, config.drawing)
    else:
        _generate(board, course, dice, config)
    facing_mark = direction_to(course.berths[0], board.marks[0])
    course.heading = facing_mark if config.first_heading == AUTO else config.first_heading
    for mark in range(board.mark_count - 1, 0, -1):
        leg = tiles_to(board, mark, board.marks[mark - 1], config.mark_radius)
        course.after_mark[mark - 1] = course.after_mark[mark] + leg


@rule
def leg_direction(board: Board, course: Course, leg: int) -> int:
    """The direction from the start of a leg to its mark. Leg 0 starts at the berths."""
    return direction_to(board.marks[leg - 1] if leg > 0 else course.berths[0], board.marks[leg])


@rule
def _copy_drawing(board: Board, course: Course, drawing: Drawing) -> None:
    board.width, board.height, board.mark_count = drawing.width, drawing.height, drawing.mark_count
    for tile in range(TILES):
        board.tiles[tile] = drawing.tiles[tile]
    for berth in range(MAX_SHIPS):
        course.berths[berth] = drawing.berths[berth]
    for mark in range(board.mark_count):
        board.marks[mark] = drawing.marks[mark]
    measure_board(board)


@rule
def _generate(board: Board, course: Course, dice: Stream, config: BoardConfig) -> None:
    board.width, board.height = config.width, config.height
    start = _inner_tile(board, dice)
    lay_sea(board, start, config.marks, config.leg, config.islands, config.island_size, dice)
    # Berths lie in a line across the first leg.
    across = STEPS[turned(direction_to(start, board.marks[0]), 2)]
    course.berths[0], course.berths[1] = start, start + across
    course.berths[2], course.berths[3] = start - across, start + 2 * across


@hot_rule
def lay_sea(
    board: Board, start: int, marks: int, leg: int, islands: int, island_size: int, dice: Stream
) -> None:
    """Fill a board whose size is set with marks and islands. Every mark can be reached from tile `start`.

    The numbers mean what the settings of the same names do in `BoardConfig`.
    """
    place_marks(board, start, marks, leg, dice)
    raise_islands(board, start, islands, island_size, dice)


@rule
def _inner_tile(board: Board, dice: Stream) -> int:
    column = between(dice, _INSET, board.width - 1 - _INSET)
    return tile_at(column, between(dice, _INSET, board.height - 1 - _INSET))


@rule
def place_marks(board: Board, start: int, count: int, leg: int, dice: Stream) -> None:
    """Place marks a leg apart and clear of each other, or as nearly so as the board allows."""
    board.mark_count, previous = count, start
    for mark in range(count):
        least_short = TILES
        for _ in range(_MARK_TRIES):
            tile = _inner_tile(board, dice)
            short = max(leg - hex_distance(previous, tile), 0)
            if short < least_short:
                short += 2 * max(_MARK_SPACING - _nearest_place(board, mark, start, tile), 0)
            if short < least_short:
                board.marks[mark], least_short = tile, short
            if short == 0:
                break
        previous = board.marks[mark]


@rule
def _nearest_place(board: Board, marks: int, start: int, tile: int) -> int:
    nearest = hex_distance(start, tile)
    for mark in range(marks):
        nearest = min(nearest, hex_distance(board.marks[mark], tile))
    return nearest


@rule
def raise_islands(board: Board, start: int, islands: int, island_size: int, dice: Stream) -> None:
    """Make the sea and its land, and measure it. With fewer islands at each try, one is sure to succeed."""
    while True:
        for row in range(board.height):
            board.tiles[tile_at(0, row) : tile_at(board.width, row)] = Tile.WATER
        for _ in range(islands):
            _raise_island(board, start, between(dice, 1, island_size), dice)
        measure_board(board)
        if _all_marks_reachable(board, start):
            return
        islands = islands * 3 // 4


@rule
def _raise_island(board: Board, start: int, patches: int, dice: Stream) -> None:
    """An island is a short walk that leaves a patch of land at each stop."""
    centre = _inner_tile(board, dice)
    for _ in range(patches):
        if _nearest_place(board, board.mark_count, start, centre) > _SEA_ROOM + 1:
            _raise_patch(board.tiles, centre)
        onward = centre + STEPS[below(dice, DIRECTIONS)] + STEPS[below(dice, DIRECTIONS)]
        if board.tiles[onward] != Tile.EDGE:
            centre = onward


@rule
def _raise_patch(tiles: Array[int], centre: int) -> None:
    tiles[centre] = Tile.LAND
    for step in STEPS:
        if tiles[centre + step] == Tile.WATER:
            tiles[centre + step] = Tile.LAND


@rule
def _all_marks_reachable(board: Board, start: int) -> bool:
    for mark in range(board.mark_count):
        if tiles_to(board, mark, start, 0) > FARTHEST // 2:
            return False
    return True
