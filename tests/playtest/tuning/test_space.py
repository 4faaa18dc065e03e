"""The values that a setting may take, and the size of a change."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from freebooter.envs import load_game
from freebooter.envs.core import UserError
from freebooter.playtest.tuning.space import Knob, Space, parse_ranges, space_of


def test_distance_is_a_tenth_for_each_changed_setting_plus_its_share_of_the_range():
    space = Space([Knob("hull", 15, 10, 30, True), Knob("odds", 0.5, 0.6, 1.0, False)])
    assert space.distance(np.array([[15, 0.5], [20, 0.5], [10, 0.75]])) == pytest.approx([0, 0.35, 0.95])


def test_of_two_values_about_as_near_the_rounder_costs_less():
    space = Space([Knob("price", 250, 0, 500, True)])
    assert space.cost(np.array([[200.0], [203.0], [240.0]])).argsort().tolist() == [2, 0, 1]


@given(st.integers(-500, 500), st.integers(-500, 500), st.integers(1, 5000), st.sampled_from([1, 10, 1000]))
def test_values_stay_in_range_and_are_whole_or_short(start, low, width, divisor):
    knob = Knob("x", start / divisor, low / divisor, (low + width) / divisor, divisor == 1)
    for level in range(len(knob.grids)):
        values = knob.snap(np.linspace(-0.5, 1.5, 41), level).tolist()
        assert (min(values), max(values)) == (knob.low, knob.high)
        assert all(value == round(value, 0 if knob.is_whole else 7) for value in values)


@pytest.mark.parametrize(
    ("ranges", "says"),
    [
        ([], "Name a setting"),
        (["ship.hull"], "Expected KEY=LOW:HIGH"),
        (["ship.hull=1:2:3"], "Expected KEY=LOW:HIGH"),
        (["ship.hul=5:9"], "Did you mean 'ship.hull'"),
        (["ship=5:9"], "is a group"),
        (["wind.direction=0:5"], "not one number"),
        (["wind.multipliers=0:5"], "not one number"),
        (["ship.hull=9:5"], "from low to high"),
        (["ship.hull=5:nan"], "two numbers"),
        (["ship.hull=5.5:9"], "a whole number"),
        (["wind.shift_chance=0:2"], "from 0 to 1"),
        (["ship.hull=5:9", "ship.hull=5:8"], "twice"),
        (["ship.hull=5:9", "SHIP.HULL=5:8"], "twice"),
    ],
)
def test_a_bad_range_is_refused(ranges, says):
    with pytest.raises(UserError, match=says):
        space_of(load_game("sailing").configure(), parse_ranges(ranges))
