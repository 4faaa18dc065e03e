"""Any game as a PettingZoo AEC env: one agent acts at a time, and the table moves once all have."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from ..errors import need_reset
from ..game import ConfigLike, Game
from .parallel_env import ByAgent, GameParallelEnv
from .single_env import Snapshot

_OPTIONS = frozenset(
    (
        "next_config",
        "levels",
        "observation",
        "mask_in_observation",
        "grid_size",
        "constant_info",
        "game",
        "config",
        "max_cycles",
        "max_episode_steps",
        "render_mode",
        "record",
        "strict",
        "reward_parts",
    )
)


class GameAECEnv(AECEnv[str, Any, Any]):
    """Every seat of one game, taking turns. It shares the arguments and methods of `GameParallelEnv`.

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
        """An agent's observation space."""
        return self._parallel.observation_space(agent)

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """An agent's action space."""
        return self._parallel.action_space(agent)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start an episode, with the seed and the options that `GameParallelEnv.reset` takes."""
        self._start(*self._parallel.reset(seed, options))

    def restore(self, snapshot: Snapshot) -> tuple[ByAgent, ByAgent]:
        """Go back to a snapshot, which holds the table before any agent's action in that step."""
        observations, infos = self._parallel.restore(snapshot)
        self._start(observations, infos)
        return dict(observations), dict(infos)

    def fork(self, n: int, seed: int | None = None, *, agent: str | None = None, **options: Any) -> Any:
        """`GameParallelEnv.fork` for the agent on turn, from before any agent's action in this step."""
        need_reset(self._begun)
        return self._parallel.fork(n, seed, agent=agent or self.agent_selection, **options)

    def step(self, action: Any) -> None:
        """Take the action of the agent on turn, which is `None` for one that has ended."""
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

    def observe(self, agent: str) -> Any:
        """What an agent saw when the table last moved."""
        need_reset(self._begun)
        return self._observations[agent]

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """The observation, reward, termination, truncation and info of the agent on turn."""
        need_reset(self._begun)
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        """The agents in their turns, until the game is over or `max_iter` have had one."""
        need_reset(self._begun)
        return super().agent_iter(max_iter)

    def state(self) -> np.ndarray:
        """Every seat's flat observation, one after another."""
        return self._parallel.state()

    def render(self) -> Any:
        """The table in the env's render mode."""
        return self._parallel.render()

    def close(self) -> None:
        """Close the window, if there is one."""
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
