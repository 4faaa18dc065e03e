"""Resources, building, exploring and the map."""

import numpy as np
import pytest

from freebooter.envs import backstory_v0
from freebooter.envs.backstory import GAME
from freebooter.envs.backstory.rules.grid import position, tile_at
from freebooter.envs.backstory.state import WILD, Building


def test_a_turn_pays_for_cities_docks_tiles_and_fishing_less_upkeep(sea_with):
    rates = {"city_income": 3, "dock_income": 1, "tile_income": 0.5, "catch": 2, "upkeep": 0.25}
    sea = sea_with(*(f"economy.{name}={rate}" for name, rate in rates.items()))
    sea.port(0, (3, 3))
    sea.own(0, (4, 3), (5, 3))
    sea.ship(0, (4, 3))
    sea.turns(1)
    assert sea.powers[0].resources == 100 + 3 + 1 + 4 * 0.5 + 2 - 0.25


@pytest.mark.parametrize(
    ("order", "price", "ports"), [("place_dock", 35, (1, 1)), ("found_city", 50, (0, 2))]
)
def test_a_port_needs_a_free_site_and_costs_more_for_each_one_owned(sea, order, price, ports):
    assert order not in sea.legal(0)
    sea.port(0, (3, 3), Building.NONE)
    sea.powers[0].resources = price + 9
    assert order not in sea.legal(0)
    sea.powers[0].resources = price + 10
    sea.play({0: order})
    assert (sea.powers[0].resources, (sea.powers[0].docks, sea.powers[0].cities)) == (0, ports)


def test_each_dock_makes_room_for_a_ship_which_is_launched_beside_it(sea):
    sea.ship(0, (9, 9))
    sea.ship(0, (9, 12))
    assert "build_ship" not in sea.legal(0)
    sea.port(0, (3, 3))
    sea.play({0: "build_ship"})
    column, row = position(sea.events("ship_launched")[-1].where)
    assert (sea.powers[0].ships, sea.powers[0].resources, abs(column - 3) + abs(row - 3)) == (3, 70, 1)


def test_an_explorer_claims_a_few_unowned_tiles_a_turn_and_any_abandoned_port(sea_with):
    sea = sea_with("ships.claims=3")
    sea.own(0, (10, 10))
    sea.port(WILD, (11, 10))
    sea.ship(0, (10, 10)).goal = tile_at(10, 10)
    sea.turns(3)
    assert (sea.powers[0].tiles, sea.powers[0].docks) == (2 + 3 * 3, 1)


def test_a_ship_mends_only_in_its_own_waters(sea):
    sea.own(0, (10, 10))
    home, abroad = sea.ship(0, (10, 10), health=5), sea.ship(1, (20, 5), health=5)
    sea.turns(2)
    assert (home.health, abroad.health) == (7, 5)


@pytest.mark.slow
@pytest.mark.parametrize("seats", range(2, 9))
@pytest.mark.bulk
def test_every_faction_starts_with_a_city_a_dock_and_its_fleet_on_the_smallest_map(seats):
    env = backstory_v0.parallel_env({"seats": seats, "map": {"width": 32, "height": 24, "islands": 32}})
    for seed in range(30):
        env.reset(seed=seed)
        powers = env.table.powers[:seats]
        assert powers[["cities", "docks", "ships"]].tolist() == [(1, 1, 2)] * seats


def test_other_rules_on_one_seed_meet_the_same_map():
    islands = []
    for config in (None, {"items": {"chance": 1}, "ships": {"first_fleet": 5}}):
        env = backstory_v0.parallel_env(config)
        env.reset(seed=4)
        islands.append(env.table.chart.island)
    np.testing.assert_array_equal(*islands)


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ("war.shortest=99", "shortest is above longest"),
        ("battle.least_damage=9", "least_damage is above most_damage"),
        ("relations.war_at=-2", "never be peace"),
        ("relations.trade_bonus=twice", "one of once, every_trip"),
        ("seats=1", "from 2 to 8"),
    ],
)
def test_rules_that_cannot_be_played_are_refused(change, says):
    with pytest.raises(ValueError, match=says):
        GAME.configure(None, [change])
