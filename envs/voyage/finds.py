"""Wrecks and treasures: hearing of them, sighting them and raising them."""

import math

from ..backstory.items import Effect
from ..core import NOBODY, Log, Stream, below, between, clear, copy_into, happens, rule
from ..sectors.encounters import salvage_yield
from ..sectors.galaxy import SPACING, squared_distance
from ..sectors.kinds import note
from ..sectors.run import survey
from .config import VoyageConfig
from .kinds import CLUES_SEEN, ITEMS, MAX_FIND, REMAINS, Building, Deed, Remains
from .standing import hazard_among, here, sway
from .state import Find, Logbook, State

_LURE_KEPT = 0.5  # Of a find's worth, for each sector between it and the end of a route.
# What a planner assumes of a sector, by Remains: the odds of a find, and that such a one has a clue.
_FIND_ODDS, _RUMOUR_ODDS = (0.5, 0.1), (0.2, 1.0)


@rule
def ask_around(state: State, config: VoyageConfig, log: Log) -> None:
    """A city tells of the nearest find that the captain has not heard of, which puts it on the chart."""
    galaxy = state.run.galaxy
    best, best_kind, least, untold = NOBODY, NOBODY, math.inf, 0
    for sector in range(galaxy.count):
        for kind in range(REMAINS):
            find = state.realm.provinces[sector].finds[kind]
            apart = squared_distance(galaxy.sectors[galaxy.here], galaxy.sectors[sector])
            if find.rumoured and not find.known:
                untold += 1
                if 0 < apart < least:
                    best, best_kind, least = sector, kind, apart
    state.run.hold.credits -= config.finds.clue_price
    state.logbook.questions += 1
    if best == NOBODY:
        # A city keeps quiet about its own waters, which others may still tell of.
        state.logbook.heard_all, state.logbook.questions = untold == 0, config.finds.questions
        note(log, Deed.ASKED, NOBODY, NOBODY, 0.0)
    else:
        state.realm.provinces[best].finds[best_kind].known = galaxy.sectors[best].charted = True
        state.exploits.clues += 1
        note(log, Deed.TOLD, best_kind, best, 0.0)


@rule
def sighted(state: State, kind: int, config: VoyageConfig, log: Log) -> bool:
    """On arrival: whether a find is on the board. Without a clue that takes luck."""
    find, lucky = here(state).finds[kind], happens(state.chance.weather, config.finds.spotting)
    find.known = find.worth > 0 and (find.known or lucky)
    if find.known:
        note(log, Deed.SIGHTED, kind, state.run.galaxy.here, 0.0)
        if find.carries != NOBODY:
            note(log, Deed.ITEM_SIGHTED, int(find.carries), NOBODY, 0.0)
    return find.known


@rule
def salvage(state: State, kind: int, config: VoyageConfig, log: Log) -> None:
    run, find, powers = state.run, here(state).finds[kind], state.logbook.powers
    credits, item = int(int(find.worth) * salvage_yield(run.ship, config)), int(find.carries)
    run.hold.credits += credits
    run.due.days += config.finds.days
    state.exploits.finds += 1
    state.exploits.salvaged += credits
    note(log, Deed.SALVAGED, kind, run.galaxy.here, float(credits))
    if item != NOBODY:
        powers[int(state.realm.effects[item])] = state.realm.amounts[item]
        run.ship.might = int(powers[Effect.DAMAGE]) / 100
        state.exploits.items += 1
        note(log, Deed.ITEM_RAISED, item, NOBODY, 0.0)
    clear(find)
    sway(state, -config.standing.digging, config, log)


@rule
def take_bearings(state: State, config: VoyageConfig) -> None:
    """Read the routes anew, with what the history and the clues add to each."""
    run, logbook = state.run, state.logbook
    survey(run, config)
    for place in range(run.chart.count):
        route, lead = run.chart.routes[place], logbook.leads[place]
        province = state.realm.provinces[int(route.sector)]
        clear(lead)
        lead.city = route.station and province.building == Building.CITY
        lead.closed = not route.station and province.building != Building.NONE
        route.hazard = hazard_among(province, int(route.hazard))
        if province.pirates:
            route.fight_odds, route.trouble_odds = min(route.fight_odds + route.trouble_odds, 1.0), 0.0
    logbook.clue_count = 0
    for sector in range(run.galaxy.count):
        for kind in range(REMAINS):
            if state.realm.provinces[sector].finds[kind].known:
                _weigh_clue(state, sector, state.realm.provinces[sector].finds[kind])


@rule
def _weigh_clue(state: State, sector: int, find: Find) -> None:
    chart, sectors = state.run.chart, state.run.galaxy.sectors
    for place in range(chart.count):
        lead = state.logbook.leads[place]
        apart = math.sqrt(squared_distance(sectors[int(chart.routes[place].sector)], sectors[sector]))
        lead.finds += int(find.worth) if chart.routes[place].sector == sector else 0
        lead.lure = max(lead.lure, int(find.worth) * _LURE_KEPT ** (apart / SPACING))
    _file_clue(
        state.logbook, find, math.sqrt(squared_distance(sectors[state.run.galaxy.here], sectors[sector]))
    )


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


@rule
def redraw_finds(state: State, chance: Stream, config: VoyageConfig) -> None:
    """For `resample`: every find that the captain does not know of is made up anew."""
    finds = config.finds
    for sector in range(state.run.galaxy.count):
        for kind in range(REMAINS):
            find = state.realm.provinces[sector].finds[kind]
            if find.known:
                continue
            clear(find)
            there, rumoured = happens(chance, _FIND_ODDS[kind]), happens(chance, _RUMOUR_ODDS[kind])
            if there and not (rumoured and state.logbook.heard_all):
                find.rumoured, find.carries, find.worth = rumoured, NOBODY, finds.wreck
                if kind == Remains.TREASURE:
                    find.worth = min(between(chance, finds.treasure, 2 * finds.treasure), MAX_FIND)
                elif rumoured:
                    find.worth, find.carries = finds.item_wreck, below(chance, ITEMS)
