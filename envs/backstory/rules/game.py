"""The course of a history: its start, the phases of a turn, its end and the score."""

import math

from ...core import (
    NOBODY,
    Array,
    Log,
    Mask,
    below,
    draw,
    emit,
    end_seat,
    happens,
    hot_rule,
    playing,
    rule,
    tick,
)
from ..actions import Order
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..state import MAX_RANGE, MONSTERS, NEUTRAL, TILES, WILD, Building, Ending, State, Summary
from .answers import answer, drop_lapsed
from .conquest import conquer
from .fleet import launch
from .grid import free_water
from .islands import HOME_SITES, make_map
from .monsters import prowl, stir_the_deep
from .orders import carry_out, legal_orders
from .peace import go_about
from .pirates import bury, hold_waters, muster_bands, rise
from .powers import at_war, earn, home_of, income, is_band, lead, ports, share, take_stock
from .relations import stir_envy
from .requests import next_request
from .territory import abandon, announce, build_port, take_tiles
from .trade import end_route
from .war import count_sides, kindle, wear_down

_FIRST_WATERS = 2  # A faction starts with the tiles this near its city and its dock.
# For shaping: the lead that makes a win about three times as likely as not, at the start and at the end.
_EARLY_LEAD, _LATE_LEAD = 0.08, 0.02


@rule
def reset(state: State, config: BackstoryConfig, log: Log) -> None:
    state.name_key = draw(state.chance.map)
    make_map(state.chart, config.seats, state.chance.map, config.map)
    state.powers[WILD].tiles = config.map.width * config.map.height
    state.powers[WILD].free_sites = state.chart.site_count
    state.war.ended = NOBODY
    for pair in state.bonds:
        pair.value, pair.grievance, pair.favour = config.relations.start, NOBODY, NOBODY
    for power in state.powers:
        power.drained = power.lost_ship = power.lost_port = NOBODY
    state.frights[:, :] = NOBODY
    for seat in range(config.seats):
        state.turn_order[seat] = seat
    draw_lots(state)
    for home in range(config.seats):
        _settle(state, state.turn_order[home], home, config, log)
    for home in range(config.seats):
        _put_to_sea(state, state.turn_order[home], home, config, log)
    take_stock(state, config)
    count_sides(state)


@rule
def draw_lots(state: State) -> None:
    """Homes are dealt, and orders carried out, in a random order: no seat gains from its number."""
    order = state.turn_order
    for place in range(state.episode.seats - 1, 0, -1):
        other = below(state.chance.dice, place + 1)
        order[place], order[other] = order[other], order[place]


@rule
def _settle(state: State, seat: int, home: int, config: BackstoryConfig, log: Log) -> None:
    faction, sites = state.powers[seat], state.chart.sites
    faction.resources, faction.home = config.economy.start, int(sites[home * HOME_SITES].tile)
    if seat == 0:
        earn(faction, config.economy.head_start)
    faction.origin = emit(
        log, Happening.FACTION_FOUNDED, seat, NOBODY, faction.home, NOBODY, Why.PLAIN, 0.0, NOBODY
    )
    for site in range(home * HOME_SITES, (home + 1) * HOME_SITES):
        _claim_at_founding(state, seat, int(sites[site].tile), 0, config, log)
        building = Building.CITY if sites[site].tile == faction.home else Building.DOCK
        build_port(state, seat, site, building, Why.FOUNDING, faction.origin, log)


@rule
def _claim_at_founding(
    state: State, seat: int, tile: int, reach: int, config: BackstoryConfig, log: Log
) -> None:
    taken = take_tiles(state, seat, WILD, tile, reach, TILES, False)
    announce(state, seat, WILD, tile, taken, Why.FOUNDING, state.powers[seat].origin, config, log)


@rule
def _put_to_sea(state: State, seat: int, home: int, config: BackstoryConfig, log: Log) -> None:
    port = NOBODY
    for site in range(home * HOME_SITES, (home + 1) * HOME_SITES):
        port = int(state.chart.sites[site].tile)
        _claim_at_founding(state, seat, port, _FIRST_WATERS, config, log)
    for _ in range(config.ships.first_fleet):
        water = free_water(state.chart, port, MAX_RANGE)
        if water != NOBODY:
            launch(state, seat, water, Why.FOUNDING, state.powers[seat].origin, config, log)


@hot_rule
def decides(state: State, seat: int) -> bool:
    return not state.answering or state.powers[seat].requests > 0


@rule
def legal(state: State, seat: int, config: BackstoryConfig, mask: Mask) -> None:
    if state.answering:
        mask[Order.ACCEPT] = mask[Order.DENY] = 1
    else:
        legal_orders(state, seat, config, mask)


@rule
def step(state: State, actions: Array[int], config: BackstoryConfig, log: Log) -> None:
    if state.answering:
        _hear_answers(state, actions, config, log)
    else:
        draw_lots(state)
        for place in range(config.seats):
            seat = state.turn_order[place]
            if playing(state.episode, seat):
                carry_out(state, seat, actions[seat], config, log)
        _sail(state, config, log)
    drop_lapsed(state, config, log)
    state.answering = False
    for seat in range(config.seats):
        state.answering |= state.powers[seat].requests > 0
    if not state.answering:
        _close_turn(state, config, log)
    take_stock(state, config)
    count_sides(state)


@rule
def _hear_answers(state: State, actions: Array[int], config: BackstoryConfig, log: Log) -> None:
    """Each answer is to the request that the faction was shown, which may lapse before its turn comes."""
    shown = 0
    for seat in range(config.seats):
        if state.powers[seat].requests > 0:
            shown |= 1 << next_request(state, seat)
    for place in range(state.request_count):
        request = state.requests[place]
        if shown >> place & 1 and request.open:
            answer(state, request, actions[request.asked] == Order.ACCEPT, config, log)
            drop_lapsed(state, config, log)


@rule
def _sail(state: State, config: BackstoryConfig, log: Log) -> None:
    """Every ship steers itself, starting from a random one."""
    first = below(state.chance.dice, state.slots)
    for offset in range(state.slots):
        slot = (first + offset) % state.slots
        ship = state.ships[slot]
        if ship.health == 0:
            continue
        if ship.owner == MONSTERS:
            prowl(state, slot, config, log)
        elif at_war(state, ship.owner):
            ship.goal = NOBODY
            end_route(state, ship, Why.WAR, state.powers[ship.owner].enlisted, log)
            conquer(state, slot, config, log)
        elif is_band(ship.owner):
            hold_waters(state, slot, config, log)
        else:
            go_about(state, slot, config, log)
        if ship.treasure > 0:
            bury(state, ship, config, log)


@rule
def _close_turn(state: State, config: BackstoryConfig, log: Log) -> None:
    state.request_count = 0
    for seat in range(config.seats):
        earn(state.powers[seat], income(state.powers[seat], config.economy))
    standing = _bury_the_fallen(state, config, log)
    state.tally.turns_at_war += state.war.raging or state.war.ended != NOBODY
    if state.war.raging:
        wear_down(state, config, log)
    last_turn = standing <= 1 or state.episode.clock + 1 == config.turns
    if not last_turn:
        _breed_pirates(state, config, log)
        stir_the_deep(state, config, log)
    muster_bands(state, config, log)
    take_stock(state, config)
    if last_turn:
        _end_history(state, config, log)
    else:
        stir_envy(state, config, log)
        kindle(state, config, log)
        tick(state.episode, log)


@rule
def _breed_pirates(state: State, config: BackstoryConfig, log: Log) -> None:
    """They come at random, or out of the bad times after a war."""
    at_random = happens(state.chance.weather, config.pirates.chance)
    bad_times = happens(state.chance.weather, config.pirates.after_war_chance) and state.war.ended != NOBODY
    if at_random or bad_times:
        why, cause = (Why.AFTERMATH, state.war.ended) if bad_times else (Why.PLAIN, NOBODY)
        rise(state, why, cause, config, log)
    state.war.ended = NOBODY


@rule
def _bury_the_fallen(state: State, config: BackstoryConfig, log: Log) -> int:
    """A faction with no ship and no port is out. Returns how many still stand."""
    standing = 0
    for seat in range(config.seats):
        faction = state.powers[seat]
        if playing(state.episode, seat) and faction.ships == 0 and ports(faction) == 0:
            why = Why.WAR if at_war(state, seat) else Why.LOSS
            fell = emit(
                log,
                Happening.FACTION_FELL,
                seat,
                NOBODY,
                faction.home,
                NOBODY,
                why,
                0.0,
                faction.lost_ship,
                faction.lost_port,
            )
            state.war.blow[faction.side] = fell
            faction.side, faction.resources, faction.fell_in = NEUTRAL, 0.0, state.episode.clock + 1
            abandon(state, seat)
            end_seat(state.episode, seat, Ending.FALLEN, False)
        standing += playing(state.episode, seat)
    return standing


@rule
def _end_history(state: State, config: BackstoryConfig, log: Log) -> None:
    for seat in range(config.seats):
        if playing(state.episode, seat):
            won = lead(state, seat) >= 0
            end_seat(state.episode, seat, Ending.STRONGEST if won else Ending.SURVIVED, won)
            if won:
                state.tally.winners += 1
                emit(
                    log,
                    Happening.HISTORY_ENDED,
                    seat,
                    NOBODY,
                    home_of(state, seat),
                    NOBODY,
                    Why.PLAIN,
                    0.0,
                    NOBODY,
                )


@hot_rule
def score(state: State, seat: int, config: BackstoryConfig) -> float:
    return share(state, seat) + (1 / state.tally.winners if state.episode.successes[seat] else 0.0)


@rule
def potential(state: State, seat: int, config: BackstoryConfig) -> float:
    """A rough chance of ending up the strongest, so that the last turn's prize is felt all along."""
    left = 1 - state.episode.clock / config.turns
    return 1 / (1 + math.exp(-lead(state, seat) / (_LATE_LEAD + (_EARLY_LEAD - _LATE_LEAD) * left)))


@rule
def summarise(state: State, seat: int, config: BackstoryConfig, summary: Summary) -> None:
    faction = state.powers[seat]
    summary.turns = faction.fell_in if faction.fell_in else state.episode.clock + 1
    summary.strength, summary.tiles = faction.strength, faction.tiles
    summary.ships, summary.docks, summary.cities = faction.ships, faction.docks, faction.cities
    summary.wars, summary.turns_at_war = state.war.number, state.tally.turns_at_war
    summary.pirate_bands, summary.treasures = state.bands, state.tally.treasures
