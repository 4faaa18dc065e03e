"""Territory: claiming tiles, taking them from others, and the ports that stand on them."""

from ...core import NOBODY, Log, Stream, below, emit, hot_rule, rule
from ...core.jit.indexing import add_at
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..ranges import next_owned, owned_in_range, take_first
from ..state import WILD, Building, Chart, Power, State
from .grid import around, is_land, owners_beside
from .powers import enemies
from .relations import emit_deed


@rule
def set_owner(state: State, tile: int, owner: int) -> None:
    """Give a tile to `owner`. Tiles change hands only here, so that every count stays right."""
    chart = state.chart
    old = int(chart.owner[tile])
    for neighbour in owners_beside(chart, tile):
        _count_border(chart, old, neighbour, -1)
        _count_border(chart, owner, neighbour, 1)
    chart.owner[tile] = owner
    state.powers[old].tiles -= 1
    state.powers[owner].tiles += 1
    if is_land(chart, tile) and chart.site[tile] != NOBODY:
        building = int(chart.sites[chart.site[tile]].building)
        _count_site(state.powers[old], building, -1)
        _count_site(state.powers[owner], building, 1)


@rule
def _count_border(chart: Chart, power: int, other: int, change: int) -> None:
    """Add `change` to the length of the border between two powers. A power has none with itself."""
    change *= power != other
    add_at(chart.borders, power, other, change)
    add_at(chart.borders, other, power, change)


@rule
def _count_site(power: Power, building: int, change: int) -> None:
    """Add `change` to a power's count of free sites, docks or cities."""
    if building == Building.NONE:
        power.free_sites += change
    elif building == Building.DOCK:
        power.docks += change
    else:
        power.cities += change


@hot_rule
def touches(chart: Chart, tile: int, power: int) -> bool:
    """Whether `power` owns a tile on any of the four sides of `tile`."""
    return power in owners_beside(chart, tile)


@rule
def take_tiles(state: State, taker: int, loser: int, centre: int, reach: int, most: int, joined: bool) -> int:
    """Move tiles from `loser` to `taker`, nearest to `centre` first. `emit_capture` then tells of it.

    Args:
        reach: How far from the centre a tile may be.
        most: The most tiles to take.
        joined: Take only tiles that touch the taker's territory.

    Returns:
        The set of places taken: one bit for each tile, by its place in the spiral around the centre.
    """
    chart, taken = state.chart, 0
    places = owned_in_range(chart, loser, centre, reach)
    while places and most > 0:
        index, places = take_first(places)
        tile = around(chart, centre, index)
        if not joined or touches(chart, tile, taker):
            set_owner(state, tile, taker)
            taken, most = taken | 1 << index, most - 1
    return taken


@rule
def emit_capture(
    state: State,
    taker: int,
    loser: int,
    centre: int,
    taken: int,
    why: int,
    cause: int,
    config: BackstoryConfig,
    log: Log,
) -> None:
    """Emit the events for what `take_tiles` returned: one for the tiles, and one for each port.

    Those that are taken from a faction are deeds, which sour the relationship.
    """
    if taken == 0:
        return
    chart, winner, victim = state.chart, state.powers[taker], state.powers[loser]
    if loser == WILD:
        event = emit(
            log, Happening.WATERS_CLAIMED, who=taker, where=centre, subject=taken, detail=why, cause=cause
        )
        whom, why = NOBODY, Why.ABANDONED
    else:
        event = emit_deed(
            state,
            config,
            log,
            Happening.TERRITORY_TAKEN,
            who=taker,
            whom=loser,
            where=centre,
            subject=taken,
            detail=why,
            cause=cause,
        )
        whom = loser
    winner.last_gain = event
    if enemies(state, taker, loser):
        state.war.last_loss[victim.side] = event
    while taken:
        index, taken = take_first(taken)
        tile = around(chart, centre, index)
        site = int(chart.site[tile]) if is_land(chart, tile) else NOBODY
        if site != NOBODY and chart.sites[site].building != Building.NONE:
            winner.last_gain = victim.lost_port = emit_deed(
                state,
                config,
                log,
                Happening.BUILDING_TAKEN,
                who=taker,
                whom=whom,
                where=tile,
                subject=site,
                detail=why,
                cause=event,
            )


@rule
def abandon(state: State, power: int) -> None:
    """Give all of a power's tiles back to the wild. Its ports stand open to whoever comes."""
    tile = next_owned(state.chart, power, NOBODY)
    while tile != NOBODY:
        set_owner(state, tile, WILD)
        tile = next_owned(state.chart, power, tile)


@rule
def free_site(chart: Chart, seat: int, dice: Stream) -> int:
    """One of the faction's sites with nothing on it, or NOBODY."""
    first = below(dice, chart.site_count)
    for offset in range(chart.site_count):
        site = (first + offset) % chart.site_count
        if chart.sites[site].building == Building.NONE and chart.owner[chart.sites[site].tile] == seat:
            return site
    return NOBODY


@rule
def build_port(state: State, seat: int, site: int, building: int, why: int, cause: int, log: Log) -> int:
    """Put a dock or a city on one of a faction's free sites. Returns the event's id."""
    faction, tile = state.powers[seat], int(state.chart.sites[site].tile)
    state.chart.sites[site].building = building
    _count_site(faction, Building.NONE, -1)
    _count_site(faction, building, 1)
    kind = Happening.DOCK_PLACED if building == Building.DOCK else Happening.CITY_FOUNDED
    faction.last_gain = emit(log, kind, who=seat, where=tile, subject=site, detail=why, cause=cause)
    return faction.last_gain
