"""Stock MaskablePPO, for a user's own policy class, wrappers or raw observations."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback, CallbackList
from torch.nn import functional

from ...agents.sb3_inputs import parts_of
from ...envs.core import UserError
from ...envs.core.adapters.presentation import FLAT, flattened
from ...envs.core.config.settings_files import leaves
from ...envs.core.seated import Seated, cause_of
from ..extensions import Extensions, name_of
from ..recipe import Imitation, Recipe, load_recipe
from ..vec_env import GameVecEnv
from ..wrappers import check_assignments, memory, share_statistics, wrapped
from .algorithm import ACTIVATIONS, optimizer_options, ppo_settings


class _Steps(BaseCallback):
    """What a recipe adds to SB3's rollout: it scales the rewards, and notes a teacher's actions."""

    def __init__(self, envs: GameVecEnv, reward_scale: float, teacher: Seated | None) -> None:
        super().__init__()
        self._envs, self._reward_scale, self._teacher = envs, reward_scale, teacher
        self.labels: list[np.ndarray] = []

    def _on_rollout_start(self) -> None:
        if self._teacher:
            envs, obs = self._envs, self._envs.observe()
            obs = flattened(envs.game, obs) if isinstance(obs, dict) else obs
            self.labels.append(self._teacher.ask(obs, envs.action_masks().view(np.int8), envs.context()))

    def _on_step(self) -> bool:
        self.locals["rewards"] *= self._reward_scale
        if self.n_calls < self.locals["n_rollout_steps"]:
            self._on_rollout_start()
        return True


class StockMaskablePPO(MaskablePPO):
    """MaskablePPO with SB3's own rollout and update, and the methods by which a run drives a learner.

    `MaskablePPO.load` opens what it saves.
    """

    rollout_buffer: Any
    _wrapped: dict[GameVecEnv, Any]
    _shown: dict[GameVecEnv, Any]  # Each vector env's last observations, as its wrappers gave them.
    _reward_scale: float

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "_wrapped", "_shown", "_reward_scale"]

    def reset_envs(self, envs: GameVecEnv) -> None:
        """Start new episodes in these envs, through their wrappers."""
        self._shown[envs] = self._wrapped[envs].reset()

    def use_envs(self, envs: GameVecEnv) -> None:
        """Take the next rollout from these envs, without resetting them."""
        self.set_env(self._wrapped[envs], force_reset=False)
        self._last_obs, self._last_episode_starts = self._shown[envs], envs.learner.batch.steps == 0
        if self._vec_normalize_env:  # By this, `from_sb3` knows that a saved model needs its statistics.
            self._last_original_obs = self._vec_normalize_env.get_original_obs()

    def fill_buffer(self, teacher: Seated | None = None, callback: BaseCallback | None = None) -> bool:
        """Play one rollout into the buffer, as `FastMaskablePPO.fill_buffer` does."""
        outer: Any = self.env
        normalised = self._vec_normalize_env and self._vec_normalize_env.norm_reward  # It undoes any scale.
        steps = _Steps(outer.unwrapped, 1.0 if normalised else self._reward_scale, teacher)
        steps.init_callback(self)
        both = CallbackList([callback, steps] if callback else [steps])
        both.model = self  # The user's were told of the model as training began.
        whole = self.collect_rollouts(outer, both, self.rollout_buffer, self.n_steps)
        self._shown[outer.unwrapped] = self._last_obs if whole else steps.locals["new_obs"]
        check_assignments(outer)
        if whole and teacher:
            self.rollout_buffer.actions[..., 0] = steps.labels
        return whole

    def imitate(self, recipe: Imitation) -> None:
        """Learn the teacher's actions in the buffer, and the values."""
        self.policy.set_training_mode(True)
        self._update_learning_rate(self.policy.optimizer)
        agreed = []
        for _ in range(recipe.epochs):
            for batch in self.rollout_buffer.get(recipe.batch_size):
                masks, labels = batch.action_masks, batch.actions.long().flatten()
                logs = self.policy.get_distribution(batch.observations, masks).distribution.logits  # pyright: ignore
                smooth = recipe.smoothing / masks.sum(1, keepdim=True)
                wanted = masks * (
                    (1 - recipe.smoothing) * functional.one_hot(labels, masks.shape[1]) + smooth
                )
                error = functional.mse_loss(
                    self.policy.predict_values(batch.observations).flatten(), batch.returns
                )
                self.policy.optimizer.zero_grad()
                (self.vf_coef * error - (wanted * logs).sum(1).mean()).backward()
                torch.nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
                self.policy.optimizer.step()
                agreed.append((logs.argmax(1) == labels)[masks.sum(1) > 1])
        self.logger.record("imitation/agreement", float(torch.cat(agreed).float().mean().nan_to_num()))

    def wrapper_arrays(self) -> dict[str, np.ndarray]:
        """What resuming needs beside the weights and the tables: statistics, frames and last observations."""
        arrays = {}
        for place, (envs, outer) in enumerate(self._wrapped.items()):
            arrays |= {f"{place} {name}": value for name, value, _ in memory(outer)}
            arrays |= {f"{place} last {key}": own for key, own in parts_of(self._shown[envs]).items()}
        return arrays

    def restore_wrappers(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Take up what `wrapper_arrays` gave."""
        for place, (envs, outer) in enumerate(self._wrapped.items()):
            for name, _, assign in memory(outer):
                assign(arrays[f"{place} {name}"][()])
            last = {key: arrays[f"{place} last {key}"] for key in parts_of(outer.observation_space)}
            self._shown[envs] = last[FLAT] if envs.learner.presentation.plain else last


def new_stock_model(all_envs: Sequence[GameVecEnv], recipe: Recipe, own: Extensions) -> StockMaskablePPO:
    """An untrained model for a run's envs, with the user's wrappers and policy and the recipe's PPO."""
    outer = {envs: wrapped(envs, own.wrappers) for envs in all_envs}
    share_statistics(list(outer.values()))
    policy = own.policy or ("MultiInputPolicy" if own.observation == "raw" else "MlpPolicy")
    options = _network_options(recipe, own, load_recipe(all_envs[0].game)) | own.policy_kwargs
    if not {"optimizer_class", "optimizer_kwargs"} & options.keys():
        options |= optimizer_options(recipe)
    try:
        model = StockMaskablePPO(policy, outer[all_envs[0]], policy_kwargs=options, **ppo_settings(recipe))
    except Exception as error:
        raise UserError(f"The policy {name_of(policy)} cannot be built: {cause_of(error)}") from error
    model._wrapped, model._shown, model._reward_scale = outer, {}, recipe.ppo.reward_scale
    return model


def _network_options(recipe: Recipe, own: Extensions, default: Recipe) -> dict[str, Any]:
    """The recipe's `[network]` as `policy_kwargs`. A change to it that would have no effect is refused."""
    network = recipe.network
    widths = {"pi": list(network.layers), "vf": list(network.value_layers or network.layers)}
    options = {"net_arch": widths, "activation_fn": ACTIVATIONS[network.activation]}
    options = {} if isinstance(own.policy, type) else options  # A class has defaults of its own.
    serves = {"layers": "net_arch", "value_layers": "net_arch", "activation": "activation_fn"}
    for key, _, value in leaves(network):
        if (
            value != getattr(default.network, key)
            and serves.get(key) not in options.keys() - own.policy_kwargs
        ):
            raise UserError(f"network.{key} has no effect on this SB3 policy. Use policy_kwargs alone.")
    return options
