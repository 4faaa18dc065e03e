"""The orders step: which orders a faction may give, and what each does."""

from ...core import NOBODY, Log, Mask, below, happens, hot_rule, playing, rule
from ..actions import Order
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..state import MAX_RANGE, RIVALS, Building, Plea, State
from .battle import duel
from .fleet import free_water, launch, nearest_ship, send_on_errand
from .grid import squared_distance, tile_at
from .powers import (
    at_war,
    crowded,
    enemies,
    fleet_limit,
    home_of,
    other_side,
    pay,
    port_of,
    port_price,
    ports,
    rival_of,
)
from .relations import bond, emit_deed, frozen, mood
from .requests import ask
from .territory import build_port, emit_capture, free_site, take_tiles, touches
from .trade import can_trade
from .war import can_negotiate, retreat, tribute_due


@hot_rule
def may_order(state: State, seat: int, order: int, config: BackstoryConfig) -> bool:
    """Whether a faction may give an order that names no rival: wait, build, offer a truce or retreat."""
    faction = state.powers[seat]
    if order == Order.BUILD_SHIP:
        has_berth = ports(faction) > 0 and faction.ships < fleet_limit(faction, config)
        return has_berth and faction.resources >= config.economy.ship_price
    if order == Order.PLACE_DOCK or order == Order.FOUND_CITY:
        price = port_price(faction, _building(order), config.economy)
        return faction.free_sites > 0 and faction.resources >= price
    if order == Order.RETREAT:
        return can_negotiate(state, seat, config) and faction.resources >= tribute_due(state, seat, config)
    return order == Order.WAIT or can_negotiate(state, seat, config)


@hot_rule
def may_approach(state: State, seat: int, order: int, rival: int, config: BackstoryConfig) -> bool:
    """Whether a faction may give `order` toward `rival`: aid, trade, envoys, invasion or attack."""
    faction, other = state.powers[seat], state.powers[rival]
    dealings, now = config.dealings, state.episode.clock
    if not playing(state.episode, rival) or enemies(state, seat, rival):
        return False
    if order == Order.ASK_AID:
        in_need = faction.resources < dealings.shortage and now >= faction.aid_from
        return in_need and other.resources >= dealings.gift
    if order == Order.PROPOSE_TRADE:
        return can_trade(state, seat, rival)
    if order == Order.TRY_DIPLOMACY:
        listening = now >= bond(state, seat, rival).envoys_from and not frozen(state, seat, rival)
        return listening and faction.resources >= dealings.envoy_price
    if at_war(state, seat) or faction.ships == 0 or state.chart.borders[seat, rival] == 0:
        return False
    if order == Order.INVADE:
        has_cause = other.too_big or crowded(state, seat, config)
        return has_cause and faction.resources >= dealings.invasion_price
    return other.ships > 0


@hot_rule
def _building(order: int) -> int:
    """What `PLACE_DOCK` or `FOUND_CITY` builds."""
    return Building.DOCK if order == Order.PLACE_DOCK else Building.CITY


@rule
def legal_orders(state: State, seat: int, config: BackstoryConfig, mask: Mask) -> None:
    """Mark in `mask` every order that a faction may give now."""
    for order in range(Order.RETREAT + 1):
        mask[order] = may_order(state, seat, order, config)
    for index in range(config.seats - 1):
        rival = rival_of(seat, index, config.seats)
        for order in range(Order.ASK_AID, Order.ATTACK_SHIP + 1, RIVALS):
            mask[order + index] = may_approach(state, seat, order, rival, config)


@rule
def carry_out(state: State, seat: int, action: int, config: BackstoryConfig, log: Log) -> None:
    """Carry out one faction's order.

    An order that an earlier one of this turn has made impossible comes to nothing, and costs nothing.
    """
    if action >= Order.ASK_AID:
        index = (action - Order.ASK_AID) % RIVALS
        rival = rival_of(seat, index, config.seats)
        if may_approach(state, seat, action - index, rival, config):
            _approach(state, seat, action - index, rival, config, log)
    elif action == Order.WAIT or not may_order(state, seat, action, config):
        return
    elif action == Order.BUILD_SHIP:
        _build_ship(state, seat, config, log)
    elif action == Order.OFFER_TRUCE:
        faction = state.powers[seat]
        enemy = state.war.leaders[other_side(faction.side)]
        ask(state, Plea.TRUCE, seat, enemy, home_of(state, enemy), Why.WAR, faction.joined_war, log)
    elif action == Order.RETREAT:
        retreat(state, seat, config, log)
    else:
        faction, building = state.powers[seat], _building(action)
        price = port_price(faction, building, config.economy)
        site = free_site(state.chart, seat, state.chance.dice)
        pay(faction, price, build_port(state, seat, site, building, Why.PLAIN, NOBODY, log))


@rule
def _build_ship(state: State, seat: int, config: BackstoryConfig, log: Log) -> None:
    """Launch a ship at a dock, or at a city if there is none. With no free water, nothing happens."""
    faction = state.powers[seat]
    water = free_water(state.chart, port_of(state, seat, Building.DOCK), MAX_RANGE)
    if water != NOBODY:
        why, cause = (Why.WAR, faction.joined_war) if at_war(state, seat) else (Why.PLAIN, NOBODY)
        slot = launch(state, seat, water, why, cause, config, log)
        pay(faction, config.economy.ship_price, state.ships[slot].launched)


@rule
def _approach(state: State, seat: int, order: int, rival: int, config: BackstoryConfig, log: Log) -> None:
    """Carry out an order toward a rival."""
    faction, court = state.powers[seat], home_of(state, rival)
    if order == Order.ASK_AID:
        faction.aid_from = state.episode.clock + config.dealings.aid_wait
        ask(state, Plea.AID, seat, rival, court, Why.SHORTAGE, faction.last_expense, log)
    elif order == Order.PROPOSE_TRADE:
        ask(state, Plea.TRADE, seat, rival, court, Why.PLAIN, NOBODY, log)
    elif order == Order.TRY_DIPLOMACY:
        _send_envoys(state, seat, rival, court, config, log)
    elif order == Order.INVADE:
        _invade(state, seat, rival, config, log)
    else:
        _attack_ship(state, seat, rival, config, log)


@rule
def _send_envoys(state: State, seat: int, rival: int, court: int, config: BackstoryConfig, log: Log) -> None:
    """Pay for diplomacy at the rival's capital, `court`. The better they stand, the likelier it works."""
    pair, dealings, why = bond(state, seat, rival), config.dealings, mood(state, seat, rival, config)
    pair.envoys_from = state.episode.clock + dealings.envoy_wait
    heard = happens(state.chance.dice, dealings.envoy_chance + dealings.envoy_sway * pair.value)
    kind = Happening.DIPLOMACY_SUCCEEDED if heard else Happening.DIPLOMACY_FAILED
    event = emit_deed(state, config, log, kind, who=seat, whom=rival, where=court, detail=why)
    pay(state.powers[seat], dealings.envoy_price, event)


@rule
def _beachhead(state: State, seat: int, rival: int) -> int:
    """A tile of the rival's on their shared border. The search starts at a random row."""
    chart = state.chart
    first = below(state.chance.dice, chart.height)
    for offset in range(chart.height):
        row = (first + offset) % chart.height
        for tile in range(tile_at(0, row), tile_at(chart.width, row)):
            if chart.owner[tile] == rival and touches(chart, tile, seat):
                return tile
    return NOBODY


@rule
def _invade(state: State, seat: int, rival: int, config: BackstoryConfig, log: Log) -> None:
    """Invade in peace: take a few tiles across the border, with any port on them, and send a ship there."""
    faction, other, tile = state.powers[seat], state.powers[rival], _beachhead(state, seat, rival)
    why, cause = (Why.ENVY, state.frights[rival, seat]) if other.too_big else (Why.CROWDING, NOBODY)
    most = config.dealings.invasion_tiles
    taken = take_tiles(state, seat, rival, tile, config.ships.reach, most, joined=True)
    emit_capture(state, seat, rival, tile, taken, why, cause, config, log)
    send_on_errand(state, nearest_ship(state, seat, tile, idle=False), tile)
    pay(faction, config.dealings.invasion_price, faction.last_gain)


@rule
def _attack_ship(state: State, seat: int, rival: int, config: BackstoryConfig, log: Log) -> None:
    """Attack in peace: the two factions' closest ships fight a duel."""
    raider, prey, closest = NOBODY, NOBODY, 0
    for slot in range(state.slots):
        ship = state.ships[slot]
        if ship.health > 0 and ship.owner == seat:
            other = nearest_ship(state, rival, ship.tile, idle=False)
            apart = squared_distance(state.chart, ship.tile, state.ships[other].tile)
            if raider == NOBODY or apart < closest:
                raider, prey, closest = slot, other, apart
    victim, why = state.ships[prey], mood(state, seat, rival, config)
    event = emit_deed(
        state,
        config,
        log,
        Happening.SHIP_ATTACKED,
        who=seat,
        whom=rival,
        where=victim.tile,
        subject=victim.serial,
        detail=why,
    )
    duel(state, raider, prey, event, config, log)
