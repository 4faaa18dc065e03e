"""What the Gymnasium and PettingZoo envs share: looking at one table, its events, and its snapshots."""

import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..config.settings import GameConfig
from ..engine.batch import Batch, Opened
from ..episode import NO_ACTION
from ..errors import UserError, unknown
from ..game import Game, View
from .event_log import EventLog, last_lines
from .options import NEW_RULES, fixed, need_reset, store

RENDER_MODES = ["ansi", "rgb_array", "human"]
RENDER_FPS = 8
INTEGERS = (int, np.int64)  # The types of action that a step checks by the quick way.


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise unknown("render mode", mode, RENDER_MODES)
    return mode


def table_view(game: Game, state: Any, config: GameConfig, heard: list[np.ndarray] | None = None) -> View:
    """The game's own view of a table, with what all games share. `last_lines` reads and prunes `heard`."""
    episode, seats = state.episode, range(config.seats)
    last = [int(episode.last_actions[seat]) for seat in seats]
    shared = {
        "game": game.name,
        "seed": int(episode.seed),
        "step": int(episode.steps),
        "endings": [game.endings.name_of(episode.endings[seat]) for seat in seats],
        "last_actions": [None if action == NO_ACTION else game.action_names[action] for action in last],
        "log": last_lines(game, state, config, heard or []),
    }
    return shared | game.view(state, config)


def render_view(game: Game, view: View, mode: str) -> Any:
    """A view as text, as a picture, or in a window."""
    if mode == "ansi":
        return game.text(view)
    frame = game.picture(view)
    if mode == "rgb_array":
        return frame
    from ..canvas.window import show  # Only a window needs pygame.

    return show(frame, f"Freebooter: {game.name}", RENDER_FPS)


def close_window(mode: str | None) -> None:
    if mode == "human":
        from ..canvas.window import close

        close()


@dataclass(frozen=True)
class Snapshot:
    """A table at one moment, for `restore` on an env with the same game and config."""

    game: str
    config: GameConfig = field(repr=False)
    state: bytes = field(repr=False)
    opened: Opened = field(repr=False)
    log: EventLog = field(repr=False, compare=False)
    memories: tuple[Any, ...] = field(repr=False, compare=False)  # Of the opponents.
    checksum: int = field(repr=False)  # Compiled code trusts the state, so it must be one that it made.


class SingleEnvBase:
    """A mixin for an env over a batch of one, which records if the env has `record` or a render mode."""

    game: Game = fixed()
    config: Any = fixed(NEW_RULES)
    record: bool = fixed()

    def _setup(self, batch: Batch, log: EventLog, render_mode: str | None, record: bool) -> None:
        self.game, self.record, self._log = batch.game, record, log
        self.action_names, self.observation_names = batch.game.action_names, batch.game.layout.names
        self._render_mode, self._begun = check_render_mode(render_mode), False
        self._use(batch)

    def _use(self, batch: Batch) -> None:
        """Play at this batch, under its rules."""
        self._batch = batch
        store(self, "config", batch.config)
        batch.record(self.record or self._render_mode is not None)
        self._attach()

    @property
    def render_mode(self) -> str | None:
        return self._render_mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        if check_render_mode(mode) != self._render_mode:
            close_window(self._render_mode)
        self._render_mode = mode
        self._use(self._batch)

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
        need_reset(self._begun)
        return self._batch.states[0]

    def view(self) -> View:
        """The whole table as a JSON-ready dict."""
        return table_view(self.game, self.table, self.config, self._log.recent)

    def events(self) -> Any:
        """Every event of this episode, as an array of records."""
        need_reset(self._begun)
        return self._log.events()

    def chronicle(self) -> dict[str, Any]:
        """The episode so far as the game's own history, JSON-ready. It needs `record=True`."""
        if self.game.chronicle is None:
            raise UserError(f"{self.game.name} writes no chronicle. Its events are in events().")
        return self.game.chronicle(self.table, self.config, self.events())

    def snapshot(self) -> Snapshot:
        """This moment, to go back to with `restore`."""
        state, log = self.table.tobytes(), EventLog(self.record).take_from(self._log)
        opened, checksum = self._batch.opened, self._checksum(state)
        return Snapshot(self.game.name, self.config, state, opened, log, self._memories(), checksum)

    def _memories(self) -> tuple[Any, ...]:
        """What the env's own agents remember."""
        return ()

    def _checksum(self, state: bytes) -> int:
        return zlib.crc32(state, self._batch.rules_mark())

    def render(self) -> Any:
        return None if self._render_mode is None else render_view(self.game, self.view(), self._render_mode)

    def close(self) -> None:
        close_window(self._render_mode)

    def _load(self, snapshot: Snapshot) -> None:
        if not isinstance(snapshot, Snapshot):
            raise UserError(f"restore() takes what snapshot() returned, not a {type(snapshot).__name__}.")
        if snapshot.game != self.game.name:
            raise UserError(f"This is a snapshot of {snapshot.game}, and the env plays {self.game.name}.")
        if snapshot.config != self.config:
            raise UserError("This snapshot was taken under another config.")
        if snapshot.checksum != self._checksum(snapshot.state):
            raise UserError("This snapshot is damaged, or was taken under another version of the rules.")
        self._batch.check_opening("This snapshot was taken", snapshot.opened)
        self._batch.states.view(np.uint8)[:] = np.frombuffer(snapshot.state, np.uint8)
        self._batch.opened = snapshot.opened
        self._log.take_from(snapshot.log)
        self._begun = True

    def _show(self) -> None:
        """Follows each reset and step of an env that is recording."""
        if self._render_mode == "human":
            self.render()
