"""The default rules and declarations that are the same in every game."""

from typing import Any

from ..chance import Stream, below
from ..episode import GAME_OVER, PLAYING
from ..jit.compiling import rule
from ..records import Array, Kind, Record


class Ending(Kind):
    """The endings of a game that ends in one way."""

    PLAYING = PLAYING
    GAME_OVER = GAME_OVER


class NoEvents(Kind):
    """The kinds of event of a game that emits none."""


class Summary(Record):
    """The summary of a game that declares none."""

    clock: int


@rule
def summarise(state: Any, seat: int, config: Any, summary: Summary) -> None:
    """Report how long the episode lasted on the game's clock."""
    summary.clock = state.episode.clock


@rule
def no_potential(state: Any, seat: int, config: Any) -> float:
    """Leave the reward unshaped."""
    return 0.0


@rule
def no_prefetch(state: Any) -> None:
    """Leave the processor's cache alone."""


@rule
def always_decides(state: Any, seat: int) -> bool:
    """Every seat that is still playing decides at every step."""
    return True


@rule
def is_to_move(state: Any, seat: int) -> bool:
    """Only the seat in the state's `to_move` decides."""
    return seat == state.to_move


@rule
def random(seen: Any, mask: Array[int], config: Any, dice: Stream) -> int:
    """Any legal action, each as likely as the next."""
    legal = 0
    for action in range(len(mask)):
        legal += int(mask[action])
    skipped = below(dice, legal)
    for action in range(len(mask)):
        skipped -= int(mask[action])
        if skipped < 0:
            return action
    return 0
