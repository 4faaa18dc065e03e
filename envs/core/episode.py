"""The part of the state that every game has: seats, clock, endings and chance."""

from typing import Annotated

import numpy as np

from .chance import Chance
from .events import NOBODY, Log
from .jit.compiling import rule
from .records import Array, Record

MAX_SEATS = 8
"""The most seats that any game may have."""
PLAYING = 0
"""The ending of a seat that has not ended, and the first member of every game's enum of endings."""
GAME_OVER = 1
"""The other ending of a game that declares none of its own."""
NO_ACTION = -1
"""What `step` is given for a seat that has no decision."""


class Episode(Record):
    """The bookkeeping of one episode. Rules read it, and change it through `tick` and `end_seat`.

    Attributes:
        seed: The episode's seed.
        next_seed: The seed of the episode that follows, unless a reset gives another.
        seats: How many seats play.
        steps: Steps taken so far.
        clock: Rounds, turns or days gone by.
        events: Events emitted so far.
        endings: Each seat's ending, which is `PLAYING` until it ends.
        successes: Whether each seat ended in success.
        last_actions: Each seat's action in the last step.
        illegal_actions: How many illegal actions each seat has chosen.
    """

    seed: int
    next_seed: int
    seats: int
    steps: int
    clock: int
    events: int
    endings: Annotated[Array[int], MAX_SEATS]
    successes: Annotated[Array[bool], MAX_SEATS]
    last_actions: Annotated[Array[int], MAX_SEATS]
    illegal_actions: Annotated[Array[Annotated[int, np.int32]], MAX_SEATS]


class GameState(Record):
    """The base of every game's state, which adds its own fields to these.

    Attributes:
        episode: The seats, clock and endings.
        chance: The streams that rules draw from: `map` for the layout, `weather` for what happens whatever
            is played, and `dice` for the results of actions.
    """

    episode: Episode
    chance: Chance


@rule
def tick(episode: Episode, log: Log) -> None:
    """Move the game's clock on by one round, turn or day.

    Args:
        episode: The state's `episode`.
        log: The step's log, whose later events get the new time.
    """
    episode.clock += 1
    log.now = episode.clock


@rule
def playing(episode: Episode, seat: int) -> bool:
    """Whether a seat is still in the game.

    Args:
        episode: The state's `episode`.
        seat: The seat to ask about.

    Returns:
        True until `end_seat` ends it.
    """
    return episode.endings[seat] == PLAYING


@rule
def end_seat(episode: Episode, seat: int, ending: int, success: bool) -> None:
    """End a seat's episode. Its first ending stands, and its score must not change afterwards.

    Args:
        episode: The state's `episode`.
        seat: The seat that ends.
        ending: A member of the game's `endings`, other than `PLAYING`.
        success: Whether the seat won, or reached its goal.
    """
    if playing(episode, seat):
        episode.endings[seat] = ending
        episode.successes[seat] = success


@rule
def end_game(episode: Episode, winner: int = NOBODY, ending: int = GAME_OVER) -> None:
    """End the episode of every seat that is still playing.

    Args:
        episode: The state's `episode`.
        winner: The seat that succeeds, or `NOBODY` for a draw or a defeat.
        ending: A member of the game's `endings`, other than `PLAYING`.
    """
    for seat in range(episode.seats):
        end_seat(episode, seat, ending, seat == winner)
