"""`optimal`: sails the exact solver's course."""

from typing import Any

import numpy as np

from ...envs.core import Context, Game, UserError
from ...envs.core.engine.batch import Batch
from ...envs.core.engine.driver import LOOK, STEP
from ...envs.sailing.config import SailingConfig
from ..bot import Bot
from ..search import Planner
from . import expert
from .solver import solve

_REMEMBERED = 200_000  # Positions.


class Optimal(Planner):
    """An agent that sails the fastest course without a collision, or as `expert` if none is in time."""

    def __init__(self, game: Game, config: SailingConfig) -> None:
        super().__init__("optimal", game, config)
        self._expert = Bot(game, expert, config)
        self._take_rules(config)

    def _take_rules(self, config: SailingConfig) -> None:
        if config.seats > 1 or config.wind.shift_chance > 0:
            raise UserError("optimal solves one ship in steady wind. Use the config `steady`.")
        if config.banned:
            raise UserError("optimal plans with every action, so it cannot play with `banned`.")
        self.config = config
        self._actions: dict[int, int | None] = {}

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        """The next action of each row's fastest course, which is solved once and then remembered."""
        roots, chosen = self.roots(context), self._expert.choose(observations, masks, context)
        if context and context.config != self.config:
            self._take_rules(context.config)
        for row, state in enumerate(roots):
            if _position(state) not in self._actions:
                self._learn(state)
            best = self._actions[_position(state)]
            if best is not None:
                chosen[row] = best
        return chosen

    def _learn(self, state: Any) -> None:
        """Solve, then sail the course, to note each position on it."""
        if len(self._actions) > _REMEMBERED:
            self._actions.clear()
        batch = Batch(self.game, self.config, 1, [0])
        batch.states[0], batch.tasks[0] = state, LOOK
        batch.advance()
        for action in solve(state, batch.setups) or [None]:
            self._actions[_position(batch.states[0])] = action
            if action is not None:
                batch.tasks[0], batch.actions[0] = STEP, action
                batch.advance()


def _position(state: Any) -> int:
    parts = (state.board.tiles, state.board.marks, state.wind, state.racers[0])
    return hash(b"".join(part.tobytes() for part in parts))
