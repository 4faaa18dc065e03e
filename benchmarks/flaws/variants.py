"""Variants of the games and the examples, for flaws that no config can plant."""

from dataclasses import replace
from typing import Annotated, Any

from examples import kuhn, leduc, pearls, pig
from freebooter.envs import core, sectors
from freebooter.envs.core import Array, Log, Mask, Seen, Stream, rule, setting

BUY_OYSTER, SHUCK, SELL_PEARL, BUY_NET = range(3, 7)
OYSTER_PRICE, NET_PRICE = 3, 5


class ReefConfig(pearls.Config):
    oyster_pay: int = setting(0, 0, 99, "For the pearl in an oyster. At 0 no oysters are sold.")
    net_bonus: int = setting(-1, -1, 99, "More pearls from each dive with a net. At -1 no nets are sold.")
    rich_days: int = setting(pearls.MAX_DAYS, 1, pearls.MAX_DAYS, "Days before the beds run dry.")


class ReefState(pearls.State):
    oyster: Annotated[Array[int], pearls.MAX_DIVERS]  # 1 while it is shut, and 2 once it is open.
    net: Annotated[Array[int], pearls.MAX_DIVERS]


class ReefObservation(pearls.Observation):
    oyster: Annotated[float, Seen("1 for a shut oyster, and 2 for an open one", 0, 2)]
    net: Annotated[float, Seen("1 with a net")]


@rule
def reef_legal(state: ReefState, seat: int, config: ReefConfig, mask: Mask) -> None:
    pearls.legal(state, seat, config, mask)
    diver, oyster = state.divers[seat], state.oyster[seat]
    if diver.depth == 0:
        mask[BUY_OYSTER] = config.oyster_pay > 0 and oyster == 0 and diver.pearls >= OYSTER_PRICE
        mask[SHUCK], mask[SELL_PEARL] = oyster == 1, oyster == 2
        mask[BUY_NET] = config.net_bonus >= 0 and not state.net[seat] and diver.pearls >= NET_PRICE


@rule
def reef_step(state: ReefState, actions: Array[int], config: ReefConfig, log: Log) -> None:
    for seat in range(config.seats):
        diver, action = state.divers[seat], actions[seat]
        if action == BUY_NET:
            diver.pearls, state.net[seat] = diver.pearls - NET_PRICE, 1
        elif action >= BUY_OYSTER:
            state.oyster[seat] = (state.oyster[seat] + 1) % 3
            diver.pearls += config.oyster_pay * (action == SELL_PEARL) - OYSTER_PRICE * (action == BUY_OYSTER)
        elif action == pearls.Action.DIVE:
            diver.catch += state.net[seat] * config.net_bonus
        if action >= BUY_OYSTER:
            actions[seat] = core.NO_ACTION
    pearls.step(state, actions, config, log)
    if state.episode.clock >= config.rich_days:
        state.bed = 0


@rule
def reef_observe(state: ReefState, seat: int, config: ReefConfig, seen: ReefObservation) -> None:
    pearls.observe(state, seat, config, seen)
    seen.oyster, seen.net = state.oyster[seat], state.net[seat]


@rule
def reef_house(seen: ReefObservation, mask: Mask, config: ReefConfig, dice: Stream) -> int:
    """Buys a net, and knows nothing of oysters."""
    return BUY_NET if mask[BUY_NET] else pearls.house(seen, mask, config, dice)


REEF = replace(
    pearls.GAME,
    name="reef",
    config=ReefConfig,
    state=ReefState,
    observation=ReefObservation,
    actions={
        **pearls.GAME.actions,
        **{name: name for name in ("buy_oyster", "shuck", "sell_pearl", "buy_net")},
    },
    legal=reef_legal,
    step=reef_step,
    observe=reef_observe,
    house=reef_house,
)


@rule
def hold_at_twenty(seen: Any, mask: Mask, config: pig.Config, dice: Stream) -> int:
    return pig.HOLD if mask[pig.HOLD] and seen.at_risk >= 20 else pig.ROLL


@rule
def always_fold(seen: Any, mask: Mask, config: leduc.Config, dice: Stream) -> int:
    return leduc.FOLD if mask[leduc.FOLD] else leduc.CALL


@rule
def always_bet(seen: Any, mask: Mask, config: kuhn.Config, dice: Stream) -> int:
    return kuhn.BET


@rule
def no_jack_for_the_first(state: kuhn.State, config: kuhn.Config, log: Log) -> None:
    kuhn.reset(state, config, log)
    if state.card[0] == kuhn.Card.JACK:
        state.card[0], state.card[1] = state.card[1], state.card[0]


PIG = replace(pig.GAME, house=hold_at_twenty)
TIMID_LEDUC = replace(leduc.GAME, house=always_fold)
STACKED_KUHN = replace(kuhn.GAME, reset=no_jack_for_the_first, house=always_bet)


class GenerousMarket(type(sectors.SectorsConfig().market)):
    spread: float = setting(-0.1, -1, 1, "Below 0, a station pays more than it asks.")


class GenerousConfig(sectors.SectorsConfig):
    market: GenerousMarket = GenerousMarket()


GENEROUS_SECTORS = replace(sectors.GAME, config=GenerousConfig)
