"""Backstory's scripted bots. The personalities are the house with other temperaments."""

from collections import namedtuple
from typing import Any

from ..envs.backstory.config import BackstoryConfig, Temperament
from ..envs.backstory.house import by_temperament
from ..envs.backstory.observation import Observation
from ..envs.backstory.state import RIVALS, Order
from ..envs.core import NO_ACTION, Mask, Stream, rule

# Compiled code takes a named tuple as a constant.
_Temper: Any = namedtuple("_Temper", tuple(Temperament.model_fields))  # pyright: ignore


def _temper(**changes: float) -> Any:
    return _Temper(**Temperament.model_validate(changes).model_dump())


TRADER = _temper(trade=10, dock=6, diplomacy=0.1, invade=0, attack=0, truce=3, grant=0.85, grant_truce=0.8)
WARLORD = _temper(
    ship=20,
    dock=10,
    city=1,
    trade=0.02,
    diplomacy=0,
    invade=2,
    attack=0.5,
    truce=0,
    retreat=0.02,
    grant=0.2,
    grant_truce=0.05,
)
DIPLOMAT = _temper(
    aid=5, trade=5, diplomacy=5, invade=0, attack=0, truce=20, retreat=0, grant=1, grant_truce=1
)


@rule
def trader(seen: Observation, mask: Mask, config: BackstoryConfig, dice: Stream) -> int:
    """Builds docks, seeks every trade route and starts no fight."""
    return by_temperament(seen, mask, TRADER, dice)


@rule
def warlord(seen: Observation, mask: Mask, config: BackstoryConfig, dice: Stream) -> int:
    """Builds a fleet, raids and invades, and hardly ever makes peace."""
    return by_temperament(seen, mask, WARLORD, dice)


@rule
def diplomat(seen: Observation, mask: Mask, config: BackstoryConfig, dice: Stream) -> int:
    """Is never hostile, does every good deed that it can, and grants every request."""
    return by_temperament(seen, mask, DIPLOMAT, dice)


@rule
def novice(seen: Observation, mask: Mask, config: BackstoryConfig, dice: Stream) -> int:
    """Buys whatever it can afford, says yes to everything and never approaches anyone."""
    for action in (Order.ACCEPT, Order.FOUND_CITY, Order.PLACE_DOCK, Order.BUILD_SHIP):
        if mask[action]:
            return action
    return Order.WAIT


_SAFE = -5.0  # A relationship that one more slight will not turn into war.
_LAST_TURNS = 12


@rule
def expert(seen: Observation, mask: Mask, config: BackstoryConfig, dice: Stream) -> int:
    """Grows fast, trades, takes land from the weak, and stays in a war only while it is winning."""
    if seen.answering:
        return Order.ACCEPT if _worth_granting(seen) else Order.DENY
    if seen.at_war and not _winning(seen):
        if mask[Order.RETREAT] and seen.own_side.holding < 0.9:
            return Order.RETREAT
        if mask[Order.OFFER_TRUCE] and not mask[Order.BUILD_SHIP]:
            return Order.OFFER_TRUCE
    for action in (Order.BUILD_SHIP, Order.PLACE_DOCK if seen.fleet_limit < 10 else Order.FOUND_CITY):
        if mask[action]:
            return action
    action = _weakest(seen, mask, Order.INVADE) if seen.ships >= seen.fleet_limit else NO_ACTION
    if action == NO_ACTION:
        action = _best_liked(seen, mask, Order.ASK_AID)
    if action == NO_ACTION and seen.crowded:
        action = _best_liked(seen, mask, Order.PROPOSE_TRADE)
    return Order.WAIT if action == NO_ACTION else action


@rule
def _winning(seen: Observation) -> bool:
    return seen.own_side.ships > seen.enemy_side.ships


@rule
def _worth_granting(seen: Observation) -> bool:
    request = seen.request
    if request.truce:
        return not _winning(seen)
    return request.trade > 0


@rule
def _best_liked(seen: Observation, mask: Mask, order: int) -> int:
    best = NO_ACTION
    for index in range(RIVALS):
        if mask[order + index] and (
            best == NO_ACTION or seen.rivals[index].relation > seen.rivals[best].relation
        ):
            best = index
    return NO_ACTION if best == NO_ACTION else order + best


@rule
def _weakest(seen: Observation, mask: Mask, order: int) -> int:
    best = NO_ACTION
    for index in range(RIVALS):
        rival = seen.rivals[index]
        if (
            mask[order + index]
            and rival.ships < seen.ships
            and (best == NO_ACTION or rival.ships < seen.rivals[best].ships)
        ):
            best = index
    return NO_ACTION if best == NO_ACTION else order + best


BOTS = {"novice": novice, "expert": expert, "trader": trader, "warlord": warlord, "diplomat": diplomat}
