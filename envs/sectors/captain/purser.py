"""The station. The purser sells and provisions, tours the counters, and then invests what is left."""

from ...core import NO_ACTION, Array, Mask, rule
from ..actions import Action
from ..config import Rules
from ..kinds import FULL, GOODS, MAX_HULL, OFFERS, ROLES, UPGRADES, VAULT, Good
from ..observation import DealerSeen, HallSeen, MarketSeen, RouteSeen, StationSeen, Status
from .pilot import dearest_spice, last_stop
from .style import Style, investing

_FUEL = 7
_DAYS_OF_GRUEL = 8
_POCKET_MONEY = 60
_DAYS_TO_RESELL = 12


@rule
def at_market(
    seen: StationSeen, routes: Array[RouteSeen], status: Status, mask: Mask, style: Style, config: Rules
) -> int:
    """The action at the market: sell dear spice, provision, see the other counters, invest and depart."""
    if last_stop(routes, status):
        return sell_up(seen, status, mask)
    price, spread = 1 + seen.market.goods[Good.SPICE].dearness, seen.market.spread
    hope = max(dearest_spice(routes) * 0.85, 1.05 if status.days_left > _DAYS_TO_RESELL else 0.0)
    if mask[Action.SELL + Good.SPICE] and price >= hope:
        return Action.SELL + Good.SPICE
    action = provision(status, mask, style, config)
    if action != NO_ACTION:
        return action
    if not seen.toured and mask[Action.NEXT_COUNTER]:
        return Action.NEXT_COUNTER
    bargain = style.trading > 0 and price * (1 + 2 * spread) < hope * 0.95
    action = outfit(seen.market, status, mask, style, config)
    stocks_up = bargain and mask[Action.BUY + Good.SPICE]
    if stocks_up and status.credits - seen.market.goods[Good.SPICE].cost >= _POCKET_MONEY / 2:
        return Action.BUY + Good.SPICE
    return Action.DEPART if action == NO_ACTION else action


@rule
def sell_up(seen: StationSeen, status: Status, mask: Mask) -> int:
    """The action at the last market of a run: sell everything, then retire."""
    for good in range(GOODS):
        if mask[Action.SELL + good]:
            return Action.SELL + good
    return (
        Action.NEXT_COUNTER
        if status.relics and not seen.toured and mask[Action.NEXT_COUNTER]
        else Action.RETIRE
    )


@rule
def provision(status: Status, mask: Mask, style: Style, config: Rules) -> int:
    """The next purchase of fuel, gruel, repairs or munitions, in that order, or `NO_ACTION`.

    Spice is sold to make way for the first two.
    """
    gruel = status.crew * config.crew.ration * min(_DAYS_OF_GRUEL, status.days_left)
    for good, wanted in ((Good.FUEL, min(float(_FUEL), status.days_left)), (Good.GRUEL, gruel)):
        if status.stock[good] < wanted and mask[Action.BUY + good]:
            return Action.BUY + good
        if status.stock[good] < wanted / 2 and mask[Action.SELL + Good.SPICE]:
            return Action.SELL + Good.SPICE
    if mask[Action.REPAIR] and MAX_HULL - status.hull >= min(config.station.repair_lot, 2):
        return Action.REPAIR
    if mask[Action.BUY + Good.MUNITIONS] and status.stock[Good.MUNITIONS] < style.munitions:
        return Action.BUY + Good.MUNITIONS
    return NO_ACTION


@rule
def _spare_credits(status: Status, style: Style, config: Rules) -> float:
    """What is left once there is enough to trade with."""
    capital = style.trading * status.room * config.market.goods[Good.SPICE].price * 0.6
    return status.credits - _POCKET_MONEY - capital


@rule
def outfit(seen: MarketSeen, status: Status, mask: Mask, style: Style, config: Rules) -> int:
    """The action that buys the cheapest upgrade that the style wants and can spare, or `NO_ACTION`."""
    best, least = NO_ACTION, _spare_credits(status, style, config)
    for part in range(UPGRADES):
        wanted = status.levels[part] < style.levels[part] and investing(status, style, config)
        if wanted and mask[Action.UPGRADE + part] and seen.upgrades[part] <= least:
            best, least = Action.UPGRADE + part, seen.upgrades[part]
    return best


@rule
def at_dealer(
    seen: DealerSeen, routes: Array[RouteSeen], status: Status, mask: Mask, style: Style, config: Rules
) -> int:
    """The action at the dealer: sell a relic where it is desired, or buy a cheap one to sell on."""
    closing, resells = last_stop(routes, status), status.days_left > _DAYS_TO_RESELL
    premium, discount = config.archeotech.desired - 1, 1 - config.archeotech.scorned
    for place in range(VAULT):
        relic = seen.vault[place]
        burden = relic.cursed or status.relics == VAULT or not resells or status.credits < _POCKET_MONEY
        fair = relic.dearness > -discount and not relic.wanted
        if mask[Action.SELL_RELIC + place] and (closing or relic.dearness > premium / 2 or (burden and fair)):
            return Action.SELL_RELIC + place
    for place in range(OFFERS):
        offer = seen.offers[place]
        cheap = (
            offer.dearness < (premium / 4 if offer.wanted else -discount / 2) and status.relics < VAULT - 1
        )
        wanted = style.collects and resells and cheap and offer.price <= status.credits - _POCKET_MONEY
        if wanted and mask[Action.BUY_RELIC + place]:
            return Action.BUY_RELIC + place
    return Action.NEXT_COUNTER


@rule
def at_hall(seen: HallSeen, status: Status, mask: Mask, style: Style, config: Rules) -> int:
    """The action at the hiring hall: shore leave for a low crew, or the skill that the style wants."""
    station, crew = config.station, config.crew
    low = status.crew > 0 and status.morale < min(crew.sulking_below + 8, FULL - station.leave_morale)
    low |= status.sanity < min(crew.delusions_below + 10, FULL - station.leave_sanity)
    if mask[Action.SHORE_LEAVE] and low and status.days_left > _DAYS_TO_RESELL / 2:
        return Action.SHORE_LEAVE
    spare = _spare_credits(status, style, config) if investing(status, style, config) else -1.0
    for role in range(ROLES):
        skill, offered = seen.skills[role], seen.candidates[role]
        price = station.hire_price * offered
        worthwhile = price <= min(spare, station.training_price * (offered - skill))
        if skill < style.skills[role] and mask[Action.HIRE + role] and worthwhile:
            return Action.HIRE + role
        if skill < style.skills[role] and mask[Action.TRAIN + role] and station.training_price <= spare:
            return Action.TRAIN + role
    return Action.NEXT_COUNTER
