"""What a faction's ship does in peace: defend itself, trade, explore or fish."""

from ...core import NOBODY, Log, between, happens, rule
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..ranges import in_range, owned_in_range, take_first
from ..state import WILD, Ship, State
from .battle import fire, kept_target
from .fleet import repair, sail_toward, wander
from .grid import SPIRAL, around, distance, shifted
from .powers import crowded, earn, home_of, is_faction
from .relations import emit_deed
from .territory import emit_capture, take_tiles
from .trade import run_route

_COMPASS = 8  # The directions are the spiral's first steps.
_DIRECTIONS_TRIED = 3


@rule
def peace_turn(state: State, slot: int, config: BackstoryConfig, log: Log) -> None:
    """Play the turn of a faction's ship in peace.

    It does the first of these that applies: fight back, sail its trade route, explore, head home, or fish. It
    is also repaired in its own waters, unless it is fighting.
    """
    ship = state.ships[slot]
    if kept_target(state, ship, config) != NOBODY:
        fire(state, slot, ship.target, ship.battle, config, log)
        return
    repair(state, ship, config)
    if ship.partner != NOBODY:
        run_route(state, slot, config, log)
        return
    at_home = state.chart.owner[ship.tile] == ship.owner
    urge = config.ships.restless_chance if crowded(state, ship.owner, config) else config.ships.explore_chance
    if ship.goal == NOBODY and at_home and happens(state.chance.dice, urge):
        ship.goal = frontier(state, ship)
    if ship.goal != NOBODY:
        explore(state, slot, config, log)
    elif at_home or not sail_toward(state, slot, home_of(state, ship.owner), config.ships.reach):
        earn(state.powers[ship.owner], config.economy.catch)
        wander(state, slot, ship.owner, config.ships.reach)


@rule
def frontier(state: State, ship: Ship) -> int:
    """A tile for a ship to explore: the first beyond its territory, in a random direction.

    It tries a few directions, and stops at one that leads to an unowned tile.
    """
    chart, tile = state.chart, ship.tile
    for _ in range(_DIRECTIONS_TRIED):
        direction, tile = between(state.chance.dice, 1, _COMPASS), ship.tile
        for _ in range(chart.width):
            tile = shifted(chart, tile, SPIRAL[direction, 0], SPIRAL[direction, 1])
            if chart.owner[tile] != ship.owner:
                break
        if chart.owner[tile] == WILD:
            break
    return tile


@rule
def explore(state: State, slot: int, config: BackstoryConfig, log: Log) -> None:
    """Sail to the frontier, and claim the unowned tiles there until none is left in range.

    A neighbour may see the ship, which sours their relationship. Without `ships.seen_claiming`, that happens
    only once it finds nothing to claim.
    """
    ship, reach = state.ships[slot], config.ships.reach
    under_way = sail_toward(state, slot, ship.goal, reach)
    if under_way and distance(state.chart, ship.tile, ship.goal) > 1:
        return
    why = Why.CROWDING if crowded(state, ship.owner, config) else Why.PLAIN
    taken = take_tiles(state, ship.owner, WILD, ship.tile, reach, config.ships.claims, joined=True)
    emit_capture(state, ship.owner, WILD, ship.tile, taken, Why.PLAIN, NOBODY, config, log)
    if taken == 0:
        ship.goal = NOBODY
    if taken == 0 or config.ships.seen_claiming:
        neighbour = _neighbour(state, ship, reach)
        if neighbour != NOBODY and happens(state.chance.dice, config.ships.seen_chance):
            emit_deed(
                state,
                config,
                log,
                Happening.EXPLORED_NEAR_BORDER,
                who=ship.owner,
                whom=neighbour,
                where=ship.tile,
                subject=ship.serial,
                detail=why,
            )


@rule
def _neighbour(state: State, ship: Ship, reach: int) -> int:
    """The other faction whose territory is nearest to a ship, within `reach`, or NOBODY."""
    foreign = in_range(reach) & ~owned_in_range(state.chart, ship.owner, ship.tile, reach)
    while foreign:
        index, foreign = take_first(foreign)
        owner = int(state.chart.owner[around(state.chart, ship.tile, index)])
        if is_faction(owner):
            return owner
    return NOBODY
