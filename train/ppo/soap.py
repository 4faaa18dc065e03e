"""The SOAP optimizer (Vyas et al. 2024, arXiv 2409.11321)."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MEMORY, _EPSILON = 0.99, 1e-7
_WIDEST = 512  # A wider side is not rotated, since its eigenvectors would cost more than they save.
# Steps between new eigenvectors. They change quickly at first.
_EARLY_STEPS, _EARLY_REFRESH, _LATE_REFRESH = 100, 10, 40


class Soap(torch.optim.Optimizer):
    """Adam, run for each matrix of weights along the principal axes of its recent gradients.

    A game's fields, and a small network's units, move together. Adam alone crawls along the directions in
    which they differ.

    Args:
        params: The parameters to train. Vectors, such as biases, get plain Adam.
        lr: The learning rate, which has the scale of Adam's.
        momentum: The share of the running mean of gradients that each step keeps.
    """

    def __init__(self, params: Iterable[Tensor], lr: float, momentum: float = 0.9) -> None:
        super().__init__(params, {"lr": lr})
        self._momentum = momentum

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        """Move each parameter that has a gradient."""
        for group in self.param_groups:
            for weights in group["params"]:
                if weights.grad is not None:
                    gradient = weights.grad.reshape(len(weights), -1)
                    change = _direction(gradient, self.state[weights], self._momentum)
                    weights.add_(change.view_as(weights), alpha=-group["lr"])


def _direction(gradient: Tensor, state: dict[str, Any], momentum: float) -> Tensor:
    """Take a gradient into a matrix's running averages, and return the step for a learning rate of 1."""
    if not state:
        sides = {"rows": gradient, "columns": gradient.T} if gradient.shape[1] > 1 else {}
        sides = {side: lines for side, lines in sides.items() if len(lines) <= _WIDEST}
        state["count"] = 0
        state["mean"], state["square"] = torch.zeros_like(gradient), torch.zeros_like(gradient)
        state["covariances"] = {side: lines @ lines.T for side, lines in sides.items()}
        state["axes"] = {side: _eigenvectors(own) for side, own in state["covariances"].items()}
        if sides:  # Along its own axes a gradient is diagonal, and Adam would blow up the rounding elsewhere.
            return torch.zeros_like(gradient)
    state["count"] = count = state["count"] + 1
    axes = state["axes"]
    rotated = _rotated(gradient, axes)
    state["mean"].lerp_(rotated, 1 - momentum)
    state["square"].lerp_(rotated * rotated, 1 - _MEMORY)
    spread = (state["square"] / (1 - _MEMORY**count)).sqrt_().add_(_EPSILON).mul_(1 - momentum**count)
    direction = _rotated(state["mean"] / spread, {side: own.T for side, own in axes.items()})
    for side, covariance in state["covariances"].items():
        lines = gradient if side == "rows" else gradient.T
        covariance.addmm_(lines, lines.T, beta=_MEMORY, alpha=1 - _MEMORY)
    if count % (_EARLY_REFRESH if count <= _EARLY_STEPS else _LATE_REFRESH) == 0:
        _refresh_axes(state)
    return direction


def _refresh_axes(state: dict[str, Any]) -> None:
    """Find the axes anew, and carry Adam's averages over to them."""
    axes = {side: _eigenvectors(covariance) for side, covariance in state["covariances"].items()}
    turns = {side: state["axes"][side].T @ own for side, own in axes.items()}
    state["mean"] = _rotated(state["mean"], turns)
    state["square"] = _rotated(state["square"], {side: turn * turn for side, turn in turns.items()})
    state["axes"] = axes


def _rotated(matrix: Tensor, axes: dict[str, Tensor]) -> Tensor:
    """The matrix in the coordinates of these axes, which are columns."""
    matrix = axes["rows"].T @ matrix if "rows" in axes else matrix
    return matrix @ axes["columns"] if "columns" in axes else matrix


def _eigenvectors(covariance: Tensor) -> Tensor:
    # In doubles, since fields that never change make many eigenvalues equal, and singles may not converge.
    return torch.linalg.eigh(covariance.double())[1].float().contiguous()
