from hypothesis import assume, given
from hypothesis import strategies as st

from freebooter.envs.backstory.rules import grid
from freebooter.envs.backstory.state import MAX_HEIGHT, MAX_RANGE, MAX_WIDTH, Chart
from freebooter.envs.core import NOBODY, scratch


@given(st.integers(32, MAX_WIDTH), st.integers(24, MAX_HEIGHT), st.integers(1, MAX_RANGE), st.data())
def test_a_ship_heads_for_the_tile_that_a_search_of_its_range_would_find(width, height, reach, data):
    chart = scratch(Chart)
    chart.width, chart.height = width, height
    tiles = st.builds(grid.tile_at, st.integers(0, width - 1), st.integers(0, height - 1))
    here, goal = data.draw(tiles), data.draw(tiles)
    found = grid.heading_for(chart, here, goal, reach)
    assume(found != NOBODY)
    within = [grid.around(chart, here, index) for index in range(grid.tiles_in_range(reach))]
    flights = {tile: grid.squared_distance(chart, tile, goal) for tile in within}
    assert [tile for tile in within if flights[tile] == min(flights.values())] == [found]
