"""Any game as a Stable-Baselines3 VecEnv, over the batch driver."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv

from ..envs.core import ConfigLike, Context, Game, UserError, load_game
from ..envs.core.adapters.learner import Learner, info_rows, last_info, observation_space, reward_split
from ..envs.core.adapters.options import check_options, checked, fixed, need_reset, step_limit, store
from ..envs.core.adapters.single_env import RENDER_FPS, table_view
from ..envs.core.chance import FAMILY, MAX_SEED, seed_range, training_seeds
from ..envs.core.engine.batch import check_actions, stream_seeds
from ..envs.core.engine.driver import LOOK, STEP

_SETTABLE = ("strict", "reward_parts", "max_episode_steps")
_FIXED = ("game", "config", "seat", "opponents")
_SHARED = (
    *_SETTABLE,
    *_FIXED,
    "render_mode",
    "metadata",
    "action_masks",
    "action_names",
    "observation_names",
)


class GameVecEnv(VecEnv):
    """One compiled call steps every env. `make_vec_env` documents the arguments."""

    game: Game = fixed()
    config: Any = fixed('Change the rules with set_options({"config": ...}) and reset().')
    seat: int = fixed()
    opponents: Any = fixed()
    max_episode_steps: int | None = checked(step_limit)

    def __init__(
        self,
        learner: Learner,
        *,
        max_episode_steps: int | None = None,
        exact_seeds: bool = False,
        lean_infos: bool = False,
        strict: bool = False,
        reward_parts: bool = False,
    ) -> None:
        self.learner, self.game, self.config = learner, learner.game, learner.config
        self.action_names, self.observation_names = self.game.action_names, self.game.layout.names
        self.seat, self.opponents, self.render_mode = learner.seat, learner.opponents, "rgb_array"
        count = len(learner.slots)
        super().__init__(count, observation_space(self.game), spaces.Discrete(len(self.action_names)))
        self.metadata = {**self.metadata, "render_fps": RENDER_FPS}
        self.max_episode_steps, self.strict, self.reward_parts = max_episode_steps, strict, reward_parts
        self._exact_seeds, self._lean_infos = exact_seeds, lean_infos
        self.returns, self.lengths = np.zeros(count), np.zeros(count, np.int64)
        self._begun = False

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Returns the episodes' seeds, which apply at the next reset."""
        seed = int(np.random.default_rng().integers(FAMILY // 2)) if seed is None else seed
        self._seeds = (seed_range if self._exact_seeds else training_seeds)(seed, self.num_envs).tolist()
        return self._seeds

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        """Options for the next `reset`, for all envs or for each. They are those of the Gymnasium env."""
        each = list(options) if isinstance(options, list | tuple) else [options] * self.num_envs
        if len(each) != self.num_envs:
            raise UserError(f"{self.num_envs} envs take {self.num_envs} sets of options, not {len(each)}.")
        each = [dict(check_options(own)) for own in each]
        for own in each:
            stream_seeds(own)
            if ("config" in own, own.get("config")) != ("config" in each[0], each[0].get("config")):
                raise UserError("All the envs share one config, so their options must give the same one.")
        super().set_options(each)

    def reset(self) -> np.ndarray:
        if self._seeds[0] is None and not self._begun:
            self.seed()
        rows, seeded, options = np.arange(self.num_envs), self._seeds[0] is not None, self._options
        seeds = np.array(self._seeds) if seeded else self.learner.batch.next_seeds(rows)
        self._reset_options()
        if "config" in options[0]:
            self.learner.change_rules(options[0]["config"])
            store(self, "config", self.learner.config)
        if seeded:
            self.learner.batch.pin(rows, {})
        for row, own in enumerate(options):
            self.learner.batch.request_reset(row, seeds[row], stream_seeds(own))
        self._starting(rows, seeds)
        observations, masks = self.learner.advance()
        self._note_reset(rows, masks)
        self._reset_seeds()
        self._begun = True
        return observations

    def look(self) -> np.ndarray:
        """The observations of the tables as they stand."""
        need_reset(self._begun)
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
        need_reset(self._begun)
        actions = check_actions(self.game, actions, (self.num_envs,))
        if self.strict:
            self.learner.check_legal(np.arange(self.num_envs), actions)
        self.learner.batch.actions[:, 0] = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        self.learner.batch.tasks[:] = STEP
        observations, masks = self.learner.advance()
        slots = self.learner.slots
        rewards, ended = slots["reward"].astype(np.float32), slots["ending"] != 0
        self.returns += slots["reward"]
        self.lengths += 1
        dones = ended | (self.lengths >= (self.max_episode_steps or MAX_SEED))
        rows = np.flatnonzero(dones)

        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        told = np.flatnonzero(dones | slots["illegal"]) if self._lean_infos else np.arange(self.num_envs)
        flags = slots["illegal"][told].tolist(), slots["success"][told].tolist()
        for row, mask, illegal, success in zip(told.tolist(), masks[told], *flags, strict=True):
            infos[row] = {
                "action_mask": mask,
                "illegal_action": illegal,
                "is_success": success,
                "TimeLimit.truncated": False,
            }
        if self.reward_parts:
            for info, parts in zip(infos, info_rows(reward_split(slots)), strict=True):
                info["reward_parts"] = parts
        if len(rows):
            for row, last in zip(rows, info_rows(last_info(self.game, slots[rows])), strict=True):
                infos[row] |= last if ended[row] else {}
                infos[row]["TimeLimit.truncated"] = bool(slots["cut"][row] or not ended[row])
                infos[row]["terminal_observation"] = observations[row].copy()
                infos[row]["episode"] = {"r": float(self.returns[row]), "l": int(self.lengths[row])}
            self._ended(rows)
            self._starting(rows, self.learner.batch.next_seeds(rows))
            self.learner.restart(rows, observations, masks)
            self._note_reset(rows, masks)
        return observations, rewards, dones, infos

    def _note_reset(self, rows: np.ndarray, masks: np.ndarray) -> None:
        self.returns[rows], self.lengths[rows] = 0.0, 0
        for row, mask, seed in zip(rows, masks[rows], self.learner.batch.requests["seed"][rows], strict=True):
            self.reset_infos[row] = {"action_mask": mask, "seed": int(seed)}

    def action_masks(self) -> np.ndarray:
        need_reset(self._begun)
        return self.learner.slots["mask"].astype(bool)

    def context(self) -> Context:
        """The third argument of `agent.act`."""
        need_reset(self._begun)
        return self.learner.context()

    def get_images(self) -> list[np.ndarray | None]:
        need_reset(self._begun)
        states = self.learner.batch.states
        return [self.game.picture(table_view(self.game, state, self.config)) for state in states]

    def env_method(
        self, method_name: str, *method_args: Any, indices: Any = None, **method_kwargs: Any
    ) -> Any:
        if method_name != "action_masks":
            raise AttributeError(f"The envs are rows of one batch, and have no method {method_name!r}.")
        masks = self.action_masks(*method_args, **method_kwargs)
        return masks if indices is None else masks[list(self._get_indices(indices))]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        if attr_name not in _SHARED:
            raise AttributeError(f"The envs are rows of one batch, and have no attribute {attr_name!r}.")
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        if attr_name not in (*_SETTABLE, *_FIXED):
            raise AttributeError(f"The envs are rows of one batch, so {attr_name!r} cannot be set on them.")
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise UserError(f"All the envs share one {attr_name}, so it cannot be set for only some indices.")
        setattr(self, attr_name, value)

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
    strict: bool = False,
    reward_parts: bool = False,
) -> GameVecEnv:
    """`n_envs` tables of a game for any SB3 algorithm. Opponents are agents or their names.

    Seeds are hashed into the range that is reserved for training. With `exact_seeds`, env `i` starts from
    `seed + i` instead, as in a `DummyVecEnv`. With `lean_infos`, an info is empty unless its step was an
    episode's last or its action was illegal. The other arguments are those of `gymnasium.make`.
    """
    envs = GameVecEnv(
        Learner(load_game(game), config, n_envs, seat, opponents),
        max_episode_steps=max_episode_steps,
        exact_seeds=exact_seeds,
        lean_infos=lean_infos,
        strict=strict,
        reward_parts=reward_parts,
    )
    if seed is not None:
        envs.seed(seed)
    return envs
