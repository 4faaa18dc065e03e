"""The search, on made-up metrics whose smallest answer is known."""

import numpy as np
import pytest

from freebooter.envs.core.chance import FAMILY
from freebooter.playtest.tuning.lab import Clock
from freebooter.playtest.tuning.regression import Regression
from freebooter.playtest.tuning.space import Knob
from freebooter.playtest.tuning.targets import Target
from support.landscapes import search_of

pytestmark = pytest.mark.slow

KNOBS = [Knob("hull", 15, 5, 40, True), Knob("odds", 1.0, 0.2, 2.0, False)]


def linear(hull, odds):
    return hull / 40, hull / 40 + odds / 100, odds / 2


def fresh(lab):
    return [one for one in lab.measured if one.offset >= FAMILY]


def test_only_the_setting_that_is_needed_moves_and_no_further_than_the_margin_asks():
    search, lab = search_of(linear, KNOBS, [Target("x", 0.6), Target("y", 0), Target("z", 0.1)])
    assert search.winner.candidate in [(25, 1.0), (26, 1.0)]  # 24 is right on the bound.
    assert search.is_finished
    earlier = lab.measured[: lab.measured.index(search.winner)]
    assert search.winner.offset not in {one.offset for one in earlier}


@pytest.mark.parametrize("seed", range(2))
def test_narrow_targets_on_settings_that_interact_truly_hold(seed):
    def truth(hull, odds):
        return np.tanh(hull * odds / 30), np.tanh(hull / odds / 40)

    targets = [
        Target(name, true - 0.03, true + 0.03) for name, true in zip("xy", truth(28, 0.7), strict=True)
    ]
    search, _ = search_of(truth, KNOBS, targets, seed=seed)
    assert all(map(Target.holds, targets, truth(*search.winner.candidate)))


def test_rules_that_meet_the_targets_narrowly_are_left_alone():
    search, lab = search_of(lambda hull, odds: [hull / 40], KNOBS, [Target("x", 0.365)])
    assert search.winner.candidate == (15, 1.0)
    assert {one.candidate for one in lab.measured} == {(15, 1.0)}


def test_the_search_goes_on_when_a_confirmation_fails():
    seen = set()

    def flattering(hull, odds):
        """Up to a hull of 29, a candidate looks good the first time that it plays."""
        is_new = (hull, odds) not in seen
        seen.add((hull, odds))
        return [0.9 if hull >= 30 or (hull >= 28 and is_new) else 0.1]

    search, lab = search_of(flattering, [KNOBS[0], Knob("odds", 1, 1, 2, True)], [Target("x", 0.5)])
    assert search.winner.candidate[0] >= 30
    assert any(28 <= one.candidate[0] < 30 for one in fresh(lab))


def test_a_conflict_names_only_its_targets_and_the_nearest_meets_the_rest():
    targets = [Target("x", 0.6), Target("y", high=0.4), Target("z", 0.7)]
    search, _ = search_of(linear, KNOBS, targets)
    assert (search.winner, search.conflicts, search.is_finished) == (None, [[0, 1]], True)
    assert search.nearest.candidate[1] >= 1.4


def test_two_targets_out_of_reach_are_two_conflicts():
    search, _ = search_of(linear, KNOBS, [Target("x", 1.3), Target("y", 0), Target("z", high=-0.2)])
    assert sorted(search.conflicts) == [[0], [2]]
    assert search.nearest.candidate == (40, 0.2)


@pytest.mark.parametrize("how", ["refuses", "unplayable"])
def test_the_answer_goes_round_rules_that_are_refused(how):
    barred = {how: lambda hull, odds: hull > 20 and odds < 1.5}
    search, lab = search_of(lambda hull, odds: [hull / 40], KNOBS, [Target("x", 0.6)], **barred)
    hull, odds = search.winner.candidate
    assert (24 < hull < 30, 1.5 <= odds < 1.8) == (True, True)
    assert lab.refusals


def test_a_value_that_every_seed_gives_may_lie_right_on_a_bound():
    search, _ = search_of(lambda hull, odds: [max(24 - hull, 0)], KNOBS, [Target("x", high=0)], spread=0)
    assert search.winner.candidate == (24, 1.0)


def test_running_out_of_time_is_no_conflict():
    class Counting(Clock):
        played = 0
        gone = property(lambda self: self.played)

    def truth(hull, odds):
        clock.played += 1
        return [hull / 40]

    clock = Counting(8)
    search, _ = search_of(truth, KNOBS, [Target("x", 1.3)], clock=clock)
    assert (search.winner, search.conflicts, search.is_finished) == (None, [], False)
    assert (clock.played, search.nearest.candidate[0] > 30) == (9, True)


def test_the_regression_averages_noise_away_and_learns_which_axis_counts():
    random = np.random.default_rng(0)
    places, others = random.random((2, 60, 2))
    regression = Regression(places, np.sin(5 * places[:, 0]) + random.normal(0, 0.1, 60), 0.01 * np.eye(60))
    logs = regression.fit()
    mean, spread = regression.predict(logs, others)
    errors = np.abs(mean - np.sin(5 * others[:, 0]))
    assert (logs[1] > logs[0] + 1, errors.mean() < 0.06, (errors < 3 * spread).all()) == (True, True, True)
