"""The chart of the galaxy as planes, with one square for each sector.

The fight's grid needs no planes, since the observed `combat.cells` is the whole of it, row by row.
"""

import math

from ..core import BoardGrid, Planes, Seen, rule
from .config import SectorsConfig
from .kinds import MAX_SECTORS, ROUTES, WORLDS, Phase
from .rules.galaxy import columns
from .rules.station import docked
from .state import State

CHANNELS = {
    "sector": Seen("1 on each square of the galaxy that holds a sector, charted or not"),
    "here": Seen("1 on the ship's sector"),
    "charted": Seen("1 on a charted sector"),
    "visited": Seen("1 where the ship has been"),
    "station": Seen("1 on a charted sector with a station"),
    "world": Seen("On a visited sector, 1 more than the number of its kind of world", 0, WORLDS),
    **{
        f"routes[{index}]": Seen("1 on the sector that this route leads to; 0 in an event or a fight")
        for index in range(ROUTES)
    },
}
_SECTOR, _HERE, _CHARTED, _VISITED, _STATION, _WORLD, _ROUTES = range(7)


def _rows_and_columns(sectors: int) -> tuple[int, int]:
    return math.ceil(sectors / columns(sectors)), columns(sectors)


def size(config: SectorsConfig) -> tuple[int, int]:
    """The rows and columns of squares that the galaxy is laid on."""
    return _rows_and_columns(config.galaxy.sectors)


@rule
def fill(state: State, seat: int, config: SectorsConfig, grid: Planes) -> None:
    """Fill in the captain's grid, which arrives zeroed."""
    run, galaxy = state.run, state.run.galaxy
    across = columns(galaxy.count)
    for index in range(galaxy.count):
        sector, (row, column) = galaxy.sectors[index], divmod(index, across)
        grid[_SECTOR, row, column], grid[_HERE, row, column] = 1, index == galaxy.here
        if sector.charted:
            grid[_CHARTED, row, column], grid[_STATION, row, column] = 1, sector.station
        if sector.visited:
            grid[_VISITED, row, column], grid[_WORLD, row, column] = 1, 1 + sector.world
    if run.phase == Phase.CHART or docked(run.phase):
        for place in range(run.chart.count):
            row, column = divmod(int(run.chart.routes[place].sector), across)
            grid[_ROUTES + place, row, column] = 1


GRID = BoardGrid(CHANNELS, largest=_rows_and_columns(MAX_SECTORS), size=size, fill=fill)
