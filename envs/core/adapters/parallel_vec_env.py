"""Every seat of many games in one compiled call, for self-play and multi-agent methods."""

from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space

from ..agent import Context
from ..errors import UserError, need_reset, whole_number
from ..game import Game
from .learner import ConfigsLike
from .vector_env import GameVectorEnv


class ParallelVecEnv(GameVectorEnv):
    """A vector env whose arrays have a row for each game and a column for each seat.

    Row `i` of a reset with `seed` is the PettingZoo parallel env on `seed + i`. Every info has `action_mask`,
    `decides` and `alive`, which describe the next step. A seat that does not decide has one legal action, and
    whatever it plays is ignored. A seat is `terminated` or `truncated` at the one step that ends it, and then
    earns 0 until its game is over, which is when no seat is alive. Only then is the game reset.

    Args:
        game: A game, its name or its id such as `"backstory-v0"`, or `module:attr`.
        num_envs: The number of games.
        config: One config for all, or a list with one for each. They must have the same number of seats.
        max_cycles: Truncates a game after this many steps.
        **options: The other arguments of `GameVectorEnv`, but for `seat` and `opponents`.

    Attributes:
        possible_agents: PettingZoo's name for each seat.
        seats: The number of seats in each game.
        seat_observation_space: One seat's observation space.
        seat_action_space: One seat's action space.
    """

    _every_seat = True

    def __init__(
        self,
        game: str | Game,
        num_envs: int = 1,
        config: ConfigsLike = None,
        *,
        max_cycles: int | None = None,
        **options: Any,
    ) -> None:
        for name in options.keys() & {"seat", "opponents"}:
            raise UserError(
                f"The caller plays every seat here, so there is no {name}. Use gymnasium.make_vec."
            )
        if max_cycles is not None and options.setdefault("max_episode_steps", max_cycles) != max_cycles:
            raise UserError("max_cycles and max_episode_steps are one limit. Give one of them.")
        super().__init__(game, num_envs, config, **options)
        self.seats, self._everywhere = self.learner.shape[1], np.ones(self.learner.shape, bool)
        self.possible_agents = [f"{self.game.seat_name}_{seat}" for seat in range(self.seats)]
        self.seat_observation_space = self.learner.presentation.space()
        self.seat_action_space = spaces.Discrete(len(self.action_names))

    @property
    def max_cycles(self) -> int | None:
        """PettingZoo's name for `max_episode_steps`."""
        return self.max_episode_steps

    @max_cycles.setter
    def max_cycles(self, limit: int | None) -> None:
        self.max_episode_steps = limit

    @cached_property
    def single_observation_space(self) -> Any:
        """The space of all the seats' observations in one game."""
        return batch_space(self.seat_observation_space, self.seats)

    @cached_property
    def single_action_space(self) -> Any:
        """The space of all the seats' actions in one game."""
        return batch_space(self.seat_action_space, self.seats)

    def context(self, seat: int | None = None) -> Context:
        """The third argument of `agent.act` for `obs[:, seat]`, or without a `seat` for all in one batch."""
        need_reset(self._begun)
        return self.learner.context(
            None if seat is None else whole_number("The seat", seat, 0, self.seats - 1)
        )

    def _standing_infos(self, tables: np.ndarray | None = None) -> dict[str, Any]:
        infos, alive = super()._standing_infos(tables), self._alive
        infos["alive"], infos["decides"] = alive.copy(), self.learner.batch.slots["deciding"] & alive
        infos["_alive"], infos["_decides"] = self._everywhere.copy(), self._everywhere.copy()
        return infos


def parallel_vec_env(game: str | Game, n: int, config: ConfigsLike = None, **options: Any) -> ParallelVecEnv:
    """Make an env that steps every seat of `n` games in one compiled call.

    Args:
        game: A game, its name or its id such as `"backstory-v0"`, or `module:attr`.
        n: The number of games.
        config: One config for all, or a list with one for each.
        **options: Such as `levels`, `observation`, `autoreset_mode` or `max_cycles`.

    Returns:
        A `ParallelVecEnv`, whose arrays have the shape `(n, seats, ...)`.
    """
    return ParallelVecEnv(game, n, config, **options)
