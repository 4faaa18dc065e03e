"""Ways of drawing by chance that many rules share."""

import math

from ...core import Array, Stream, rule, uniform


@rule
def round_by_chance(dice: Stream, amount: float) -> int:
    """Round so that the mean is kept: 2.3 is 3 three times in ten. A whole number draws nothing."""
    whole = math.floor(amount)
    return whole + 1 if amount > whole and uniform(dice) < amount - whole else whole


@rule
def weighted_index(dice: Stream, weights: Array[float]) -> int:
    """Draw an index, each as likely as its weight. At least one weight must be above 0."""
    return weighted_index_from(dice, weights, 0)


@rule
def weighted_index_from(dice: Stream, weights: Array[float], first: int) -> int:
    """Draw an index from `first` up, each as likely as its weight."""
    total, last = 0.0, first
    for index in range(first, len(weights)):
        total += weights[index]
        last = index if weights[index] > 0 else last
    left = uniform(dice) * total
    for index in range(first, last):
        left -= weights[index]
        if left < 0:
            return index
    return last
