"""Any game as a Stable-Baselines3 VecEnv, over the batch driver."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv

from ..agents.seating import seated_opponents
from ..envs.core import ConfigLike, Context, Game, UserError, load_game
from ..envs.core.batch import check_actions, stream_seeds
from ..envs.core.chance import FAMILY, MAX_SEED, seed_range, training_seeds
from ..envs.core.driver import LOOK, STEP
from ..envs.core.errors import whole_number
from ..envs.core.learner import Learner, info_rows, last_info, observation_space
from ..envs.core.table import table_view

_NO_INFO: Any = MappingProxyType({})
_SHARED = ("render_mode", "action_masks", "action_names", "observation_names", "config", "game", "seat")


class GameVecEnv(VecEnv):
    """One compiled call steps every env. `make_vec_env` documents the arguments."""

    def __init__(
        self, learner: Learner, *, limit: int = MAX_SEED, exact_seeds: bool = False, lean_infos: bool = False
    ) -> None:
        self.learner, self.game, self.config = learner, learner.game, learner.config
        self.action_names, self.observation_names = self.game.action_names, self.game.layout.names
        self.seat, self.render_mode = int(learner.slots["seat"][0]), "rgb_array"
        count = len(learner.slots)
        super().__init__(count, observation_space(self.game), spaces.Discrete(len(self.action_names)))
        self._limit, self._exact_seeds, self._lean_infos = limit, exact_seeds, lean_infos
        self.returns, self.lengths = np.zeros(count), np.zeros(count, np.int64)
        self._begun = False

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Returns the episodes' seeds, which apply at the next reset."""
        seed = int(np.random.default_rng().integers(FAMILY // 2)) if seed is None else seed
        self._seeds = (seed_range if self._exact_seeds else training_seeds)(seed, self.num_envs).tolist()
        return self._seeds

    def reset(self) -> np.ndarray:
        rows, batch = np.arange(self.num_envs), self.learner.batch
        if self._seeds[0] is None and not self._begun:
            self.seed()
        seeds = batch.next_seeds(rows) if self._seeds[0] is None else np.array(self._seeds)
        for row, streams in enumerate([stream_seeds(options) for options in self._options]):
            batch.order_reset(row, seeds[row], streams)
        self._starting(rows, seeds)
        observations, masks = self.learner.advance()
        self._note_reset(rows, masks)
        self._reset_seeds()
        self._reset_options()
        self._begun = True
        return observations

    def look(self) -> np.ndarray:
        """The observations of the tables as they stand."""
        self.learner.batch.tasks[:] = LOOK
        return self.learner.advance()[0]

    def notes(self) -> dict[str, Any]:
        """What `resume` needs beside the tables, ready for JSON."""
        return {"returns": self.returns.tolist(), "lengths": self.lengths.tolist()}

    def resume(self, states: bytes, notes: dict[str, Any]) -> None:
        """Take up the tables of an env with the same game, config and seats."""
        self.learner.batch.states.view(np.uint8)[:] = np.frombuffer(states, np.uint8)
        self.returns[:], self.lengths[:] = notes["returns"], notes["lengths"]
        self._begun = True

    def _starting(self, rows: np.ndarray, seeds: np.ndarray) -> None:
        """For a subclass: episodes with these seeds are about to start at `rows`."""

    def _ended(self, rows: np.ndarray) -> None:
        """For a subclass: the episodes at `rows` are over, and their results still stand."""

    def step_async(self, actions: np.ndarray) -> None:
        if not self._begun:
            raise UserError("There is no game yet. Call reset() first.")
        self.learner.batch.actions[:, 0] = check_actions(self.game, actions, (self.num_envs,))

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        self.learner.batch.tasks[:] = STEP
        observations, masks = self.learner.advance()
        slots = self.learner.slots
        rewards, terminated = slots["reward"].astype(np.float32), slots["ending"] != 0
        self.returns += slots["reward"]
        self.lengths += 1
        dones = terminated | (self.lengths >= self._limit)
        rows = np.flatnonzero(dones)

        infos = [_NO_INFO] * self.num_envs
        told = rows if self._lean_infos else np.arange(self.num_envs)
        for row, mask, illegal in zip(
            told.tolist(), masks[told], slots["illegal"][told].tolist(), strict=True
        ):
            infos[row] = {"action_mask": mask, "illegal_action": illegal, "TimeLimit.truncated": False}
        if len(rows):
            for row, last in zip(rows, info_rows(last_info(self.game, slots[rows])), strict=True):
                infos[row] |= last if terminated[row] else {"TimeLimit.truncated": True}
                infos[row]["terminal_observation"] = observations[row].copy()
                infos[row]["episode"] = {"r": float(self.returns[row]), "l": int(self.lengths[row])}
            self._ended(rows)
            self._starting(rows, self.learner.batch.next_seeds(rows))
            self.learner.restart(rows, observations, masks)
            self._note_reset(rows, masks)
        return observations, rewards, dones, infos

    def _note_reset(self, rows: np.ndarray, masks: np.ndarray) -> None:
        self.returns[rows], self.lengths[rows] = 0.0, 0
        for row, mask, seed in zip(rows, masks[rows], self.learner.batch.orders["seed"][rows], strict=True):
            self.reset_infos[row] = {"action_mask": mask, "seed": int(seed)}

    def action_masks(self) -> np.ndarray:
        return self.learner.slots["mask"].astype(bool)

    def context(self) -> Context:
        """The third argument of `agent.act`."""
        return self.learner.context()

    def get_images(self) -> list[np.ndarray | None]:
        states = self.learner.batch.states
        return [self.game.picture(table_view(self.game, state, self.config)) for state in states]

    def env_method(
        self, method_name: str, *method_args: Any, indices: Any = None, **method_kwargs: Any
    ) -> Any:
        if method_name != "action_masks":
            raise AttributeError(f"The envs are rows of one batch, and have no method {method_name!r}.")
        masks = self.action_masks()
        return masks if indices is None else masks[list(self._get_indices(indices))]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        if attr_name not in _SHARED:
            raise AttributeError(f"The envs are rows of one batch, and have no attribute {attr_name!r}.")
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise AttributeError(f"The envs are rows of one batch, so {attr_name!r} cannot be set on them.")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        """Last infos have the `episode` entry that a Monitor would add."""
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def close(self) -> None:
        """There is no process or window to close."""


def make_vec_env(
    game: str | Game,
    n_envs: int = 256,
    *,
    config: ConfigLike = None,
    seed: int | None = None,
    seat: int = 0,
    opponents: Any = None,
    max_episode_steps: int | None = None,
    exact_seeds: bool = False,
    lean_infos: bool = False,
) -> GameVecEnv:
    """`n_envs` tables of a game for any SB3 algorithm. Opponents are agents or their names.

    Seeds are hashed into the range that is reserved for training. With `exact_seeds`, env `i` starts from
    `seed + i` instead, as in a `DummyVecEnv`. With `lean_infos`, only an episode's last step has an info.
    """
    game = load_game(game)
    rules = game.configure(config)
    limit = MAX_SEED if max_episode_steps is None else max_episode_steps
    envs = GameVecEnv(
        Learner(game, rules, n_envs, seat, seated_opponents(game, rules, opponents, seat)),
        limit=whole_number("max_episode_steps", limit, 1, MAX_SEED),
        exact_seeds=exact_seeds,
        lean_infos=lean_infos,
    )
    if seed is not None:
        envs.seed(seed)
    return envs
