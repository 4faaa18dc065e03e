"""A policy's forward pass. It sums in a fixed order, so a row's result never depends on its batch."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ..envs.core.compiling import kernel

ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "relu": lambda values: np.maximum(values, 0),
    "tanh": np.tanh,
}
Layer = tuple[np.ndarray, np.ndarray]  # Weights of shape (inputs, outputs), and biases.


@cache
def _affine() -> Callable[..., None]:
    def affine(inputs: Any, weights: Any, biases: Any, outputs: Any) -> None:
        for row in range(inputs.shape[0]):
            for column in range(len(biases)):
                outputs[row, column] = biases[column]
            for index in range(inputs.shape[1]):
                value = inputs[row, index]
                if value != 0:
                    for column in range(len(biases)):
                        outputs[row, column] += value * weights[index, column]

    return kernel(affine, "policy")


def forward(layers: list[Layer], activation: str, inputs: np.ndarray) -> np.ndarray:
    for depth, (weights, biases) in enumerate(layers):
        outputs = np.empty((len(inputs), len(biases)), np.float32)
        _affine()(ACTIVATIONS[activation](inputs) if depth else inputs, weights, biases, outputs)
        inputs = outputs
    return inputs
