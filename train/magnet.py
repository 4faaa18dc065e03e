"""The magnet of self-play: a running average of the learner, which damps its swings round an equilibrium."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..agents import Network, Policy

_LEAST_ODDS = 1e-6  # Bounds the pull against an action that the magnet never plays.


class Magnet:
    """An average of the learner's recent weights, as in magnetic mirror descent (Sokota et al. 2023).

    Args:
        learner: Gives the learner's policy as it stands.

    Attributes:
        networks: The average. It is empty until `follow` is first called.
    """

    def __init__(self, learner: Callable[[], Policy]) -> None:
        self._learner = learner
        self.networks: list[Network] = []

    def follow(self, share: float) -> None:
        """Move a share of the way to the learner's weights."""
        current = self._learner()
        self.networks = [
            replace(
                new,
                layers=[
                    (weights + share * (to_weights - weights), biases + share * (to_biases - biases))
                    for (weights, biases), (to_weights, to_biases) in zip(old.layers, new.layers, strict=True)
                ],
            )
            for old, new in zip(self.networks or current.networks, current.networks, strict=True)
        ]

    def pull(self, buffer: Any, weight: float) -> None:
        """Change a rollout's advantages, so that PPO also lowers the learner's KL divergence from the magnet.

        That divergence's gradient is a policy gradient, with the log of the ratio of the two probabilities as
        its advantage.
        """
        if not (self.networks and weight):
            return
        masks = buffer.action_masks.reshape(buffer.advantages.size, -1)
        current = self._learner()
        average = Policy(current.game, self.networks, current.card.activation, {}, {})
        odds = average.probabilities(buffer.observations.reshape(len(masks), -1), masks)
        taken = np.maximum(odds[np.arange(len(masks)), buffer.actions.ravel().astype(np.int64)], _LEAST_ODDS)
        ratios = buffer.log_probs - np.log(taken).reshape(buffer.log_probs.shape)
        buffer.advantages -= weight * buffer.advantages.std() * ratios  # PPO divides by the spread.

    def arrays(self) -> dict[str, np.ndarray]:
        """Its weights, for a checkpoint."""
        return {
            _key(place, depth, part): array
            for place, network in enumerate(self.networks)
            for depth, layer in enumerate(network.layers)
            for part, array in enumerate(layer)
        }

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Take up what `arrays` gave."""
        if _key(0, 0, 0) not in arrays:
            return
        self.networks = [
            replace(
                network,
                layers=[
                    (arrays[_key(place, depth, 0)], arrays[_key(place, depth, 1)])
                    for depth in range(len(network.layers))
                ],
            )
            for place, network in enumerate(self._learner().networks)
        ]


def _key(place: int, depth: int, part: int) -> str:
    return f"magnet {place} {depth} {part}"
