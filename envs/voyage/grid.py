"""The sector's sea as planes, laid out as Sailing's are. Like the observed `sea`, it is all 0 ashore."""

from ..core import BoardGrid, Planes, Seen, rule
from ..core.hexgrid.hexes import MAX_SIDE
from ..sailing.parts import SEA_CHANNELS, plot, plot_sea, plot_ship
from ..sectors.kinds import CAPTAIN, Phase
from .config import VoyageConfig
from .kinds import Place
from .rules.ships import ship_of
from .rules.waters import mark_of, on_board, tile_of
from .state import State

# In the order of `Place`.
CHANNELS = SEA_CHANNELS | {
    "jump_point": Seen("1 on the jump point"),
    "station": Seen("1 on the station. Only the captain sees this and the next four"),
    "boon": Seen("1 on the boon"),
    "wreck": Seen("1 on a wreck that has been sighted"),
    "treasure": Seen("1 on a treasure that has been sighted"),
    "hazard": Seen("1 on the drifting hazard"),
    "foe": Seen("1 on the other ship, while a raider is on the board"),
}
_PLACES = len(SEA_CHANNELS)


def size(config: VoyageConfig) -> tuple[int, int]:
    """The rows and columns of each sector's board."""
    return config.board.height, config.board.width


@rule
def fill(state: State, seat: int, config: VoyageConfig, grid: Planes) -> None:
    """Fill in a seat's grid, which arrives zeroed."""
    if state.run.phase != Phase.UNDERWAY or not (seat == CAPTAIN or state.raider.present):
        return
    sea = state.sea
    plot_sea(grid, ship_of(state, seat), state.board, sea.wind, mark_of(sea, seat), 1, config.sailing.wind)
    for place in range(Place.FOE):
        if on_board(sea, place) and (seat == CAPTAIN or place == Place.JUMP_POINT):
            plot(grid, _PLACES + place, tile_of(state, seat, place), 1)
    if state.raider.present:
        plot_ship(grid, _PLACES + Place.FOE, ship_of(state, 1 - seat))


GRID = BoardGrid(CHANNELS, largest=(MAX_SIDE, MAX_SIDE), size=size, fill=fill)
