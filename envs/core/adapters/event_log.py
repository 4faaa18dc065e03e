"""An episode's events, and the last few lines that tell of them."""

from typing import Any

import numpy as np

from ..config.settings import GameConfig
from ..errors import UserError
from ..events import Event
from ..game import Game
from ..records import dtype_of

LOG_LINES = 6
_RECENT_STEPS = 64


def last_lines(game: Game, state: Any, config: GameConfig, heard: list[np.ndarray]) -> list[str]:
    """The sentences for the latest events that the game tells of, oldest first.

    `heard` has an array of events for each step. Its earlier steps are cut down in place to the events
    that were told, so that a long silence is read through once, and not again at every step.
    """
    lines, told = list[str](), list[np.ndarray]()
    places = ((events, index) for events in reversed(heard) for index in reversed(range(len(events))))
    for events, index in places:
        if line := game.tell(events[index], state, config):
            lines.append(line)
            if events is not heard[-1]:
                told.append(events[index : index + 1])
            if len(lines) == LOG_LINES:
                break
    heard[:-1] = told[::-1]
    return lines[::-1]


class EventLog:
    """One table's events in this episode: the recent ones for its view and, with `record`, all of them."""

    def __init__(self, record: bool) -> None:
        self._record = record
        self.clear()

    def clear(self) -> None:
        """Forget everything, for a new episode."""
        self.recent: list[np.ndarray] = []
        self._all: list[np.ndarray] | None = [] if self._record else None

    def add(self, events: np.ndarray, game: Game, state: Any, config: GameConfig) -> None:
        """Note one step's events."""
        self.recent.append(events)
        if self._all is not None:
            self._all.append(events)
        elif len(self.recent) > _RECENT_STEPS:
            last_lines(game, state, config, self.recent)

    def events(self) -> Any:
        """Every event, as an array of records."""
        if not self._record:
            raise UserError("Events are kept only in an env that was made with record=True.")
        if self._all is None:
            raise UserError(
                "This episode's first events are lost: its snapshot was taken without record=True."
            )
        return np.concatenate([np.zeros(0, dtype_of(Event)), *self._all]).view(dtype_of(Event))

    def take_from(self, other: "EventLog") -> "EventLog":
        """Hold a copy of what another log holds."""
        self.recent = list(other.recent)
        self._all = list(other._all) if self._record and other._all is not None else None
        return self
