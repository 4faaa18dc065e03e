"""One learning seat at each of many tables, with opponents in the others. All single-agent envs use it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from .agent import Context
from .batch import Batch
from .driver import FOLLOW, LOOK, SKIP, STEP
from .errors import UserError
from .game import ConfigLike, Game
from .seated import ask_agents, seat_opponents


def observation_space(game: Game) -> spaces.Box:
    return spaces.Box(game.layout.low, game.layout.high, dtype=np.float32)


def last_info(game: Game, slots: Any) -> dict[str, np.ndarray]:
    """What the last info adds, for an array of slots whose seats have ended."""
    return last_columns(slots, game.ending_names[slots["ending"]])


def last_columns(slots: Any, endings: np.ndarray) -> dict[str, np.ndarray]:
    summary = slots["summary"]
    common = {"score": slots["score"], "is_success": slots["success"], "ending": endings}
    return common | {name: summary[name] for name in summary.dtype.names}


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
        self, game: Game, config: ConfigLike, count: int, seat: int, opponents: Any, recording: bool = False
    ) -> None:
        self.game, self.config = game, game.configure(config, seat=seat)
        others = seat_opponents(game, self.config, opponents, seat)
        self.batch = Batch(game, self.config, count, [seat, *others], recording)
        self.batch.slots["watched"][:, 0] = True
        self.agents = [None, *others.values()]
        self.has_opponents = bool(others)
        self.heard: list[np.ndarray] = []  # Events, while the batch is recording.
        self._shown = self.batch.advance()  # Every task is SKIP, so this only compiles and allocates.

    @property
    def slots(self) -> Any:
        return self.batch.slots[:, 0]

    def advance(self) -> tuple[np.ndarray, np.ndarray]:
        """Carry out the batch's tasks, and return new arrays of the learner's observations and masks."""
        batch, count = self.batch, len(self.batch.states)
        if not self.has_opponents:
            observations, masks = batch.advance()
            self._listen()
            return observations.reshape(count, -1), masks.reshape(count, -1)
        rows = np.flatnonzero(batch.tasks == STEP)
        while True:
            ask_agents(batch, self.agents, rows, *self._shown)
            batch.advance_into(*self._shown)
            self._listen()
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
        self.batch.order_reset(rows, seeds, streams)
        return self.advance()

    def restart(self, rows: np.ndarray, observations: np.ndarray, masks: np.ndarray) -> None:
        """Start the next episodes at `rows`, and write their first observations and masks in place."""
        self.batch.tasks[:] = SKIP
        self.batch.order_reset(rows, self.batch.next_seeds(rows))
        if self.has_opponents:
            observations[rows], masks[rows] = (shown[rows] for shown in self.advance())
        else:
            self.batch.advance_into(observations.reshape(-1), masks.reshape(-1))

    def check_legal(self, rows: np.ndarray, actions: np.ndarray) -> None:
        for row in rows[self.slots["mask"][rows, actions[rows]] == 0]:
            raise illegal_error(self.game, int(actions[row]), self.slots["mask"][row])

    def context(self) -> Context:
        return Context(self.batch, np.arange(len(self.batch.states)), 0)

    def _listen(self) -> None:
        if self.batch.recording:
            self.heard.append(self.batch.events())
