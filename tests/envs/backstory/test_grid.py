"""The map as a grid, from each faction's side."""

import numpy as np

from freebooter.envs.backstory import GAME
from freebooter.envs.backstory.state import MONSTERS, Building
from support.planes import spots
from support.tables import make, play


def test_each_channel_of_a_set_map(sea):
    sea.port(2, (9, 3), Building.DOCK)
    sea.port(1, (31, 23), Building.NONE)
    sea.ship(2, (5, 6))
    sea.ship(sea.band((20, 1), (21, 1)), (20, 1))
    sea.ship(1, (0, 0)).target = sea.slot(sea.ship(MONSTERS, (31, 0)))
    grid = np.zeros((len(GAME.grid.channels), 24, 32), np.uint8)
    GAME.grid.fill(sea.state, 2, sea.config, grid)
    shown = {
        name: set(spots(plane)) for name, plane in zip(GAME.grid.channels, grid, strict=True) if plane.any()
    }
    cities = {(0, 20), (4, 20), (8, 20), (12, 20)}
    assert len(shown.pop("sea") - shown["land"]) == 24 * 32 - 6
    assert shown == {
        "land": cities | {(9, 3), (31, 23)},
        "free_site": {(31, 23)},
        "dock": {(9, 3)},
        "city": cities,
        "territory": {(8, 20), (9, 3)},
        "rival_territory[0]": {(12, 20)},
        "rival_territory[1]": {(0, 20)},
        "rival_territory[2]": {(4, 20), (31, 23)},
        "pirate_territory": {(20, 1), (21, 1)},
        "ships": {(5, 6)},
        "rival_ships[2]": {(0, 0)},
        "pirate_ships": {(20, 1)},
        "monsters": {(31, 0)},
        "fighting": {(0, 0)},
    }


def test_the_planes_add_up_to_the_observed_counts():
    env = make("backstory", seat=3, observation="raw")
    for obs, *_ in play(env, 0, steps=30):
        grid = dict(zip(GAME.grid.channels, obs["grid"], strict=True))
        own = {name: (grid[name] * grid["territory"]).sum() for name in ("dock", "city", "free_site")}
        assert own == {"dock": obs["docks"], "city": obs["cities"], "free_site": obs["free_sites"]}
        assert (grid["territory"].sum(), grid["ships"].sum()) == (obs["tiles"], obs["ships"])
        assert [grid[f"rival_ships[{index}]"].sum() for index in range(7)] == obs["rivals_ships"].tolist()
