"""Plackett-Luce ratings from finishing orders, with bootstrap intervals."""

import math

import numpy as np

from .intervals import Estimate, percentiles

ELO = 400 / math.log(10)
RESAMPLES = 200
_PRIOR = 0.5  # Wins and losses against an average player, which keep a perfect record's rating finite.
_TOLERANCE = 1e-6


def strengths(orders: np.ndarray, counts: np.ndarray, players: int, prior: float = _PRIOR) -> np.ndarray:
    """Log strengths with mean 0. Each row of `orders` lists players, best first, and happened `counts` times.

    An order is a series of choices of the best of those left. Newton's method fits them in a few steps.
    """
    seated = np.eye(players)[orders]
    left = np.cumsum(seated[:, ::-1], axis=1)[:, :0:-1].reshape(-1, players)
    weights = np.repeat(counts, orders.shape[1] - 1)
    wins, logs = weights @ seated[:, :-1].reshape(-1, players), np.zeros(players)
    for _ in range(200):
        chances = left * np.exp(logs)
        chances /= chances.sum(axis=1, keepdims=True)
        expected, beats_average = weights @ chances, 1 / (1 + np.exp(-logs))
        slope = wins - expected + prior * (1 - 2 * beats_average)
        curve = (
            np.diag(expected + 2 * prior * beats_average * (1 - beats_average))
            - (chances.T * weights) @ chances
        )
        step = np.linalg.solve(curve, slope)
        logs += step / max(np.abs(step).max(), 1.0)
        if np.abs(step).max() < _TOLERANCE:
            break
    return logs - logs.mean()


def ratings(players: np.ndarray, scores: np.ndarray, seeds: np.ndarray) -> list[Estimate]:
    """On Elo's scale, from who sat where and what they scored.

    Each game counts half with its ties broken by lot, and half with them the other way round.
    Games on one seed are resampled together, since they share a map.
    """
    rng, count = np.random.default_rng(0), int(players.max()) + 1
    lots = rng.random(scores.shape)
    places = np.concatenate([np.lexsort((lots, -scores)), np.lexsort((-lots, -scores))])
    players, seeds = np.tile(players, (2, 1)), np.tile(seeds, 2)
    orders, order_of = np.unique(np.take_along_axis(players, places, axis=1), axis=0, return_inverse=True)
    distinct, seed_of = np.unique(seeds, return_inverse=True)

    def fit(times_drawn: np.ndarray) -> np.ndarray:
        return ELO * strengths(
            orders, np.bincount(order_of.ravel(), times_drawn[seed_of] / 2, len(orders)), count
        )

    even = np.full(len(distinct), 1 / len(distinct))
    resampled = np.array([fit(rng.multinomial(len(distinct), even)) for _ in range(RESAMPLES)])
    return [
        percentiles(rating, resampled[:, player]) for player, rating in enumerate(fit(np.ones(len(even))))
    ]
