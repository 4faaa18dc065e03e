"""MaskablePPO, with its slow parts replaced through SB3's own extension points."""

from collections.abc import Generator
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from stable_baselines3.common.utils import ConstantSchedule
from torch import nn

from ..agents.network import Network
from ..envs.core import Agent
from ..envs.core.batch import check_actions
from .networks import ScenePolicy
from .recipe import Recipe
from .vec_env import GameVecEnv

_ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh}


class GatheringBuffer(MaskableRolloutBuffer):
    """Keeps its arrays from rollout to rollout, and gathers minibatches from views of them in torch."""

    def __init__(self, *arguments: Any, reward_scale: float = 1.0, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.reward_scale, self.action_masks = reward_scale, self.action_masks.astype(bool)

    def get(self, batch_size: int | None = None) -> Generator[Any, None, None]:
        count = self.buffer_size * self.n_envs
        rows = (self.observations, self.action_masks)
        numbers = (self.actions, self.values, self.log_probs, self.advantages, self.returns)
        observations, masks = (torch.from_numpy(array).view(count, -1) for array in rows)
        columns = (observations, *(torch.from_numpy(array).view(count) for array in numbers), masks)
        # Even parts, since a last minibatch of one sample has no spread to normalise by.
        for part in torch.randperm(count).tensor_split(max(count // (batch_size or count), 1)):
            yield MaskableRolloutBufferSamples(*(column.index_select(0, part) for column in columns))


class Learning(MaskablePPO):
    policy: Any
    rollout_buffer: Any

    def collect_rollouts(self, env: Any, callback: Any, *_: Any, **__: Any) -> bool:
        """The stock loop without its passes over single envs. No time limit cuts our episodes short."""
        self.play()
        return True

    @torch.inference_mode()
    def play(self, teacher: Agent | None = None) -> None:
        """Fill the buffer. With a teacher, it holds what that would have done in place of what was done."""
        envs: Any = self.env
        buffer, obs, starts = self.rollout_buffer, envs.look(), envs.lengths == 0
        for step in range(self.n_steps):
            masks = envs.action_masks()
            actions, values, log_probs = (
                part.numpy() for part in self.policy(torch.from_numpy(obs), False, masks)
            )
            advice = actions if teacher is None else teacher.act(obs, masks.view(np.int8), envs.context())
            buffer.observations[step], buffer.action_masks[step] = obs, masks
            buffer.actions[step, :, 0] = check_actions(envs.game, advice, actions.shape)
            buffer.values[step], buffer.log_probs[step] = values[:, 0], log_probs
            buffer.episode_starts[step] = starts
            obs, rewards, starts, infos = envs.step(actions)
            buffer.rewards[step] = rewards * buffer.reward_scale
            ended = np.flatnonzero(starts)
            self._update_info_buffer([infos[row] for row in ended], starts[ended])
        self.num_timesteps += self.n_steps * envs.num_envs
        buffer.compute_returns_and_advantage(self.policy.predict_values(torch.from_numpy(obs)), starts)

    def sit_at(self, envs: GameVecEnv) -> None:
        """Take the next rollout from these tables, as they stand."""
        self.env, self._last_obs = envs, envs.look()

    def set_rate(self, rate: float) -> None:
        self.lr_schedule = ConstantSchedule(rate)


def new_model(envs: GameVecEnv, recipe: Recipe) -> Learning:
    game, ppo, network = envs.game, recipe.ppo, recipe.network
    one_role = game.role and not recipe.league.enabled
    scenes = [Network.of(game, scene) for scene in game.scenes if not one_role or scene.seat == envs.seat]
    return Learning(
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
        rollout_buffer_class=GatheringBuffer,
        rollout_buffer_kwargs={"reward_scale": ppo.reward_scale},
        policy_kwargs={
            "networks": scenes if network.by_scene and scenes else [Network.whole(game)],
            "net_arch": {"pi": list(network.layers), "vf": list(network.value_layers or network.layers)},
            "activation_fn": _ACTIVATIONS[network.activation],
            "optimizer_kwargs": {"eps": 1e-7, "fused": True},
        },
        device="cpu",
    )
