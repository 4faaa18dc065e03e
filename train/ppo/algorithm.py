"""MaskablePPO, with its rollout and its update replaced. Both do the stock arithmetic in less time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import explained_variance
from torch import nn

from ...agents.network import Network, by_scene
from ...envs.core import UserError
from ...envs.core.seated import Seated
from ..networks import ScenePolicy
from ..recipe import Imitation, Recipe
from ..rollouts import SceneBuffer, has_a_choice
from ..vec_env import GameVecEnv
from ..warm_start import hidden_widths
from .backprop import Backprop, RowGroup, compiled
from .exploration import barrier_gradients, neglect
from .losses import METRICS, clipped_loss, cloning_loss, sample_actions
from .soap import Soap

ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh}
Loss = Callable[[np.ndarray, np.ndarray, np.ndarray], object]  # Takes logits, rows and actions.


class FastMaskablePPO(MaskablePPO):
    """MaskablePPO for a `GameVecEnv` and a `ScenePolicy`, with batched rollouts and its own backward pass."""

    policy: Any
    rollout_buffer: Any
    exploration, barrier = 0.0, 0.0  # As in the recipe.

    def collect_rollouts(self, env: Any, callback: Any, *_: Any, **__: Any) -> bool:
        """Fill the buffer for SB3's `learn`."""
        return self.fill_buffer(callback=callback)

    def fill_buffer(
        self, teacher: Seated | None = None, callback: BaseCallback | None = None, scenes: Sequence[str] = ()
    ) -> bool:
        """Play one rollout into the buffer, and work out its values and advantages.

        Args:
            teacher: The learner still plays, but the buffer holds the actions that this agent would take.
            callback: Called as in SB3's own rollout, with the same locals.
            scenes: The scenes in which the teacher's actions are kept. Empty means all.

        Returns:
            Whether the rollout is whole, which it is unless the callback stopped it.
        """
        envs: Any = self.env
        buffer = self.rollout_buffer
        buffer.pos, buffer.full = 0, False
        if callback:
            callback.on_rollout_start()
        obs, starts = envs.observe(), envs.learner.batch.steps == 0
        actors = self._actors()
        for step, uniforms in enumerate(torch.rand(self.n_steps, envs.num_envs).numpy()):
            masks = envs.action_masks()
            actions, buffer.log_probs[step] = self.sample_actions(actors, obs, masks, uniforms)
            labels = actions if teacher is None else teacher.ask(obs, masks.view(np.int8), envs.context())
            for place, rows in by_scene(self.policy.networks, obs) if scenes else ():
                if self.policy.networks[place].scene not in scenes:
                    labels[rows] = actions[rows]
            buffer.observations[step], buffer.action_masks[step] = obs, masks
            buffer.actions[step, :, 0] = labels
            buffer.episode_starts[step] = starts
            obs, rewards, starts, infos = envs.step(actions)
            self.num_timesteps += envs.num_envs
            if callback:
                played = {
                    "actions": actions,
                    "new_obs": obs,
                    "rewards": rewards,
                    "dones": starts,
                    "infos": infos,
                }
                callback.update_locals(self._locals(step) | played | {"callback": callback})
                if not callback.on_step():
                    return False
                actors = self._actors()  # It may have changed the weights.
                self._last_obs, self._last_episode_starts, buffer.pos = obs, starts, step + 1
            buffer.rewards[step] = rewards * buffer.reward_scale
            ended = np.flatnonzero(starts)
            self._update_info_buffer([infos[row] for row in ended], starts[ended])
        self._value_buffer(obs, starts)
        if callback:
            callback.on_rollout_end()
        return True

    @torch.no_grad()
    def _actors(self) -> list[Backprop]:
        return [Backprop(actor) for actor in self.policy.actors]

    @torch.no_grad()
    def _locals(self, step: int) -> dict[str, Any]:
        """The variables that SB3's own rollout has as it takes a step."""
        buffer = self.rollout_buffer
        seen = torch.tensor(buffer.observations[step])
        return {
            "self": self,
            "env": self.env,
            "rollout_buffer": buffer,
            "n_rollout_steps": self.n_steps,
            "n_steps": step,
            "use_masking": True,
            "obs_tensor": seen,
            "action_masks": buffer.action_masks[step].copy(),
            "values": self.policy.predict_values(seen),
            "log_probs": torch.tensor(buffer.log_probs[step]),
        }

    @torch.no_grad()
    def _value_buffer(self, obs: np.ndarray, starts: np.ndarray) -> None:
        buffer = self.rollout_buffer
        buffer.index_scenes(self.policy.networks)
        critic = Backprop(self.policy.critic)
        for part in np.array_split(np.arange(buffer.count), max(buffer.count // self.batch_size, 1)):
            rows, values = self._values(critic, buffer.groups(part))
            buffer.values.ravel()[rows] = values
        buffer.compute_returns_and_advantage(self.policy.predict_values(torch.from_numpy(obs)), starts)

    @torch.no_grad()
    def sample_actions(
        self, actors: list[Backprop], obs: np.ndarray, masks: np.ndarray, uniforms: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Sample a legal action for each row, and return the actions and their log probabilities.

        `uniforms` has a random number from 0 to 1 for each row.
        """
        actions, logs, has_choice = masks.argmax(1), np.zeros(len(obs), np.float32), has_a_choice(masks)
        for place, rows in by_scene(self.policy.networks, obs):
            if len(rows := rows[has_choice[rows]]):
                actor: Any = actors[place].network
                logits = actors[place].forward(obs, [RowGroup(rows, actor.fields)])
                compiled(sample_actions)(logits, rows, actor.actions, masks, uniforms, actions, logs)
        return actions, logs

    def train(self, cloning: Imitation | None = None) -> None:
        """Run PPO's epochs over the buffer, and log the metrics that SB3 does.

        With `cloning`, the scenes that it `keeps` learn the teacher's actions instead.
        """
        if self.target_kl or self.clip_range_vf or not self.normalize_advantage:
            raise UserError('target_kl, clip_range_vf and normalize_advantage need policy="MlpPolicy".')
        self._update_learning_rate(self.policy.optimizer)
        buffer, metrics, errors = self.rollout_buffer, np.zeros(len(METRICS)), []
        clip_range: Any = self.clip_range
        advantages = np.zeros(buffer.count, np.float32)
        played = (buffer.masks, buffer.actions.ravel(), buffer.log_probs.ravel(), advantages)
        weights = (float(clip_range(self._current_progress_remaining)), float(self.ent_coef))
        pulls = np.full(buffer.masks.shape[1], self.barrier, np.float32)
        if self.exploration:
            pulls += self.exploration * neglect(*played[:2])

        def loss(logits: np.ndarray, rows: np.ndarray, actions: np.ndarray) -> None:
            barrier = None
            if pulls.any():
                barrier = barrier_gradients(logits, buffer.masks[rows][:, actions], pulls[actions])
            compiled(clipped_loss)(logits, rows, actions, *played, *weights, metrics)
            if barrier is not None:
                logits += barrier

        losses = dict.fromkeys(self._scenes(), loss)
        if cloning:
            losses |= dict.fromkeys(cloning.keeps, partial(self._cloning_loss, cloning))
        for _ in range(self.n_epochs):
            for rows in buffer.minibatches(self.batch_size):
                own = buffer.advantages.ravel()[rows]
                advantages[rows] = (own - own.mean()) / (own.std(ddof=1) + 1e-8)
                errors.append(self.optimizer_step(rows, losses))
        self._n_updates += self.n_epochs
        logged = dict(zip(METRICS, metrics / (self.n_epochs * buffer.count), strict=True))
        logged["value_loss"] = np.mean(errors)
        logged["explained_variance"] = explained_variance(buffer.values.ravel(), buffer.returns.ravel())
        for name, value in logged.items():
            self.logger.record(f"train/{name}", float(value))

    def imitate(self, recipe: Imitation) -> None:
        """Learn the teacher's actions in the buffer, and the values.

        The learner played, so it is also taught how to recover from its own mistakes (DAgger).
        """
        buffer, agreed, taught = self.rollout_buffer, [], []
        self._update_learning_rate(self.policy.optimizer)

        def loss(*scene: np.ndarray) -> None:
            taught.append(len(scene[0]))
            agreed.append(self._cloning_loss(recipe, *scene))

        for _ in range(recipe.epochs):
            for rows in buffer.minibatches(recipe.batch_size):
                self.optimizer_step(rows, dict.fromkeys(recipe.scenes or self._scenes(), loss))
        self.logger.record("imitation/agreement", sum(agreed) / max(sum(taught), 1))

    def _cloning_loss(self, recipe: Imitation, *scene: np.ndarray) -> int:
        buffer = self.rollout_buffer
        return compiled(cloning_loss)(*scene, buffer.masks, buffer.actions.ravel(), recipe.smoothing)

    def _scenes(self) -> list[str]:
        return [network.scene for network in self.policy.networks]

    def learn_values(self) -> None:
        """Run PPO's epochs for the critic alone."""
        self._update_learning_rate(self.policy.optimizer)
        parts = (
            rows for _ in range(self.n_epochs) for rows in self.rollout_buffer.minibatches(self.batch_size)
        )
        self.logger.record("train/value_loss", np.mean([self.optimizer_step(rows, {}) for rows in parts]))

    @torch.no_grad()
    def optimizer_step(self, minibatch: np.ndarray, losses: Mapping[str, Loss]) -> float:
        """Take one gradient step on a minibatch.

        Args:
            minibatch: Rows of the buffer.
            losses: The loss of each scene's actor, which replaces the logits by their gradients. An actor
                with none stays as it is.

        Returns:
            The critic's mean squared error.
        """
        policy, buffer, groups = self.policy, self.rollout_buffer, self.rollout_buffer.groups(minibatch)
        policy.optimizer.zero_grad()
        for actor, (rows, _) in zip(policy.actors, groups, strict=False):
            if (loss := losses.get(actor.network.scene)) and len(rows := rows[buffer.has_choice[rows]]):
                own = Backprop(actor)
                gradients = own.forward(buffer.table, [RowGroup(rows, actor.fields)])
                loss(gradients, rows, actor.actions)
                own.backward(gradients / len(minibatch))
        critic = Backprop(policy.critic)
        rows, values = self._values(critic, groups)
        errors = values - buffer.returns.ravel()[rows]
        critic.backward(errors[:, None] * (2 * self.vf_coef / len(rows)))
        nn.utils.clip_grad_norm_(policy.optimizer.param_groups[0]["params"], self.max_grad_norm, foreach=True)
        policy.optimizer.step()
        return float(np.mean(errors**2))

    def _values(self, critic: Backprop, groups: list[RowGroup]) -> tuple[np.ndarray, np.ndarray]:
        """The groups' rows, and the value of each."""
        groups = [group for group in groups if len(group.rows)]
        values = critic.forward(self.rollout_buffer.table, groups)[:, 0]
        return np.concatenate([group.rows for group in groups]), values

    def reset_envs(self, envs: GameVecEnv) -> None:
        """Start new episodes in these envs."""
        envs.reset()

    def use_envs(self, envs: GameVecEnv) -> None:
        """Take the next rollout from these envs, without resetting them."""
        self.env, self._last_obs = envs, envs.observe()

    def wrapper_arrays(self) -> dict[str, np.ndarray]:
        """What resuming needs beside the weights and the tables: nothing, since it has no wrappers."""
        return {}

    def restore_wrappers(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Take up what `wrapper_arrays` gave."""


def optimizer_options(recipe: Recipe) -> dict[str, Any]:
    """The recipe's optimizer as `policy_kwargs`."""
    momentum = recipe.ppo.momentum
    if recipe.optimizer == "soap":
        return {"optimizer_class": Soap, "optimizer_kwargs": {"momentum": momentum}}
    return {"optimizer_kwargs": {"betas": (momentum, 0.999), "eps": 1e-7, "fused": True}}


def ppo_settings(recipe: Recipe) -> dict[str, Any]:
    """The recipe's `[ppo]` as arguments of MaskablePPO."""
    ppo = recipe.ppo
    return {
        "learning_rate": ppo.learning_rate,
        "n_steps": ppo.rollout_steps,
        "batch_size": ppo.batch_size,
        "n_epochs": ppo.epochs,
        "gamma": ppo.gamma,
        "gae_lambda": ppo.gae_lambda,
        "clip_range": ppo.clip_range,
        "ent_coef": ppo.entropy,
        "vf_coef": ppo.value_weight,
        "device": "cpu",
    }


def recipe_networks(envs: GameVecEnv, recipe: Recipe) -> list[Network]:
    """The networks that a run on these envs needs, with no layers yet."""
    game = envs.game
    one_role = game.role and not recipe.league.enabled
    scenes = [
        Network.of(game, scene) for scene in game.assets.scenes if not one_role or scene.seat == envs.seat
    ]
    return scenes if recipe.network.by_scene and scenes else [Network.whole(game)]


def new_model(envs: GameVecEnv, recipe: Recipe, networks: list[Network] | None = None) -> FastMaskablePPO:
    """An untrained model for these envs. Its actors have the recipe's shape, or that of `networks`."""
    network, networks = recipe.network, networks or recipe_networks(envs, recipe)
    widths = {"pi": list(network.layers), "vf": list(network.value_layers or network.layers)}
    model = FastMaskablePPO(
        ScenePolicy,
        envs,
        rollout_buffer_class=SceneBuffer,
        rollout_buffer_kwargs={"reward_scale": recipe.ppo.reward_scale},
        policy_kwargs={
            "networks": [replace(one, layers=[]) for one in networks],
            "net_arch": widths | {f"pi {one.scene}": hidden_widths(one) for one in networks if one.layers},
            "activation_fn": ACTIVATIONS[network.activation],
            **optimizer_options(recipe),
        },
        **ppo_settings(recipe),
    )
    model.exploration = recipe.ppo.exploration
    return model
