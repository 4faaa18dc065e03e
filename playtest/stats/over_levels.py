"""The gap between results on seen and unseen levels."""

import numpy as np

from .intervals import Estimate, difference_of, rate_difference


def gap_of(seen: np.ndarray, unseen: np.ndarray, levels: np.ndarray) -> Estimate:
    """The mean of `seen` less `unseen`, paired by seed, with an interval that counts levels, not episodes.

    A few levels may be easy or hard by luck, and playing them more often does not change that. So each level
    is one sample, and a single level has no interval.

    Args:
        seen: Each seed's score on a seen level, or as bools its success.
        unseen: The same on an unseen level.
        levels: Each seed's seen level.
    """
    places = np.unique(levels, return_inverse=True)[1]
    first, second = _by_level(seen, places), _by_level(unseen, places)
    if seen.dtype != bool or len(first) < 2:
        return difference_of(first, second)
    return rate_difference(first - second)


def _by_level(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """A number for each level, weighted by its episodes so that they have the mean of all the values."""
    counts, mean = np.bincount(places), values.mean()
    return mean + np.bincount(places, values - mean) / counts.mean()
