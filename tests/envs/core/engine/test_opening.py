"""A part of the state that Python makes before each reset."""

import numpy as np
import pytest

from freebooter.envs.core import Game, GameConfig, GameState, Kind, Opening, Record, end_seat, rule, scratch
from freebooter.envs.core.adapters.vector_env import GameVectorEnv
from freebooter.envs.sailing.observation import Sighting


class Gift(Record):
    number: int


class State(GameState):
    resets: int
    gift: Gift


class Ending(Kind):
    PLAYING = 0
    OVER = 1


def make_gift(config, seed):
    gift = scratch(Gift)
    gift.number = seed % 50
    return gift


@rule
def reset(state, config, log):
    state.resets += 1


@rule
def step(state, actions, config, log):
    end_seat(state.episode, 0, Ending.OVER, True)


@rule
def legal(state, seat, config, mask):
    mask[0] = 1


@rule
def observe(state, seat, config, seen):
    seen.ahead, seen.left = state.gift.number, state.resets


@rule
def nothing(first, second, third=None, fourth=None):
    return 0


@rule
def always(state, seat):
    return True


GAME = Game(
    name="gifts",
    description="",
    seat_name="child",
    config=GameConfig,
    state=State,
    observation=Sighting,
    summary=Gift,
    actions={"thank": ""},
    fallbacks=(0,),
    endings=Ending,
    events=Ending,
    opening=Opening("gift", make_gift),
    reset=reset,
    step=step,
    decides=always,
    legal=legal,
    observe=observe,
    **dict.fromkeys(("score", "potential", "summarise", "resample", "house"), nothing),
    **dict.fromkeys(("view", "tell", "text", "picture"), nothing),
)


@pytest.mark.slow
def test_a_reset_keeps_only_the_opening_which_follows_the_maps_seed():
    envs = GameVectorEnv(GAME, 3, autoreset_mode="SameStep")

    def seen(obs):
        return (obs * GAME.layout.scales).tolist()

    assert seen(envs.reset(seed=7)[0]) == [[7, 1], [8, 1], [9, 1]]
    obs, *_, info = envs.step(np.zeros(3, int))
    assert seen(obs) == [[seed % 50, 1] for seed in info["seed"]]
    assert seen(envs.reset(seed=7, options={"streams": {"map": 20}})[0]) == [[20, 1]] * 3
