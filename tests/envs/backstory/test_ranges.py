"""Each set of places must be what a walk over the range, tile by tile, would find."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from freebooter.envs.backstory import ranges
from freebooter.envs.backstory.rules import fleet, grid
from freebooter.envs.backstory.state import MAX_HEIGHT, MAX_RANGE, MAX_WIDTH, TILES, WILD, Chart
from freebooter.envs.core import NOBODY, scratch


def near_an_end(length):
    return st.sampled_from([0, 1, length - 2, length - 1]) | st.integers(0, length - 1)


@st.composite
def positions(draw):
    """A random chart, all its tiles, two of them and a reach."""
    chart, dice = scratch(Chart), np.random.default_rng(draw(st.integers(0, 999)))
    width = chart.width = draw(st.sampled_from([32, 33, 48, 63, MAX_WIDTH]))
    height = chart.height = draw(st.integers(24, MAX_HEIGHT))
    tiles = [grid.tile_at(column, row) for row in range(height) for column in range(width)]
    chart.owner[:], chart.ship[:], chart.island[:] = WILD, NOBODY, NOBODY
    for by_tile, values in (
        (chart.owner, [0, 1, WILD]),
        (chart.ship, [NOBODY, 0]),
        (chart.island, [NOBODY, 0]),
    ):
        by_tile[tiles] = dice.choice(values, TILES)[tiles]
    tile = st.builds(grid.tile_at, near_an_end(width), near_an_end(height))
    return chart, tiles, draw(tile), draw(tile), draw(st.integers(1, MAX_RANGE))


def walked(chart, centre, reach, wanted):
    return [index for index in range(grid.tiles_in_range(reach)) if wanted(grid.around(chart, centre, index))]


def listed(places):
    found = []
    while places:
        index, places = ranges.take_first(places)
        found.append(index)
    return found


@given(positions())
def test_a_set_has_the_places_that_a_walk_finds_in_the_same_order(position):
    chart, _, centre, _, reach = position
    for places, wanted in (
        (ranges.owned_in_range(chart, 1, centre, reach), lambda tile: chart.owner[tile] == 1),
        (ranges.owned_in_range(chart, WILD, centre, reach), lambda tile: chart.owner[tile] == WILD),
        (ranges.island_in_range(chart, 0, centre, reach), lambda tile: grid.is_land(chart, tile)),
        (ranges.ships_in_range(chart, centre, reach), lambda tile: chart.ship[tile] != NOBODY),
        (
            fleet.free_in_range(chart, centre, reach),
            lambda tile: chart.island[tile] == chart.ship[tile] == NOBODY,
        ),
        (fleet.free_in_range(chart, centre, reach), lambda tile: fleet.is_free(chart, tile)),
    ):
        assert listed(places) == walked(chart, centre, reach, wanted)


@given(positions())
def test_no_place_that_is_nearer_a_goal_is_passed_over(position):
    chart, _, centre, goal, _ = position
    own = grid.squared_distance(chart, centre, goal)
    nearer = walked(chart, centre, MAX_RANGE, lambda tile: grid.squared_distance(chart, tile, goal) < own)
    assert set(nearer) <= set(listed(ranges.toward(chart, centre, goal)))


@given(positions())
def test_the_next_owned_tile_is_the_first_in_reading_order(position):
    chart, tiles, tile, _, _ = position
    for after in (NOBODY, tile, tiles[-1]):
        later = (other for other in tiles if other > after and chart.owner[other] == 1)
        assert ranges.next_owned(chart, 1, after) == next(later, NOBODY)


@given(positions())
def test_the_owners_beside_a_tile_are_those_of_the_spirals_first_four_steps(position):
    chart, _, tile, _, _ = position
    sides = [grid.around(chart, tile, side) for side in range(1, grid.SIDES_OF_A_TILE + 1)]
    assert sorted(grid.owners_beside(chart, tile)) == sorted(chart.owner[sides])


def test_a_search_from_a_place_goes_round_to_the_first():
    assert [ranges.first_from(0b100100, start) for start in (0, 2, 3, 5, 6)] == [2, 2, 5, 5, 2]
