"""A tiny game with flaws that can be switched on, and whose true values are easy to work out."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from freebooter.envs.core import (
    Array,
    Assets,
    Content,
    Game,
    GameConfig,
    GameState,
    Kind,
    Record,
    Seen,
    emit,
    end_seat,
    happens,
    rule,
    setting,
    tick,
    uniform,
)


class Config(GameConfig):
    seats: int = setting(1, 1, 3, "Traders.")
    days: int = setting(10, 1, 100, "Days.")
    head_start: float = setting(0.0, 0, 9, "Coins that the last seat starts with.")
    harbour: float = setting(0.0, 0, 9, "The most that a map adds to a day's work.")
    dice: float = setting(1.0, 0, 9, "The most that luck adds to a day's work.")
    wage: float = setting(1.0, 0, 9, "For a day's work.")
    net_price: float = setting(2.0, 0, 9, "A net adds 0.5 to each later day's work.")
    harpoon_pay: float = setting(4.0, 0, 9, "For a day's whaling, if there is a whale.")
    resale: float = setting(0.9, 0, 9, "What a barrel, bought for 1, sells for.")
    tips: float = setting(0.0, 0, 9, "For singing, which takes no time.")


class Action(Kind):
    WORK = 0
    HARPOON = 1
    BUY_NET = 2
    BUY_BARREL = 3
    SELL_BARREL = 4
    SING = 5


class Ending(Kind):
    PLAYING = 0
    DONE = 1


class Happening(Kind):
    SIGHTED = 0
    CAUGHT = 1


class Beast(Kind):
    WHALE = 0
    KRAKEN = 1


class Trader(Record):
    coins: float
    nets: int
    barrels: int
    deals: int
    rested: bool


class State(GameState):
    harbour: float
    whale: bool
    traders: Annotated[Array[Trader], 3]


class Observation(Record):
    days_left: Annotated[float, Seen("Days left", 0, 100)]
    whale: Annotated[float, Seen("A whale")]
    nets: Annotated[float, Seen("Nets", 0, 1000)]
    barrels: Annotated[float, Seen("Barrels", 0, 1000)]
    deals: Annotated[float, Seen("Deals today", 0, 1000)]


class Summary(Record):
    nets: int


@rule
def dawn(state, log):
    state.whale = happens(state.chance.weather, 0.3)
    if state.whale:
        emit(log, Happening.SIGHTED, subject=Beast.WHALE)


@rule
def reset(state, config, log):
    state.harbour = config.harbour * uniform(state.chance.map)
    state.traders[config.seats - 1].coins = config.head_start
    dawn(state, log)


@rule
def decides(state, seat):
    return not state.traders[seat].rested


@rule
def legal(state, seat, config, mask):
    trader = state.traders[seat]
    mask[Action.WORK] = mask[Action.HARPOON] = 1
    mask[Action.BUY_NET] = trader.deals == 0
    mask[Action.BUY_BARREL] = trader.deals < 6
    mask[Action.SELL_BARREL] = trader.deals < 6 and trader.barrels > 0
    mask[Action.SING] = config.tips > 0 and trader.deals < 100


@rule
def step(state, actions, config, log):
    rested = 0
    for seat in range(config.seats):
        trader, action = state.traders[seat], actions[seat]
        if action == Action.WORK or action == Action.HARPOON:
            pay = config.wage if action == Action.WORK else config.harpoon_pay * state.whale
            trader.coins += pay + trader.nets / 2 + state.harbour + config.dice * uniform(state.chance.dice)
            trader.rested = True
            if action == Action.HARPOON and state.whale:
                emit(log, Happening.CAUGHT, seat, subject=Beast.WHALE)
        elif action >= 0:
            trader.deals += 1
            trader.nets += action == Action.BUY_NET
            trader.barrels += (action == Action.BUY_BARREL) - (action == Action.SELL_BARREL)
            trader.coins += config.resale * (action == Action.SELL_BARREL) + config.tips * (
                action == Action.SING
            )
            trader.coins -= config.net_price * (action == Action.BUY_NET) + (action == Action.BUY_BARREL)
        rested += trader.rested
    if rested == config.seats:
        tick(state.episode, log)
        for seat in range(config.seats):
            state.traders[seat].rested, state.traders[seat].deals = False, 0
            if state.episode.clock == config.days:
                end_seat(state.episode, seat, Ending.DONE, state.traders[seat].coins >= 30)
        if state.episode.clock < config.days:
            dawn(state, log)


@rule
def observe(state, seat, config, seen):
    trader = state.traders[seat]
    seen.days_left, seen.whale = config.days - state.episode.clock, state.whale
    seen.nets, seen.barrels, seen.deals = trader.nets, trader.barrels, trader.deals


@rule
def score(state, seat, config):
    return state.traders[seat].coins


@rule
def potential(state, seat, config):
    return 0.0


@rule
def summarise(state, seat, config, summary):
    summary.nets = state.traders[seat].nets


@rule
def resample(state, seat, config):
    pass


@rule
def house(seen, mask, config, dice):
    """Plays perfectly, unless there is a gain loop."""
    if mask[Action.BUY_NET] and seen.days_left / 2 > config.net_price:
        return Action.BUY_NET
    if seen.whale and config.harpoon_pay > config.wage and mask[Action.HARPOON]:
        return Action.HARPOON
    return Action.WORK


GAME = Game(
    name="market",
    description="Fish and trade for ten days",
    seat_name="trader",
    config=Config,
    state=State,
    observation=Observation,
    summary=Summary,
    actions={name: name for name in Action.names()},
    fallbacks=(Action.WORK,),
    endings=Ending,
    events=Happening,
    assets=Assets(content={"beasts": Content(Beast, Happening.SIGHTED, Happening.CAUGHT)}),
    reset=reset,
    step=step,
    decides=decides,
    legal=legal,
    observe=observe,
    score=score,
    potential=potential,
    summarise=summarise,
    resample=resample,
    house=house,
    view=lambda state, config: {"coins": state.traders["coins"].tolist()},
    tell=lambda event, state, config: "",
    text=lambda view: str(view["coins"]),
    picture=lambda view: np.zeros((8, 8, 3), np.uint8),
)
MARKET = "support.market:GAME"
FOR_SCORE = replace(GAME, assets=replace(GAME.assets, playtest={"has_goal": False}))


def worker(obs, mask):
    return Action.WORK


def whaler(obs, mask):
    return Action.HARPOON
