"""Pig: roll a die for points, and bank them before a 1 takes them away."""

from typing import Annotated

from freebooter.envs import core
from freebooter.envs.core import Array, Log, Mask, PerSeat, rule, setting

ACTIONS = {"hold": "Bank this turn's points", "roll": "Roll the die"}
HOLD, ROLL = range(2)


class Config(core.GameConfig):
    seats: int = setting(2, 2, 2, "Players.")
    goal: int = setting(100, 1, 200, "Points to win with.")


class State(core.GameState):
    to_move: int
    at_risk: int  # This turn's points.
    banked: Annotated[PerSeat[int], 2]


@rule
def reset(state: State, config: Config, log: Log) -> None:
    state.to_move = 0


@rule
def legal(state: State, seat: int, config: Config, mask: Mask) -> None:
    mask[ROLL], mask[HOLD] = True, state.at_risk > 0


@rule
def step(state: State, actions: Array[int], config: Config, log: Log) -> None:
    seat = state.to_move
    if actions[seat] == ROLL:
        die = core.between(state.chance.dice, 1, 6)
        state.at_risk = 0 if die == 1 else state.at_risk + die
        if die != 1 and state.banked[seat] + state.at_risk < config.goal:
            return  # The turn goes on.
    state.banked[seat] += state.at_risk
    state.at_risk, state.to_move = 0, 1 - seat
    core.tick(state.episode, log)
    if state.banked[seat] >= config.goal:
        core.end_game(state.episode, winner=seat)


@rule
def score(state: State, seat: int, config: Config) -> float:
    return 1.0 if state.banked[seat] >= config.goal else 0.0


GAME = core.Game(
    config=Config, state=State, actions=ACTIONS, reset=reset, legal=legal, step=step, score=score
)
