"""The chart as a grid."""

import numpy as np
import pytest

from freebooter.envs.sectors import GAME
from freebooter.envs.sectors.kinds import MAX_SECTORS, SPACING, Phase, World
from support.planes import digits, planes, spots
from support.tables import make, play


def test_each_channel_of_a_set_galaxy():
    env = make("sectors", {"galaxy.sectors": 14}, observation="raw")
    env.reset(seed=0)
    run = env.table.run
    sectors, run.galaxy.here, run.chart.count = run.galaxy.sectors, 5, 2
    for field, ones in {"charted": [0, 1, 5, 6, 11], "visited": [0, 5], "station": [1, 5, 9]}.items():
        sectors[field] = np.isin(range(MAX_SECTORS), ones)
    sectors["world"], sectors[5].world, run.chart.routes["sector"][:2] = World(2), World(0), (11, 1)
    assert {name: digits(plane) for name, plane in planes(env).items() if plane.any()} == {
        "sector": "11111 11111 11110",
        "here": "00000 10000 00000",
        "charted": "11000 11000 01000",
        "visited": "10000 10000 00000",
        "station": "01000 10000 00000",
        "world": "30000 10000 00000",
        "routes[0]": "00000 00000 01000",
        "routes[1]": "01000 00000 00000",
    }


def test_a_sectors_square_is_where_it_lies_and_routes_show_as_they_are_observed():
    env, phases = make("sectors", observation="raw"), set()
    for obs, *_ in play(env, 1, steps=120):
        galaxy, grid = env.table.run.galaxy, dict(zip(GAME.grid.channels, obs["grid"], strict=True))
        here = galaxy.sectors[galaxy.here]
        assert spots(grid["here"]) == {(round(here.x / SPACING), round(here.y / SPACING)): 1}
        for route, fuel in enumerate(obs["routes_fuel"]):
            plane = grid[f"routes[{route}]"]
            assert plane.sum() == (fuel > 0)
            assert (plane * grid["station"]).sum() == obs["routes_station"][route]
        phases.add(env.table.run.phase)
    assert Phase.CHART in phases
    assert phases & {Phase.EVENT, Phase.COMBAT}


@pytest.mark.parametrize("sectors", range(8, MAX_SECTORS + 1))
def test_no_galaxy_is_larger_than_the_largest(sectors):
    assert np.less_equal(GAME.grid.size(GAME.configure({"galaxy.sectors": sectors})), GAME.grid.largest).all()
