"""Roll a die towards a limit, and stop before you pass it."""

from typing import Any

from freebooter.envs import core
from freebooter.envs.core import Array, Log, Mask, rule, setting

ACTIONS = {"stop": "Keep this round's total", "roll": "Add a die to the total"}
STOP, ROLL = range(len(ACTIONS))


class Config(core.GameConfig):
    """The numbers that a designer may change, with `--set limit=15`."""

    limit: int = setting(12, 6, 50, "A total above this is lost.")  # Default, least, most, meaning.
    rounds: int = setting(5, 1, 50, "Rounds in a game.")
    goal: int = setting(45, 1, 2500, "Points to win with.")


class State(core.GameState):
    """All that changes in a game. Fields start at zero, and agents see those that are not hidden."""

    total: int
    points: int


@rule
def reset(state: State, config: Config, log: Log) -> None:
    """Set up a game. Chance comes from the streams in `state.chance`, so that a seed replays it."""
    state.total = core.between(state.chance.dice, 1, 6)


@rule
def legal(state: State, seat: int, config: Config, mask: Mask) -> None:
    """Mark the actions that the player may choose now."""
    mask[STOP] = True
    mask[ROLL] = state.total < config.limit


@rule
def step(state: State, actions: Array[int], config: Config, log: Log) -> None:
    """Play the action, and end the game after its last round."""
    if actions[0] == ROLL:
        state.total += core.between(state.chance.dice, 1, 6)
        if state.total <= config.limit:
            return  # The round goes on.
    else:
        state.points += state.total
    state.total = core.between(state.chance.dice, 1, 6)
    core.tick(state.episode, log)
    if state.episode.clock == config.rounds:
        core.end_game(state.episode, winner=0 if state.points >= config.goal else core.NOBODY)


@rule
def score(state: State, seat: int, config: Config) -> float:
    """The score so far. A learner's reward is its change."""
    return state.points / config.goal


@rule
def house(seen: Any, mask: Mask, config: Config, dice: core.Stream) -> int:
    """A simple player, by whose play a playtest judges. Without it, the house plays at random."""
    return ROLL if seen.total + 4 <= config.limit else STOP


GAME = core.Game(
    config=Config, state=State, actions=ACTIONS, reset=reset, legal=legal, step=step, score=score, house=house
)
