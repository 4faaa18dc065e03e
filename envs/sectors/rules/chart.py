"""The routes on offer from a sector, and what the captain reads of each."""

import math
from typing import Annotated

from ...core import NOBODY, Array, Record, Stream, below, happens, mix, rule, scratch, start
from ..config import CrewConfig, Rules
from ..kinds import DANGERS, ENEMIES, HAZARDS, MAX_SECTORS, ROUTES, WORLDS, Good
from ..state import Chart, Galaxy, Route, Sector
from .galaxy import boon_in, boon_odds, hazard_in, hazard_odds, squared_distance
from .market import expected_price

_TO_STATION, _TO_UNVISITED = ROUTES - 2, ROUTES - 1
_UNSUITED = 1 << 40  # Ranks a sector after all those that suit a route.
_NOT_ON_OFFER = 2 * _UNSUITED


class _Ranks(Record):
    """Each sector's rank as the end of a route. The nearest has the least."""

    of: Annotated[Array[int], MAX_SECTORS]


@rule
def plot_routes(chart: Chart, galaxy: Galaxy) -> None:
    """Choose the jumps on offer, among the charted sectors.

    They are the four nearest, the nearest other station, and the nearest other unvisited one.
    """
    here, ranks = galaxy.sectors[galaxy.here], scratch(_Ranks).of
    for index in range(galaxy.count):
        sector = galaxy.sectors[index]
        ranks[index] = squared_distance(here, sector) + _NOT_ON_OFFER * (not sector.charted)
    ranks[galaxy.here], chart.count = _NOT_ON_OFFER, 0
    for place in range(ROUTES):
        rank, best = _first_in_rank(galaxy, ranks, place)
        if rank >= _NOT_ON_OFFER:
            return
        chart.routes[place].sector, chart.routes[place].distance = best, math.sqrt(ranks[best])
        ranks[best] = _NOT_ON_OFFER
        chart.count += 1


@rule
def _first_in_rank(galaxy: Galaxy, ranks: Array[int], place: int) -> tuple[int, int]:
    """The least rank for one of the routes, and the first sector that has it."""
    least = _NOT_ON_OFFER * MAX_SECTORS
    for index in range(galaxy.count):
        sector = galaxy.sectors[index]
        suits = sector.station if place == _TO_STATION else place != _TO_UNVISITED or not sector.visited
        least = min(least, (ranks[index] + _UNSUITED * (not suits)) * MAX_SECTORS + index)
    return divmod(least, MAX_SECTORS)


@rule
def delusion_odds(sanity: float, config: CrewConfig) -> float:
    """The chance that a reading is false. It grows from none at the threshold to certain at sanity 0."""
    return 1 - sanity / config.delusions_below if sanity < config.delusions_below else 0.0


@rule
def read_routes(chart: Chart, galaxy: Galaxy, sanity: float, scanner: bool, day: int, config: Rules) -> None:
    """Take each route's reading. Until the next arrival, the same sanity gives the same false ones."""
    mirage, doubt, fights = scratch(Stream), delusion_odds(sanity, config.crew), _fight_share(config)
    chart.wanted = 0
    for place in range(chart.count):
        route = chart.routes[place]
        sector, market = galaxy.sectors[int(route.sector)], galaxy.markets[int(route.sector)]
        route.world, route.danger, route.desires = sector.world, sector.danger, sector.desires
        route.station, route.visited = sector.station, sector.visited
        start(mirage, mix(galaxy.mirage, place))
        deluded = doubt > 0 and happens(mirage, doubt)
        if deluded:
            route.world, route.danger = below(mirage, WORLDS), below(mirage, DANGERS)
        odds = hazard_odds(int(route.danger), sanity, config)
        route.fight_odds, route.trouble_odds = odds * fights, odds * (1 - fights)
        route.boon_odds, route.spice = boon_odds(sector, sanity, config), 0.0
        route.hazard = route.boon = NOBODY
        if scanner:
            _scan(route, sector, deluded, sanity, config)
        if sector.station:
            route.spice = expected_price(market, int(route.world), Good.SPICE, day, config.market)
            chart.wanted |= 1 << int(sector.desires)


@rule
def _fight_share(config: Rules) -> float:
    fights, total = 0.0, 0.0
    for hazard in range(HAZARDS):
        total += config.hazards.table.weights[hazard]
        fights = total if hazard < ENEMIES else fights
    return fights / total


@rule
def _scan(route: Route, sector: Sector, deluded: bool, sanity: float, config: Rules) -> None:
    """What a crew as sane as now would meet. To the deluded the screen shows an empty sector."""
    if not deluded:
        route.hazard, route.boon = hazard_in(sector, sanity, config), boon_in(sector, sanity, config)
    route.fight_odds = 1.0 if 0 <= route.hazard < ENEMIES else 0.0
    route.trouble_odds = 1.0 if route.hazard >= ENEMIES else 0.0
    route.boon_odds = 1.0 if route.boon != NOBODY else 0.0
