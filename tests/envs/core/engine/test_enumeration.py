"""Every way that a function's chance can fall, with its probability."""

from collections import Counter

import pytest

from freebooter.envs import core
from freebooter.envs.core import Stream, between, draw, happens, rule, scratch, uniform
from freebooter.envs.core.engine.enumeration import Enumerator, NotEnumerable


def distribution(function):
    result, found = [None], Counter()

    def run():
        result[0] = function(scratch(Stream))

    rule(function)
    for probability in Enumerator(run).outcomes(tuple):
        found[result[0]] += probability
    return found


def weighted(dice):
    left = uniform(dice) * 10
    for place, weight in enumerate((1, 0, 6, 3)):
        left -= weight
        if left < 0:
            return place


@pytest.mark.parametrize(
    ("function", "wanted"),
    [
        (lambda dice: between(dice, 1, 2) + core.between(dice, 1, 2), {2: 0.25, 3: 0.5, 4: 0.25}),
        (lambda dice: happens(dice, 0.3) and happens(dice, 0.5), {True: 0.15, False: 0.85}),
        (lambda dice: (happens(dice, 0.0), happens(dice, 1.0)), {(False, True): 1}),
        (lambda dice: 0.2 <= 1 - uniform(dice) < 0.9, {True: 0.7, False: 0.3}),
        (weighted, {0: 0.1, 2: 0.6, 3: 0.3}),
    ],
)
def test_outcomes_have_their_exact_probabilities(function, wanted):
    assert distribution(function) == pytest.approx(wanted)


@pytest.mark.parametrize(
    "function",
    [
        lambda dice: draw(dice) % 2,
        lambda dice: float(uniform(dice)),
        lambda dice: uniform(dice) < uniform(dice),
        lambda dice: between(dice, 0, 10**9),
        lambda dice: [happens(dice, 0.5) for _ in range(60)],
    ],
)
def test_what_cannot_be_listed_is_refused(function):
    with pytest.raises(NotEnumerable):
        distribution(function)
