"""Any game as a native Gymnasium vector env: one compiled call steps every table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from .agent import Context
from .batch import check_actions, stream_seeds
from .chance import FAMILY, MAX_SEED, check_seed, seed_range
from .driver import STEP
from .errors import UserError, unknown, whole_number
from .game import ConfigLike, Game
from .learner import Learner, last_columns, last_info, observation_space, reward_split
from .outcomes import LAST_KEYS, gatherer, last_dtype
from .registry import load_game
from .table import RENDER_FPS, table_view

_RENDER_MODES = ["ansi", "rgb_array"]


class GameVectorEnv(VectorEnv):
    """Gives what `SyncVectorEnv` over `GameEnv` gives, in each of the three autoreset modes."""

    def __init__(
        self,
        game: str | Game,
        num_envs: int = 1,
        config: ConfigLike = None,
        *,
        seat: int = 0,
        opponents: Any = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        strict: bool = False,
        reward_parts: bool = False,
    ) -> None:
        if render_mode not in (None, *_RENDER_MODES):
            raise unknown("render mode for a vector env", render_mode, _RENDER_MODES)
        if max_episode_steps is not None:
            whole_number("max_episode_steps", max_episode_steps, 1, MAX_SEED)
        self.learner = Learner(load_game(game), config, num_envs, seat, opponents)
        self.game, self.config = self.learner.game, self.learner.config
        self.action_names, self.observation_names = self.game.action_names, self.game.layout.names
        self.num_envs, self.render_mode = num_envs, render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {
            "autoreset_mode": self.autoreset_mode,
            "render_modes": _RENDER_MODES,
            "render_fps": RENDER_FPS,
        }
        self.single_observation_space = observation_space(self.game)
        self.single_action_space = spaces.Discrete(len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._limit, self._strict, self._reward_parts = max_episode_steps or MAX_SEED, strict, reward_parts
        self._last_keys = [f"_{key}" for key in last_info(self.game, self.learner.slots)]
        self._lengths = np.zeros(num_envs, np.int64)
        self._finished = np.zeros(0, np.int64)  # Rows whose episode is over and not yet reset.
        self._unused_last = np.zeros(num_envs, last_dtype(self.game))  # Large, and most steps leave it blank.
        self._begun = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        rows, streams = self._rows_to_reset((options or {}).get("reset_mask")), stream_seeds(options)
        seeds = self._seeds(seed)[rows]
        observations, masks = self.learner.reset(rows, seeds, streams)
        self._begun = True
        self._lengths[rows] = 0
        self._finished = np.setdiff1d(self._finished, rows)
        return observations, self._spread(rows, {"action_mask": masks[rows], "seed": seeds}) | {
            "action_mask": masks  # Every row's, since the next step needs them all.
        }

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        actions = check_actions(self.game, actions, (self.num_envs,))
        learner, batch, stale = self.learner, self.learner.batch, self._finished
        if not self._begun or (len(stale) and self.autoreset_mode == AutoresetMode.DISABLED):
            raise ResetNeeded("An env has no episode in play. Call reset(), with a reset_mask for just some.")
        if self._strict:
            learner.check_legal(np.setdiff1d(np.arange(self.num_envs), stale), actions)
        batch.tasks[:], batch.actions[:, 0] = STEP, actions
        infos: dict[str, Any] = {}
        if len(stale):
            seeds = batch.next_seeds(stale)
            batch.order_reset(stale, seeds)
            infos = self._spread(stale, {"seed": seeds})
        observations, masks = learner.advance()

        count = self.num_envs
        rewards, last = np.empty(count), self._unused_last
        flags = np.zeros((LAST_KEYS + len(self._last_keys), count), bool)
        over = gatherer(self.game)(batch.slots, stale, self._lengths, self._limit, rewards, flags, last)
        terminated, truncated, finished, illegal, stepped, every, *last_masks = flags
        self._finished = finished.nonzero()[0] if over else stale[:0]
        infos |= {"action_mask": masks, "_action_mask": every}
        infos |= {"illegal_action": illegal, "_illegal_action": stepped}
        if self._reward_parts:
            rows = np.flatnonzero(stepped)
            infos["reward_parts"] = self._spread(rows, reward_split(learner.slots[rows]))
            infos["_reward_parts"] = stepped.copy()
        if over:
            self._unused_last = np.zeros(count, last.dtype)
            ended = self._last_infos(terminated.nonzero()[0], last, last_masks)
            if self.autoreset_mode == AutoresetMode.SAME_STEP:
                infos = self._restart(observations, masks, infos, ended)
            else:
                infos |= ended
        return observations, rewards, terminated, truncated, infos

    def _last_infos(self, rows: np.ndarray, last: Any, masks: list[np.ndarray]) -> dict[str, Any]:
        if not len(rows):
            return {}
        endings = np.empty(self.num_envs, object)
        endings[rows] = self.game.ending_names[self.learner.slots["ending"][rows]]
        return last_columns(last, endings) | dict(zip(self._last_keys, masks, strict=True))

    def action_masks(self) -> np.ndarray:
        return self.learner.slots["mask"].astype(bool)

    def context(self) -> Context:
        """The third argument of `agent.act`, with which a script plays exactly as the runners do."""
        return self.learner.context()

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        if not self._begun:
            raise ResetNeeded("There is no game yet. Call reset() first.")
        draw = self.game.text if self.render_mode == "ansi" else self.game.picture
        return tuple(draw(table_view(self.game, state, self.config)) for state in self.learner.batch.states)

    def _restart(
        self, observations: np.ndarray, masks: np.ndarray, infos: dict[str, Any], last: dict[str, Any]
    ) -> dict[str, Any]:
        """Reset finished rows within the step. Their own infos move to `final_info`."""
        rows, self._finished = self._finished, self._finished[:0]
        done = np.zeros(self.num_envs, bool)
        done[rows] = True
        final_obs = np.full(self.num_envs, None, object)
        for row in rows:
            final_obs[row] = observations[row].copy()
        final: dict[str, Any] = {"final_obs": final_obs, "_final_obs": done, "_final_info": done.copy()}
        final["final_info"] = _only(infos, done) | last
        seeds = self.learner.batch.next_seeds(rows)
        self.learner.restart(rows, observations, masks)
        self._lengths[rows] = 0
        going_on = _only(infos, ~done) | {"action_mask": masks, "_action_mask": infos["_action_mask"]}
        return going_on | final | self._spread(rows, {"seed": seeds})

    def _spread(self, rows: np.ndarray, columns: Mapping[str, np.ndarray]) -> dict[str, Any]:
        """Values for some rows in Gymnasium's form: full arrays, each with a `_key` mask."""
        present, infos = np.zeros(self.num_envs, bool), {}
        present[rows] = True
        for key, values in columns.items():
            blank = np.empty if values.dtype.hasobject else np.zeros
            infos[key], infos[f"_{key}"] = (
                blank((self.num_envs, *values.shape[1:]), values.dtype),
                present.copy(),
            )
            infos[key][rows] = values
        return infos

    def _rows_to_reset(self, mask: Any) -> np.ndarray:
        if mask is None:
            return np.arange(self.num_envs)
        mask = np.asarray(mask)
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise UserError(f"reset_mask must be a bool array of shape ({self.num_envs},).")
        if not self._begun and not mask.all():
            raise UserError("The first reset must start every env, so it takes no reset_mask.")
        return np.flatnonzero(mask)

    def _seeds(self, seed: Any) -> np.ndarray:
        if seed is not None and not isinstance(seed, Sequence | np.ndarray):
            seeds = seed_range(seed, self.num_envs)
            super().reset(seed=int(seed))
            return seeds
        if seed is not None and len(seed) != self.num_envs:
            raise UserError(f"{self.num_envs} envs take {self.num_envs} seeds, not {len(seed)}.")
        if self._begun:
            seeds = self.learner.batch.next_seeds(np.arange(self.num_envs))
        else:
            seeds = self.np_random.integers(FAMILY, size=self.num_envs)
        for row, given in enumerate(() if seed is None else seed):
            if given is not None:
                seeds[row] = check_seed(given)
        return seeds


def _only(infos: Mapping[str, Any], rows: np.ndarray) -> dict[str, Any]:
    """Infos with every row outside the mask `rows` blanked."""
    return {
        key: _only(value, rows) if isinstance(value, Mapping) else (value.T * rows).T.copy()
        for key, value in infos.items()
    }
