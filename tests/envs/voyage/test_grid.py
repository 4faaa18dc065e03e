"""The grid of the sector's sea, for the captain and for the raider."""

import numpy as np

from freebooter.envs.core.hexgrid.hexes import tile_at
from freebooter.envs.voyage.kinds import Place
from support.planes import planes, spots
from support.ships import WORLD, on_a_voyage
from support.tables import make, play

PLACES = Place.names()


def test_the_captain_on_an_open_sea():
    helm = on_a_voyage(options={"observation": "raw"}).put(tile_at(44, 4))
    grid, places = planes(helm.env), helm.env.view()["sea"]["places"]
    assert grid["water"].shape == (10, 48)
    assert grid["water"].all()
    assert spots(grid["ship"]) == spots(grid["headings"]) == {(44, 4): 1}
    assert spots(grid["ahead"]) == {(45, 4): 1, (46, 4): 1, (47, 4): 1}
    assert set(spots(grid["wind"])) == {(45, 4), (44, 3), (43, 3), (43, 4), (43, 5), (44, 5)}
    column, row = places["jump_point"]
    assert grid["distance"][row, column - 3 : column + 4].tolist() == [2, 1, 0, 0, 0, 1, 2]


def test_the_captains_grid_has_what_the_view_has_at_sea_and_nothing_ashore():
    env, met = make("voyage", {"world": WORLD}, observation="raw"), set()
    for obs, *_ in play(env, 0, slips=0, steps=150):
        grid, view = dict(zip(env.game.grid.channels, obs["grid"][:, :16, :20], strict=True)), env.view()
        if view["phase"] != "sea":
            assert not obs["grid"].any()
            met.add("ashore")
            continue
        places = view["sea"]["places"] | (
            {"foe": view["ships"][1]["position"]} if view["sea"]["raider"] else {}
        )
        assert {name: spots(grid[name]) for name in PLACES if grid[name].any()} == {
            name: {tuple(at): 1} for name, at in places.items()
        }
        assert ["".join(row) for row in np.where(grid["land"], "#", ".")] == view["sea"]["board"]
        met |= set(places)
    assert met > {"ashore", "jump_point", "station"}


def test_the_raider_sees_both_ships_and_of_the_places_only_the_jump_point():
    env = make("voyage", {"world": WORLD}, seat=1, observation="raw")
    env.reset(seed=0)
    env.table.sea.marks[Place.STATION], env.table.board.marks[1] = 1, tile_at(3, 3)
    grid, view = planes(env), env.view()
    captain, raider = (tuple(ship["position"]) for ship in view["ships"])
    assert view["sea"]["places"]["station"] == [3, 3]
    assert [name for name in PLACES if grid[name].any()] == ["jump_point", "foe"]
    assert (spots(grid["ship"]), spots(grid["foe"])) == ({raider: 1}, {captain: 1})
