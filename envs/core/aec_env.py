"""Any game as a PettingZoo AEC env: one agent acts at a time, and the table moves once all have."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from pettingzoo import AECEnv
from pettingzoo.utils.conversions import parallel_to_aec_wrapper
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from .game import ConfigLike, Game
from .parallel_env import GameParallelEnv


class GameAECEnv(parallel_to_aec_wrapper[str, np.ndarray, Any]):
    """PettingZoo's own conversion, which also checks each action as it comes, and follows a `restore`."""

    env: Any

    def __init__(self, table: GameParallelEnv) -> None:
        super().__init__(table)
        table.on_restore = self._follow

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if not (self.terminations[agent] or self.truncations[agent]):
            self.env.take_actions({agent: action}, [agent])
        super().step(action)

    def _follow(self, shown: tuple[Any, Any]) -> None:
        """A snapshot holds the table before any agent's action in that step."""
        table = self.env
        # The conversion sets up its own turn order only in `reset`.
        self.env = SimpleNamespace(reset=lambda **_: shown, agents=table.agents)
        try:
            self.reset()
        finally:
            self.env = table


def aec_env(game: str | Game, config: ConfigLike = None, **options: Any) -> AECEnv[str, np.ndarray, Any]:
    return OrderEnforcingWrapper(GameAECEnv(GameParallelEnv(game, config, **options)))
