"""Take turns to take stones from a pile, and win by taking the last."""

from typing import Annotated, Any

from freebooter.envs import core
from freebooter.envs.core import Array, Log, Mask, PerSeat, rule, setting

ACTIONS = {"one": "Take one stone", "two": "Take two stones", "three": "Take three stones"}
ONE, TWO, THREE = range(len(ACTIONS))


class Config(core.GameConfig):
    """The numbers that a designer may change, with `--set stones=30`."""

    seats: int = setting(2, 2, 2, "Players.")  # Default, least, most, meaning.
    stones: int = setting(15, 4, 100, "The pile starts with this many, and up to seven more.")


class State(core.GameState):
    """All that changes in a game. Fields start at zero, and agents see those that are not hidden."""

    to_move: int  # The seat that decides. Without this field, all seats decide at once.
    pile: int
    taken: Annotated[PerSeat[int], 2]  # An agent sees `mine.taken` and `others[0].taken`.


@rule
def reset(state: State, config: Config, log: Log) -> None:
    """Set up a game. Chance comes from the streams in `state.chance`, so that a seed replays it."""
    state.pile = config.stones + core.between(state.chance.map, 0, 7)
    state.to_move = core.below(state.chance.dice, 2)


@rule
def legal(state: State, seat: int, config: Config, mask: Mask) -> None:
    """Mark the actions that the seat may choose now."""
    mask[ONE] = True
    mask[TWO] = state.pile >= 2
    mask[THREE] = state.pile >= 3


@rule
def step(state: State, actions: Array[int], config: Config, log: Log) -> None:
    """Play the mover's action, and pass the turn or end the game."""
    seat = state.to_move
    stones = actions[seat] + 1
    state.pile -= stones
    state.taken[seat] += stones
    state.to_move = 1 - seat
    core.tick(state.episode, log)
    if state.pile == 0:
        core.end_game(state.episode, winner=seat)


@rule
def score(state: State, seat: int, config: Config) -> float:
    """The score so far. A learner's reward is its change."""
    return 1.0 if state.episode.successes[seat] else 0.0


@rule
def house(seen: Any, mask: Mask, config: Config, dice: core.Stream) -> int:
    """A simple player, by whose play a playtest judges. Without it, the house plays at random."""
    spare = int(seen.pile) % 4  # Whoever faces a multiple of four can be beaten.
    return spare - 1 if spare else core.below(dice, 3)


GAME = core.Game(
    config=Config, state=State, actions=ACTIONS, reset=reset, legal=legal, step=step, score=score, house=house
)
