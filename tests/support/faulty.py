"""The market with mistakes in its rules. The `head_start` setting picks one, so that it is compiled once."""

import dataclasses

from freebooter.envs.core import rule
from support import market

PAST_THE_MASK, NOTHING_LEGAL, NOBODY_DECIDES, NO_SCORE = 1, 2, 3, 4


@rule
def legal(state, seat, config, mask):
    mask[len(mask) if config.head_start == PAST_THE_MASK else 0] = config.head_start != NOTHING_LEGAL


@rule
def decides(state, seat):
    return state.traders[0].coins != NOBODY_DECIDES


@rule
def score(state, seat, config):
    if config.head_start != NO_SCORE:
        return 0.0


GAME = dataclasses.replace(market.GAME, legal=legal, decides=decides, score=score, steps_per_tick=20)
