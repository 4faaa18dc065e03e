"""A policy's networks, one a scene, and its critic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..envs.core import Game, Scene

Layer = tuple[np.ndarray, np.ndarray]  # Weights of shape (inputs, outputs), and biases.


@dataclass(frozen=True)
class Network:
    """A multilayer perceptron from some of a game's observed fields to the logits of some of its actions.

    Attributes:
        scene: The name of the scene that it plays.
        when: The number of a field that is not 0 in its scene, or `None` for any scene.
        fields: The numbers of the observed fields that it reads.
        actions: The numbers of the actions that it rates.
        layers: Each layer's weights, of shape (inputs, outputs), and biases.
    """

    scene: str
    when: int | None
    fields: list[int]
    actions: list[int]
    layers: list[Layer] = field(default_factory=list)

    @classmethod
    def whole(cls, game: Game, layers: Sequence[Layer] = ()) -> "Network":
        """Make one network for all of a game.

        Args:
            game: The game.
            layers: Each layer's weights and biases.

        Returns:
            A network that reads every field and rates every action.
        """
        fields, actions = range(len(game.layout.names)), range(len(game.actions))
        return cls("all", None, list(fields), list(actions), list(layers))

    @classmethod
    def of(cls, game: Game, scene: Scene) -> "Network":
        """Make the network for one scene.

        Args:
            game: The game.
            scene: One of its scenes.

        Returns:
            A network over the scene's fields and actions, with no layers yet.
        """
        names = game.layout.names
        fields = [place for place, name in enumerate(names) if name.startswith(scene.sees)]
        actions = [place for place, name in enumerate(game.actions) if name.startswith(scene.does)]
        return cls(scene.name, names.index(scene.when), fields, actions)


@dataclass(frozen=True)
class Critic:
    """A value function: a multilayer perceptron from all of a game's observed fields to the rewards to come.

    Those are the env's rewards, so they include shaping. It has the activation of its policy.

    Attributes:
        layers: Each layer's weights, of shape (inputs, outputs), and biases. The last has one output.
        discount: What a reward is multiplied by for each step that it lies ahead.
        reward_scale: What all rewards are multiplied by in the output.
    """

    layers: list[Layer]
    discount: float
    reward_scale: float

    def network(self) -> Network:
        """The same perceptron as a network whose first logit is the output."""
        return Network("all", None, list(range(len(self.layers[0][0]))), [0], self.layers)


def by_scene(networks: Sequence[Network], observations: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """The place of each network that is needed, with its rows. A row goes to the first that fits it."""
    left = np.arange(len(observations))
    for place, network in enumerate(networks):
        fits = np.ones(len(left), bool) if network.when is None else observations[left, network.when] != 0
        if fits.any():
            yield place, left[fits]
            left = left[~fits]
