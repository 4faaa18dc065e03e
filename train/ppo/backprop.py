"""Forward and backward passes written by hand, which `benchmarks/backprop.py` times against autograd."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...envs.core.jit.compiling import kernel, kernel_factory
from ...envs.core.jit.indexing import unsigned
from ..networks import Perceptron


class RowGroup(NamedTuple):
    """Rows of a table of observations, and the fields to read from them.

    For a network that reads every field, those that are 0 in all the rows may be left out.
    """

    rows: np.ndarray
    fields: np.ndarray


@kernel_factory
def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function as a cached Numba kernel."""
    return kernel(function, f"training-{function.__name__.strip('_')}")


class Backprop:
    """Runs a network forward over rows of a table, and backward to set its gradients.

    It holds the first layer with standardising folded in, so make a new one after each optimizer step.
    """

    def __init__(self, network: Perceptron) -> None:
        self.network, self.layers = network, network.layers()
        self._tanh = isinstance(network.activation, torch.nn.Tanh)

    def forward(self, table: np.ndarray, groups: Sequence[RowGroup]) -> np.ndarray:
        """A row of outputs for each row of each group in turn."""
        (weights, biases), *deeper = self.layers
        self._groups, self._sizes = groups, [len(group.rows) for group in groups]
        self._inputs, self._hidden = [gathered(table, *group) for group in groups], []
        sums = torch.empty(sum(self._sizes), len(biases))
        for group, inputs, own in zip(groups, self._inputs, sums.split_with_sizes(self._sizes), strict=True):
            used = weights
            if len(group.fields) < weights.shape[1]:
                used = gathered(weights.numpy(), np.arange(len(weights)), group.fields)
            torch.addmm(biases, inputs, used.T, out=own)
        for weights, biases in deeper:
            self._hidden.append(sums.tanh_() if self._tanh else sums.relu_())
            sums = torch.addmm(biases, sums, weights.T)
        return sums.numpy()

    def backward(self, output_gradients: np.ndarray) -> None:
        """Set the network's gradients, given the loss's gradient at each output of the last `forward`."""
        linear: Any = self.network.linear
        first, *deeper = linear
        gradients, totals = torch.from_numpy(output_gradients), output_gradients.sum(0)
        for layer, hidden in zip(deeper[::-1], self._hidden[::-1], strict=True):
            layer.weight.grad, layer.bias.grad = gradients.T @ hidden, torch.from_numpy(totals)
            gradients, totals = gradients @ layer.weight, np.zeros(hidden.shape[1], np.float32)
            compiled(_activation)(gradients.numpy(), hidden.numpy(), self._tanh, totals)
        first.bias.grad = torch.from_numpy(totals)
        # A row for each field, since the product is quicker that way round.
        weight_gradients = torch.outer(-self.network.mean, first.bias.grad)
        parts = zip(self._groups, self._inputs, gradients.split_with_sizes(self._sizes), strict=True)
        for group, inputs, own in parts:
            if len(group.fields) < len(weight_gradients):
                compiled(_scatter)((inputs.T @ own).numpy(), group.fields, weight_gradients.numpy())
            else:
                weight_gradients.addmm_(inputs.T, own)
        first.weight.grad = weight_gradients.T.contiguous().div_(self.network.spread)


def gathered(table: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> Tensor:
    """A new tensor with these rows and columns of the table."""
    picked = np.empty((len(rows), len(columns)), np.float32)
    compiled(_gather)(table, rows, columns, picked)
    return torch.from_numpy(picked)


def _gather(table: Any, rows: Any, columns: Any, picked: Any) -> None:
    for place in range(len(rows)):
        source, target = table[rows[place]], picked[place]
        for column in range(len(columns)):
            target[column] = source[unsigned(columns[column])]


def _scatter(parts: Any, rows: Any, totals: Any) -> None:
    for place in range(len(rows)):
        source, target = parts[place], totals[rows[place]]
        for column in range(len(source)):
            target[column] += source[column]


def _activation(gradients: Any, hidden: Any, tanh: bool, totals: Any) -> None:
    """Carry gradients back through the activation, and sum each column."""
    one, zero = np.float32(1), np.float32(0)
    for row in range(len(gradients)):
        for unit in range(len(totals)):
            value = hidden[row, unit]
            gradient = gradients[row, unit] * (one - value * value if tanh else one if value > 0 else zero)
            gradients[row, unit] = gradient
            totals[unit] += gradient
