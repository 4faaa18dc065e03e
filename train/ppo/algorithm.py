"""MaskablePPO, with its rollout and its update replaced. Both do the stock arithmetic in less time."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.utils import ConstantSchedule, explained_variance
from torch import nn

from ...agents.network import Network, by_scene
from ...envs.core.seated import Seated
from ..networks import ScenePolicy
from ..recipe import Recipe
from ..rollouts import SceneBuffer, has_a_choice
from ..vec_env import GameVecEnv
from .backprop import Group, Pass, compiled
from .losses import MEASURES, clipped_loss, draw

_ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh}
Loss = Callable[[np.ndarray, np.ndarray, np.ndarray], None]  # The first three arguments of one in `choices`.


class FastMaskablePPO(MaskablePPO):
    policy: Any
    rollout_buffer: Any

    def collect_rollouts(self, env: Any, callback: Any, *_: Any, **__: Any) -> bool:
        """The stock loop without its passes over single envs. No time limit cuts our episodes short."""
        self.play()
        return True

    @torch.no_grad()
    def play(self, teacher: Seated | None = None) -> None:
        """Fill the buffer. With a teacher, it holds what that would have done in place of what was done."""
        envs: Any = self.env
        buffer, obs, starts = self.rollout_buffer, envs.look(), envs.lengths == 0
        passes = [Pass(actor) for actor in self.policy.actors]
        for step, rolls in enumerate(torch.rand(self.n_steps, envs.num_envs).numpy()):
            masks = envs.action_masks()
            actions, buffer.log_probs[step] = self.draw(passes, obs, masks, rolls)
            advice = actions if teacher is None else teacher.ask(obs, masks.view(np.int8), envs.context())
            buffer.observations[step], buffer.action_masks[step] = obs, masks
            buffer.actions[step, :, 0] = advice
            buffer.episode_starts[step] = starts
            obs, rewards, starts, infos = envs.step(actions)
            buffer.rewards[step] = rewards * buffer.reward_scale
            ended = np.flatnonzero(starts)
            self._update_info_buffer([infos[row] for row in ended], starts[ended])
        self.num_timesteps += buffer.count
        buffer.sort(self.policy.networks)
        critic = Pass(self.policy.critic)
        for part in np.array_split(np.arange(buffer.count), max(buffer.count // self.batch_size, 1)):
            rows, values = self._values(critic, buffer.groups(part))
            buffer.values.ravel()[rows] = values
        buffer.compute_returns_and_advantage(self.policy.predict_values(torch.from_numpy(obs)), starts)

    def draw(
        self, passes: list[Pass], obs: np.ndarray, masks: np.ndarray, rolls: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """An action for each row, by its roll from 0 to 1, and that action's log probability."""
        actions, logs, is_open = masks.argmax(1), np.zeros(len(obs), np.float32), has_a_choice(masks)
        for place, rows in by_scene(self.policy.networks, obs):
            if len(rows := rows[is_open[rows]]):
                actor: Any = passes[place].network
                logits = passes[place].forward(obs, [Group(rows, actor.fields)])
                compiled(draw)(logits, rows, actor.actions, masks, rolls, actions, logs)
        return actions, logs

    def train(self) -> None:
        self._update_learning_rate(self.policy.optimizer)
        buffer, measures, errors = self.rollout_buffer, np.zeros(len(MEASURES)), []
        clip_range: Any = self.clip_range
        advantages = np.zeros(buffer.count, np.float32)
        played = (buffer.masks, buffer.actions.ravel(), buffer.log_probs.ravel(), advantages)
        weights = (float(clip_range(self._current_progress_remaining)), float(self.ent_coef))
        for _ in range(self.n_epochs):
            for rows in buffer.minibatches(self.batch_size):
                own = buffer.advantages.ravel()[rows]
                advantages[rows] = (own - own.mean()) / (own.std(ddof=1) + 1e-8)
                errors.append(
                    self.optimizer_step(
                        rows, lambda *scene: compiled(clipped_loss)(*scene, *played, *weights, measures)
                    )
                )
        self._n_updates += self.n_epochs
        logged = dict(zip(MEASURES, measures / (self.n_epochs * buffer.count), strict=True))
        logged["value_loss"] = np.mean(errors)
        logged["explained_variance"] = explained_variance(buffer.values.ravel(), buffer.returns.ravel())
        for name, value in logged.items():
            self.logger.record(f"train/{name}", float(value))

    @torch.no_grad()
    def optimizer_step(self, minibatch: np.ndarray, loss: Loss) -> float:
        """One step of the optimiser, on the actors' `loss` and the critic's, which it returns."""
        policy, buffer, groups = self.policy, self.rollout_buffer, self.rollout_buffer.groups(minibatch)
        policy.optimizer.zero_grad()
        for actor, (rows, _) in zip(policy.actors, groups, strict=False):
            if len(rows := rows[buffer.open[rows]]):
                own = Pass(actor)
                gradients = own.forward(buffer.table, [Group(rows, actor.fields)])
                loss(gradients, rows, actor.actions)
                own.backward(gradients / len(minibatch))
        critic = Pass(policy.critic)
        rows, values = self._values(critic, groups)
        errors = values - buffer.returns.ravel()[rows]
        critic.backward(errors[:, None] * (2 * self.vf_coef / len(rows)))
        nn.utils.clip_grad_norm_(policy.optimizer.param_groups[0]["params"], self.max_grad_norm, foreach=True)
        policy.optimizer.step()
        return float(np.mean(errors**2))

    def _values(self, critic: Pass, groups: list[Group]) -> tuple[np.ndarray, np.ndarray]:
        """The groups' rows, and the value of each."""
        groups = [group for group in groups if len(group.rows)]
        values = critic.forward(self.rollout_buffer.table, groups)[:, 0]
        return np.concatenate([group.rows for group in groups]), values

    def use_envs(self, envs: GameVecEnv) -> None:
        """Take the next rollout from these tables, as they stand."""
        self.env, self._last_obs = envs, envs.look()

    def set_rate(self, rate: float) -> None:
        self.lr_schedule = ConstantSchedule(rate)


def new_model(envs: GameVecEnv, recipe: Recipe) -> FastMaskablePPO:
    game, ppo, network = envs.game, recipe.ppo, recipe.network
    one_role = game.role and not recipe.league.enabled
    scenes = [Network.of(game, scene) for scene in game.scenes if not one_role or scene.seat == envs.seat]
    return FastMaskablePPO(
        ScenePolicy,
        envs,
        learning_rate=ppo.learning_rate,
        n_steps=ppo.rollout_steps,
        batch_size=ppo.batch_size,
        n_epochs=ppo.epochs,
        gamma=ppo.gamma,
        gae_lambda=ppo.gae_lambda,
        clip_range=ppo.clip_range,
        ent_coef=ppo.entropy,
        vf_coef=ppo.value_weight,
        rollout_buffer_class=SceneBuffer,
        rollout_buffer_kwargs={"reward_scale": ppo.reward_scale},
        policy_kwargs={
            "networks": scenes if network.by_scene and scenes else [Network.whole(game)],
            "net_arch": {"pi": list(network.layers), "vf": list(network.value_layers or network.layers)},
            "activation_fn": _ACTIVATIONS[network.activation],
            "optimizer_kwargs": {"eps": 1e-7, "fused": True},
        },
        device="cpu",
    )
