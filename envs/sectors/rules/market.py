"""Prices and trades in goods.

Each unit traded moves the price by the same step, so the price depends only on the net amount bought.
With the spread on top, and rounding in the station's favour, no round trip in one place can gain.
"""

import math

from ...core import Log, Stream, emit, hot_rule, rule, uniform
from ..config import MarketConfig, Rules
from ..kinds import CAPTAIN, GOODS, Happening, Role
from ..state import Hold, Market, Ship
from .ship import buff, room


@hot_rule
def spread(ship: Ship, config: Rules) -> float:
    """The share that a station adds when it sells and takes off when it buys. A quartermaster lowers it."""
    return config.market.spread * max(1 - config.buffs.quartermaster * buff(ship, Role.QUARTERMASTER), 0.0)


@hot_rule
def least_price(good: int, config: Rules) -> float:
    """A good's lowest price, which is its resale value, so that buying never raises net worth."""
    return config.run.resale * config.market.goods[good].price


@rule
def _memory(market: Market, day: int, config: MarketConfig) -> float:
    """The share of its last distance from the usual price that a price still has."""
    return (1 - config.recovery) ** float(day - market.day) if market.known else 0.0


@rule
def expected_price(market: Market, world: int, good: int, day: int, config: MarketConfig) -> float:
    """A good's likely price on a day, from the sector's type and the last visit."""
    usual = config.goods[good].price * config.biases[world][good]
    return usual + (market.prices[good] - usual) * _memory(market, day, config)


@rule
def drift(market: Market, world: int, day: int, weather: Stream, config: Rules) -> None:
    """Bring a market up to today. The longer the ship was away, the more its prices may have moved."""
    reach = config.market.drift * (1 - _memory(market, day, config.market))
    for good in range(GOODS):
        price = expected_price(market, world, good, day, config.market)
        market.prices[good] = max(price * (1 + reach * (2 * uniform(weather) - 1)), least_price(good, config))
    market.known, market.day = True, day


@hot_rule
def _move(good: int, units: int, config: MarketConfig) -> float:
    return config.impact * config.goods[good].price * units


@hot_rule
def buy_quote(market: Market, hold: Hold, good: int, margin: float, config: Rules) -> tuple[int, int]:
    """The units that one purchase brings, and their cost. `margin` is the spread."""
    units = min(config.market.goods[good].lot, room(hold))
    price = market.prices[good] + _move(good, units, config.market) / 2
    return units, math.ceil(units * price * (1 + margin))


@hot_rule
def sell_quote(market: Market, hold: Hold, good: int, margin: float, config: Rules) -> tuple[int, int]:
    """The units that one sale takes, and what they fetch. A glutted market takes none."""
    units = min(config.market.goods[good].lot, hold.stock[good])
    fall = _move(good, units, config.market)
    if market.prices[good] - fall < least_price(good, config):
        return 0, 0
    return units, math.floor(units * (market.prices[good] - fall / 2) * (1 - margin))


@rule
def buy(market: Market, hold: Hold, good: int, margin: float, config: Rules, log: Log) -> None:
    """Buy one lot of a good, or as much as fits. The price rises."""
    units, cost = buy_quote(market, hold, good, margin, config)
    hold.stock[good] += units
    hold.credits -= cost
    market.prices[good] += _move(good, units, config.market)
    emit(log, Happening.BOUGHT, who=CAPTAIN, subject=good, detail=units, amount=float(cost))


@rule
def sell(market: Market, hold: Hold, good: int, margin: float, config: Rules, log: Log) -> None:
    """Sell one lot of a good, or what is left of one. The price falls."""
    units, proceeds = sell_quote(market, hold, good, margin, config)
    hold.stock[good] -= units
    hold.credits += proceeds
    market.prices[good] -= _move(good, units, config.market)
    emit(log, Happening.SOLD, who=CAPTAIN, subject=good, detail=units, amount=float(proceeds))
