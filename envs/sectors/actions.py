"""The flat list of actions. A family of them starts at its member of `Action`."""

from ..core import Kind
from .kinds import (
    CELLS,
    CHOICES,
    GOODS,
    OFFERS,
    ROLES,
    ROUTES,
    SIDE,
    UPGRADES,
    VAULT,
    WEAPONS,
    Good,
    Role,
    Upgrade,
    Weapon,
)


class Action(Kind):
    """The number of each action, or of the first in a family. `ACTIONS` names them all."""

    WAIT = 0
    RETIRE = 1
    JUMP = 2  # Plus the route.
    NEXT_COUNTER = JUMP + ROUTES
    DEPART = NEXT_COUNTER + 1
    BUY = DEPART + 1  # Plus the Good.
    SELL = BUY + GOODS
    REPAIR = SELL + GOODS
    UPGRADE = REPAIR + 1  # Plus the Upgrade.
    BUY_RELIC = UPGRADE + UPGRADES  # Plus its place.
    SELL_RELIC = BUY_RELIC + OFFERS
    HIRE = SELL_RELIC + VAULT  # Plus the Role.
    TRAIN = HIRE + ROLES
    SHORE_LEAVE = TRAIN + ROLES
    DECLINE = SHORE_LEAVE + 1  # Plus the choice.
    FLEE = DECLINE + CHOICES
    FIRE = FLEE + 1  # Plus the Weapon times CELLS, plus the cell.


ACTION_COUNT = Action.FIRE + WEAPONS * CELLS
FALLBACKS = (Action.FLEE, Action.DECLINE, Action.DEPART, Action.WAIT)
CELL_NAMES = tuple(f"{'abcd'[cell % SIDE]}{cell // SIDE + 1}" for cell in range(CELLS))

ACTIONS = {
    "wait": "Chart: spend a day. The reactor recharges, and the crew eats",
    "retire": "At a station: end the run and keep the whole net worth",
    **{f"jump_{route + 1}": "Chart: take this route" for route in range(ROUTES)},
    "next_counter": "Station: go on from the market to archeotech, to crew, and round again",
    "depart": "Station: leave for the chart",
    **{f"buy_{good}": "Market: buy a lot, or as much of one as fits" for good in Good.names()},
    **{f"sell_{good}": "Market: sell a lot, or what is left of one" for good in Good.names()},
    "repair": "Market: mend up to `station.repair_lot` hull",
    **{f"upgrade_{part}": "Market: buy the next level" for part in Upgrade.names()},
    **{f"buy_relic_{place + 1}": "Archeotech: buy this offer" for place in range(OFFERS)},
    **{f"sell_relic_{place + 1}": "Archeotech: sell this piece" for place in range(VAULT)},
    **{f"hire_{role}": "Crew: hire the candidate, in place of anyone less skilled" for role in Role.names()},
    **{f"train_{role}": "Crew: raise this member's skill by 1" for role in Role.names()},
    "shore_leave": "Crew: pay for morale and sanity, once a visit",
    "decline": "Event: let the hazard run its course, or pass the boon by",
    **{f"choose_{choice}": "Event: take this choice" for choice in range(1, CHOICES)},
    "flee": "Combat: try to get away, which gives up the sector's boon",
    **{f"{weapon}_{cell}": "Combat: fire at this cell" for weapon in Weapon.names() for cell in CELL_NAMES},
}
