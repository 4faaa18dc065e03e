"""One learning seat at each of many tables, with opponents in the others. All single-agent envs use it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from ..agent import Context
from ..config.settings import GameConfig
from ..engine.batch import Batch
from ..engine.driver import FOLLOW, LOOK, RESET, SKIP, STEP
from ..errors import UserError
from ..game import ConfigLike, Game
from ..seated import ask_agents, seat_opponents
from .event_log import EventLog


def observation_space(game: Game) -> spaces.Box:
    return spaces.Box(game.layout.low, game.layout.high, dtype=np.float32)


def last_info(game: Game, slots: Any) -> dict[str, np.ndarray]:
    """What the last info adds, for an array of slots whose seats have ended.

    Earlier infos have `is_success` too, as false, since a wrapper may cut an episode short at any step.
    """
    summary, ending = slots["summary"], game.ending_names[slots["ending"]]
    columns = {"score": slots["score"], "is_success": slots["success"], "ending": ending}
    return columns | {name: summary[name] for name in summary.dtype.names}


def last_row(game: Game, slots: Any, index: int) -> dict[str, Any]:
    """One slot's `last_info` as plain values, in a fraction of the time."""
    summary, ending = slots["summary"], game.ending_names[slots["ending"].item(index)]
    row = {"score": slots["score"].item(index), "is_success": slots["success"].item(index), "ending": ending}
    return row | dict(zip(summary.dtype.names, summary.item(index), strict=True))


def reward_split(slots: Any) -> dict[str, np.ndarray]:
    shaping = slots["potential"] - slots["potential_before"]
    return {"score": slots["score"] - slots["score_before"], "shaping": shaping}


def info_rows(columns: Mapping[str, np.ndarray]) -> list[dict[str, Any]]:
    """Columns of info as one dict of plain Python values for each row."""
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def illegal_error(game: Game, action: int, mask: np.ndarray) -> UserError:
    legal = ", ".join(game.action_names[index] for index in np.flatnonzero(mask))
    return UserError(f"{game.action_names[action]} is illegal now. Legal actions: {legal}.")


class Learner:
    """Each call plays on until the learner has a decision at every table."""

    def __init__(
        self, game: Game, config: ConfigLike, count: int, seat: int, opponents: Any, record: bool = False
    ) -> None:
        self.game, self.seat, self.opponents = game, seat, opponents
        self._seat(game.configure(config, seat=seat), count, record)
        # Each table's events, while the batch is recording. A table alone may start to for its render mode.
        self.logs = [EventLog(record) for _ in range(count if record else 1)]

    def _seat(self, config: GameConfig, count: int, recording: bool) -> None:
        others = seat_opponents(self.game, config, self.opponents, self.seat)
        self.batch = Batch(self.game, config, count, [self.seat, *others], recording)
        self.batch.slots["watched"][:, 0] = True
        self.config, self.agents, self.has_opponents = config, [None, *others.values()], bool(others)
        self._shown = self.batch.advance()  # Every task is SKIP, so this only compiles and allocates.

    def change_rules(self, config: ConfigLike, every_table: bool = True) -> None:
        """Play under `config`, at a new batch that keeps only the pinned streams. A reset must follow."""
        rules, old = self.game.configure(config, seat=self.seat), self.batch
        if rules == self.config:
            return
        if not every_table:
            raise UserError(
                "All the envs share one config, so a reset with a new config takes no reset_mask."
            )
        self._seat(rules, len(old.states), old.recording)
        self.batch.requests["stream_seeds"] = old.requests["stream_seeds"]

    @property
    def slots(self) -> Any:
        return self.batch.slots[:, 0]

    def advance(self) -> tuple[np.ndarray, np.ndarray]:
        """Carry out the batch's tasks, and return new arrays of the learner's observations and masks."""
        batch, count = self.batch, len(self.batch.states)
        if not (self.has_opponents or batch.recording):
            observations, masks = batch.advance()
            return observations.reshape(count, -1), masks.reshape(count, -1)
        rows = np.flatnonzero(batch.tasks == STEP)
        while True:
            ask_agents(batch, self.agents, rows, *self._shown)
            self._play()
            rows = np.flatnonzero(~self.slots["deciding"] & (self.slots["ending"] == 0))
            if not len(rows):
                break
            batch.tasks[:] = SKIP
            batch.tasks[rows] = FOLLOW
        observations, masks = (
            shown.reshape(count, len(self.agents), -1)[:, 0].copy() for shown in self._shown
        )
        return observations, masks

    def reset(
        self, rows: Any, seeds: Any, streams: Mapping[str, int] | None = None
    ) -> tuple[np.ndarray, ...]:
        """Start new episodes at `rows`, and return every table's observation and mask."""
        self.batch.tasks[:] = LOOK
        self.batch.request_reset(rows, seeds, streams)
        return self.advance()

    def restart(self, rows: np.ndarray, observations: np.ndarray, masks: np.ndarray) -> None:
        """Start the next episodes at `rows`, and write their first observations and masks in place."""
        self.batch.tasks[:] = SKIP
        self.batch.request_reset(rows, self.batch.next_seeds(rows))
        if self.has_opponents or self.batch.recording:
            observations[rows], masks[rows] = (shown[rows] for shown in self.advance())
        else:
            self.batch.advance_into(observations.reshape(-1), masks.reshape(-1))

    def check_legal(self, rows: np.ndarray, actions: np.ndarray) -> None:
        for row in rows[self.slots["mask"][rows, actions[rows]] == 0]:
            error = illegal_error(self.game, int(actions[row]), self.slots["mask"][row])
            raise UserError(f"Env {row}: {error}")

    def context(self) -> Context:
        return Context(self.batch, np.arange(len(self.batch.states)), 0)

    def _play(self) -> None:
        batch = self.batch
        if not batch.recording:
            return batch.advance_into(*self._shown)
        for row in np.flatnonzero(batch.tasks != SKIP).tolist():
            if batch.tasks[row] == RESET:
                self.logs[row].clear()
            batch.advance_row(row, *self._shown)
            self.logs[row].add(batch.events(), self.game, batch.states[row], self.config)
