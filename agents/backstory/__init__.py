"""Backstory's scripted bots. The personalities are the house with other temperaments."""

from collections import namedtuple
from typing import Any, NamedTuple

from ...envs.backstory.actions import Order
from ...envs.backstory.config import BackstoryConfig, Temperament
from ...envs.backstory.house import by_temperament
from ...envs.backstory.observation import Observation
from ...envs.backstory.state import RIVALS, WORST
from ...envs.core import NO_ACTION, Mask, Stream, rule

# Compiled code takes a named tuple as a constant.
_Temper: Any = namedtuple("_Temper", tuple(Temperament.model_fields))  # pyright: ignore


def _temper(**changes: float) -> Any:
    """The default temperament with some fields changed, in a form that compiled code can read."""
    return _Temper(**Temperament.model_validate(changes).model_dump())


TRADER = _temper(trade=10, dock=6, diplomacy=0.1, invade=0, attack=0, truce=3, grant=0.85, grant_truce=0.8)
WARLORD = _temper(
    ship=20,
    dock=10,
    city=1,
    trade=0.02,
    diplomacy=0,
    invade=0.4,
    attack=0.05,
    truce=0,
    retreat=0.1,
    grant=0.2,
    grant_truce=0.05,
)
DIPLOMAT = _temper(
    aid=5, trade=5, diplomacy=5, invade=0, attack=0, truce=20, retreat=0, grant=1, grant_truce=1
)


@rule
def trader(seen: Observation, mask: Mask, config: BackstoryConfig, dice: Stream) -> int:
    """A bot that builds docks, seeks every trade route and starts no fight."""
    return by_temperament(seen, mask, TRADER, dice)


@rule
def warlord(seen: Observation, mask: Mask, config: BackstoryConfig, dice: Stream) -> int:
    """A bot that builds a fleet, raids and invades, and hardly ever makes peace."""
    return by_temperament(seen, mask, WARLORD, dice)


@rule
def diplomat(seen: Observation, mask: Mask, config: BackstoryConfig, dice: Stream) -> int:
    """A bot that is never hostile, does every good deed that it can, and grants every request."""
    return by_temperament(seen, mask, DIPLOMAT, dice)


@rule
def novice(seen: Observation, mask: Mask, config: BackstoryConfig, dice: Stream) -> int:
    """A weak bot: it buys cities and ships but no docks, grants every request, and approaches nobody."""
    for action in (Order.ACCEPT, Order.FOUND_CITY, Order.BUILD_SHIP):
        if mask[action]:
            return action
    return Order.WAIT


class Strategy(NamedTuple):
    """The numbers by which `expert` decides. Odds are its side's ships over the enemy's."""

    berths: int  # It builds docks until its fleet may have this many ships, and then cities.
    truce_odds: float  # Below these it offers a truce, and accepts one.
    retreat_odds: float  # Below these it retreats,
    retreat_holding: float  # once its side holds less than this share of its land.
    spare_ships: float  # It invades a rival that it outnumbers by more than this.
    last_turns: int  # Too few for a grudge to be paid back, or for a dock to pay.


EXPERT = Strategy(
    berths=8,
    truce_odds=1.0,
    retreat_odds=1.0,
    retreat_holding=0.95,
    spare_ships=0.0,
    last_turns=10,
)


@rule
def expert(seen: Observation, mask: Mask, config: BackstoryConfig, dice: Stream) -> int:
    """A strong bot: it builds a fleet, trades with all, invades the weak, and quits a losing war."""
    return by_strategy(seen, mask, EXPERT, config, dice)


@rule
def by_strategy(seen: Observation, mask: Mask, plan: Strategy, config: BackstoryConfig, dice: Stream) -> int:
    """The first order that is legal and that the strategy wants, or its answer to a request."""
    if seen.answering:
        worth_it = _outnumbered(seen, plan.truce_odds) if seen.request.truce else seen.request.trade > 0
        return Order.ACCEPT if worth_it else Order.DENY
    losing = _outnumbered(seen, plan.retreat_odds) and seen.own_side.holding < plan.retreat_holding
    if mask[Order.RETREAT] and losing:
        return Order.RETREAT
    wants_berths = seen.fleet_limit < plan.berths and seen.turns_left > plan.last_turns
    for action in (Order.BUILD_SHIP, Order.PLACE_DOCK if wants_berths else Order.FOUND_CITY):
        if mask[action]:
            return action
    if mask[Order.OFFER_TRUCE] and _outnumbered(seen, plan.truce_odds):
        return Order.OFFER_TRUCE
    for order in (Order.ASK_AID, Order.PROPOSE_TRADE):
        action = _best_liked(seen, mask, order)
        if action != NO_ACTION:
            return action
    return _invasion(seen, mask, plan)


@rule
def _outnumbered(seen: Observation, odds: float) -> bool:
    """Whether its side's ships are fewer than `odds` times the enemy's."""
    return seen.own_side.ships < odds * seen.enemy_side.ships


@rule
def _best_liked(seen: Observation, mask: Mask, order: int) -> int:
    """The legal action that gives `order` toward the rival that it likes best, or NO_ACTION."""
    best, liking = NO_ACTION, WORST - 1.0
    for index in range(RIVALS):
        if mask[order + index] and seen.rivals[index].relation > liking:
            best, liking = order + index, float(seen.rivals[index].relation)
    return best


@rule
def _invasion(seen: Observation, mask: Mask, plan: Strategy) -> int:
    """Invade the rival with the smallest fleet, if it has ships enough to spare, or else wait.

    In the last turns it invades the strongest rival that it can, whatever the fleets.
    """
    best, most = Order.WAIT, 0.0
    for index in range(RIVALS):
        rival = seen.rivals[index]
        margin = seen.ships - rival.ships - plan.spare_ships
        appeal = float(rival.share) if seen.turns_left < plan.last_turns else float(margin)
        if mask[Order.INVADE + index] and appeal > most:
            best, most = Order.INVADE + index, appeal
    return best


BOTS = {"novice": novice, "expert": expert, "trader": trader, "warlord": warlord, "diplomat": diplomat}
