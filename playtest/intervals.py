"""Estimates with 95% intervals."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    """`low` and `high` are None when one sample gives no interval."""

    mean: float
    low: float | None
    high: float | None

    def above(self, value: float) -> bool:
        """Is the whole interval above it?"""
        return self.low is not None and self.low > value

    def below(self, value: float) -> bool:
        return self.high is not None and self.high < value

    def text(self, form: str) -> str:
        interval = "" if self.low is None else f" [{self.low:{form}}, {self.high:{form}}]"
        return f"{self.mean:{form}}{interval}"


def shared(tests: int) -> float:
    """The confidence at which `tests` intervals all hold together 95% of the time (Bonferroni)."""
    return 1 - (1 - CONFIDENCE) / max(tests, 1)


def percentiles(estimate: float, resampled: np.ndarray) -> Estimate:
    """A bootstrap interval."""
    low, high = np.quantile(resampled, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return Estimate(float(estimate), float(min(low, estimate)), float(max(high, estimate)))


def mean_of(values: np.ndarray, confidence: float = CONFIDENCE) -> Estimate:
    """Student's t interval."""
    count, mean = len(values), float(np.mean(values))
    if count < 2:
        return Estimate(mean, None, None)
    margin = float(
        special.stdtrit(count - 1, (1 + confidence) / 2) * np.std(values, ddof=1) / math.sqrt(count)
    )
    return Estimate(mean, mean - margin, mean + margin)


def rate_of(outcomes: np.ndarray, confidence: float = CONFIDENCE) -> Estimate:
    """Wilson's interval, which stays honest at rates near 0 and 1."""
    return _wilson(float(np.mean(outcomes)), len(outcomes), confidence)


def _wilson(rate: float, count: float, confidence: float) -> Estimate:
    z = float(special.ndtri((1 + confidence) / 2))
    centre = (rate + z * z / (2 * count)) / (1 + z * z / count)
    margin = z * math.sqrt(rate * (1 - rate) / count + (z / (2 * count)) ** 2) / (1 + z * z / count)
    return Estimate(rate, min(max(centre - margin, 0.0), rate), max(min(centre + margin, 1.0), rate))


def share_of(shares: np.ndarray, confidence: float = CONFIDENCE) -> Estimate:
    """For one number from 0 to 1 a seed, such as its share of wins over the seats.

    This is Wilson's interval for as many yes-or-no trials as would give the same standard error.
    """
    rate, spread = float(np.mean(shares)), float(np.var(shares))
    worth = rate * (1 - rate) / spread if spread > 0 else 1.0
    return _wilson(rate, len(shares) * max(worth, 1.0), confidence)


def rate_difference(differences: np.ndarray, confidence: float = CONFIDENCE) -> Estimate:
    """For paired rates. One made-up pair each way (Bonett and Price) keeps it honest when few differ."""
    padded = np.append(differences, [-1.0, 1.0])
    centre, mean = float(padded.mean()), float(np.mean(differences))
    margin = float(special.ndtri((1 + confidence) / 2) * padded.std() / math.sqrt(len(padded)))
    return Estimate(mean, min(max(centre - margin, -1.0), mean), max(min(centre + margin, 1.0), mean))
