"""The learner's networks in torch: an actor for each scene, and one critic."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn
from torch.nn import functional

from ..agents.network import Layer, Network, by_scene

_ILLEGAL = -1e8  # A logit. Finite, so that its probability times its log is 0.
_LEAST_VARIANCE = 0.04  # A field that hardly ever changes is not blown up.


class Perceptron(nn.Module):
    """A fully connected network that standardises its inputs. `widths` runs from inputs to outputs."""

    def __init__(self, widths: Sequence[int], activation: nn.Module, last_gain: float) -> None:
        super().__init__()
        self.activation = activation
        self.linear = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(widths))
        self.mean, self.spread = nn.Buffer(torch.zeros(widths[0])), nn.Buffer(torch.ones(widths[0]))
        for layer in self.linear:
            MaskableActorCriticPolicy.init_weights(
                layer, last_gain if layer is self.linear[-1] else math.sqrt(2)
            )

    def standardise(self, inputs: Tensor) -> None:
        """Set each input's mean and spread from a sample, which has a row for each observation."""
        self.mean.copy_(inputs.mean(0))
        self.spread.copy_((inputs.var(0, correction=0) + _LEAST_VARIANCE).sqrt())

    def layers(self) -> list[tuple[Tensor, Tensor]]:
        """Each layer's weights and biases.

        Standardising is folded into the first, which costs less than doing it to every sample.
        """
        linear: Any = self.linear
        (weights, biases), *deeper = ((layer.weight, layer.bias) for layer in linear)
        weights = weights / self.spread
        return [(weights, biases - weights @ self.mean), *deeper]

    def arrays(self) -> list[Layer]:
        """The current layers in NumPy, as a policy file holds them."""
        return [(weights.detach().numpy().T, biases.detach().numpy()) for weights, biases in self.layers()]

    @torch.no_grad()
    def load(self, trained: Sequence[Layer]) -> None:
        """Take the layers of a network of the same shape, so that `arrays` gives them back."""
        linear: Any = self.linear
        for layer, (weights, biases) in zip(linear, trained, strict=True):
            layer.weight.copy_(torch.tensor(weights.T))
            layer.bias.copy_(torch.tensor(biases))
        linear[0].bias += linear[0].weight @ self.mean
        linear[0].weight *= self.spread

    def forward(self, inputs: Tensor) -> Tensor:
        """A row of outputs for each row of inputs."""
        *hidden, last = self.layers()
        for layer in hidden:
            inputs = self.activation(functional.linear(inputs, *layer))
        return functional.linear(inputs, *last)


class Actor(Perceptron):
    """One scene's policy network, from the fields that the scene reads to logits for its actions."""

    def __init__(self, network: Network, hidden: Sequence[int], activation: nn.Module) -> None:
        super().__init__([len(network.fields), *hidden, len(network.actions)], activation, 0.01)
        self.network = network
        self.fields, self.actions = np.array(network.fields), np.array(network.actions)

    def frozen(self) -> Network:
        """The current weights as a NumPy `Network`, which is what a policy file holds."""
        return replace(self.network, layers=self.arrays())


class ScenePolicy(MaskableActorCriticPolicy):
    """An SB3 policy with an actor for each scene and one critic. A sample runs only its scene's actor.

    These methods serve SB3's own calls, such as `predict`. Training runs the networks through `Backprop`.
    In `net_arch`, the key `pi SCENE` gives one scene's actor other widths than `pi`.
    """

    def __init__(self, *arguments: Any, networks: list[Network], **options: Any) -> None:
        self.networks = networks
        super().__init__(*arguments, **options)

    def _build(self, lr_schedule: Any) -> None:
        widths: Any = self.net_arch
        activation = nn.ReLU(inplace=True) if self.activation_fn is nn.ReLU else self.activation_fn()
        self.actors: Any = nn.ModuleList(
            Actor(one, widths.get(f"pi {one.scene}", widths["pi"]), activation) for one in self.networks
        )
        self.critic = Perceptron([self.features_dim, *widths["vf"], 1], activation, 1.0)
        options: Any = self.optimizer_kwargs | {"lr": lr_schedule(1)}
        self.optimizer = self.optimizer_class(self.parameters(), **options)

    def standardise(self, obs: Tensor) -> None:
        """Have each network see its fields with mean 0 and a spread near 1, going by this sample."""
        self.critic.standardise(obs)
        for actor, rows in self._scenes(obs):
            actor.standardise(obs[rows, actor.fields])

    def _scenes(self, obs: Tensor) -> Iterator[tuple[Actor, np.ndarray]]:
        for place, rows in by_scene(self.networks, obs.numpy()):
            yield self.actors[place], rows[:, None]

    def predict_values(self, obs: Any) -> Tensor:
        """The critic's value of each observation, as a column."""
        return self.critic(obs)

    def get_distribution(self, obs: Any, action_masks: Any = None) -> Any:
        """The masked distribution over all the game's actions, for each observation."""
        logits = torch.full((len(obs), self.action_dist.action_dim), _ILLEGAL)  # pyright: ignore
        for actor, rows in self._scenes(obs):
            logits[rows, actor.actions] = actor(obs[rows, actor.fields])
        distribution = self.action_dist.proba_distribution(action_logits=logits)
        distribution.apply_masking(action_masks)
        return distribution

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: np.ndarray | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """An action for each observation, the observation's value, and the action's log probability."""
        distribution = self.get_distribution(obs, action_masks)
        actions = distribution.get_actions(deterministic)
        return actions, self.predict_values(obs), distribution.log_prob(actions)

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor | None]:
        """Each observation's value, its action's log probability, and the policy's entropy there."""
        distribution = self.get_distribution(obs, action_masks)
        return self.predict_values(obs), distribution.log_prob(actions), distribution.entropy()
