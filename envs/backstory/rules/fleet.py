"""Launching ships, moving them, and taking them off the map."""

from ...core import NOBODY, Log, below, clear, emit, happens, hot_rule, rule
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..ranges import first_of, island_in_range, ships_in_range, take_first, toward
from ..state import MAX_RANGE, MONSTERS, Chart, Item, Ship, State
from .grid import around, distance, heading_for, squared_distance, tiles_in_range
from .powers import is_band

_ITEMS = len(Item)


@hot_rule
def free_in_range(chart: Chart, centre: int, reach: int) -> int:
    """The places within `reach` where a ship may end its move: they are sea, and have no ship on them."""
    return island_in_range(chart, NOBODY, centre, reach) & ~ships_in_range(chart, centre, reach)


@rule
def is_free(chart: Chart, tile: int) -> bool:
    """Whether a ship may end its move on a tile."""
    return free_in_range(chart, tile, 0) != 0


@rule
def free_water(chart: Chart, centre: int, reach: int) -> int:
    """The nearest free tile within `reach`, or NOBODY."""
    places = free_in_range(chart, centre, reach)
    return around(chart, centre, first_of(places)) if places else NOBODY


@rule
def full_health(owner: int, config: BackstoryConfig) -> int:
    """The health of a new ship of this owner: a faction, a pirate band or the monsters."""
    if owner == MONSTERS:
        return config.monsters.health
    return config.pirates.health if is_band(owner) else config.ships.health


@rule
def launch(
    state: State, owner: int, tile: int, why: int, cause: int, config: BackstoryConfig, log: Log
) -> int:
    """Put a new ship, or a monster, on a free tile. Returns its slot."""
    slot = 0
    while slot < state.slots and state.ships[slot].health > 0:
        slot += 1
    state.slots = max(state.slots, slot + 1)
    ship, power = state.ships[slot], state.powers[owner]
    clear(ship)
    ship.owner, ship.tile, ship.health, ship.serial = owner, tile, full_health(owner, config), state.launches
    ship.target = ship.goal = ship.partner = ship.carries = ship.battle = NOBODY
    state.chart.ship[tile] = slot
    state.launches += 1
    power.ships += 1
    kind = Happening.MONSTER_APPEARED if owner == MONSTERS else Happening.SHIP_LAUNCHED
    ship.launched = power.last_gain = emit(
        log, kind, who=owner, where=tile, subject=ship.serial, detail=why, cause=cause
    )
    if owner != MONSTERS and happens(state.chance.dice, config.items.chance):
        _give_item(state, ship, log)
    return slot


@rule
def _give_item(state: State, ship: Ship, log: Log) -> None:
    """Put a random item aboard a new ship, if any is left. There is one of each in the world."""
    first = below(state.chance.dice, _ITEMS)
    for offset in range(_ITEMS):
        item = (first + offset) % _ITEMS
        if not state.items_out >> item & 1:
            ship.carries, state.items_out = item, state.items_out | 1 << item
            emit(
                log,
                Happening.ITEM_FOUND,
                who=ship.owner,
                where=ship.tile,
                subject=ship.serial,
                detail=Why.PLAIN,
                amount=float(item),
                cause=ship.launched,
            )
            return


@rule
def remove(state: State, slot: int) -> None:
    """Take a ship off the map, and make those that were fighting it stop."""
    ship = state.ships[slot]
    ship.health, state.chart.ship[ship.tile] = 0, NOBODY
    state.powers[ship.owner].ships -= 1
    for other in range(state.slots):
        if state.ships[other].target == slot:
            state.ships[other].target = NOBODY


@rule
def move(state: State, slot: int, tile: int) -> None:
    """Move a ship to a free tile. If `tile` is NOBODY, it stays."""
    if tile != NOBODY:
        ship = state.ships[slot]
        state.chart.ship[ship.tile] = NOBODY
        ship.tile, state.chart.ship[tile] = tile, slot


@rule
def sail_toward(state: State, slot: int, goal: int, reach: int) -> bool:
    """Go to the free tile in range that is nearest the goal. False if none is nearer than its own."""
    chart, here = state.chart, state.ships[slot].tile
    best = heading_for(chart, here, goal, reach)
    if best == NOBODY or not is_free(chart, best):  # Most moves need no search.
        best, nearest = NOBODY, squared_distance(chart, here, goal)
        places = toward(chart, here, goal) & free_in_range(chart, here, reach)
        while places:
            index, places = take_first(places)
            tile = around(chart, here, index)
            flight = squared_distance(chart, tile, goal)
            if flight < nearest:
                best, nearest = tile, flight
    move(state, slot, best)
    return best != NOBODY


@rule
def send_on_errand(state: State, slot: int, goal: int) -> None:
    """Move a ship, over any distance, to the free tile nearest `goal`, unless it is beside it."""
    if distance(state.chart, state.ships[slot].tile, goal) > 1:
        move(state, slot, free_water(state.chart, goal, MAX_RANGE))


@rule
def wander(state: State, slot: int, waters: int, reach: int) -> None:
    """Try a random tile in range, and go there if it is free and the power `waters` owns it.

    If `waters` is NOBODY, any free tile will do.
    """
    chart = state.chart
    tile = around(chart, state.ships[slot].tile, below(state.chance.dice, tiles_in_range(reach)))
    if is_free(chart, tile) and (waters == NOBODY or chart.owner[tile] == waters):
        move(state, slot, tile)


@rule
def nearest_ship(state: State, owner: int, tile: int, idle: bool) -> int:
    """The slot of the owner's nearest ship, or NOBODY. `idle` passes over those on trade routes."""
    best, nearest = NOBODY, 0
    for slot in range(state.slots):
        ship = state.ships[slot]
        if ship.health > 0 and ship.owner == owner and not (idle and ship.partner != NOBODY):
            apart = squared_distance(state.chart, ship.tile, tile)
            if best == NOBODY or apart < nearest:
                best, nearest = slot, apart
    return best


@rule
def repair(state: State, ship: Ship, config: BackstoryConfig) -> None:
    """Mend a ship a little, if it is in its owner's waters."""
    if state.chart.owner[ship.tile] == ship.owner:
        ship.health = min(ship.health + config.ships.repair, full_health(ship.owner, config))
