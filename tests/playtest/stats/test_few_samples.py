"""Coverage of the intervals over training runs and over levels. `pytest -s` prints each case."""

import numpy as np
import pytest
from scipy.stats import trim_mean

from freebooter.playtest.stats.intervals import Estimate, difference_of, mean_of
from freebooter.playtest.stats.over_levels import gap_of
from freebooter.playtest.stats.over_runs import iqm_difference, iqm_of, middle

TRIALS, SEEDS = 400, 1000
POPULATIONS = {
    "normal": lambda rng, size: rng.normal(1, 0.3, size),
    "uniform": lambda rng, size: rng.uniform(0, 2, size),
    "skewed": lambda rng, size: 2 - rng.exponential(0.4, size),
    "heavy tails": lambda rng, size: 1 + 0.2 * rng.standard_t(3, size),
    "a fifth fail": lambda rng, size: rng.normal(1.5, 0.1, size) * (rng.random(size) > 0.2),
    "all alike": lambda rng, size: np.ones(size),
}


def assert_covers(case, estimates, truth):
    share = np.mean([one.low <= truth <= one.high for one in estimates])
    print(f"{case}: {share:.1%}")
    assert share >= 0.92
    assert all(one.low < one.mean < one.high for one in estimates)


@pytest.mark.slow
@pytest.mark.parametrize("runs", [3, 5, 10])
@pytest.mark.parametrize("name", POPULATIONS)
def test_the_interquartile_mean_and_its_differences_cover(name, runs):
    rng, draw = np.random.default_rng(runs), POPULATIONS[name]
    singles, differences = [], []
    for _ in range(TRIALS):
        luck = rng.normal(0, 0.3, SEEDS)  # Of the evaluation's seeds, which all runs share.
        first, second = (
            draw(rng, runs)[:, None] + luck + rng.uniform(-0.2, 0.2, (runs, SEEDS)) for _ in range(2)
        )
        singles.append(iqm_of([mean_of(run) for run in first]))
        means = first.mean(axis=1), second.mean(axis=1)
        played = difference_of(first[middle(means[0])].mean(axis=0), second[middle(means[1])].mean(axis=0))
        differences.append(iqm_difference(*means, played))
    assert_covers(f"{runs} runs, {name}", singles, trim_mean(draw(rng, 10**6), 0.25))
    assert_covers(f"{runs} runs, {name}, difference", differences, 0)


@pytest.mark.parametrize("runs", range(2, 13))
def test_the_interquartile_mean_is_scipys_in_any_order(runs):
    own = [Estimate(mean, mean - 0.1, mean + 0.1) for mean in np.random.default_rng(0).normal(size=runs)]
    assert iqm_of(own).mean == pytest.approx(trim_mean([one.mean for one in own], 0.25))
    assert iqm_of(own) == iqm_of(own[::-1])


def test_ten_runs_give_an_interval_not_much_wider_than_students():
    rng = np.random.default_rng(0)
    found = [iqm_of([Estimate(mean, mean, mean) for mean in rng.normal(size=10)]) for _ in range(100)]
    assert np.mean([one.high - one.mean for one in found]) < 1.5 * 2.26 / np.sqrt(10)


@pytest.mark.slow
@pytest.mark.parametrize("levels", [2, 3, 10, 200])
@pytest.mark.parametrize("name", [*POPULATIONS, "success"])
def test_the_gap_covers_however_few_the_levels(name, levels):
    """Seen and unseen levels come from one population, so any gap is the luck of the set."""
    rng, gaps = np.random.default_rng(levels), []
    draw = POPULATIONS.get(name, lambda rng, size: rng.random(size) < 0.8)
    for _ in range(TRIALS):
        drawn = rng.integers(levels, size=SEEDS)
        seen, unseen = draw(rng, levels)[drawn], draw(rng, SEEDS)
        gaps.append(gap_of(seen, unseen, drawn))
        assert gaps[-1].mean == pytest.approx(seen.mean() - unseen.mean())
    share = np.mean([gap.low <= 0 <= gap.high for gap in gaps])
    print(f"{levels} levels, {name}: {share:.1%}")
    assert share >= 0.92


def test_ten_levels_show_a_large_gap_and_one_level_has_no_interval():
    unseen, levels = np.arange(1000) % 3 == 0, np.arange(1000) % 10
    for kind in (bool, float):
        assert gap_of(np.ones(1000, kind), unseen.astype(kind), levels).above(0)
        assert gap_of(np.ones(1000, kind), unseen.astype(kind), levels * 0).low is None
