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

from ..agents.network import Network, by_scene

_ILLEGAL = -1e8  # A logit. Finite, so that its probability times its log is 0.
_LEAST_VARIANCE = 0.04  # A field that hardly ever changes is not blown up.


class Perceptron(nn.Module):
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
        self.mean.copy_(inputs.mean(0))
        self.spread.copy_((inputs.var(0, correction=0) + _LEAST_VARIANCE).sqrt())

    def layers(self) -> list[tuple[Tensor, Tensor]]:
        """Standardising is folded into the first, which costs less than doing it to every sample."""
        linear: Any = self.linear
        (weights, biases), *deeper = ((layer.weight, layer.bias) for layer in linear)
        weights = weights / self.spread
        return [(weights, biases - weights @ self.mean), *deeper]

    def forward(self, inputs: Tensor) -> Tensor:
        """One row an output and one column a sample: torch's softmax is slow over a short last axis."""
        *hidden, (weights, biases) = self.layers()
        for layer in hidden:
            inputs = self.activation(functional.linear(inputs, *layer))
        return torch.addmm(biases[:, None], weights, inputs.T)


class Actor(Perceptron):
    def __init__(self, network: Network, hidden: Sequence[int], activation: nn.Module) -> None:
        super().__init__([len(network.fields), *hidden, len(network.actions)], activation, 0.01)
        self.network = network
        self.fields, self.actions = torch.tensor(network.fields), torch.tensor(network.actions)

    def places(self, actions: Tensor) -> Tensor:
        """Where the game's actions are among this scene's."""
        return torch.searchsorted(self.actions, actions).clamp_max(len(self.actions) - 1)

    def frozen(self) -> Network:
        layers = [(weights.detach().numpy().T, biases.detach().numpy()) for weights, biases in self.layers()]
        return replace(self.network, layers=layers)


def _picked(table: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    table = table if len(rows) == len(table) else table.index_select(0, rows)
    return table if len(columns) == table.shape[1] else table.index_select(1, columns)


class ScenePolicy(MaskableActorCriticPolicy):
    """Each sample pays only for its own scene, and one log-softmax replaces torch's checked distributions."""

    def __init__(self, *arguments: Any, networks: list[Network], **options: Any) -> None:
        self.networks = networks
        super().__init__(*arguments, **options)

    def _build(self, lr_schedule: Any) -> None:
        widths: Any = self.net_arch
        activation = nn.ReLU(inplace=True) if self.activation_fn is nn.ReLU else self.activation_fn()
        self.actors: Any = nn.ModuleList(Actor(one, widths["pi"], activation) for one in self.networks)
        self.critic = Perceptron([self.features_dim, *widths["vf"], 1], activation, 1.0)
        options: Any = self.optimizer_kwargs | {"lr": lr_schedule(1)}
        self.optimizer = self.optimizer_class(self.parameters(), **options)

    def standardise(self, obs: Tensor) -> None:
        """Have each network see its fields with mean 0 and a spread near 1, going by this sample."""
        self.critic.standardise(obs)
        for actor, rows in self._scenes(obs):
            actor.standardise(_picked(obs, rows, actor.fields))

    def _scenes(self, obs: Tensor) -> Iterator[tuple[Actor, Tensor]]:
        for place, rows in by_scene(self.networks, obs.numpy()):
            yield self.actors[place], torch.from_numpy(rows)

    def choices(self, obs: Tensor, masks: Any) -> Iterator[tuple[Actor, Tensor, Tensor, Tensor]]:
        """Each scene's actor and rows, then its legal actions and their log probabilities, a column a row."""
        masks = None if masks is None else torch.as_tensor(masks).reshape(len(obs), -1)
        for actor, rows in self._scenes(obs):
            logits = actor(_picked(obs, rows, actor.fields))
            legal = torch.ones_like(logits)
            if masks is not None:
                legal.copy_(_picked(masks, rows, actor.actions).T)
            yield actor, rows, legal, (logits + (1 - legal) * _ILLEGAL).log_softmax(0)

    def predict_values(self, obs: Any) -> Tensor:
        return self.critic(obs).T

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: np.ndarray | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        actions, chosen = torch.zeros(len(obs), dtype=torch.int64), torch.zeros(len(obs))
        for actor, rows, _, logs in self.choices(obs, action_masks):
            # The largest of the logits plus Gumbel noise is a sample.
            noise = 0.0 if deterministic else -(-torch.rand_like(logs).clamp_min(1e-20).log()).log()
            places = (logs + noise).max(0).indices
            actions[rows], chosen[rows] = actor.actions[places], logs.gather(0, places[None])[0]
        return actions, self.predict_values(obs), chosen

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor | None]:
        chosen, entropy = torch.zeros(len(obs)), torch.zeros(len(obs))
        for actor, rows, _, logs in self.choices(obs, action_masks):
            chosen = chosen.index_copy(0, rows, logs.gather(0, actor.places(actions[rows])[None])[0])
            entropy = entropy.index_copy(0, rows, -(logs.softmax(0) * logs).sum(0))
        return self.predict_values(obs), chosen, entropy

    def get_distribution(self, obs: Any, action_masks: np.ndarray | None = None) -> Any:
        """The stock form, for SB3's `predict`."""
        logits = torch.full((len(obs), self.action_dist.action_dim), _ILLEGAL)  # pyright: ignore
        for actor, rows, _, logs in self.choices(obs, action_masks):
            logits[rows[:, None], actor.actions] = logs.T
        return self.action_dist.proba_distribution(action_logits=logits)
