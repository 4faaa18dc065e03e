"""A sector's board: laying it out, the places on it, and the course that a lookout follows."""

from ...core import NOBODY, Log, Stream, below, between, draw, hot_rule, rule, scratch, start
from ...core.hexgrid.hexes import DIRECTIONS, STEPS, direction_to, hex_distance, tile_at
from ...sailing.config import AUTO
from ...sailing.parts import advance_wind, launch, lay_sea, measure_distances
from ...sailing.state import MAX_MARKS, Tile
from ...sectors.kinds import CAPTAIN
from ..config import VoyageConfig
from ..kinds import PLACES, RAIDER, REMAINS, SEATS, Building, Place
from ..state import Sea, State
from .finds import try_to_sight
from .ships import ship_of
from .standing import port_is_open, province_here

FIRST_CHASE = MAX_MARKS - SEATS  # Each seat has one of the board's last charts, for the way to its foe.
_SHORE = 3


@hot_rule
def on_board(sea: Sea, place: int) -> bool:
    """Whether a `Place` is on this sector's board."""
    return sea.marks[place] != NOBODY


@hot_rule
def mark_of(sea: Sea, seat: int) -> int:
    """The mark that a seat's lookout follows."""
    course = sea.orders[seat].course
    return FIRST_CHASE + seat if course == Place.FOE else int(sea.marks[course])


@hot_rule
def tile_of(state: State, seat: int, place: int) -> int:
    """The tile of a `Place`. For `FOE`, that is the tile of the other seat's ship."""
    if place == Place.FOE:
        return ship_of(state, 1 - seat).tile
    return state.sea.hazard_tile if place == Place.HAZARD else state.board.marks[int(state.sea.marks[place])]


@hot_rule
def beside(state: State, seat: int, place: int) -> bool:
    """Whether a seat's ship is within one tile of a `Place` that is on the board."""
    tile = ship_of(state, seat).tile
    return on_board(state.sea, place) and hex_distance(tile, tile_of(state, seat, place)) <= 1


@rule
def lay_waters(state: State, config: VoyageConfig, log: Log) -> None:
    """Lay a new board with this sector's places, and launch the captain on it."""
    sea, board, encounter, dice = state.sea, state.board, state.run.encounter, scratch(Stream)
    start(dice, draw(state.chance.map))  # One draw a sector, however many places it has.
    present = 1 << Place.JUMP_POINT | int(province_here(state).building != Building.NONE) << Place.STATION
    present |= int(encounter.boon != NOBODY) << Place.BOON | int(encounter.hazard != NOBODY) << Place.HAZARD
    for kind in range(REMAINS):
        present |= int(try_to_sight(state, kind, config, log)) << Place.WRECK + kind
    count = 0
    for place in range(PLACES):
        sea.marks[place] = count if present >> place & 1 else NOBODY
        count += present >> place & 1
    board.width, board.height = config.board.width, config.board.height
    entry = tile_at(_SHORE, between(dice, _SHORE, board.height - 1 - _SHORE))
    lay_sea(board, entry, count, config.board.leg, config.board.islands, config.board.island_size, dice)
    sea.hazard_tile = board.marks[count - 1]
    wind = config.sailing.wind
    sea.wind.forecast = below(dice, DIRECTIONS) if wind.first_direction == AUTO else wind.first_direction
    advance_wind(sea.wind, state.chance.weather, wind)
    if state.run.tally.jumps == 0 and not config.raid.alone:
        entry = tile_of(state, CAPTAIN, Place.STATION)
    captain = sea.orders[CAPTAIN]
    sea.on_turn, captain.shots = CAPTAIN, 0
    usual_course(state)
    heading = direction_to(entry, tile_of(state, CAPTAIN, captain.course))
    launch(state.run.ship.defences, board.tiles, entry, heading, config.sailing.crew)


@rule
def usual_course(state: State) -> None:
    """Head the captain for a friendly station that is still to be visited, or else for the jump point."""
    captain = state.sea.orders[CAPTAIN]
    calls = on_board(state.sea, Place.STATION) and port_is_open(state) and not state.run.port.opened
    captain.course, captain.course_set = Place.STATION if calls else Place.JUMP_POINT, False


@rule
def remove_place(state: State, place: int) -> None:
    """Take a place off the board."""
    state.sea.marks[place] = NOBODY
    if state.sea.orders[CAPTAIN].course == place:
        usual_course(state)


@rule
def follow_course(state: State, seat: int) -> None:
    """Measure the way anew if what the seat heads for has moved."""
    board, orders = state.board, state.sea.orders
    mark, tile = mark_of(state.sea, seat), tile_of(state, seat, orders[seat].course)
    if board.marks[mark] != tile:
        ships = RAIDER + 1 if state.raider.present else CAPTAIN + 1
        for afloat in range(ships):
            board.tiles[ship_of(state, afloat).tile] = Tile.WATER
        board.marks[mark] = tile
        measure_distances(board, mark)
        for afloat in range(ships):
            board.tiles[ship_of(state, afloat).tile] = Tile.SHIP


@rule
def forget_chases(state: State) -> None:
    """Drop the ways from each ship to the other, which were measured on an earlier board."""
    state.board.marks[FIRST_CHASE:] = NOBODY


@rule
def drift_hazard(state: State, config: VoyageConfig) -> None:
    """Move the hazard toward the ship, over water. A quick captain can outrun it."""
    sea, ship = state.sea, ship_of(state, CAPTAIN)
    for _ in range(config.board.hazard_drift):
        origin = sea.hazard_tile
        for step in STEPS:
            nearer = hex_distance(origin + step, ship.tile) < hex_distance(sea.hazard_tile, ship.tile)
            if nearer and state.board.tiles[origin + step] == Tile.WATER:
                sea.hazard_tile = origin + step
