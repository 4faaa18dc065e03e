"""A sound little game, with faults to plant in it. The `fault` setting picks one, so it is compiled once."""

from typing import Annotated

import numpy as np

from freebooter.envs import core
from freebooter.envs.core import Kind, PerSeat, Within, rule, setting

WAIT, DIG, SELL = range(3)


class Fault(Kind):
    NONE = 0
    GOLD_OUT_OF_BOUNDS = 1
    SCORE_DRAWS_CHANCE = 2
    SCORE_NOT_A_NUMBER = 3
    SCORE_CHANGES_LATE = 4
    COUNT_IN_MASK = 5
    NOTHING_LEGAL = 6
    ILLEGAL_HOUSE = 7
    UNKNOWN_ENDING = 8
    NEVER_ENDS = 9
    SECRET_IN_MASK = 10
    NOBODY_DECIDES = 11
    OVERFLOW = 12
    NO_WINNER = 13
    LOSER_WINS = 14
    NO_CLOCK = 15
    WAITING_IS_FREE = 16


ENDLESS = (int(Fault.NEVER_ENDS), int(Fault.NOBODY_DECIDES))


class Config(core.GameConfig):
    seats: int = setting(2, 2, 2, "Players.")
    fault: int = setting(0, 0, len(Fault) - 1, "The fault to plant.")


class State(core.GameState):
    to_move: int
    turns: int
    gold: Annotated[PerSeat[Annotated[int, Within(0, 64)]], 2]
    lode: int
    wear: core.Byte


@rule
def reset(state, config, log):
    state.lode = core.between(state.chance.weather, 1, 6)


@rule
def legal(state, seat, config, mask):
    if config.fault != Fault.NOTHING_LEGAL:
        mask[WAIT], mask[DIG] = True, 2 if config.fault == Fault.COUNT_IN_MASK else 1
        mask[SELL] = state.lode > 3 if config.fault == Fault.SECRET_IN_MASK else state.gold[seat] > 0


@rule
def step(state, actions, config, log):
    seat, fault = state.to_move, config.fault
    if actions[seat] == WAIT and fault == Fault.WAITING_IS_FREE:
        return
    if actions[seat] == DIG:
        dug = state.gold[seat] + state.lode
        state.gold[seat] = 100 * dug if fault == Fault.GOLD_OUT_OF_BOUNDS else min(dug, 64)
    state.lode = core.between(state.chance.weather, 1, 6)
    state.wear = state.wear + np.int8(100) if fault == Fault.OVERFLOW else state.turns % 2
    state.to_move, state.turns = 2 if fault == Fault.NOBODY_DECIDES else 1 - seat, state.turns + 1
    if fault != Fault.NO_CLOCK and state.turns <= 6:
        core.tick(state.episode, log)
    if fault == Fault.SCORE_CHANGES_LATE and state.turns == 3:
        core.end_seat(state.episode, 0, core.GAME_OVER, False)
    if state.turns == (4 if fault == Fault.SCORE_CHANGES_LATE else 6) and fault not in ENDLESS:
        richer = 0 if state.gold[0] > state.gold[1] else 1
        winner = (
            core.NOBODY if fault == Fault.NO_WINNER else 1 - richer if fault == Fault.LOSER_WINS else richer
        )
        core.end_game(state.episode, winner, 7 if fault == Fault.UNKNOWN_ENDING else core.GAME_OVER)


@rule
def score(state, seat, config):
    if config.fault == Fault.SCORE_DRAWS_CHANCE:
        return core.uniform(state.chance.dice)
    return (
        np.nan if config.fault == Fault.SCORE_NOT_A_NUMBER else float(state.gold[seat] - state.gold[1 - seat])
    )


@rule
def house(seen, mask, config, dice):
    return SELL if config.fault == Fault.ILLEGAL_HOUSE else DIG


GAME = core.Game(
    config=Config,
    state=State,
    actions={"wait": "Do nothing", "dig": "Take the lode", "sell": "Show off some gold"},
    hidden=[core.Hidden("lode", drawn_from=core.Die(range(1, 7)))],
    steps_per_tick=20,
    reset=reset,
    legal=legal,
    step=step,
    score=score,
    house=house,
)
