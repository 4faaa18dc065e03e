"""A tiny crafting game, in which a trade of any length and an upgrade of any worth can be switched on."""

from freebooter.envs import core
from freebooter.envs.core import Kind, rule, setting

ACTIONS = ("work", "buy", "mix", "sell", "buy_mortar", "buy_kettle")
WORK, BUY, MIX, SELL, BUY_MORTAR, BUY_KETTLE = range(6)
HERB_PRICE, TOOL_PRICE = 3, 2


class Config(core.GameConfig):
    days: int = setting(20, 1, 100, "Days.")
    goal: int = setting(55, 0, 10_000, "Coins to win with.")
    potion_price: int = setting(1, 0, 99, "A herb costs 3.")
    stirs: int = setting(1, 1, 9, "Mixes that make a potion.")
    mix_days: int = setting(0, 0, 1, "Days that a mix takes.")
    deals: int = setting(1000, 1, 1000, "Actions in a day.")
    trades: int = setting(0, 0, 1, "Whether the house knows the trade.")
    mortar: int = setting(1, 0, 99, "What a mortar adds to a day's work.")
    kettle: int = setting(1, 0, 99, "What a kettle adds.")


class Tool(Kind):
    MORTAR = 0
    KETTLE = 1


class Happening(Kind):
    OFFERED = 0
    BOUGHT = 1


class State(core.GameState):
    coins: int
    market_day: int
    herb: int
    stirred: int
    potion: int
    mortar: int
    kettle: int
    deals: int


@rule
def reset(state, config, log):
    state.coins = 3
    core.emit(log, Happening.OFFERED, subject=Tool.MORTAR)
    core.emit(log, Happening.OFFERED, subject=Tool.KETTLE)


@rule
def legal(state, seat, config, mask):
    mask[WORK] = 1
    if state.deals < config.deals:
        mask[BUY] = state.market_day and state.coins >= HERB_PRICE and not state.herb and not state.potion
        mask[MIX], mask[SELL] = state.herb, state.potion
        mask[BUY_MORTAR] = state.coins >= TOOL_PRICE and not state.mortar
        mask[BUY_KETTLE] = state.coins >= TOOL_PRICE and not state.kettle


@rule
def step(state, actions, config, log):
    action = actions[0]
    state.deals += 1
    if action == WORK:
        state.coins += core.between(state.chance.dice, 0, 2)
        state.coins += state.mortar * config.mortar + state.kettle * config.kettle
    elif action == BUY:
        state.coins, state.herb = state.coins - HERB_PRICE, 1
    elif action == MIX:
        state.stirred += 1
        if state.stirred == config.stirs:
            state.herb, state.stirred, state.potion = 0, 0, 1
    elif action == SELL:
        state.coins, state.potion = state.coins + config.potion_price, 0
    else:
        state.coins -= TOOL_PRICE
        state.mortar += action == BUY_MORTAR
        state.kettle += action == BUY_KETTLE
        core.emit(log, Happening.BOUGHT, 0, subject=action - BUY_MORTAR)
    if action == WORK or (action == MIX and config.mix_days):
        state.deals, state.market_day = 0, core.below(state.chance.weather, 2)
        core.tick(state.episode, log)
        if state.episode.clock == config.days:
            core.end_seat(state.episode, 0, 1, state.coins >= config.goal)


@rule
def score(state, seat, config):
    return float(state.coins)


@rule
def house(seen, mask, config, dice):
    for action in (SELL, MIX, BUY_MORTAR, BUY_KETTLE):
        if mask[action]:
            return action
    return BUY if config.trades and mask[BUY] else WORK


GAME = core.Game(
    config=Config,
    state=State,
    actions={name: name for name in ACTIONS},
    events=Happening,
    reset=reset,
    legal=legal,
    step=step,
    score=score,
    house=house,
    assets=core.Assets(content={"tools": core.Content(Tool, Happening.OFFERED, Happening.BOUGHT)}),
)
APOTHECARY = "support.toys.apothecary:GAME"
