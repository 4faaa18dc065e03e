"""Estimates with 95% intervals. docs/explanation/intervals.md gives the methods, and what they assume."""

import math
import re
from dataclasses import dataclass

import numpy as np
from scipy import special

CONFIDENCE = 0.95
_LARGE_SAMPLE = 1000  # Seeds. So many have met every outcome that is not very rare.
_LEAST_DOUBT = 0.02
_MOST_EXTRA_DIGITS = 4


@dataclass(frozen=True)
class Estimate:
    """A mean with its confidence interval. `low` and `high` are `None` if there is none, as for one seed."""

    mean: float
    low: float | None
    high: float | None

    def above(self, value: float) -> bool:
        """Whether the whole interval is above the value."""
        return self.low is not None and self.low > value

    def below(self, value: float) -> bool:
        """Whether the whole interval is below the value."""
        return self.high is not None and self.high < value

    def __neg__(self) -> "Estimate":
        low, high = (None if end is None else 0 - end for end in (self.high, self.low))
        return Estimate(0 - self.mean, low, high)

    def text(self, form: str) -> str:
        """`mean [low, high]` in a format such as `+.3f`, with more digits if the ends would read the same."""
        if self.low is None or self.high is None:
            return f"{self.mean:{form}}"
        for _ in range(_MOST_EXTRA_DIGITS):
            if self.low == self.high or _shown(self.low, form) != _shown(self.high, form):
                break
            form = re.sub(r"(?<=\.)\d+", lambda digits: str(int(digits[0]) + 1), form)
        return f"{self.mean:{form}} [{self.low:{form}}, {self.high:{form}}]"


def _shown(value: float, form: str) -> float:
    return float(f"{value:{form}}".rstrip("%").replace(",", ""))


def bonferroni(tests: int) -> float:
    """The confidence at which `tests` intervals all hold together 95% of the time (Bonferroni)."""
    return 1 - (1 - CONFIDENCE) / max(tests, 1)


def mean_of(values: np.ndarray, confidence: float = CONFIDENCE) -> Estimate:
    """The mean of one number a seed, allowing for skew and for a rare outcome that the seeds missed."""
    values = np.asarray(values, float)
    reach = reach_of(values)
    return _mean(values, float(values.max()) - reach, float(values.min()) + reach, confidence)


def difference_of(first: np.ndarray, second: np.ndarray, confidence: float = CONFIDENCE) -> Estimate:
    """The mean of `first` less `second`, paired by seed. Either may have missed a rare outcome."""
    differences = np.subtract(first, second, dtype=float)
    reach, mean = reach_of(np.concatenate([first, second], dtype=float)), float(differences.mean())
    return _mean(differences, max(mean, 0) - reach, min(mean, 0) + reach, confidence)


def reach_of(values: np.ndarray) -> float:
    """How far apart two outcomes may be: as far as was seen, or all of a value lost, or one whole point."""
    return float(max(np.ptp(values), np.abs(values).max(), 1.0))


def doubt(seeds: int) -> float:
    """The weight of outcomes that were not seen, which falls from 1 as the sample grows."""
    return max(1 - seeds / _LARGE_SAMPLE, _LEAST_DOUBT)


def _mean(values: np.ndarray, least: float, most: float, confidence: float) -> Estimate:
    mean, weight = float(values.mean()), doubt(len(values))
    if len(values) < 2:
        return Estimate(mean, None, None)
    down, up = margins(values, weight * (mean - least), weight * (most - mean), confidence)
    return Estimate(mean, mean - down, mean + up)


def margins(values: np.ndarray, below: float, above: float, confidence: float) -> tuple[float, float]:
    """How far a mean's interval goes down and up, if outcomes may lie so far `below` and `above` the mean.

    Were the true mean further out by m, because outcomes at a distance d are more common than they seemed,
    the variance would be larger by about m * d. As in Wilson's interval, each end is judged by the variance
    that would hold there. With no such outcomes and no skew, this is Student's interval.
    """
    count, deviations = len(values), values - values.mean()
    variance = float(deviations @ deviations) / (count - 1)
    student = float(special.stdtrit(count - 1, (1 + confidence) / 2)) * math.sqrt(variance / count)
    # The distance that shifts an end about as far as the Cornish-Fisher correction for skew does.
    tail = 2 / 3 * float(np.mean(deviations**3)) / variance if variance else 0.0
    missed = -math.log((1 - confidence) / 2) / count  # The highest rate of an outcome that was never seen.
    down, up = missed * max(below, -tail) / 2, missed * max(above, tail) / 2
    return down + math.hypot(down, student), up + math.hypot(up, student)


def rate_of(outcomes: np.ndarray, confidence: float = CONFIDENCE) -> Estimate:
    """The rate of yes-or-no outcomes, with Clopper and Pearson's interval, which covers at every rate."""
    return _binomial(float(np.mean(outcomes)), len(outcomes), confidence)


def share_of(shares: np.ndarray, confidence: float = CONFIDENCE) -> Estimate:
    """The mean of one number from 0 to 1 a seed, such as its share of wins over the seats.

    The interval is that of as many yes-or-no trials as would give the same standard error. About two
    made-up seeds at 0 and two at 1 keep a few shares that happen to agree from counting as many trials.
    """
    centre, variance, _ = _padded(shares, (0.0, 1.0), _z(confidence) ** 2 / 2)
    return _binomial(float(np.mean(shares)), len(shares) * centre * (1 - centre) / variance, confidence)


def weighted_rate(shares: np.ndarray, weights: np.ndarray, confidence: float = CONFIDENCE) -> Estimate:
    """The weighted mean of one share a seed. The interval is that of Kish's effective number of trials."""
    trials = float(weights.sum() ** 2 / (weights @ weights))
    return _binomial(float(np.average(shares, weights=weights)), trials, confidence)


def rate_difference(differences: np.ndarray, confidence: float = CONFIDENCE) -> Estimate:
    """The mean difference of paired rates. Made-up pairs each way (after Bonett and Price) widen it."""
    mean, z = float(np.mean(differences)), _z(confidence)
    centre, variance, count = _padded(differences, (-1.0, 1.0), z * z / 3)
    margin = z * math.sqrt(variance / count)
    return Estimate(mean, min(max(centre - margin, -1.0), mean), max(min(centre + margin, 1.0), mean))


def _binomial(rate: float, trials: float, confidence: float) -> Estimate:
    yes, no, tail = rate * trials, (1 - rate) * trials, (1 - confidence) / 2
    low = float(special.betaincinv(yes, no + 1, tail)) if yes > 0 else 0.0
    high = float(special.betaincinv(yes + 1, no, 1 - tail)) if no > 0 else 1.0
    return Estimate(rate, low, high)


def _padded(values: np.ndarray, ends: tuple[float, float], weight: float) -> tuple[float, float, float]:
    """The mean, variance and count, with `weight` made-up seeds at each end."""
    padded, weights = np.append(values, ends), np.append(np.ones(len(values)), [weight, weight])
    count = float(weights.sum())
    centre = float(weights @ padded) / count
    return centre, float(weights @ (padded - centre) ** 2) / count, count


def _z(confidence: float) -> float:
    return float(special.ndtri((1 + confidence) / 2))
