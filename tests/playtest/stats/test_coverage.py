"""Every kind of interval covers the truth at 10, 30 and 100 seeds, and none has zero width.

`pytest -s` prints the coverage of each case.
"""

import itertools

import numpy as np
import pytest
from scipy import special, stats

from freebooter.envs.core import load_game
from freebooter.playtest.analysis.luck import SOURCES, variance_shares
from freebooter.playtest.running.workers import Match, Workers
from freebooter.playtest.stats.intervals import (
    Estimate,
    difference_of,
    mean_of,
    rate_difference,
    rate_of,
    share_of,
)
from freebooter.playtest.stats.metrics import Sample
from freebooter.playtest.stats.ratings import ELO, ratings

pytestmark = pytest.mark.slow

LEAST = 0.92
POPULATION = 20_000
small_samples = pytest.mark.parametrize("seeds", [10, 30, 100])


def ends(estimates):
    low, high = np.array([(one.low, one.high) for one in estimates], float).T
    assert (high - low > 1e-6).all()
    return low, high


def coverage(estimates, truth):
    low, high = ends(estimates)
    return np.mean((low <= truth) & (truth <= high))


def check(found):
    print({name: round(float(share), 3) for name, share in found.items()})
    assert {name: share for name, share in found.items() if share < LEAST} == {}


def exact_coverage(interval, seeds, outcomes, odds):
    """The least coverage over the rows of `odds`, summed over every sample of three outcomes."""
    counts = np.array([(a, b, seeds - a - b) for a in range(seeds + 1) for b in range(seeds + 1 - a)])
    low, high = ends([interval(np.repeat(outcomes, row)) for row in counts])
    ways = special.gammaln(seeds + 1) - special.gammaln(counts + 1).sum(axis=1)
    chances, truths = np.exp(ways + np.log(odds + 1e-300) @ counts.T), (odds @ outcomes)[:, None]
    return (chances * ((low <= truths + 1e-12) & (truths - 1e-12 <= high))).sum(axis=1).min()


def three_way_odds():
    steps = [0, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5]
    rows = [(a, b, 1 - a - b) for a, b in itertools.product(steps, steps) if a + b]
    return np.concatenate([np.roll(rows, turn, axis=1) for turn in range(3)])


@small_samples
@pytest.mark.parametrize("interval", [rate_of, share_of])
def test_a_rate_is_covered_at_every_true_rate(interval, seeds):
    wins, rates = np.arange(seeds + 1), np.linspace(0.001, 0.999, 999)[:, None]
    low, high = ends([interval(np.arange(seeds) < won) for won in wins])
    covered = (stats.binom.pmf(wins, seeds, rates) * ((low <= rates) & (rates <= high))).sum(axis=1)
    check({"worst": covered.min()})
    assert covered.min() >= 0.95


@small_samples
@pytest.mark.parametrize(
    ("interval", "outcomes"),
    [
        (share_of, (0.2, 0.3, 1)),
        (share_of, (0, 0.5, 1)),
        (share_of, (0, 0.9, 1)),
        (rate_difference, (-1, 0, 1)),
        (rate_difference, (-1, 0.2, 0.4)),
    ],
)
def test_shares_and_paired_rates_are_covered_at_all_odds(interval, outcomes, seeds):
    check({"worst": exact_coverage(interval, seeds, np.array(outcomes, float), three_way_odds())})


def test_equal_shares_are_as_uncertain_whether_or_not_they_round():
    third, quarter = share_of(np.full(10, 1 / 3)), share_of(np.full(10, 1 / 4))
    assert third.high - third.low == pytest.approx(quarter.high - quarter.low, rel=0.1)
    assert third.high > 0.5  # One seed in four could be a clear win, and ten miss that 6% of the time.


def populations():
    rng = np.random.default_rng(0)
    noise, luck = rng.normal(size=POPULATION), rng.random(POPULATION)
    return {
        "normal": noise,
        "exponential": 50 * rng.exponential(size=POPULATION),
        "lognormal": np.exp(noise),
        "small counts": rng.poisson(0.1, POPULATION),
        "rare prize": 0.05 + 0.02 * noise + (luck < 0.02),
        "one score, or rarely none": 100.0 * (luck < 0.98),
        **{
            f"wins {rate}": np.where(luck < rate, 1.7, -0.6) + 0.05 * noise
            for rate in (0.5, 0.8, 0.9, 0.97, 0.99)
        },
    }


def subsampled(interval, seeds, *columns):
    truth = columns[0].mean() - sum(other.mean() for other in columns[1:])
    draws = np.random.default_rng(1).integers(len(columns[0]), size=(500, seeds))
    return coverage([interval(*(column[rows] for column in columns)) for rows in draws], truth)


@small_samples
def test_means_are_covered(seeds):
    check({name: subsampled(mean_of, seeds, values) for name, values in populations().items()})


@small_samples
def test_differences_that_are_nearly_always_zero_are_covered(seeds):
    rng = np.random.default_rng(0)
    usual, luck = rng.normal(30, 1, POPULATION), rng.random(POPULATION)

    def minus(first, second):
        return Sample(first).minus(Sample(second))

    check(
        {rate: subsampled(minus, seeds, usual * (luck > rate), usual) for rate in (0, 0.01, 0.03, 0.1, 0.2)}
    )


@pytest.fixture(scope="module")
def sailing_scores():
    game, names = load_game("sailing"), ("house", "novice", "random")
    seeds = 5_000_000 + np.arange(5000)
    with Workers(1, None, None) as workers:
        played = workers.play([Match(game, game.configure(None), [name], seeds) for name in names])
    return {name: results.scores[:, 0] for name, results in zip(names, played, strict=True)}


@small_samples
def test_real_scores_are_covered(sailing_scores, seeds):
    found = {name: subsampled(mean_of, seeds, scores) for name, scores in sailing_scores.items()}
    for first, second in itertools.combinations(sailing_scores, 2):
        found[first, second] = subsampled(difference_of, seeds, sailing_scores[first], sailing_scores[second])
    check(found)


@pytest.mark.parametrize("seeds", [2, 10, 100_000])
@pytest.mark.parametrize("value", [0, 1 / 3, -250])
def test_identical_values_leave_doubt_on_both_sides(value, seeds):
    values = np.full(seeds, value)
    assert mean_of(values).low < value < mean_of(values).high
    assert difference_of(values, values).low < 0 < difference_of(values, values).high


@pytest.mark.parametrize(
    "name", ["normal", "exponential", "lognormal", "small counts", "wins 0.5", "wins 0.99"]
)
def test_a_large_sample_is_nearly_as_narrow_as_students_interval(name):
    values = populations()[name][:1000]
    found, (low, high) = mean_of(values), stats.ttest_1samp(values, 0).confidence_interval()
    assert 1 <= (found.high - found.low) / (high - low) <= 1.15


def test_a_narrow_interval_is_printed_with_enough_digits_to_have_a_width():
    assert Estimate(0, -0.0002, 0.0002).text("+.3f") == "+0.0000 [-0.0002, +0.0002]"
    assert Estimate(0.001, 0, 0.003).text(".0%") == "0.1% [0.0%, 0.3%]"
    assert Estimate(0.5, 0.4, 0.6).text(".0%") == "50% [40%, 60%]"


def tournament_of(rng, truth, seats, seeds, alike):
    """A seed has as many games as seats. `alike` is the chance that they all repeat the first."""
    tables = np.array(list(itertools.combinations(range(len(truth)), seats)))
    players = np.repeat(tables, seeds * seats, axis=0).reshape(-1, seats, seats)
    luck = rng.gumbel(size=players.shape)
    luck = np.where(rng.random((len(luck), 1, 1)) < alike, luck[:, :1], luck)
    scores = truth[players] + luck
    return players.reshape(-1, seats), scores.reshape(-1, seats), np.repeat(np.arange(len(luck)), seats)


@small_samples
def test_the_ratings_of_a_pair_are_covered_at_every_true_rate(seeds):
    """Exactly, in the worst case: both games on a seed go the same way."""
    wins, rates = np.arange(seeds + 1), np.linspace(0.5, 0.99, 99)[:, None]
    players, seed_of = np.tile([0, 1], (2 * seeds, 1)), np.repeat(np.arange(seeds), 2)
    low, high = ends([ratings(players, np.eye(2)[1 * (seed_of >= won)], seed_of)[0] for won in wins])
    truths = ELO * special.logit(rates) / 2
    covered = (stats.binom.pmf(wins, seeds, rates) * ((low <= truths) & (truths <= high))).sum(axis=1)
    check({"worst": covered.min()})


@pytest.mark.parametrize(
    ("players", "seats", "rate", "alike", "seeds"),
    [
        (3, 2, 0.99, 0, 10),
        (4, 4, 0.9, 1, 10),
        (4, 3, 0.99, 0.5, 30),
        (3, 3, 0.6, 0.5, 100),
        (8, 8, 0.7, 1, 10),
    ],
)
def test_ratings_are_covered_at_larger_tables(players, seats, rate, alike, seeds):
    """Each player beats the next at `rate`."""
    rng, truth = np.random.default_rng(0), special.logit(rate) * (np.arange(players) - (players - 1) / 2)
    found = [ratings(*tournament_of(rng, truth, seats, seeds, alike)) for _ in range(240 // players)]
    check({"all": coverage(itertools.chain(*found), np.tile(ELO * truth, len(found)))})


def test_a_perfect_record_has_a_wide_interval_that_still_shows_the_winner():
    best, worst = ratings(np.tile([0, 1], (100, 1)), np.tile([1.0, 0.0], (100, 1)), np.arange(100))
    assert 0 < best.low < ELO * special.logit(0.975) / 2  # Such a player wins 100 running 8% of the time.
    assert best.high > ELO * special.logit(0.9999) / 2
    assert (worst.low, worst.high) == pytest.approx((-best.high, -best.low), abs=0.1)


def luck_tables():
    """Scores by agent, seat, map and repeat, with the true variances of skill, seat, map and dice."""
    rng, maps, sides = np.random.default_rng(0), 20_000, np.array([-1, 1])
    agent, seat = sides[:, None, None, None], sides[None, :, None, None]
    by_map, dice = rng.normal(size=(1, 1, maps, 1)), rng.normal(size=(2, 2, maps, 3))
    yield "even", agent + seat + by_map + dice, (1, 1, 1, 1)
    yield "dice alone", dice, (0, 0, 0, 1)
    yield "nearly all skill", 20 * agent + by_map + dice, (400, 0, 1, 1)
    for rate in (0.9, 0.99):
        small, loss = 1.7 + 0.05 * (agent + by_map + dice), 2.3**2 * rate * (1 - rate)
        lost = rng.random(dice.shape) > rate
        yield f"dice win {rate}", small - 2.3 * lost, (0.0025, 0, 0.0025, 0.0025 + loss)
        yield f"maps win {rate}", small - 2.3 * lost[:1, :1, :, :1], (0.0025, 0, 0.0025 + loss, 0.0025)


@small_samples
def test_shares_of_variance_are_covered(seeds):
    rng, found = np.random.default_rng(1), {}
    for name, scores, parts in luck_tables():
        shares = [
            variance_shares(scores[:, :, rng.integers(scores.shape[2], size=seeds)]) for _ in range(200)
        ]
        found[name] = min(
            coverage([one[source] for one in shares], part / sum(parts))
            for source, part in zip(SOURCES, parts, strict=True)
        )
    check(found)


def test_scores_that_never_vary_leave_the_shares_open_unless_the_design_fixes_them():
    shares = variance_shares(np.ones((1, 1, 10, 3)))
    assert [shares[source].high for source in SOURCES] == [None, None, 1, 1]
