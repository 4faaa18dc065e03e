"""The house, Backstory's built-in player. It plays by chance, with weights that relationships tilt."""

from typing import Annotated, Any

from ...core import Array, Byte, Mask, Record, Stream, happens, hot_rule, rule, scratch, uniform
from ...core.jit.indexing import unsigned
from ..actions import ACTIONS, Order
from ..config import BackstoryConfig
from ..observation import Observation
from ..state import BEST, RIVALS

_WAR_FOOTING = 6  # Ships weigh this many times as much in a war.
_PRESSURE_EXPONENT = 3  # The power by which a war that goes badly raises the wish to end it.


class _Choices(Record):
    """The legal orders, and the weight of each."""

    actions: Annotated[Array[Byte], len(ACTIONS)]
    weights: Annotated[Array[float], len(ACTIONS)]


@rule
def house(seen: Observation, mask: Mask, config: BackstoryConfig, dice: Stream) -> int:
    """Choose an action by the temperament in the config's `house` group."""
    return by_temperament(seen, mask, config.house, dice)


@rule
def by_temperament(seen: Observation, mask: Mask, temper: Any, dice: Stream) -> int:
    """Draw a legal order by its weight, or answer a request by chance.

    Args:
        seen: The faction's observation.
        mask: Its legal actions.
        temper: Anything with the fields of `Temperament`.
        dice: The player's own stream of chance.

    Returns:
        The action's number.
    """
    if seen.answering:
        return Order.ACCEPT if happens(dice, _grant_chance(seen, temper)) else Order.DENY
    choices, count, total = scratch(_Choices), 0, 0.0
    for action in range(len(mask)):  # Without a branch, which the processor would often guess wrong.
        choices.actions[unsigned(count)] = action
        count += int(mask[action] != 0)
    for place in range(count):
        choices.weights[place] = _weight(seen, int(choices.actions[place]), temper)
        total += choices.weights[place]
    left = total * uniform(dice)
    for place in range(count):
        left -= choices.weights[place]
        if left < 0:
            return int(choices.actions[place])
    return Order.WAIT


@rule
def _war_pressure(seen: Observation) -> float:
    """How much the faction wants its war to end: 1 if it is even, more if losing, less if winning."""
    odds = (float(seen.enemy_side.holding) + 0.1) / (float(seen.own_side.holding) + 0.1)
    return odds**_PRESSURE_EXPONENT


@rule
def _grant_chance(seen: Observation, temper: Any) -> float:
    """The chance of granting a request. Chances of 0 and 1 stay so, whatever tilts them."""
    if seen.request.truce:
        chance, tilt = temper.grant_truce, _war_pressure(seen)
    else:
        chance, tilt = temper.grant, 4.0 ** (float(seen.request.relation) / BEST * 2)
    return chance * tilt / (chance * tilt + (1 - chance))


@hot_rule
def _weight(seen: Observation, action: int, temper: Any) -> float:
    """The weight of one order in the draw."""
    if action >= Order.ASK_AID:
        index = (action - Order.ASK_AID) % RIVALS
        return _weight_toward(action - index, float(seen.rivals[index].relation) / BEST, temper)
    if action == Order.BUILD_SHIP:
        return temper.ship * (_WAR_FOOTING if seen.at_war else 1)
    if action == Order.PLACE_DOCK:
        return temper.dock
    if action == Order.FOUND_CITY:
        return temper.city
    if action == Order.OFFER_TRUCE:
        return temper.truce * _war_pressure(seen)
    return temper.retreat * _war_pressure(seen) if action == Order.RETREAT else temper.wait


@hot_rule
def _weight_toward(order: int, liking: float, temper: Any) -> float:
    """The weight of an order toward a rival: friends are asked, and the disliked are attacked.

    `liking` is the relationship, scaled to run from -1 to 1.
    """
    if order == Order.ASK_AID:
        return temper.aid * (1 + liking)
    if order == Order.PROPOSE_TRADE:
        return temper.trade * (1 + liking)
    if order == Order.TRY_DIPLOMACY:
        return temper.diplomacy * (1 - liking / 2)
    spite = (1 - liking) * (1 - liking)
    return (temper.invade if order == Order.INVADE else temper.attack) * spite
