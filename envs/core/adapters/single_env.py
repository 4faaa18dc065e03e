"""One table of an env: looking at it, its events, its snapshots and its forks."""

import copy
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..chance import FAMILY, check_seed, mix
from ..config.settings import GameConfig
from ..engine.batch import Origin, check_opening
from ..engine.rule_sets import Opened
from ..errors import UserError, need_reset
from ..game import Game, View
from ..seated import Seated, memories, recall
from .base import EnvBase
from .event_log import EventLog
from .learner import Learner
from .options import fixed
from .views import check_render_mode, close_window, render_view, table_view

INTEGERS = (int, np.int64)  # The types of action that a step checks by the quick way.
_INHERITED = ("observation", "mask_in_observation", "constant_info", "strict", "reward_parts")


@dataclass(frozen=True)
class Snapshot:
    """A table at one moment, for `restore` on an env with the same game and config."""

    game: str
    config: GameConfig = field(repr=False)
    state: bytes = field(repr=False)
    steps: int = field(repr=False)  # That the caller had taken.
    level: int = field(repr=False)
    opened: Opened = field(repr=False)
    log: EventLog = field(repr=False, compare=False)
    memories: tuple[Any, ...] = field(repr=False, compare=False)  # Of the opponents.
    checksum: int = field(repr=False)  # Compiled code trusts the state, so it must be one that it made.
    elapsed: tuple[int, ...] = field(default=(), repr=False)  # The counts of any `TimeLimit` wrappers.


class TableAccess:
    """A mixin with the methods that look at one table of a learner, and leave it as it is."""

    learner: Learner
    game: Game
    record: bool
    _row: int = 0
    _begun: bool

    @property
    def table(self) -> Any:
        """The live state record, hidden parts and all."""
        need_reset(self._begun)
        return self.learner.batch.states[self._row]

    @property
    def _rules(self) -> GameConfig:
        return self.learner.batch.config_at(self._row)

    def view(self) -> View:
        """The whole table as a JSON-ready dict, hidden parts and all."""
        return table_view(self.game, self.table, self._rules, self.learner.log(self._row).recent)

    def events(self) -> Any:
        """Every event of this episode, as an array of records. It needs `record=True`."""
        need_reset(self._begun)
        return self.learner.log(self._row).events()

    def chronicle(self) -> dict[str, Any]:
        """The episode so far as the game's own history, JSON-ready. It needs `record=True`."""
        if self.game.chronicle is None:
            raise UserError(f"{self.game.name} writes no chronicle. Its events are in events().")
        return self.game.chronicle(self.table, self._rules, self.events())

    def snapshot(self) -> Snapshot:
        """This moment, to go back to with `restore`."""
        batch, row, state = self.learner.batch, self._row, self.table.tobytes()
        return Snapshot(
            self.game.name,
            self._rules,
            state,
            int(batch.steps[row]),
            int(batch.map_seeds(row)),
            batch.rules.opened[batch.rules.now[row]],
            EventLog(self.record).take_from(self.learner.log(row)),
            memories(self.learner.players(row), row),
            self._checksum(state),
        )

    def _checksum(self, state: bytes) -> int:
        return zlib.crc32(state, self.learner.batch.rules_mark(self._row))

    def _fork(
        self, count: int, seat: int, seed: int | None, limit: int | None, options: dict[str, Any]
    ) -> Any:
        """A vector env whose episodes all start from this moment, as `seat` knows it."""
        from .parallel_vec_env import GameVectorEnv, ParallelVecEnv  # They are made of tables too.

        learner, row, state = self.learner, self._row, self.table
        steps = int(learner.batch.steps[row])
        over = learner.batch.slots["ending"][row, seat if learner.every_seat else 0] != 0
        if over or (limit is not None and steps >= limit):
            raise UserError("This seat's episode is over, so there is nothing to fork.")
        for name in options.keys() & {"config", "levels", "seat"}:
            raise UserError(f"A fork goes on from this very moment, so it takes no {name}.")
        own: dict[str, Any] = {name: getattr(self, name) for name in _INHERITED} | {
            "max_episode_steps": limit
        }
        if options.get("observation", "raw") == "raw":
            own["grid_size"] = getattr(self, "grid_size", None)
        if not learner.every_seat:
            own |= {"seat": seat, "opponents": learner.by_seat(list(map(_own_copy, learner.players(row))))}
        kind = ParallelVecEnv if learner.every_seat else GameVectorEnv
        envs = kind(self.game, count, self._rules, **own | options)
        envs.learner.start_from(Origin(state.tobytes(), steps, seat), int(learner.batch.map_seeds(row)))
        # Hashed, so that the forks of two neighbouring seeds share no copies.
        envs.reset(seed=None if seed is None else mix(check_seed(seed), 0) % FAMILY)
        return envs


def _own_copy(opponent: Seated | None) -> Seated | None:
    """An opponent for a fork. One that is not known to be stateless is copied, lest the fork change it."""
    if opponent is None or opponent.remembers or getattr(opponent.player, "stateless", False):
        return opponent
    return Seated(copy.deepcopy(opponent.player), opponent.name)


class SingleEnvBase(EnvBase, TableAccess):
    """A mixin for an env with one table, which records if the env has `record` or a render mode."""

    record: bool = fixed()  # pyright: ignore[reportIncompatibleVariableOverride]

    def _setup(self, learner: Learner, render_mode: str | None, record: bool, constant_info: bool) -> None:
        self._adopt(learner, constant_info)
        self.record, self._log, self._render_mode = record, learner.logs[0], check_render_mode(render_mode)
        self._refresh()

    def _refresh(self) -> None:
        learner = self.learner
        self._batch = learner.batch
        self._batch.record(self.record or self._render_mode is not None)
        self._plain = not (self._batch.recording or learner.has_opponents)
        self._dressed = self.constant_info or self.levels is not None or not learner.presentation.plain
        self._attach()

    def _attach(self) -> None:
        """Set `_cells`: memoryviews of the batch, which read one number far sooner than NumPy does."""
        raise NotImplementedError

    @property
    def render_mode(self) -> str | None:
        """What `render` gives: `"ansi"`, `"rgb_array"`, `"human"` or nothing. It may be assigned."""
        return self._render_mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        if check_render_mode(mode) != self._render_mode:
            close_window(self._render_mode)
        self._render_mode = mode
        self._refresh()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_cells"}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._attach()

    def render(self) -> Any:
        """The table as text or as an RGB array, or `None` once it is drawn in a window."""
        return None if self._render_mode is None else render_view(self.game, self.view(), self._render_mode)

    def close(self) -> None:
        """Close the window, if there is one."""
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
        check_opening("This snapshot was taken", self.game, self.config, snapshot.opened)
        self._batch.take_up(snapshot.state, snapshot.steps, snapshot.level)
        self._batch.rules.opened[self._batch.rules.now[0]] = snapshot.opened
        self._log.take_from(snapshot.log)
        recall(self.learner.players(), snapshot.memories)
        self._begun = True

    def _advance(self) -> tuple[np.ndarray, np.ndarray]:
        """The slow way to step the table, for when opponents play or events are kept."""
        observations, masks = self.learner.advance()
        if self._render_mode == "human":
            self.render()
        return observations[0], masks[0]
