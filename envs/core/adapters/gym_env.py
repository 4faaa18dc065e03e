"""Any game as a Gymnasium env: one seat, with opponents or the house in the others."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from ..agent import Context
from ..chance import FAMILY, check_seed
from ..engine.batch import check_actions, stream_seeds
from ..engine.driver import RESUME, STEP
from ..game import ConfigLike, Game
from ..registry import load_game
from ..seated import memories, recall
from .learner import Learner, illegal_error, info_rows, last_row, observation_space, reward_split
from .options import check_options, fixed, need_reset
from .single_env import INTEGERS, RENDER_FPS, RENDER_MODES, SingleEnvBase, Snapshot


class GameEnv(SingleEnvBase, gymnasium.Env[np.ndarray, Any]):  # pyright: ignore[reportIncompatibleVariableOverride]
    """`strict` raises on an illegal action, `record` keeps `events()`, and `reward_parts` adds that info."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012
    seat: int = fixed()
    opponents: Any = fixed()

    def __init__(
        self,
        game: str | Game,
        config: ConfigLike = None,
        *,
        seat: int = 0,
        opponents: Any = None,
        render_mode: str | None = None,
        record: bool = False,
        strict: bool = False,
        reward_parts: bool = False,
    ) -> None:
        self._learner = Learner(load_game(game), config, 1, seat, opponents, record)
        self._setup(self._learner.batch, self._learner.logs[0], render_mode, record)
        self.observation_space = observation_space(self.game)
        self.action_space = gymnasium.spaces.Discrete(len(self.action_names))
        self.seat, self.opponents, self.strict, self.reward_parts = seat, opponents, strict, reward_parts
        self._action_count = len(self.action_names)
        self._running = False
        self._last_random: Any = None  # To notice that a user has assigned `np_random`.

    def _attach(self) -> None:
        slots, names = self._learner.slots, ("action", "reward", "ending", "illegal")
        self._cells = (self._batch.tasks.data, *(slots[name].data for name in names))
        self._plain = not (self._batch.recording or self._learner.has_opponents)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """Start an episode.

        Args:
            seed: The episode's seed. It also frees any streams that an earlier reset pinned.
            options: `config` gives the rules from this episode on. `streams` pins chance streams to seeds
                of their own, until a reset with a seed or with other `streams`.
        """
        asked = check_options(options)
        streams, seeded = stream_seeds(asked), seed is not None
        if seeded:
            seed, streams = check_seed(seed), streams or {}
        elif self._begun and self._np_random is self._last_random:
            seed = int(self._batch.next_seeds(0))
        else:
            seed = int(self.np_random.integers(FAMILY))
        if "config" in asked:
            self._learner.change_rules(asked["config"])
            self._use(self._learner.batch)
        if seeded:
            super().reset(seed=seed)
        if self._log.recent:
            self._log.clear()
        self._batch.request_reset(0, seed, streams)
        self._begun = self._running = True
        self._last_random = self._np_random
        observation, mask = self._batch.advance() if self._plain else self._advance()
        return observation, {"action_mask": mask, "seed": seed}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        if type(action) not in INTEGERS or not 0 <= action < self._action_count:
            action = int(check_actions(self.game, action, ()))
        if not self._running:
            raise ResetNeeded("No episode is in play. Call reset() first.")
        if self.strict and not self.action_masks()[action]:
            raise illegal_error(self.game, action, self.action_masks())
        task, chosen, reward, ending, illegal = self._cells
        task[0], chosen[0] = STEP, action
        observation, mask = self._batch.advance() if self._plain else self._advance()
        info = {"action_mask": mask, "illegal_action": illegal[0]}
        if self.reward_parts:
            info["reward_parts"] = info_rows(reward_split(self._learner.slots))[0]
        if not ending[0]:
            info["is_success"] = False
            return observation, reward[0], False, False, info
        self._running, cut = False, bool(self._learner.slots["cut"][0])
        return observation, reward[0], not cut, cut, info | last_row(self.game, self._learner.slots, 0)

    def action_masks(self) -> np.ndarray:
        need_reset(self._begun)
        return self._batch.slots["mask"][0, 0].astype(bool)

    def context(self) -> Context:
        """The third argument of `agent.act`, with which a script plays exactly as the runners do."""
        need_reset(self._begun)
        return self._learner.context()

    def restore(self, snapshot: Snapshot) -> tuple[np.ndarray, dict[str, Any]]:
        """Go back to a snapshot, and return the observation and info there."""
        self._load(snapshot)
        recall(self._learner.agents, snapshot.memories)
        self._batch.tasks[0], self._last_random = RESUME, self.np_random
        observation, mask = self._advance()
        self._running = not self._learner.slots["ending"][0]
        return observation, {"action_mask": mask}

    def _memories(self) -> tuple[Any, ...]:
        return memories(self._learner.agents)

    def _advance(self) -> tuple[np.ndarray, np.ndarray]:
        observations, masks = self._learner.advance()
        self._show()
        return observations[0], masks[0]
