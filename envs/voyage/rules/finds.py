"""Wrecks and treasures: hearing of them, sighting them and raising them."""

import math

from ...core import NOBODY, Log, clear, emit, happens, rule
from ...sectors.kinds import CAPTAIN
from ...sectors.parts import parsecs_between, salvage_yield
from ..config import VoyageConfig
from ..kinds import REMAINS, Deed
from ..state import State
from .item_effects import equip_item
from .routes import replot
from .standing import change_standing, province_here


@rule
def ask_around(state: State, config: VoyageConfig, log: Log) -> None:
    """Pay a city to tell of the nearest find that the captain has not heard of, and chart its sector."""
    galaxy = state.run.galaxy
    best, best_kind, least, untold = NOBODY, NOBODY, math.inf, 0
    for sector in range(galaxy.count):
        for kind in range(REMAINS):
            find = state.realm.provinces[sector].finds[kind]
            if find.rumoured and not find.known:
                apart = parsecs_between(galaxy, galaxy.here, sector)
                untold += 1
                if 0 < apart < least:
                    best, best_kind, least = sector, kind, apart
    state.run.hold.credits -= config.finds.clue_price
    state.logbook.questions += 1
    if best == NOBODY:
        # A city keeps quiet about its own waters, which others may still tell of.
        state.logbook.heard_all, state.logbook.questions = untold == 0, config.finds.questions
        emit(log, Deed.ASKED, who=CAPTAIN)
    else:
        state.realm.provinces[best].finds[best_kind].known = galaxy.sectors[best].charted = True
        state.tally.clues += 1
        replot(state, config)
        emit(log, Deed.TOLD, who=CAPTAIN, subject=best_kind, detail=best)


@rule
def try_to_sight(state: State, kind: int, config: VoyageConfig, log: Log) -> bool:
    """Decide, on arrival, whether a find is on the board, and return that. With no clue it takes luck."""
    find, lucky = province_here(state).finds[kind], happens(state.chance.weather, config.finds.spotting)
    find.known = find.worth > 0 and (find.known or lucky)
    if find.known:
        emit(log, Deed.SIGHTED, who=CAPTAIN, subject=kind, detail=state.run.galaxy.here)
        if find.carries != NOBODY:
            emit(log, Deed.ITEM_SIGHTED, who=CAPTAIN, subject=int(find.carries))
    return find.known


@rule
def salvage(state: State, kind: int, config: VoyageConfig, log: Log) -> None:
    """Raise this sector's wreck or treasure, with any item in it. It takes days, and costs standing."""
    run, find = state.run, province_here(state).finds[kind]
    credits, item = int(int(find.worth) * salvage_yield(run.ship, config)), int(find.carries)
    run.hold.credits += credits
    run.pending.days += config.finds.days
    state.tally.finds += 1
    state.tally.salvaged += credits
    emit(log, Deed.SALVAGED, who=CAPTAIN, subject=kind, detail=run.galaxy.here, amount=float(credits))
    if item != NOBODY:
        equip_item(state, int(state.realm.effects[item]), int(state.realm.amounts[item]))
        state.tally.items += 1
        emit(log, Deed.ITEM_RAISED, who=CAPTAIN, subject=item)
    clear(find)
    change_standing(state, -config.standing.digging, config, log)
