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
    """A Stable-Baselines3 `VecEnv` in which one compiled call steps every env.

    Make one with `make_vec_env`, which documents the arguments. An env resets itself when its episode ends.
    """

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
        """Seed the next `reset`.

        Args:
            seed: The seed from which each env's is derived. `None` draws one.

        Returns:
            The seed of each env's next episode.
        """
        seed = int(np.random.default_rng().integers(FAMILY // 2)) if seed is None else seed
        self._seeds = (seed_range if self._exact_seeds else training_seeds)(seed, self.num_envs).tolist()
        return self._seeds

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        """Set the options of the next `reset`.

        Args:
            options: The Gymnasium env's reset options: one dict for all the envs, or a list with one for
                each.
        """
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
        """Start a new episode in every env.

        Returns:
            The observations, a row for each env. `reset_infos` has each env's mask and seed.
        """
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

    def observe(self) -> np.ndarray:
        """Read the envs as they stand, without stepping them.

        Returns:
            The observations, a row for each env.
        """
        need_reset(self._begun)
        self.learner.batch.tasks[:] = LOOK
        return self.learner.advance()[0]

    def episode_metadata(self) -> dict[str, Any]:
        """Describe the episodes in play, for a checkpoint.

        Returns:
            What `restore_episodes` needs beside the states, ready for JSON.
        """
        return {"returns": self.returns.tolist(), "lengths": self.lengths.tolist()}

    def restore_episodes(self, states: bytes, metadata: dict[str, Any]) -> None:
        """Go on with the episodes of a vector env that had the same game, config and seats.

        Args:
            states: The bytes of its batch's states.
            metadata: What its `episode_metadata` returned.
        """
        self.learner.batch.states.view(np.uint8)[:] = np.frombuffer(states, np.uint8)
        self.returns[:], self.lengths[:] = metadata["returns"], metadata["lengths"]
        self._begun = True

    def _starting(self, rows: np.ndarray, seeds: np.ndarray) -> None:
        """For a subclass: episodes with these seeds are about to start at `rows`."""

    def _ended(self, rows: np.ndarray) -> None:
        """For a subclass: the episodes at `rows` are over, and their results still stand."""

    def step_async(self, actions: np.ndarray) -> None:
        """Set the actions that `step_wait` will play.

        Args:
            actions: An action's number for each env.
        """
        need_reset(self._begun)
        actions = check_actions(self.game, actions, (self.num_envs,))
        if self.strict:
            self.learner.check_legal(np.arange(self.num_envs), actions)
        self.learner.batch.actions[:, 0] = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        """Step every env, and reset those whose episodes end.

        Returns:
            Observations, rewards, dones and infos. Where an episode ended, the observation is the next one's
            first, and the info has `terminal_observation` and `episode`.
        """
        self.learner.batch.tasks[:] = STEP
        observations, masks = self.learner.advance()
        slots = self.learner.slots
        rewards, ended = slots["reward"].astype(np.float32), slots["ending"] != 0
        self.returns += slots["reward"]
        self.lengths += 1
        dones = ended | (self.lengths >= (self.max_episode_steps or MAX_SEED))
        rows = np.flatnonzero(dones)

        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        reported = np.flatnonzero(dones | slots["illegal"]) if self._lean_infos else np.arange(self.num_envs)
        flags = slots["illegal"][reported].tolist(), slots["success"][reported].tolist()
        for row, mask, illegal, success in zip(reported.tolist(), masks[reported], *flags, strict=True):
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
        """Say which actions are legal, as MaskablePPO asks.

        Returns:
            Booleans, with a row for each env and a column for each action.
        """
        need_reset(self._begun)
        return self.learner.slots["mask"].astype(bool)

    def context(self) -> Context:
        """Give an agent what it may know beside observations and masks.

        Returns:
            The third argument of `agent.act`, for all the envs.
        """
        need_reset(self._begun)
        return self.learner.context()

    def get_images(self) -> list[np.ndarray | None]:
        """Draw every env.

        Returns:
            An RGB array for each.
        """
        need_reset(self._begun)
        states = self.learner.batch.states
        return [self.game.picture(table_view(self.game, state, self.config)) for state in states]

    def env_method(
        self, method_name: str, *method_args: Any, indices: Any = None, **method_kwargs: Any
    ) -> Any:
        """Call a method of the envs. They are rows of one batch, and have only `action_masks`.

        Args:
            method_name: `"action_masks"`.
            indices: Which envs, or `None` for all.

        Returns:
            A result for each of those envs.
        """
        if method_name != "action_masks":
            raise AttributeError(f"The envs are rows of one batch, and have no method {method_name!r}.")
        masks = self.action_masks(*method_args, **method_kwargs)
        return masks if indices is None else masks[list(self._get_indices(indices))]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """Read an attribute that all the envs share.

        Args:
            attr_name: Its name, such as `config` or `action_names`.
            indices: Which envs, or `None` for all.

        Returns:
            The value, once for each of those envs.
        """
        if attr_name not in _SHARED:
            raise AttributeError(f"The envs are rows of one batch, and have no attribute {attr_name!r}.")
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        """Set an attribute that all the envs share.

        Args:
            attr_name: `strict`, `reward_parts` or `max_episode_steps`.
            value: Its new value.
            indices: `None`, or all the envs.
        """
        if attr_name not in (*_SETTABLE, *_FIXED):
            raise AttributeError(f"The envs are rows of one batch, so {attr_name!r} cannot be set on them.")
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise UserError(f"All the envs share one {attr_name}, so it cannot be set for only some indices.")
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        """Tell SB3 that the envs act as if in a `Monitor`, since last infos have its `episode` entry.

        Args:
            wrapper_class: The wrapper that is asked about.
            indices: Which envs, or `None` for all.

        Returns:
            For each of those envs, whether the wrapper is `Monitor`.
        """
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def close(self) -> None:
        """Do nothing, since there is no process or window to close."""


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
    """Make many copies of a game as one vector env, for any Stable-Baselines3 algorithm.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        n_envs: How many copies.
        config: The rules: a preset's name, a TOML file, a dict of overrides or a config. `None` gives the
            defaults.
        seed: Seeds the first reset. It is hashed into the range of seeds that is reserved for training.
        seat: The learner's seat.
        opponents: An agent or its name for the other seats, or a list with one for each. `None` is the house.
        max_episode_steps: Truncate an episode after this many steps.
        exact_seeds: Start env `i` from `seed + i` without hashing, as a `DummyVecEnv` does.
        lean_infos: Leave an info empty unless its step ended an episode or its action was illegal, which is
            faster.
        strict: Raise on an illegal action, instead of playing the game's stand-in for it.
        reward_parts: Add `reward_parts` to each info, as `gymnasium.make` does.

    Returns:
        The vector env, which needs a `reset` before its first step.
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
