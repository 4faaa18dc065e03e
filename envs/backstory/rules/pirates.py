"""Pirates: how a band rises, spreads, buries its treasure and is routed."""

from ...core import NOBODY, Log, below, emit, rule
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..ranges import next_owned
from ..state import FIRST_BAND, MAX_BANDS, NEUTRAL, WILD, Building, Ship, State
from .battle import attack, find_foe
from .fleet import is_free, launch, move, remove, repair, wander
from .grid import around, is_land, squared_distance, tiles_in_range
from .powers import at_war, home_of, is_faction, ports
from .territory import abandon, emit_capture, take_tiles


@rule
def bands_at_large(state: State) -> int:
    """How many pirate bands have risen and are not yet routed."""
    count = 0
    for band in range(FIRST_BAND, FIRST_BAND + state.bands):
        count += state.powers[band].at_large
    return count


@rule
def _berth(state: State, site: int) -> int:
    """Where pirates who took this site would launch their ship, as a place in the spiral around it.

    It is a free tile beside a faction's port, which the same faction owns. NOBODY if there is none.
    """
    chart, port = state.chart, int(state.chart.sites[site].tile)
    if chart.sites[site].building != Building.NONE and is_faction(int(chart.owner[port])):
        for index in range(1, tiles_in_range(1)):
            tile = around(chart, port, index)
            if is_free(chart, tile) and chart.owner[tile] == chart.owner[port]:
                return index
    return NOBODY


@rule
def raise_band(state: State, why: int, cause: int, config: BackstoryConfig, log: Log) -> None:
    """Let a new band take over a random port, unless there are too many bands or no port will do.

    This is the only way that pirates enter the world.
    """
    if state.bands == MAX_BANDS or bands_at_large(state) >= config.pirates.bands:
        return
    chart = state.chart
    first = below(state.chance.dice, chart.site_count)
    for offset in range(chart.site_count):
        site = (first + offset) % chart.site_count
        berth = _berth(state, site)
        if berth != NOBODY:
            _take_over(state, int(chart.sites[site].tile), berth, why, cause, config, log)
            return


@rule
def _take_over(
    state: State, port: int, berth: int, why: int, cause: int, config: BackstoryConfig, log: Log
) -> None:
    """Found a band: it takes a port and the tile at `berth`, and launches its first ship there."""
    band, victim = FIRST_BAND + state.bands, int(state.chart.owner[port])
    own, water = state.powers[band], around(state.chart, port, berth)
    state.bands += 1
    own.at_large, own.home, own.turned_on = True, port, victim
    own.origin = emit(log, Happening.PIRATES_ROSE, who=band, whom=victim, where=port, detail=why, cause=cause)
    own.next_launch = state.episode.clock + config.pirates.launch_wait
    taken = take_tiles(state, band, victim, port, reach=0, most=1, joined=False)
    taken |= take_tiles(state, band, victim, water, reach=0, most=1, joined=False) << berth
    emit_capture(state, band, victim, port, taken, Why.PIRACY, own.origin, config, log)
    launch(state, band, water, Why.PIRACY, own.origin, config, log)


@rule
def pirate_turn(state: State, slot: int, config: BackstoryConfig, log: Log) -> None:
    """Play a pirate ship's turn in peace: spread, then attack a ship in range or roam its own waters."""
    ship = state.ships[slot]
    _spread(state, ship, config, log)
    prey = find_foe(state, ship, config)
    if prey == NOBODY:
        repair(state, ship, config)
        wander(state, slot, ship.owner, config.ships.reach)
    else:
        attack(state, slot, prey, config, log)


@rule
def _spread(state: State, ship: Ship, config: BackstoryConfig, log: Log) -> None:
    """Take tiles beside the band's own, at no cost, from anyone but other pirates."""
    band, pirates = state.powers[ship.owner], config.pirates
    goal = min(band.tiles + pirates.claims, pirates.most_tiles)
    for place in range(config.seats + 1):
        loser = state.turn_order[place] if place < config.seats else WILD
        if band.tiles < goal and state.chart.borders[ship.owner, loser] > 0:
            taken = take_tiles(
                state, ship.owner, loser, ship.tile, config.ships.reach, goal - band.tiles, joined=True
            )
            emit_capture(state, ship.owner, loser, ship.tile, taken, Why.PIRACY, band.origin, config, log)


@rule
def bury_treasure(state: State, ship: Ship, config: BackstoryConfig, log: Log) -> None:
    """Bury a ship's treasure on the nearest land in range that has no site and no treasure, if any."""
    chart = state.chart
    for index in range(tiles_in_range(config.ships.reach)):
        tile = around(chart, ship.tile, index)
        if is_land(chart, tile) and chart.site[tile] == NOBODY and not chart.remains[tile]:
            emit(
                log,
                Happening.TREASURE_BURIED,
                who=ship.owner,
                where=tile,
                subject=ship.serial,
                detail=Why.PIRACY,
                amount=ship.treasure,
                cause=ship.plundered,
            )
            chart.remains[tile], ship.treasure = 1, 0.0
            state.tally.treasures += 1
            return


@rule
def _own_water(state: State, band: int) -> int:
    """The free tile of its territory that is nearest its home, or NOBODY."""
    chart, home, best = state.chart, home_of(state, band), NOBODY
    tile = next_owned(chart, band, NOBODY)
    while tile != NOBODY:
        nearer = best == NOBODY or squared_distance(chart, tile, home) < squared_distance(chart, best, home)
        if nearer and is_free(chart, tile):
            best = tile
        tile = next_owned(chart, band, tile)
    return best


@rule
def rout_or_reinforce_bands(state: State, config: BackstoryConfig, log: Log) -> None:
    """At a turn's end, rout each band that has no ship, or no waters to come home to.

    Any other that holds a port and is short of ships launches one every `pirates.launch_wait` turns.
    """
    for band in range(FIRST_BAND, FIRST_BAND + state.bands):
        own = state.powers[band]
        if not own.at_large:
            continue
        if own.ships == 0 or not (at_war(state, band) or _return_home(state, band)):
            _rout(state, band, log)
        elif own.ships >= config.pirates.ships or ports(own) == 0:
            own.next_launch = state.episode.clock + config.pirates.launch_wait
        elif state.episode.clock >= own.next_launch:
            own.next_launch, water = state.episode.clock + config.pirates.launch_wait, _own_water(state, band)
            if water != NOBODY:
                launch(state, band, water, Why.PIRACY, own.origin, config, log)


@rule
def _return_home(state: State, band: int) -> bool:
    """Bring the ships that a war took abroad back to the band's waters. False if there is no room."""
    for slot in range(state.slots):
        ship = state.ships[slot]
        if ship.health > 0 and ship.owner == band and state.chart.owner[ship.tile] != band:
            water = _own_water(state, band)
            if water == NOBODY:
                return False
            move(state, slot, water)
    return True


@rule
def _rout(state: State, band: int, log: Log) -> None:
    """End a band: its ships scatter, and its tiles go back to the wild."""
    own = state.powers[band]
    why, cause = (Why.LOSS, own.lost_ship) if own.ships == 0 else (Why.WAR, own.lost_port)
    emit(log, Happening.PIRATES_ROUTED, who=band, where=own.home, detail=why, cause=cause)
    for slot in range(state.slots):
        if state.ships[slot].health > 0 and state.ships[slot].owner == band:
            remove(state, slot)
    abandon(state, band)
    own.at_large, own.side = False, NEUTRAL
