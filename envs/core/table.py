"""What the Gymnasium and PettingZoo envs share: looking at one table, its events, and its snapshots."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .batch import Batch
from .episode import NO_ACTION
from .errors import UserError, unknown
from .events import Event
from .game import Game, View
from .records import dtype_of, layout_mark
from .settings import GameConfig

RENDER_MODES = ["ansi", "rgb_array", "human"]
RENDER_FPS = 8
LOG_LINES = 6
INTEGERS = (int, np.int64)  # The types of action that a step checks by the quick way.
_RECENT_STEPS = 64  # A render mode keeps this many steps' events for its log; `record` keeps all.


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise unknown("render mode", mode, RENDER_MODES)
    return mode


def table_view(game: Game, state: Any, config: GameConfig, heard: Sequence[np.ndarray] = ()) -> View:
    """The game's own view of a table, with what all games share."""
    episode, seats = state.episode, range(config.seats)
    log: list[str] = []
    for event in (event for events in reversed(heard) for event in events[::-1]):
        if len(log) == LOG_LINES:
            break
        log += filter(None, [game.tell(event, state, config)])
    last = [int(episode.last_actions[seat]) for seat in seats]
    shared = {
        "game": game.name,
        "seed": int(episode.seed),
        "step": int(episode.steps),
        "endings": [game.endings.name_of(episode.endings[seat]) for seat in seats],
        "last_actions": [None if action == NO_ACTION else game.action_names[action] for action in last],
        "log": log[::-1],
    }
    return shared | game.view(state, config)


@dataclass(frozen=True)
class Snapshot:
    """A table at one moment, for `restore` on an env with the same game and config."""

    game: str
    config: GameConfig = field(repr=False)
    state: bytes = field(repr=False)
    heard: tuple[np.ndarray, ...] = field(repr=False, compare=False)
    checksum: int = field(repr=False)  # Compiled code trusts the state, so it must be one that it made.


class Table:
    """A mixin for an env over a batch of one, which records if the env has `record` or a render mode."""

    render_mode: str | None
    _batch: Batch
    _heard: list[np.ndarray]

    def _sit(self, batch: Batch, heard: list[np.ndarray], render_mode: str | None, record: bool) -> None:
        self._batch, self._heard, self._record = batch, heard, record
        self.game, self.config = batch.game, batch.config
        self.action_names, self.observation_names = batch.game.action_names, batch.game.layout.names
        self.render_mode = check_render_mode(render_mode)
        self._begun = False

    def _attach(self) -> None:
        """Set `_cells`: memoryviews of the batch, which read one number far sooner than NumPy does."""
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_cells"}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._attach()

    @property
    def table(self) -> Any:
        """The live state record, hidden parts and all."""
        if not self._begun:
            raise UserError("There is no game yet. Call reset() first.")
        return self._batch.states[0]

    def view(self) -> View:
        """The whole table as a JSON-ready dict."""
        return table_view(self.game, self.table, self.config, self._heard)

    def events(self) -> Any:
        """Every event of this episode, as an array of records."""
        if not self._record:
            raise UserError("Events are kept only in an env that was made with record=True.")
        return np.concatenate([np.zeros(0, dtype_of(Event)), *self._heard]).view(dtype_of(Event))

    def chronicle(self) -> dict[str, Any]:
        """The episode so far as the game's own history, JSON-ready. It needs `record=True`."""
        if self.game.chronicle is None:
            raise UserError(f"{self.game.name} writes no chronicle. Its events are in events().")
        return self.game.chronicle(self.table, self.config, self.events())

    def snapshot(self) -> Snapshot:
        state = self.table.tobytes()
        return Snapshot(self.game.name, self.config, state, tuple(self._heard), self._checksum(state))

    def _checksum(self, state: bytes) -> int:
        return zlib.crc32(state, layout_mark(self.game.state))

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        if self.render_mode == "ansi":
            return self.game.text(self.view())
        frame = self.game.picture(self.view())
        if self.render_mode == "rgb_array":
            return frame
        from .window import show  # Only a window needs pygame.

        return show(frame, f"Freebooter: {self.game.name}", RENDER_FPS)

    def close(self) -> None:
        if self.render_mode == "human":
            from .window import close

            close()

    def _load(self, snapshot: Snapshot) -> None:
        if not isinstance(snapshot, Snapshot):
            raise UserError(f"restore() takes what snapshot() returned, not a {type(snapshot).__name__}.")
        if snapshot.game != self.game.name:
            raise UserError(f"This is a snapshot of {snapshot.game}, and the env plays {self.game.name}.")
        if snapshot.config != self.config:
            raise UserError("This snapshot was taken under another config.")
        if snapshot.checksum != self._checksum(snapshot.state):
            raise UserError("This snapshot is damaged, or was taken under another version of the rules.")
        self._batch.states.view(np.uint8)[:] = np.frombuffer(snapshot.state, np.uint8)
        self._heard[:] = snapshot.heard
        self._begun = True

    def _show(self) -> None:
        """Follows each reset and step of an env that is recording."""
        if not self._record:
            del self._heard[:-_RECENT_STEPS]
        if self.render_mode == "human":
            self.render()
