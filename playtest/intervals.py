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

    def text(self, form: str) -> str:
        interval = "" if self.low is None else f" [{self.low:{form}}, {self.high:{form}}]"
        return f"{self.mean:{form}}{interval}"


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
    count, rate, z = len(outcomes), float(np.mean(outcomes)), float(special.ndtri((1 + confidence) / 2))
    centre = (rate + z * z / (2 * count)) / (1 + z * z / count)
    margin = z * math.sqrt(rate * (1 - rate) / count + (z / (2 * count)) ** 2) / (1 + z * z / count)
    return Estimate(rate, min(max(centre - margin, 0.0), rate), max(min(centre + margin, 1.0), rate))
