"""Matching pennies: the smallest game of simultaneous moves. It hides nothing else."""

from typing import Annotated

from freebooter.envs import core
from freebooter.envs.core import PerSeat, rule, setting


class Config(core.GameConfig):
    seats: int = setting(2, 2, 2, "Players.")


class State(core.GameState):
    won: Annotated[PerSeat[int], 2]


@rule
def reset(state, config, log):
    state.won[:] = 0


@rule
def legal(state, seat, config, mask):
    mask[0] = mask[1] = True


@rule
def step(state, actions, config, log):
    winner = 0 if actions[0] == actions[1] else 1
    state.won[winner], state.won[1 - winner] = 1, -1
    core.end_game(state.episode, winner=winner)


@rule
def score(state, seat, config):
    return state.won[seat]


PENNIES = core.Game(
    name="pennies",
    config=Config,
    state=State,
    actions={"heads": "Show heads", "tails": "Show tails"},
    reset=reset,
    legal=legal,
    step=step,
    score=score,
)
