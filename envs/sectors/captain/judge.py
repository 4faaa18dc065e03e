"""Hazards and boons: each choice is priced in credits."""

import math

from ...core import Mask, rule
from ..actions import Action
from ..config import Rules
from ..kinds import CHOICES, GOODS, MAX_HULL, ROLES, VAULT, Good
from ..observation import ChoiceSeen, EventSeen, Status
from .style import day_worth, hull_worth, spirit_worth

_LEAST_FUEL = 3
_LAST_DAYS = 5
_TYPICAL_RELIC = 2.7  # Times `archeotech.price`.


@rule
def pick_choice(seen: EventSeen, status: Status, mask: Mask, config: Rules) -> int:
    """The action in an event: the legal choice that is worth most."""
    best, best_worth = Action.DECLINE, -math.inf
    for place in range(CHOICES):
        worth = choice_worth(seen.choices[place], status, config)
        if mask[Action.DECLINE + place] and worth > best_worth:
            best, best_worth = Action.DECLINE + place, worth
    return best


@rule
def choice_worth(choice: ChoiceSeen, status: Status, config: Rules) -> float:
    """A choice's mean worth in credits, less the whole net worth for each way that it risks the run."""
    ruin, relic = status.progress * config.run.target, config.archeotech.price * _TYPICAL_RELIC
    worth = choice.credits + choice.days * day_worth(config)
    worth += min(choice.hull, MAX_HULL - status.hull) * hull_worth(status, config)
    worth += choice.morale * spirit_worth(status.morale, config)
    worth += choice.sanity * spirit_worth(status.sanity, config)
    worth += choice.archeotech * relic * (1.0 if status.relics < VAULT else config.run.resale)
    if choice.crew < 0 or status.crew < ROLES:
        worth += choice.crew * config.station.hire_price * 4 * status.days_left / config.run.days
    for good in range(GOODS):
        change = min(max(choice.goods[good], -status.stock[good]), status.room)
        worth += change * config.market.goods[good].price
    fuel = choice.goods[Good.FUEL]
    dry = fuel < 0 and status.station == 0 and status.stock[Good.FUEL] + fuel < _LEAST_FUEL
    late = choice.days < 0 and status.days_left + choice.days < (0 if status.station else _LAST_DAYS)
    return worth - ruin * (int(dry) + int(late) + int(choice.worst_hull >= status.hull))
