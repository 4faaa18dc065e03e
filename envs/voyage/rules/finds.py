"""Wrecks and treasures: hearing of them, sighting them and raising them."""

import math

from ...core import NOBODY, Log, clear, happens, rule
from ...sectors.kinds import note
from ...sectors.rules.encounters import salvage_yield
from ...sectors.rules.galaxy import squared_distance
from ..config import VoyageConfig
from ..kinds import REMAINS, Deed
from ..state import State
from .bearings import replot
from .item_effects import empower
from .standing import here, sway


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
        replot(state, config)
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
    run, find = state.run, here(state).finds[kind]
    credits, item = int(int(find.worth) * salvage_yield(run.ship, config)), int(find.carries)
    run.hold.credits += credits
    run.due.days += config.finds.days
    state.exploits.finds += 1
    state.exploits.salvaged += credits
    note(log, Deed.SALVAGED, kind, run.galaxy.here, float(credits))
    if item != NOBODY:
        empower(state, int(state.realm.effects[item]), int(state.realm.amounts[item]))
        state.exploits.items += 1
        note(log, Deed.ITEM_RAISED, item, NOBODY, 0.0)
    clear(find)
    sway(state, -config.standing.digging, config, log)
