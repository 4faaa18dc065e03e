"""The map as planes. It wraps both ways, at the edges of the config's map rather than those of the grid."""

from ..core import MAX_SEATS, NOBODY, BoardGrid, Planes, Seen, rule
from .config import BackstoryConfig
from .rules.grid import is_land, tile_at
from .rules.powers import is_faction
from .state import MAX_HEIGHT, MAX_WIDTH, MONSTERS, RIVALS, WILD, State

CHANNELS = {
    "sea": Seen("1 on sea. Tiles are square, and the map wraps both ways at its own width and height"),
    "land": Seen("1 on land"),
    "free_site": Seen("1 on a site with nothing on it"),
    "dock": Seen("1 on a dock"),
    "city": Seen("1 on a city"),
    "territory": Seen("1 on the faction's own tiles"),
    **{
        f"rival_territory[{index}]": Seen("1 on the tiles of that one of `rivals`") for index in range(RIVALS)
    },
    "pirate_territory": Seen("1 on the tiles of any pirate band"),
    "ships": Seen("1 on the faction's own ships"),
    **{f"rival_ships[{index}]": Seen("1 on the ships of that one of `rivals`") for index in range(RIVALS)},
    "pirate_ships": Seen("1 on the ships of any pirate band"),
    "monsters": Seen("1 on a monster"),
    "fighting": Seen("1 on a ship or a monster that is in a battle"),
}
_SEA, _LAND, _SITES, _TERRITORY, _SHIPS, _FIGHTING = map(
    list(CHANNELS).index, ("sea", "land", "free_site", "territory", "ships", "fighting")
)


def size(config: BackstoryConfig) -> tuple[int, int]:
    """The rows and columns of the map."""
    return config.map.height, config.map.width


@rule
def fill(state: State, seat: int, config: BackstoryConfig, grid: Planes) -> None:
    """Fill in a faction's grid, which arrives zeroed."""
    chart = state.chart
    for row in range(chart.height):
        for column in range(chart.width):
            tile = tile_at(column, row)
            grid[_LAND if is_land(chart, tile) else _SEA, row, column] = 1
            if chart.site[tile] != NOBODY:
                grid[_SITES + chart.sites[chart.site[tile]].building, row, column] = 1
            if chart.owner[tile] != WILD:
                grid[_TERRITORY + _place_of(int(chart.owner[tile]), seat, config.seats), row, column] = 1
            if chart.ship[tile] != NOBODY:
                ship = state.ships[chart.ship[tile]]
                grid[_SHIPS + _place_of(ship.owner, seat, config.seats), row, column] = 1
                grid[_FIGHTING, row, column] = ship.target != NOBODY


@rule
def _place_of(power: int, seat: int, seats: int) -> int:
    """A power's place in a run of channels: the seat, its rivals from the next seat on, pirates, monsters."""
    if is_faction(power):
        return (power - seat) % seats
    return MAX_SEATS + 1 if power == MONSTERS else MAX_SEATS


GRID = BoardGrid(CHANNELS, largest=(MAX_HEIGHT, MAX_WIDTH), size=size, fill=fill)
