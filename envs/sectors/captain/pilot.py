"""The chart: which route, whether to wait for the field, and when the run is over."""

import math

from ...core import NOBODY, Array, Mask, rule
from ..actions import Action
from ..config import Rules
from ..kinds import MAX_HULL, ROUTES, Good
from ..observation import RouteSeen, Status
from .style import Style, day_worth, hull_worth

_WAY_BACK = 3  # Fuel, and days, to keep for getting from a sector with no station to one that has.
_SPARE_DAYS = 1
_CAREFUL_DAYS = 8  # Near the end, days lost in the warp would lose the run.
_NEWS_DAYS = 2  # What charting more of the galaxy is worth.
_EFFECT_DAYS = 2  # What a warp effect costs, or the wait that avoids it.


@rule
def last_stop(routes: Array[RouteSeen], status: Status) -> bool:
    """Whether there is too little time to reach another station."""
    for place in range(ROUTES):
        if routes[place].station and routes[place].fuel + 2 * _SPARE_DAYS <= status.days_left:
            return False
    return True


@rule
def dearest_spice(routes: Array[RouteSeen]) -> float:
    """The best likely price of spice on any route, over its list price."""
    dearest = 0.0
    for place in range(ROUTES):
        dearest = max(dearest, routes[place].spice)
    return dearest


@rule
def route_worth(route: RouteSeen, status: Status, style: Style, config: Rules) -> float:
    """Credits that a jump is expected to bring for each day that it takes."""
    spice, day = config.market.goods[Good.SPICE].price, day_worth(config)
    armed = min(status.stock[Good.MUNITIONS] / max(style.munitions, 1), 1.0)
    damage = (1 - status.hull / MAX_HULL) * 8 * hull_worth(status, config)
    worth = route.boon * style.boon_worth + route.fight * (style.fight_worth * armed - damage)
    worth += day * ((1 - route.visited) * _NEWS_DAYS - route.trouble)
    if route.station:
        worth += status.stock[Good.SPICE] * spice * max(route.spice - 1, 0.0)
        affordable = min(status.room, status.credits / spice)
        worth += (
            style.trading * affordable * spice * max(1 - route.spice - 2 * config.market.spread, 0.0) * 1.5
        )
        worth += route.wants_relic * config.archeotech.price * 1.5 + damage / 2
        worth += 3 * day * int(status.stock[Good.GRUEL] < status.crew) + 2 * day * (1 - armed)
    spare = min(status.stock[Good.FUEL], status.days_left - 2 * _SPARE_DAYS) - route.fuel
    shortfall = max(route.fuel - status.days_left if route.station else _WAY_BACK - spare, 0.0)
    return worth / (route.fuel + 0.5 + (1 - route.field) * _EFFECT_DAYS) - shortfall * config.run.target


@rule
def plot_course(routes: Array[RouteSeen], status: Status, mask: Mask, style: Style, config: Rules) -> int:
    """The action on the chart: the best jump, a wait for the reactor, or retiring."""
    best, best_worth = NOBODY, -math.inf
    for place in range(ROUTES):
        worth = route_worth(routes[place], status, style, config)
        if mask[Action.JUMP + place] and worth > best_worth:
            best, best_worth = place, worth
    if mask[Action.RETIRE] and (best_worth < -config.run.target / 2 or last_stop(routes, status)):
        return Action.RETIRE
    if best == NOBODY:
        return Action.WAIT
    needed = routes[best].fuel + (0 if routes[best].station else _WAY_BACK + _SPARE_DAYS)
    field = 1.0 if status.days_left < needed + _CAREFUL_DAYS else style.field
    waits = routes[best].field < field and status.recharge > 0 and status.days_left > needed
    return Action.WAIT if waits and mask[Action.WAIT] else Action.JUMP + best
