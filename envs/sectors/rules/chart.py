"""The routes on offer from a sector, and what the captain reads of each."""

import math

from ...core import NOBODY, Stream, below, happens, mix, rule, scratch, start
from ..config import CrewConfig, Rules
from ..kinds import DANGERS, ENEMIES, HAZARDS, ROUTES, WORLDS, Good
from ..state import Chart, Galaxy, Route, Sector
from .galaxy import boon_in, boon_odds, hazard_in, hazard_odds, squared_distance
from .market import expected_price

_TO_STATION, _TO_UNVISITED = ROUTES - 2, ROUTES - 1
_UNSUITED = 1 << 40  # Sorts a sector after all those that suit a route.


@rule
def plot_routes(chart: Chart, galaxy: Galaxy) -> None:
    """Choose the jumps on offer, among the charted sectors.

    They are the four nearest, the nearest other station, and the nearest other unvisited one.
    """
    here, taken = galaxy.sectors[galaxy.here], 1 << galaxy.here
    chart.count = 0
    for place in range(ROUTES):
        best, least = NOBODY, 2 * _UNSUITED
        for index in range(galaxy.count):
            sector = galaxy.sectors[index]
            if sector.charted and not taken >> index & 1:
                unsuited = (place == _TO_STATION and not sector.station) or (
                    place == _TO_UNVISITED and sector.visited
                )
                rank = squared_distance(here, sector) + (_UNSUITED if unsuited else 0)
                if rank < least:
                    best, least = index, rank
        if best == NOBODY:
            return
        taken |= 1 << best
        chart.routes[place].sector, chart.routes[place].distance = best, math.sqrt(least % _UNSUITED)
        chart.count += 1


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
