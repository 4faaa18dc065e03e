"""The chart's routes, with what the history and the clues add to each."""

from ...core import NOBODY, clear, copy_into, hot_rule, rule
from ...sectors.kinds import SPACING, Hazard
from ...sectors.parts import parsecs_between, read_chart, update_chart
from ..config import VoyageConfig
from ..kinds import CLUES_SEEN, REMAINS, Building
from ..state import Find, Logbook, Province, State

_LURE_KEPT = 0.5  # Of a find's worth, for each sector between it and the end of a route.


@hot_rule
def hazard_in_province(province: Province, hazard: int) -> int:
    """The `Hazard` that is really met: among pirates, every hazard is a raider."""
    return Hazard.RAIDER if province.pirates and hazard != NOBODY else hazard


@rule
def replot(state: State, config: VoyageConfig) -> None:
    """Plot and read the routes anew, once a sector is charted or a port opens or closes."""
    update_chart(state.run, config)
    read_leads(state, config)


@rule
def read_leads(state: State, config: VoyageConfig) -> None:
    """Read the routes anew, with what the history and the clues add to each."""
    run, logbook = state.run, state.logbook
    read_chart(run, config)
    for place in range(run.chart.count):
        route, lead = run.chart.routes[place], logbook.leads[place]
        province = state.realm.provinces[int(route.sector)]
        clear(lead)
        lead.city = route.station and province.building == Building.CITY
        lead.closed = not route.station and province.building != Building.NONE
        route.hazard = hazard_in_province(province, int(route.hazard))
        if province.pirates:
            route.fight_odds, route.trouble_odds = min(route.fight_odds + route.trouble_odds, 1.0), 0.0
    logbook.clue_count = 0
    for sector in range(run.galaxy.count):
        for kind in range(REMAINS):
            if state.realm.provinces[sector].finds[kind].known:
                _weigh_clue(state, sector, state.realm.provinces[sector].finds[kind])


@rule
def _weigh_clue(state: State, sector: int, find: Find) -> None:
    chart, galaxy = state.run.chart, state.run.galaxy
    for place in range(chart.count):
        lead = state.logbook.leads[place]
        apart = parsecs_between(galaxy, int(chart.routes[place].sector), sector)
        lead.finds += int(find.worth) if chart.routes[place].sector == sector else 0
        lead.lure = max(lead.lure, int(find.worth) * _LURE_KEPT ** (apart / SPACING))
    _file_clue(state.logbook, find, parsecs_between(galaxy, galaxy.here, sector))


@rule
def _file_clue(logbook: Logbook, find: Find, distance: float) -> None:
    """Keeps the nearest few, in order."""
    at = min(logbook.clue_count, CLUES_SEEN)
    logbook.clue_count += 1
    while at > 0 and logbook.clues[at - 1].distance > distance:
        if at < CLUES_SEEN:
            copy_into(logbook.clues[at], logbook.clues[at - 1])
        at -= 1
    if at < CLUES_SEEN:
        clue = logbook.clues[at]
        clue.worth, clue.carries, clue.distance = find.worth, find.carries, distance
