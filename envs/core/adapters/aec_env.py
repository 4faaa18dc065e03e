"""Any game as a PettingZoo AEC env: one agent acts at a time, and the table moves once all have."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from ..game import ConfigLike, Game
from .options import need_reset
from .parallel_env import ByAgent, GameParallelEnv
from .single_env import Snapshot

_OPTIONS = frozenset(("game", "config", "max_cycles", "render_mode", "record", "strict", "reward_parts"))


class GameAECEnv(AECEnv[str, np.ndarray, Any]):
    """The turn order over a `GameParallelEnv`, whose arguments, attributes and methods it shares.

    PettingZoo's own conversion will not do: it unwraps to the parallel env, and wrappers such as
    `TerminateIllegalWrapper` write to the turn order of whatever `unwrapped` gives them.
    """

    def __init__(self, game: str | Game, config: ConfigLike = None, **options: Any) -> None:
        self._parallel = GameParallelEnv(game, config, **options)
        self.metadata = self._parallel.metadata | {"is_parallelizable": True}
        self.agents = []
        self._begun = False

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._parallel, name)

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self._parallel if name in _OPTIONS else self, name, value)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self._parallel.observation_space(agent)

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self._parallel.action_space(agent)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._start(*self._parallel.reset(seed, options))

    def restore(self, snapshot: Snapshot) -> tuple[ByAgent, ByAgent]:
        """Go back to a snapshot, which holds the table before any agent's action in that step."""
        observations, infos = self._parallel.restore(snapshot)
        self._start(observations, infos)
        return dict(observations), dict(infos)

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded("No episode is in play. Call reset() first.")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            return self._was_dead_step(action)
        self._parallel.take_actions({agent: action}, [agent])
        self._actions[agent] = action
        if len(self._actions) == len(self.agents):
            return self._follow(*self._parallel.step(self._actions))
        if len(self._actions) == 1:
            self._clear_rewards()
        self.agent_selection = self.agents[len(self._actions)]

    def observe(self, agent: str) -> np.ndarray:
        need_reset(self._begun)
        return self._observations[agent]

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        need_reset(self._begun)
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        need_reset(self._begun)
        return super().agent_iter(max_iter)

    def state(self) -> np.ndarray:
        return self._parallel.state()

    def render(self) -> Any:
        return self._parallel.render()

    def close(self) -> None:
        self._parallel.close()

    def _start(self, observations: ByAgent, infos: ByAgent) -> None:
        self._begun, self._observations, self._skip_agent_selection = True, {}, None
        nobody = dict.fromkeys(observations, False)
        self._follow(observations, dict.fromkeys(observations, 0.0), nobody, dict(nobody), infos)

    def _follow(
        self,
        observations: ByAgent,
        rewards: ByAgent,
        terminations: ByAgent,
        truncations: ByAgent,
        infos: ByAgent,
    ) -> None:
        """Begin a round of turns from what the table showed. Agents that have just ended go first."""
        self._observations.update(observations)
        self._actions: ByAgent = {}
        self.agents = list(observations)
        self.rewards, self._cumulative_rewards, self.infos = rewards, dict(rewards), infos
        self.terminations, self.truncations = terminations, truncations
        self.agent_selection = (self._parallel.agents or self.possible_agents)[0]
        self._deads_step_first()
