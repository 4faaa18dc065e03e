"""Plackett-Luce ratings from finishing orders, with profile likelihood intervals."""

import copy
import math

import numpy as np
from scipy import special

from .intervals import CONFIDENCE, Estimate

ELO = 400 / math.log(10)
_PRIOR = 0.5  # Wins and losses against an average player, which keep a perfect record's rating finite.
_INTERVAL_PRIOR = 0.25  # Weaker, so that an interval also holds the truth that a rating is pulled from.
_MADE_UP_SEEDS = 2  # Whose games all went the same way. Few upsets cannot show that games are independent.
_LUMPS = 0.8  # Standard errors added at a perfect record, since upsets come only in whole numbers.
_RIDGE = 1e-9  # Keeps the curvature invertible far out, where the likelihood is flat.
_TOLERANCE = 1e-6
_MOST_STEPS = 200


class _Likelihood:
    """The likelihood of log strengths, given finishing orders. Each picks the best of those left, in turn."""

    def __init__(self, orders: np.ndarray, counts: np.ndarray, players: int, prior: float) -> None:
        seated = np.eye(players)[orders]
        self.left = np.cumsum(seated[:, ::-1], axis=1)[:, :0:-1].reshape(-1, players)
        self.chosen = seated[:, :-1].sum(axis=1)
        self.weights = np.repeat(counts, orders.shape[1] - 1)
        self.wins, self.prior = counts @ self.chosen, prior

    def scaled(self, worth: float) -> "_Likelihood":
        """The same, with each game counting as `worth` games."""
        other = copy.copy(self)
        other.weights, other.wins = worth * self.weights, worth * self.wins
        return other

    def at(self, logs: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The log likelihood, its gradient, and the inverse of the observed information."""
        powers, beats_average = np.exp(logs), special.expit(logs)
        totals = self.left @ powers
        chances = self.left * powers / totals[:, None]
        expected, even = self.weights @ chances, beats_average * special.expit(-logs)
        log_likelihood = self.wins @ logs - self.weights @ np.log(totals) + self.prior * np.log(even).sum()
        gradient = self.wins - expected + self.prior * (1 - 2 * beats_average)
        information = (
            np.diag(expected + 2 * self.prior * even + _RIDGE) - (chances.T * self.weights) @ chances
        )
        return float(log_likelihood), gradient, np.linalg.inv(information)

    def residuals(self, logs: np.ndarray) -> np.ndarray:
        """For each order, how many more choices each player won than was expected."""
        chances = self.left * np.exp(logs)
        chances /= chances.sum(axis=1, keepdims=True)
        return self.chosen - chances.reshape(len(self.chosen), -1, len(logs)).sum(axis=1)

    def maximum(self, start: np.ndarray | None = None) -> np.ndarray:
        """The likeliest log strengths, by Newton's method."""
        logs = np.zeros(len(self.wins)) if start is None else start.copy()
        for _ in range(_MOST_STEPS):
            _, gradient, inverse = self.at(logs)
            step = inverse @ gradient
            logs += step / max(np.abs(step).max(), 1.0)
            if np.abs(step).max() < _TOLERANCE:
                break
        return logs

    def span(self, direction: np.ndarray, drop: float, start: np.ndarray) -> tuple[float, float]:
        """The least and most of `direction @ logs`, where the log likelihood is within `drop` of its peak."""
        logs = self.maximum(start)
        floor = self.at(logs)[0] - drop
        return -self._furthest(logs, -direction, floor), self._furthest(logs, direction, floor)

    def _furthest(self, logs: np.ndarray, direction: np.ndarray, floor: float) -> float:
        """Each step solves for the quadratic that fits where it stands (Venzon and Moolgavkar)."""
        for _ in range(_MOST_STEPS):
            log_likelihood, gradient, inverse = self.at(logs)
            room = max(2 * (log_likelihood - floor) + gradient @ inverse @ gradient, 0.0)
            step = inverse @ (gradient + direction * math.sqrt(room / (direction @ inverse @ direction)))
            logs = logs + step / max(np.abs(step).max(), 1.0)
            if np.abs(step).max() < math.sqrt(_TOLERANCE):
                break
        return float(direction @ logs)


def strengths(orders: np.ndarray, counts: np.ndarray, players: int, prior: float = _PRIOR) -> np.ndarray:
    """Log strengths with mean 0. A row of `orders` has players, best first, and came `counts` times."""
    logs = _Likelihood(orders, counts, players, prior).maximum()
    return logs - logs.mean()


def ratings(players: np.ndarray, scores: np.ndarray, seeds: np.ndarray) -> list[Estimate]:
    """Each player's rating on Elo's scale, from who sat where and what they scored.

    Each game counts half with its ties broken by lot, and half with them the other way round. Games on one
    seed share a map, so the intervals allow for how alike they turn out.
    """
    rng, count = np.random.default_rng(0), int(players.max()) + 1
    lots = rng.random(scores.shape)
    places = np.concatenate([np.lexsort((lots, -scores)), np.lexsort((-lots, -scores))])
    finishes = np.take_along_axis(np.tile(players, (2, 1)), places, axis=1)
    orders, order_of, halves = np.unique(finishes, axis=0, return_inverse=True, return_counts=True)
    distinct, seed_of = np.unique(seeds, return_inverse=True)

    likelihood = _Likelihood(orders, halves / 2, count, _INTERVAL_PRIOR)
    logs = likelihood.maximum()
    inverse = likelihood.at(logs)[2]
    residuals = np.zeros((len(distinct), count))
    np.add.at(residuals, np.tile(seed_of, 2), likelihood.residuals(logs)[order_of.ravel()] / 2)

    found, games_a_seed = [], len(seeds) / len(distinct)
    for player, rating in enumerate((ELO * strengths(orders, halves / 2, count)).tolist()):
        over_mean = np.eye(count)[player] - 1 / count
        variance, influences = over_mean @ inverse @ over_mean, residuals @ inverse @ over_mean
        evidence = 1 / (variance * games_a_seed)  # About the number of seeds with a close result.
        # How many games are worth one that is independent. At worst, it is all those of a seed.
        alike = (evidence * (influences @ influences) / variance + _MADE_UP_SEEDS * games_a_seed) / (
            evidence + _MADE_UP_SEEDS
        )
        played = len(np.unique(seed_of[(players == player).any(axis=1)]))
        errors = special.stdtrit(max(played - 1, 1), (1 + CONFIDENCE) / 2) + _LUMPS / math.sqrt(1 + evidence)
        low, high = likelihood.scaled(1 / alike).span(over_mean, errors**2 / 2, logs)
        found.append(Estimate(rating, min(ELO * low, rating), max(ELO * high, rating)))
    return found
