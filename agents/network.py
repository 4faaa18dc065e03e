"""A policy's networks, one a scene. They sum in a fixed order, so no row's result depends on its batch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..envs.core import Game, Scene
from ..envs.core.jit.compiling import kernel, kernel_factory

ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "relu": lambda values: np.maximum(values, 0),
    "tanh": np.tanh,
}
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

    def forward(self, activation: str, inputs: np.ndarray) -> np.ndarray:
        """Run the layers on a batch.

        Args:
            activation: `relu` or `tanh`, which is applied between layers.
            inputs: A float32 array with a column for each of `fields`.

        Returns:
            The logits, with a column for each of `actions`.
        """
        for depth, (weights, biases) in enumerate(self.layers):
            outputs = np.empty((len(inputs), len(biases)), np.float32)
            _affine()(ACTIVATIONS[activation](inputs) if depth else inputs, weights, biases, outputs)
            inputs = outputs
        return inputs


def by_scene(networks: Sequence[Network], observations: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """The place of each network that is needed, with its rows. A row goes to the first that fits it."""
    left = np.arange(len(observations))
    for place, network in enumerate(networks):
        fits = np.ones(len(left), bool) if network.when is None else observations[left, network.when] != 0
        if fits.any():
            yield place, left[fits]
            left = left[~fits]


@kernel_factory
def _affine() -> Callable[..., None]:
    def affine(inputs: Any, weights: Any, biases: Any, outputs: Any) -> None:
        width, count = len(biases), inputs.shape[1]
        for row in range(inputs.shape[0]):
            sums, values = outputs[row], inputs[row]
            for column in range(width):
                sums[column] = biases[column]
            # Four inputs to a pass, since storing the sums is what takes the time.
            for index in range(0, count - 3, 4):
                a, b, c, d = values[index], values[index + 1], values[index + 2], values[index + 3]
                for column in range(width):
                    first = a * weights[index, column] + b * weights[index + 1, column]
                    sums[column] += first + (c * weights[index + 2, column] + d * weights[index + 3, column])
            for index in range(count - count % 4, count):
                for column in range(width):
                    sums[column] += values[index] * weights[index, column]

    return kernel(affine, "policy")
