"""Two ways of drawing that many rules share."""

import math

from ..core import Array, Stream, rule, uniform


@rule
def round_by_chance(dice: Stream, amount: float) -> int:
    """2.3 is 3 three times in ten, and otherwise 2. A whole number draws nothing."""
    whole = math.floor(amount)
    return whole + 1 if amount > whole and uniform(dice) < amount - whole else whole


@rule
def weighted(dice: Stream, weights: Array[float]) -> int:
    """An index, as likely as its weight. At least one weight is above 0."""
    total, last = 0.0, 0
    for index in range(len(weights)):
        total += weights[index]
        last = index if weights[index] > 0 else last
    left = uniform(dice) * total
    for index in range(last):
        left -= weights[index]
        if left < 0:
            return index
    return last
