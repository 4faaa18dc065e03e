"""The part of the state that every game has: seats, clock, endings and chance."""

from typing import Annotated

import numpy as np

from .chance import Chance
from .events import Log
from .jit.compiling import rule
from .records import Array, Record

MAX_SEATS = 8
PLAYING = 0  # The first member of every game's enum of endings.
NO_ACTION = -1


class Episode(Record):
    seed: int
    next_seed: int
    seats: int
    steps: int
    clock: int  # Rounds, turns or days gone by.
    events: int
    endings: Annotated[Array[int], MAX_SEATS]
    successes: Annotated[Array[bool], MAX_SEATS]
    last_actions: Annotated[Array[int], MAX_SEATS]
    illegal_actions: Annotated[Array[Annotated[int, np.int32]], MAX_SEATS]


class GameState(Record):
    """A game's state adds its own fields to these."""

    episode: Episode
    chance: Chance


@rule
def tick(episode: Episode, log: Log) -> None:
    """Move the game's clock on by one."""
    episode.clock += 1
    log.now = episode.clock


@rule
def playing(episode: Episode, seat: int) -> bool:
    return episode.endings[seat] == PLAYING


@rule
def end_seat(episode: Episode, seat: int, ending: int, success: bool) -> None:
    """End a seat's episode. Its first ending stands, and its score must not change afterwards."""
    if playing(episode, seat):
        episode.endings[seat] = ending
        episode.successes[seat] = success
