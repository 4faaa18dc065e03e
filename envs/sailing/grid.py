"""The board as planes, in the columns and rows that people see: odd rows lie half a tile to the right."""

from ..core import BoardGrid, Planes, Seen, rule
from ..core.hexgrid.flood import FARTHEST, WALLED
from ..core.hexgrid.hexes import DIRECTIONS, MAX_SIDE, STEPS, column_of, row_of, tile_at
from .config import SailingConfig, WindConfig
from .rules.game import racing
from .rules.water import by_water, tiles_to
from .rules.wind import wind_multiplier
from .state import MAX_MARKS, MAX_SHIPS, MAX_WIND, Board, Ship, State, Tile, Wind

SEA_CHANNELS = {
    "water": Seen(
        "1 on water, with or without a ship. Tiles are hexes: odd rows lie half a tile to the right"
    ),
    "land": Seen("1 on land"),
    "distance": Seen("Moves by water to the ship's mark; 0 where there is no way", 0, FARTHEST),
    "ship": Seen("1 on the seat's own ship"),
    "ahead": Seen("1 on the open water straight ahead of it, up to the first obstacle"),
    "wind": Seen("On each tile beside it, next round's wind multiplier for heading that way", 0, MAX_WIND),
    "headings": Seen("On each ship, its heading: 1 for east, and on anticlockwise to 6", 0, DIRECTIONS),
}
"""The first channels of any game that sails the ship."""
_WATER, _LAND, _DISTANCE, _SHIP, _AHEAD, _WIND, _HEADINGS = range(len(SEA_CHANNELS))

CHANNELS = SEA_CHANNELS | {
    "goal": Seen("1 on the tiles that are near enough to pass the next mark"),
    "marks": Seen("On each mark still to pass: 1 for the next, 2 for the one after, and so on", 0, MAX_MARKS),
    **{
        f"rivals[{index}]": Seen("1 on that rival's ship, while it is on the board")
        for index in range(MAX_SHIPS - 1)
    },
}
_GOAL, _MARKS, _RIVALS = range(len(SEA_CHANNELS), len(SEA_CHANNELS) + 3)


def size(config: SailingConfig) -> tuple[int, int]:
    """The rows and columns of the board, whether it is drawn or generated."""
    board = config.board.drawing if config.board.ascii else config.board
    return int(board.height), int(board.width)


@rule
def fill(state: State, seat: int, config: SailingConfig, grid: Planes) -> None:
    """Fill in a seat's grid, which arrives zeroed."""
    racer, board, radius = state.racers[seat], state.board, config.board.mark_radius
    for index in range(config.seats - 1):
        other = (seat + 1 + index) % config.seats
        if racing(state, other):
            plot_ship(grid, _RIVALS + index, state.racers[other].ship)
    plot_sea(
        grid, racer.ship, board, state.wind, min(racer.next_mark, board.mark_count - 1), radius, config.wind
    )
    for mark in range(board.mark_count - 1, racer.next_mark - 1, -1):  # On a shared tile, the sooner shows.
        plot(grid, _MARKS, board.marks[mark], 1 + mark - racer.next_mark)
    if racer.next_mark < board.mark_count:
        for row in range(board.height):
            for column in range(board.width):
                grid[_GOAL, row, column] = tiles_to(board, racer.next_mark, tile_at(column, row), radius) == 0


@rule
def plot_sea(
    grid: Planes, ship: Ship, board: Board, wind: Wind, mark: int, radius: int, winds: WindConfig
) -> None:
    """Fill in `SEA_CHANNELS` for a seat's ship. Each other ship needs a `plot_ship`.

    Args:
        mark: The mark that the ship is bound for.
        radius: How near to that mark it must come.
    """
    for row in range(board.height):
        for column in range(board.width):
            tile = tile_at(column, row)
            grid[_LAND if board.tiles[tile] == Tile.LAND else _WATER, row, column] = 1
            if by_water(board.charts[mark], tile) != WALLED:
                grid[_DISTANCE, row, column] = tiles_to(board, mark, tile, radius)
    plot_ship(grid, _SHIP, ship)
    tile = ship.tile + STEPS[ship.heading]
    while board.tiles[tile] == Tile.WATER:
        plot(grid, _AHEAD, tile, 1)
        tile += STEPS[ship.heading]
    for direction in range(DIRECTIONS):
        if board.tiles[ship.tile + STEPS[direction]] != Tile.EDGE:
            plot(grid, _WIND, ship.tile + STEPS[direction], wind_multiplier(direction, wind.forecast, winds))


@rule
def plot_ship(grid: Planes, channel: int, ship: Ship) -> None:
    """Put a ship on its own channel, and its heading on `headings`."""
    plot(grid, channel, ship.tile, 1)
    plot(grid, _HEADINGS, ship.tile, 1 + ship.heading)


@rule
def plot(grid: Planes, channel: int, tile: int, value: int) -> None:
    """Set one channel at a tile of the board."""
    grid[channel, row_of(tile), column_of(tile)] = value


GRID = BoardGrid(CHANNELS, largest=(MAX_SIDE, MAX_SIDE), size=size, fill=fill)
