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
from .answers import answer, drop_lapsed_requests
from .conquest import war_turn
from .fleet import free_water, launch
from .islands import HOME_SITES, make_map
from .monsters import maybe_spawn_monster, monster_turn
from .orders import carry_out, legal_orders
from .peace import peace_turn
from .pirates import bury_treasure, pirate_turn, raise_band, rout_or_reinforce_bands
from .powers import at_war, earn, home_of, income, is_band, lead, ports, share, update_strengths
from .relations import frighten_rivals
from .requests import next_request
from .territory import abandon, build_port, emit_capture, take_tiles
from .trade import end_route
from .war import check_war_end, count_sides, start_or_join_war

_FIRST_WATERS = 2  # A faction starts with the tiles this near its city and its dock.
# For shaping: the lead that makes a win about three times as likely as not, at the start and at the end.
_EARLY_LEAD, _LATE_LEAD = 0.08, 0.02


@rule
def reset(state: State, config: BackstoryConfig, log: Log) -> None:
    """Begin a history: make the map, deal out the homes, and give each faction its ports and ships."""
    _make_empty_world(state, config)
    shuffle_turn_order(state)
    for home in range(config.seats):
        _found_faction(state, state.turn_order[home], home, config, log)
    for home in range(config.seats):
        _launch_first_fleet(state, state.turn_order[home], home, config, log)
    update_strengths(state, config)
    count_sides(state)


@rule
def _make_empty_world(state: State, config: BackstoryConfig) -> None:
    """Make a map that nobody owns yet, and set the relationships to their starting value."""
    state.name_key = draw(state.chance.map)
    make_map(state.chart, config.seats, state.chance.map, config.map)
    state.powers[WILD].tiles = config.map.width * config.map.height
    state.powers[WILD].free_sites = state.chart.site_count
    state.war.ended = NOBODY
    for pair in state.bonds:
        pair.value, pair.grievance, pair.favour = config.relations.start, NOBODY, NOBODY
    for power in state.powers:
        power.last_expense = power.lost_ship = power.lost_port = NOBODY
    state.frights[:, :] = NOBODY
    for seat in range(config.seats):
        state.turn_order[seat] = seat


@rule
def shuffle_turn_order(state: State) -> None:
    """Put the factions in a new random order, so that no seat gains from its number.

    Homes are dealt, and orders carried out, in this order.
    """
    order = state.turn_order
    for place in range(state.episode.seats - 1, 0, -1):
        other = below(state.chance.dice, place + 1)
        order[place], order[other] = order[other], order[place]


@rule
def _found_faction(state: State, seat: int, home: int, config: BackstoryConfig, log: Log) -> None:
    """Give a faction its first resources, and a city and a dock on the island numbered `home`."""
    faction, sites = state.powers[seat], state.chart.sites
    faction.resources, faction.home = config.economy.start, int(sites[home * HOME_SITES].tile)
    if seat == 0:
        earn(faction, config.economy.head_start)
    faction.origin = emit(log, Happening.FACTION_FOUNDED, who=seat, where=faction.home, detail=Why.PLAIN)
    for site in range(home * HOME_SITES, (home + 1) * HOME_SITES):
        _claim_at_founding(state, seat, int(sites[site].tile), 0, config, log)
        building = Building.CITY if sites[site].tile == faction.home else Building.DOCK
        build_port(state, seat, site, building, Why.FOUNDING, faction.origin, log)


@rule
def _claim_at_founding(
    state: State, seat: int, tile: int, reach: int, config: BackstoryConfig, log: Log
) -> None:
    """Give a new faction all unowned tiles within `reach` of `tile`."""
    taken = take_tiles(state, seat, WILD, tile, reach, most=TILES, joined=False)
    emit_capture(state, seat, WILD, tile, taken, Why.FOUNDING, state.powers[seat].origin, config, log)


@rule
def _launch_first_fleet(state: State, seat: int, home: int, config: BackstoryConfig, log: Log) -> None:
    """Give a new faction the waters around its two ports, and launch its ships at the dock."""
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
    """Whether a faction acts in this step: all give orders, but only those who were asked answer."""
    return not state.answering or state.powers[seat].requests > 0


@rule
def legal(state: State, seat: int, config: BackstoryConfig, mask: Mask) -> None:
    """Mark a faction's legal actions in `mask`: accept and deny in an answers step, or else its orders."""
    if state.answering:
        mask[Order.ACCEPT] = mask[Order.DENY] = 1
    else:
        legal_orders(state, seat, config, mask)


@rule
def step(state: State, actions: Array[int], config: BackstoryConfig, log: Log) -> None:
    """Play one step. A turn is one orders step, and then answers steps until no request waits."""
    if state.answering:
        _hear_answers(state, actions, config, log)
    else:
        shuffle_turn_order(state)
        _carry_out_orders(state, actions, config, log)
        _sail_ships(state, config, log)
    drop_lapsed_requests(state, config, log)
    state.answering = _any_request_waits(state, config)
    if not state.answering:
        _end_turn(state, config, log)
    update_strengths(state, config)
    count_sides(state)


@rule
def _end_turn(state: State, config: BackstoryConfig, log: Log) -> None:
    """Play what follows the last answer of a turn, and then begin the next turn or end the history."""
    state.request_count = 0
    _collect_income(state, config)
    standing = _eliminate_fallen(state, config, log)
    _advance_war(state, config, log)
    last_turn = standing <= 1 or state.episode.clock + 1 == config.turns
    if not last_turn:
        _maybe_raise_pirates(state, config, log)
        maybe_spawn_monster(state, config, log)
    rout_or_reinforce_bands(state, config, log)
    update_strengths(state, config)
    if last_turn:
        _end_history(state, config, log)
    else:
        frighten_rivals(state, config, log)
        start_or_join_war(state, config, log)
        tick(state.episode, log)


@rule
def _carry_out_orders(state: State, actions: Array[int], config: BackstoryConfig, log: Log) -> None:
    """Carry out each faction's order, in turn order."""
    for place in range(config.seats):
        seat = state.turn_order[place]
        if playing(state.episode, seat):
            carry_out(state, seat, actions[seat], config, log)


@rule
def _any_request_waits(state: State, config: BackstoryConfig) -> bool:
    """Whether any faction has a request to answer."""
    waiting = 0
    for seat in range(config.seats):
        waiting += state.powers[seat].requests
    return waiting > 0


@rule
def _hear_answers(state: State, actions: Array[int], config: BackstoryConfig, log: Log) -> None:
    """Carry out each faction's answer to the request that it was shown, oldest request first.

    An earlier answer may make that request lapse, and then the faction's answer does nothing.
    """
    shown = 0
    for seat in range(config.seats):
        if state.powers[seat].requests > 0:
            shown |= 1 << next_request(state, seat)
    for place in range(state.request_count):
        request = state.requests[place]
        if shown >> place & 1 and request.open:
            answer(state, request, actions[request.asked] == Order.ACCEPT, config, log)
            drop_lapsed_requests(state, config, log)


@rule
def _sail_ships(state: State, config: BackstoryConfig, log: Log) -> None:
    """Give every ship and monster its turn, starting from a random one."""
    first = below(state.chance.dice, state.slots)
    for offset in range(state.slots):
        slot = (first + offset) % state.slots
        ship = state.ships[slot]
        if ship.health == 0:
            continue
        if ship.owner == MONSTERS:
            monster_turn(state, slot, config, log)
        elif at_war(state, ship.owner):
            ship.goal = NOBODY
            end_route(state, ship, Why.WAR, state.powers[ship.owner].joined_war, log)
            war_turn(state, slot, config, log)
        elif is_band(ship.owner):
            pirate_turn(state, slot, config, log)
        else:
            peace_turn(state, slot, config, log)
        if ship.treasure > 0:
            bury_treasure(state, ship, config, log)


@rule
def _collect_income(state: State, config: BackstoryConfig) -> None:
    """Pay each faction its income, less its fleet's upkeep."""
    for seat in range(config.seats):
        earn(state.powers[seat], income(state.powers[seat], config.economy))


@rule
def _advance_war(state: State, config: BackstoryConfig, log: Log) -> None:
    """Count this turn if it saw war, and end the war if it is decided."""
    state.tally.turns_at_war += state.war.raging or state.war.ended != NOBODY
    if state.war.raging:
        check_war_end(state, config, log)


@rule
def _maybe_raise_pirates(state: State, config: BackstoryConfig, log: Log) -> None:
    """Roll for a new pirate band. One rises at random, or out of the bad times after a war."""
    at_random = happens(state.chance.weather, config.pirates.chance)
    bad_times = happens(state.chance.weather, config.pirates.after_war_chance) and state.war.ended != NOBODY
    if at_random or bad_times:
        why, cause = (Why.AFTERMATH, state.war.ended) if bad_times else (Why.PLAIN, NOBODY)
        raise_band(state, why, cause, config, log)
    state.war.ended = NOBODY


@rule
def _eliminate_fallen(state: State, config: BackstoryConfig, log: Log) -> int:
    """Put out each faction that has no ship and no port. Returns how many still stand."""
    standing = 0
    for seat in range(config.seats):
        faction = state.powers[seat]
        if playing(state.episode, seat) and faction.ships == 0 and ports(faction) == 0:
            why = Why.WAR if at_war(state, seat) else Why.LOSS
            fell = emit(
                log,
                Happening.FACTION_FELL,
                who=seat,
                where=faction.home,
                detail=why,
                cause=faction.lost_ship,
                other_cause=faction.lost_port,
            )
            state.war.last_loss[faction.side] = fell
            faction.side, faction.resources, faction.fell_in = NEUTRAL, 0.0, state.episode.clock + 1
            abandon(state, seat)
            end_seat(state.episode, seat, Ending.FALLEN, False)
        standing += playing(state.episode, seat)
    return standing


@rule
def _end_history(state: State, config: BackstoryConfig, log: Log) -> None:
    """End the game for the factions that still stand. The strongest wins, and a tie is shared."""
    for seat in range(config.seats):
        if playing(state.episode, seat):
            won = lead(state, seat) >= 0
            end_seat(state.episode, seat, Ending.STRONGEST if won else Ending.SURVIVED, won)
            if won:
                state.tally.winners += 1
                emit(log, Happening.HISTORY_ENDED, who=seat, where=home_of(state, seat), detail=Why.PLAIN)


@hot_rule
def score(state: State, seat: int, config: BackstoryConfig) -> float:
    """A faction's share of all strength, plus 1 once it has won. Tied winners split the 1."""
    return share(state, seat) + (1 / state.tally.winners if state.episode.successes[seat] else 0.0)


@rule
def potential(state: State, seat: int, config: BackstoryConfig) -> float:
    """A faction's rough chance of ending up the strongest. Reward shaping follows it."""
    left = 1 - state.episode.clock / config.turns
    return 1 / (1 + math.exp(-lead(state, seat) / (_LATE_LEAD + (_EARLY_LEAD - _LATE_LEAD) * left)))


@rule
def summarise(state: State, seat: int, config: BackstoryConfig, summary: Summary) -> None:
    """Fill in the figures for a faction's last info."""
    faction = state.powers[seat]
    summary.turns = faction.fell_in if faction.fell_in else state.episode.clock + 1
    summary.strength, summary.tiles = faction.strength, faction.tiles
    summary.ships, summary.docks, summary.cities = faction.ships, faction.docks, faction.cities
    summary.wars, summary.turns_at_war = state.war.number, state.tally.turns_at_war
    summary.pirate_bands, summary.treasures = state.bands, state.tally.treasures
