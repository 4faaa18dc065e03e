"""The lookout: what a ship sees of itself, the wind and the water. It all turns with the heading."""

from typing import Annotated

from ...core import Array, Record, Seen, hot_rule, rule
from ...core.hexgrid.flood import FARTHEST, WALLED
from ...core.hexgrid.hexes import (
    DIRECTIONS,
    MAX_SIDE,
    STEPS,
    ahead_and_left,
    hex_distance,
    rings,
    take_direction,
    turned,
    unit_vector,
)
from ...core.hexgrid.lanes import runs_from
from ...core.jit.indexing import flag
from ..config import CrewConfig, WindConfig
from ..rules.ship import turn_price
from ..rules.water import by_water, tiles_to
from ..rules.wind import wind_multiplier
from ..state import (
    MAX_CREW_POINTS,
    MAX_HULL,
    MAX_SAIL,
    MAX_SPEED,
    MAX_TURNS,
    MAX_WIND,
    Board,
    Chart,
    Ship,
    Wind,
)

BLOCKED = 2
FAR = 2 * MAX_SIDE
_NEARBY = rings(2)
_NEARBY_TILES = _NEARBY.shape[1]
_TOP_PRICE = MAX_CREW_POINTS + 2 * MAX_TURNS


class Bearing(Record):
    """One of the six ways that the ship could face: 0 is ahead, and each next one is a turn to the left."""

    through: Annotated[
        float, Seen("Change in distance by water to the mark, one tile this way; 2 if dry", -1, 2)
    ]
    closing: Annotated[float, Seen("Tiles in a row this way that each come nearer the mark", 0, MAX_SPEED, 8)]
    clear: Annotated[float, Seen("Tiles of open water this way", 0, MAX_SPEED, 8)]
    wind: Annotated[float, Seen("Wind multiplier on this heading next round", 0, MAX_WIND, 2)]


class Sighting(Record):
    """Where a tile lies, measured from the ship and along its heading."""

    ahead: Annotated[float, Seen("Tiles ahead; negative is astern", -FAR, FAR, 16)]
    left: Annotated[float, Seen("Tiles to the left; negative is right", -FAR, FAR, 16)]


class Pointer(Record):
    """A direction, as a unit vector measured from the ship's heading."""

    ahead: Annotated[float, Seen("Forward part of the direction", -1, 1)]
    left: Annotated[float, Seen("Leftward part of the direction", -1, 1)]


class Lookout(Record):
    """What a ship sees in any game that sails it: its own state, the wind, its mark and the water."""

    sail: Annotated[float, Seen("Sail level", 0, MAX_SAIL)]
    turn_left: Annotated[float, Seen("Left turn indicator", 0, MAX_TURNS)]
    turn_right: Annotated[float, Seen("Right turn indicator", 0, MAX_TURNS)]
    crew_points: Annotated[float, Seen("Crew points", 0, MAX_CREW_POINTS, 8)]
    hull: Annotated[float, Seen("Hull", 0, MAX_HULL)]
    speed: Annotated[float, Seen("Moves left this round", 0, MAX_SPEED, 8)]
    inertia: Annotated[float, Seen("Inertia", 0, MAX_SPEED, 8)]
    turn_price: Annotated[float, Seen("CP for the next turn", 0, _TOP_PRICE, 4)]
    shadowed: Annotated[float, Seen("1 if another ship is taking the wind")]
    wind_from: Pointer
    forecast_from: Pointer
    distance: Annotated[float, Seen("Moves by water to the mark", 0, FARTHEST, 16)]
    mark: Sighting
    bearings: Annotated[Array[Bearing], DIRECTIONS]
    nearby: Annotated[
        Array[
            Annotated[float, Seen("Tiles within 2, ring by ring: 1 land or edge, -1 ship, 0 water", -1, 1)]
        ],
        _NEARBY_TILES,
    ]


@hot_rule
def look_out(
    seen: Lookout,
    ship: Ship,
    board: Board,
    wind: Wind,
    mark: int,
    radius: int,
    crew: CrewConfig,
    winds: WindConfig,
) -> None:
    """Fill in a lookout as if the ship were alone. Each other ship needs a `sight_ship` afterwards.

    Args:
        mark: The mark that the ship is bound for.
        radius: How near to that mark it must come.
    """
    _read_ship(seen, ship, crew)
    _read_wind(seen, ship, wind, winds)
    _read_water(seen, ship, board, mark, radius)


@hot_rule
def _read_ship(seen: Lookout, ship: Ship, crew: CrewConfig) -> None:
    seen.sail, seen.turn_left, seen.turn_right = ship.sail, ship.turn_left, ship.turn_right
    seen.crew_points, seen.hull, seen.speed, seen.inertia = (
        ship.crew_points,
        ship.hull,
        ship.speed,
        ship.inertia,
    )
    seen.turn_price = turn_price(ship, crew)


@hot_rule
def _read_wind(seen: Lookout, ship: Ship, wind: Wind, config: WindConfig) -> None:
    """The wind, but for `shadowed`, which is worth reading only where there is another ship."""
    off_the_wind = turned(ship.heading, -wind.forecast)
    see_direction(seen.wind_from, ship, wind.direction)
    see_direction(seen.forecast_from, ship, wind.forecast)
    for side in range(DIRECTIONS):
        seen.bearings[side].wind = wind_multiplier(turned(off_the_wind, side), 0, config)


@hot_rule
def _read_water(seen: Lookout, ship: Ship, board: Board, mark: int, radius: int) -> None:
    """The land and the way to a mark. `sight_ship` adds each other ship afterwards."""
    chart, centre, heading = board.charts[mark], ship.tile, ship.heading
    seen.distance = tiles_to(board, mark, centre, radius)
    see_tile(seen.mark, ship, board.marks[mark])
    here, inward = by_water(chart, centre), 0  # The set of directions that close in. Few do.
    for direction, run in enumerate(runs_from(board.lanes, centre)):
        bearing = seen.bearings[turned(direction, -heading)]
        beside = by_water(chart, centre + STEPS[direction])
        bearing.through = min(beside - here + WALLED * (beside == WALLED), BLOCKED)
        bearing.clear = min(run, MAX_SPEED)
        inward |= (beside < here) << direction
    for _ in range(2):  # Mostly one or two do, and a needless look is quicker than asking which it is.
        inward = _see_closing(seen, ship, chart, inward)
    while inward:
        inward = _see_closing(seen, ship, chart, inward)
    for index in range(_NEARBY_TILES):
        seen.nearby[index] = flag(by_water(chart, centre + _NEARBY[heading, index]) == WALLED)


@hot_rule
def _see_closing(seen: Lookout, ship: Ship, chart: Chart, directions: int) -> int:
    """Fill in `closing` for the first of a set of directions, or east if it is empty. Returns the rest."""
    direction, rest = take_direction(directions)
    bearing = seen.bearings[turned(direction, -ship.heading)]
    bearing.closing = _closing(chart, ship.tile, STEPS[direction], int(bearing.clear))
    return rest


@hot_rule
def _closing(chart: Chart, tile: int, step: int, clear: int) -> int:
    """No move gains more than a tile, so moves close in up to a point and never after. Halving finds it."""
    here, closing = by_water(chart, tile), 0
    for more in (8, 4, 2, 1):
        moves = min(closing + more, clear)
        closing += (moves - closing) * (by_water(chart, tile + moves * step) + moves == here)
    return closing


@rule
def sight_ship(seen: Lookout, ship: Ship, tile: int) -> None:
    """Add another ship, at `tile`, to a lookout. It blocks the way like land."""
    apart = hex_distance(ship.tile, tile)
    for side in range(DIRECTIONS):
        if tile == ship.tile + apart * STEPS[turned(ship.heading, side)]:
            bearing = seen.bearings[side]
            bearing.clear, bearing.closing = min(bearing.clear, apart - 1), min(bearing.closing, apart - 1)
    for index in range(_NEARBY_TILES):
        if tile == ship.tile + _NEARBY[ship.heading, index]:
            seen.nearby[index] = -1


@hot_rule
def locate(at: Sighting, heading: Pointer, ship: Ship, other: Ship) -> None:
    """Fill in where another ship is and which way it faces, as seen from `ship`."""
    see_tile(at, ship, other.tile)
    see_direction(heading, ship, other.heading)


@hot_rule
def see_tile(seen: Sighting, ship: Ship, tile: int) -> None:
    """Fill in where a tile lies, as seen from a ship."""
    seen.ahead, seen.left = ahead_and_left(ship.tile, ship.heading, tile)


@hot_rule
def see_direction(seen: Pointer, ship: Ship, direction: int) -> None:
    """Fill in one of the board's six directions, as seen from a ship."""
    seen.ahead, seen.left = unit_vector(turned(direction, -ship.heading))
