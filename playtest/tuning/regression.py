"""Gaussian-process regression on noisy points, whose noise is known and partly shared."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize
from scipy.spatial.distance import cdist

_JITTER = 1e-6


@dataclass(frozen=True)
class Regression:
    """A smooth function through noisy values, with a Matérn 5/2 kernel.

    Attributes:
        places: A row for each point, in the unit cube.
        values: The value at each.
        noise: The covariance of their errors.
    """

    places: np.ndarray
    values: np.ndarray
    noise: np.ndarray

    def fit(self) -> np.ndarray:
        """The likeliest parameters: the logarithms of each axis's length scale, and of the variance."""
        prior = np.append(np.zeros(self.places.shape[1]), math.log(self.values.var() + 1))
        squares = (self.places[:, None] - self.places) ** 2

        def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
            scaled = squares * np.exp(-2 * logs[:-1])
            radius = np.sqrt(5 * scaled.sum(axis=2))
            kernel = math.exp(logs[-1]) * _matern(radius)
            factor = self._factor(kernel)
            inverse = linalg.cho_solve(factor, np.eye(len(kernel)))
            weights = inverse @ self._centred
            by_kernel = (inverse - np.outer(weights, weights)) / 2
            by_length = math.exp(logs[-1]) * 5 / 3 * (1 + radius) * np.exp(-radius)
            gradient = np.append(np.tensordot(by_kernel * by_length, scaled), (by_kernel * kernel).sum())
            misfit = self._centred @ weights / 2 + np.log(np.diag(factor[0])).sum()
            return misfit + ((logs - prior) ** 2).sum() / 2, gradient + logs - prior

        bounds = [(centre - 3, centre + 3) for centre in prior]
        return optimize.minimize(loss, prior, jac=True, bounds=bounds, options={"maxiter": 25}).x

    def predict(self, logs: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The function's mean and standard deviation at other places, given the parameters from `fit`."""
        variance, known = math.exp(logs[-1]), self.places * np.exp(-logs[:-1])
        factor = self._factor(variance * _matern(math.sqrt(5) * cdist(known, known)))
        across = variance * _matern(math.sqrt(5) * cdist(known, places * np.exp(-logs[:-1])))
        explained = (linalg.solve_triangular(factor[0], across, lower=True) ** 2).sum(axis=0)
        mean = self.values.mean() + linalg.cho_solve(factor, self._centred) @ across
        return mean, np.sqrt(np.maximum(variance - explained, _JITTER))

    @property
    def _centred(self) -> np.ndarray:
        return self.values - self.values.mean()

    def _factor(self, kernel: np.ndarray) -> tuple[np.ndarray, bool]:
        return linalg.cho_factor(
            kernel + self.noise + _JITTER * kernel[0, 0] * np.eye(len(kernel)), lower=True
        )


def _matern(radius: np.ndarray) -> np.ndarray:
    return (1 + radius + radius**2 / 3) * np.exp(-radius)
