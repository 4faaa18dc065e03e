"""MaskablePPO, with its slow parts replaced through SB3's own extension points."""

from collections.abc import Generator
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.utils import ConstantSchedule
from torch import Tensor, nn

from ..agents.network import Layer
from .recipe import Recipe
from .vec_env import GameVecEnv

_ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh}
_ILLEGAL = -1e8  # A logit. Finite, so that its probability times its log is 0.


class MaskedPolicy(MaskableActorCriticPolicy):
    """The stock network. One log-softmax takes the place of torch's checked distributions."""

    def log_probabilities(self, obs: Tensor, masks: Any) -> Tensor:
        """One row an action and one column a sample: torch's softmax is slow over a short last axis."""
        head: Any = self.action_net
        logits = torch.addmm(head.bias[:, None], head.weight, self.mlp_extractor.forward_actor(obs).T)
        if masks is not None:
            logits = logits + (1 - torch.as_tensor(masks, dtype=logits.dtype).T) * _ILLEGAL
        return logits.log_softmax(0)

    def predict_values(self, obs: Any) -> Tensor:
        return self.value_net(self.mlp_extractor.forward_critic(obs))

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: np.ndarray | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logs = self.log_probabilities(obs, action_masks)
        # The largest of the logits plus Gumbel noise is a sample.
        noise = 0.0 if deterministic else -(-torch.rand_like(logs).clamp_min(1e-20).log()).log()
        actions = (logs + noise).max(0).indices
        return actions, self.predict_values(obs), logs.gather(0, actions[None])[0]

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor | None]:
        logs = self.log_probabilities(obs, action_masks)
        return self.predict_values(obs), logs.gather(0, actions[None])[0], -(logs.softmax(0) * logs).sum(0)

    def layers(self) -> list[Layer]:
        linear = [*self.mlp_extractor.policy_net, self.action_net]
        return [
            (layer.weight.detach().numpy().T, layer.bias.detach().numpy())
            for layer in linear
            if isinstance(layer, nn.Linear)
        ]


class GatheringBuffer(MaskableRolloutBuffer):
    """Gathers minibatches in torch, from views of the rollout."""

    def __init__(self, *arguments: Any, reward_scale: float = 1.0, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.reward_scale = reward_scale

    def compute_returns_and_advantage(self, last_values: Tensor, dones: np.ndarray) -> None:
        self.rewards *= self.reward_scale
        super().compute_returns_and_advantage(last_values, dones)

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

    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: np.ndarray | None = None) -> None:
        ended = np.arange(0) if dones is None else np.flatnonzero(dones)
        super()._update_info_buffer([infos[row] for row in ended], np.ones(len(ended), bool))

    def set_rate(self, rate: float) -> None:
        self.lr_schedule = ConstantSchedule(rate)


def new_model(envs: GameVecEnv, recipe: Recipe) -> Learning:
    ppo, network = recipe.ppo, recipe.network
    return Learning(
        MaskedPolicy,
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
            "net_arch": list(network.layers),
            "activation_fn": _ACTIVATIONS[network.activation],
            "optimizer_kwargs": {"eps": 1e-5, "fused": True},
        },
        device="cpu",
    )
