"""Backstory's actions: their numbers, names and meanings."""

from ..core import Kind
from .state import RIVALS


class Order(Kind):
    """A faction's actions: the orders that it gives, and its two answers to a request.

    An order toward another faction stands for `RIVALS` actions in a row, one for each seat after the
    faction's own. So `Order.INVADE + 1` invades the second seat on.
    """

    WAIT = 0
    BUILD_SHIP = 1
    PLACE_DOCK = 2
    FOUND_CITY = 3
    OFFER_TRUCE = 4
    RETREAT = 5
    ACCEPT = 6
    DENY = 7
    ASK_AID = 8
    PROPOSE_TRADE = ASK_AID + RIVALS
    TRY_DIPLOMACY = PROPOSE_TRADE + RIVALS
    INVADE = TRY_DIPLOMACY + RIVALS
    ATTACK_SHIP = INVADE + RIVALS


_ALONE = {
    "wait": "Nothing. Ships steer themselves",
    "build_ship": "Launch a ship at a dock, for `economy.ship_price`, within the fleet's limit",
    "place_dock": "On a free site in its territory, for `economy.dock_price` and sprawl",
    "found_city": "On a free site in its territory, for `economy.city_price` and sprawl",
    "offer_truce": "In war: ask the enemy's leader to end it",
    "retreat": "In war: pay tribute and leave it. A leader's retreat ends the war",
    "accept": "Grant the request shown",
    "deny": "Refuse the request shown",
}
_TOWARD = {
    "ask_aid": "In a shortage, ask a rival for resources",
    "propose_trade": "Propose a trade route to a rival",
    "try_diplomacy": "Send envoys to a rival",
    "invade": "Take a few tiles from a rival, if crowded or if it is too big",
    "attack_ship": "Attack the nearest ship of a rival that it borders",
}
ACTIONS = _ALONE | {
    f"{name}_{index}": meaning for name, meaning in _TOWARD.items() for index in range(RIVALS)
}
