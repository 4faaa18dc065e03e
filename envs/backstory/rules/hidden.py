"""What a faction cannot see, and how it is drawn anew for a planner. The map is in plain sight."""

from ...core import NO_ACTION, NOBODY, Hidden, between, clear, copy_into, draw, happens, owned, rule, uniform
from ..actions import Order
from ..config import BackstoryConfig
from ..state import BEST, MAX_RESOURCES, POWERS, Plea, State
from .fleet import full_health
from .game import shuffle_turn_order
from .orders import may_approach
from .peace import frontier
from .powers import at_war, enemies, is_faction
from .relations import bond
from .requests import next_request

# What a planner assumes, from the house's play under the default rules.
_SAVED = 1.0  # The most resources that a rival puts by in a turn.
_DRIFT, _MOST_DRIFT = 0.1, 8.0  # How far a relationship strays from its start: in a turn, and in all.
_EXPLORING = 0.4  # The share of idle ships that are bound for a frontier.


def _own_bond(state: State, seat: int, place: int) -> bool:
    """Whether `state.bonds[place]` is one of the seat's own relationships, or is not in use."""
    pairs = [(high, low) for high in range(state.episode.seats) for low in range(high)]
    return place >= len(pairs) or seat in pairs[place]


@rule
def _own_request(state: State, seat: int, place: int) -> bool:
    """Whether `state.requests[place]` is open, and was made by the seat or to it."""
    request = state.requests[place]
    return request.open and seat in (request.asker, request.asked)


@rule
def _health_known(state: State, seat: int, slot: int) -> bool:
    """Whether the seat knows a ship's health: the slot is empty, or a call for help tells of it."""
    place = next_request(state, seat)
    told = place != NOBODY and state.requests[place].plea == Plea.BATTLE_AID
    return state.ships[slot].health == 0 or (told and state.requests[place].foe == slot)


HIDDEN = (
    Hidden("war.exhausted_at", "turn_order", "request_count"),
    Hidden("name_key"),  # It would give away the map's stream, and so the seed.
    Hidden("ships.goal", "ships.carries", "ships.loot", "ships.treasure", "items_out"),
    Hidden("ships.health", unless=_health_known),
    Hidden("powers.resources", "powers.aid_from", "powers.requests", "episode.last_actions", unless=owned),
    Hidden("bonds.value", "bonds.envoys_from", unless=_own_bond),
    Hidden("bonds.wronged", "bonds.grievance", "bonds.favour", unless=_own_bond),
    Hidden("requests", unless=_own_request),
)


@rule
def resample(state: State, seat: int, config: BackstoryConfig) -> None:
    """Draw anew all that `seat` cannot see, so that a planner's copy of the game gives nothing away."""
    war, dice = state.war, state.chance.dice
    state.name_key, war.exhausted_at = draw(state.chance.map), 0
    if war.raging:
        earliest = max(war.began + config.war.shortest, state.episode.clock)
        war.exhausted_at = between(dice, earliest, war.began + config.war.longest)
    for place in range(config.seats):
        state.turn_order[place] = place
    shuffle_turn_order(state)
    _redraw_rivals(state, seat, config)
    _keep_own_requests(state, seat)
    _redraw_ships(state, seat, config)
    for high in range(config.seats):
        for low in range(high):
            if seat not in (high, low):
                _redraw_bond(state, high, low, config)


@rule
def _redraw_ships(state: State, seat: int, config: BackstoryConfig) -> None:
    """Draw the ships' health and goals. Items and loot change nothing for a faction, so they go."""
    state.items_out = 0
    for slot in range(len(state.ships)):
        ship = state.ships[slot]
        if not _health_known(state, seat, slot):
            full = full_health(ship.owner, config)
            ship.health = full if ship.target == NOBODY else between(state.chance.dice, 1, full)
        ship.goal, ship.carries, ship.loot, ship.treasure = NOBODY, NOBODY, 0.0, 0.0
        idle = ship.health > 0 and is_faction(ship.owner) and ship.partner == NOBODY
        if idle and not at_war(state, ship.owner) and happens(state.chance.dice, _EXPLORING):
            ship.goal = frontier(state, ship)


@rule
def _redraw_rivals(state: State, seat: int, config: BackstoryConfig) -> None:
    """Draw the other powers' resources, and forget their last actions and their waits for aid."""
    for other in range(POWERS):
        power = state.powers[other]
        if other >= config.seats:
            power.resources = 0.0
        elif other != seat:
            _redraw_resources(state, seat, other, config)
            power.aid_from, state.episode.last_actions[other] = 0, NO_ACTION


@rule
def _redraw_resources(state: State, seat: int, rival: int, config: BackstoryConfig) -> None:
    """Draw a rival's resources, keeping to what the seat's legal orders show.

    A faction in need can tell from them whether a rival has enough for a gift.
    """
    power, gift = state.powers[rival], config.dealings.gift
    least, most = 0.0, min(config.economy.start + _SAVED * state.episode.clock, MAX_RESOURCES)
    has_enough, power.resources = power.resources >= gift, gift
    if not state.answering and may_approach(state, seat, Order.ASK_AID, rival, config):
        least, most = (gift, max(most, gift)) if has_enough else (0.0, min(most, gift))
    power.resources = least + (most - least) * uniform(state.chance.dice)


@rule
def _keep_own_requests(state: State, seat: int) -> None:
    """Drop all requests but the open ones that the seat made or must answer."""
    for power in state.powers:
        power.requests = 0
    state.request_count = 0
    for place in range(len(state.requests)):
        if _own_request(state, seat, place):
            state.powers[state.requests[place].asked].requests += 1
            copy_into(state.requests[state.request_count], state.requests[place])
            state.request_count += 1
    for place in range(state.request_count, len(state.requests)):
        clear(state.requests[place])


@rule
def _redraw_bond(state: State, first: int, second: int, config: BackstoryConfig) -> None:
    """Draw the relationship of two rivals: at `relations.war_at` for enemies, or else above it."""
    pair, dice, rules = bond(state, first, second), state.chance.dice, config.relations
    drift = min(_DRIFT * state.episode.clock, _MOST_DRIFT)
    low, high = max(rules.start - drift, rules.war_at), min(rules.start + drift, BEST)
    pair.value = rules.war_at if enemies(state, first, second) else high - (high - low) * uniform(dice)
    pair.wronged = first if happens(dice, 0.5) else second
    pair.envoys_from, pair.grievance, pair.favour = 0, NOBODY, NOBODY
