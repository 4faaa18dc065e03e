"""The interquartile mean over training runs, after Agarwal et al. (2021), with intervals for few runs."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import special

from .intervals import Estimate

_RESAMPLES = 2000
_LEVEL = 0.975  # At 0.95, three runs that are not normally spread are covered under 92% of the time.


def middle(values: Sequence[float] | np.ndarray) -> np.ndarray:
    """The places of the values that are left without the lowest and highest quarter, rounded down."""
    cut = len(values) // 4
    return np.argsort(values, kind="stable")[cut : len(values) - cut]


def iqm_of(runs: Sequence[Estimate], limits: tuple[float, float] = (-math.inf, math.inf)) -> Estimate:
    """The interquartile mean of two or more runs, with an interval for both training and evaluation.

    Args:
        runs: Each run's result, with its interval over the evaluation's seeds.
        limits: The least and the most that the result can be.
    """
    means = np.array([run.mean for run in runs])
    kept = [runs[place] for place in middle(means)]
    mean = float(np.mean([run.mean for run in kept]))
    # The runs play the same seeds, so their luck with them is taken to be shared, and not to average out.
    ends = [(run.low, run.high) for run in kept if run.low is not None and run.high is not None]
    played = (
        Estimate(mean, *np.mean(ends, axis=0).tolist())
        if len(ends) == len(kept)
        else Estimate(mean, None, None)
    )
    return _widened(played, _margin(means), limits)


def iqm_difference(
    first: Sequence[float],
    second: Sequence[float],
    played: Estimate,
    limits: tuple[float, float] = (-math.inf, math.inf),
) -> Estimate:
    """One group's interquartile mean less another's.

    Args:
        first: Each run's result in one group.
        second: The same in the other.
        played: The difference between the groups' `middle` runs, with its interval over the seeds.
        limits: The least and the most that the difference can be.
    """
    return _widened(played, math.hypot(_margin(np.array(first)), _margin(np.array(second))), limits)


def _margin(means: np.ndarray) -> float:
    """How far the interquartile mean may be off through the luck of training.

    The bootstrap's own percentiles are far too close with few runs: they never leave the range that was
    seen. So it gives only the standard error, and Student's t gives the width.
    """
    count, cut = len(means), len(means) // 4
    draws = np.sort(np.random.default_rng(0).choice(np.sort(means), (_RESAMPLES, count)), axis=1)
    error = float(draws[:, cut : count - cut].mean(axis=1).std()) * math.sqrt(count / (count - 1))
    return float(special.stdtrit(count - 1, (1 + _LEVEL) / 2)) * error


def _widened(played: Estimate, margin: float, limits: tuple[float, float]) -> Estimate:
    if played.low is None or played.high is None:
        return played
    down, up = math.hypot(played.mean - played.low, margin), math.hypot(played.high - played.mean, margin)
    return Estimate(played.mean, max(played.mean - down, limits[0]), min(played.mean + up, limits[1]))
