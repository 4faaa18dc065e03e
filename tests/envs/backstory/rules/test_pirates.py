"""Pirates, their treasure, monsters and items."""

import pytest

from freebooter.envs.backstory.happenings import Why
from freebooter.envs.backstory.rules import pirates, war
from freebooter.envs.backstory.rules.battle import find_foe
from freebooter.envs.backstory.rules.grid import position
from freebooter.envs.backstory.state import FIRST_BAND, MONSTERS, WILD
from freebooter.envs.core import NOBODY


def harbour(sea):
    """The only port with its owner's water beside it."""
    sea.own(2, (6, 6), (14, 14))
    sea.port(2, (10, 10))


def test_pirates_enter_by_taking_over_a_port(sea_with):
    sea = sea_with("pirates.chance=1")
    harbour(sea)
    sea.turns(1)
    band = sea.powers[FIRST_BAND]
    assert (sea.owner((10, 10)), band.docks, band.ships, sea.powers[2].docks) == (FIRST_BAND, 1, 1, 0)
    assert (sea.event("pirates_rose").whom, sea.event("pirates_rose").detail) == (2, Why.PLAIN)


def test_with_no_port_to_take_there_are_no_pirates(sea_with):
    sea = sea_with("pirates.chance=1")
    sea.turns(3)
    assert sea.state.bands == 0


def test_pirates_are_born_of_a_wars_end(sea_with):
    sea = sea_with("pirates.after_war_chance=1")
    harbour(sea)
    sea.war()
    sea.turns(2)
    assert sea.state.bands == 0
    sea.play({1: "retreat"})
    rose = sea.event("pirates_rose")
    assert (rose.detail, rose.cause) == (Why.AFTERMATH, sea.event("war_ended").id)


def test_pirates_expand_for_nothing_up_to_their_limit_and_never_leave_their_waters_in_peace(sea_with):
    sea = sea_with("pirates.most_tiles=14", "pirates.claims=5")
    sea.own(1, (5, 5), (9, 15))
    band = sea.band((10, 10))
    ship, sizes, visited = sea.ship(band, (10, 10)), [], set()
    for _ in range(15):
        sea.turns(1)
        sizes.append(sea.powers[band].tiles)
        visited.add(tuple(position(ship.tile)))
    assert sizes[:4] + sizes[-1:] == [6, 11, 14, 14, 14]
    assert (sea.owner((9, 10)), sea.powers[band].resources) == (band, 0)
    assert {sea.owner(at) for at in visited} == {band}
    assert len(visited) > 1


def test_pirates_join_a_war_leave_their_waters_and_come_home_after_it(sea_with):
    sea = sea_with("pirates.most_tiles=2")
    band = sea.band((10, 10), (11, 10))
    ship, sea.powers[band].turned_on = sea.ship(band, (10, 10)), 1
    sea.own(1, (12, 12))
    sea.war()
    sea.turns(1)
    assert (sea.powers[band].side, position(ship.tile)) == (sea.powers[0].side, [12, 12])
    assert sea.owner((12, 12)) == 1  # They are at their limit.
    sea.play({0: "retreat"})
    assert (sea.powers[band].side, sea.owner(position(ship.tile))) == (0, band)


def test_pirates_attack_each_other_only_in_a_large_battle_in_wartime(sea):
    red, black = sea.band((10, 10)), sea.band((11, 10))
    ship, other = sea.ship(red, (10, 10)), sea.ship(black, (11, 10))
    sea.ship(black, (12, 10))
    sea.ship(black, (12, 11))
    assert find_foe(sea.state, ship, sea.config) == NOBODY
    sea.powers[red].turned_on, sea.powers[black].turned_on = 0, 1
    sea.war()
    assert find_foe(sea.state, ship, sea.config) == sea.slot(other)
    sea.config = sea.config.model_copy(update={"pirates": type(sea.config.pirates)(large_battle=5)})
    assert find_foe(sea.state, ship, sea.config) == NOBODY


def test_pirates_spare_their_own_side_in_a_war(sea):
    band = sea.band((10, 10))
    ship, ally = sea.ship(band, (10, 10)), sea.ship(1, (11, 10))
    assert find_foe(sea.state, ship, sea.config) == sea.slot(ally)
    sea.war()
    assert find_foe(sea.state, ship, sea.config) == NOBODY


def plunder(sea):
    ship = sea.ship(sea.band((10, 10), (11, 10)), (10, 10))
    sea.own(0, (10, 11))
    sea.ship(0, (10, 11), health=1)
    sea.powers[0].resources = 25
    pirates.pirate_turn(sea.state, sea.slot(ship), sea.config, sea.log)
    return ship


@pytest.mark.parametrize(("chance", "loot", "treasure"), [(0, 25, 0), (1, 0, 25)])
def test_what_a_pirates_victim_loses_is_loot_which_may_become_treasure(sea_with, chance, loot, treasure):
    sea = sea_with(f"pirates.bury_chance={chance}")
    ship = plunder(sea)
    assert (sea.powers[0].resources, ship.loot, ship.treasure) == (0, loot, treasure)


def test_treasure_is_buried_at_the_first_chance(sea_with):
    sea = sea_with("pirates.bury_chance=1", "pirates.most_tiles=2")
    ship = plunder(sea)
    sea.turns(2)
    assert (ship.treasure, sea.events("treasure_buried")) == (25, [])
    sea.land((11, 11))
    sea.turns(2)
    buried = sea.event("treasure_buried")
    assert (position(buried.where), buried.amount, ship.treasure) == ([11, 11], 25, 0)
    assert buried.cause == sea.event("ship_sunk").id


def test_a_band_with_a_port_builds_ships_and_one_with_no_ship_is_routed(sea_with):
    sea = sea_with("pirates.most_tiles=4", "pirates.launch_wait=2", "pirates.ships=2")
    band, doomed = sea.band((10, 10), (11, 11)), sea.band((20, 10), (21, 10))
    sea.port(band, (10, 10))
    sea.port(doomed, (20, 10))
    sea.ship(band, (11, 11))
    sea.turns(6)
    assert sea.powers[band].ships == 2
    assert (sea.event("pirates_routed").who, sea.owner((20, 10))) == (doomed, WILD)


def test_pirates_do_not_count_toward_a_sides_strength(sea):
    sea.ship(sea.band((10, 10), (12, 12)), (10, 10))
    sea.war()
    war.count_sides(sea.state)
    assert sea.state.war.ships[1:].tolist() + sea.state.war.tiles[1:].tolist() == [0, 0, 1, 1]


def test_a_monster_attacks_a_ship_which_fights_back_and_it_dives_in_time(sea_with):
    sea = sea_with("monsters.stay=2", "monsters.health=30", "ships.repair=0")
    sea.own(0, (10, 10))
    ship, monster = sea.ship(0, (10, 10)), sea.ship(MONSTERS, (11, 10))
    sea.turns(2)
    assert ship.health == 10 - 3 - 3
    assert monster.health in (27, 24)  # The ship may have had its first turn before it was attacked.
    sea.turns(1)
    assert (sea.powers[MONSTERS].ships, len(sea.events("monster_departed"))) == (0, 1)


def test_there_is_one_of_each_item(sea_with):
    sea = sea_with("items.chance=1")
    carried = [sea.ship(seat % 2, (seat, 3)).carries for seat in range(10)]
    assert sorted(carried) == [NOBODY, NOBODY, *range(8)]


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 2, 1, 0]])
def test_whose_tiles_pirates_take_first_follows_the_lot_and_not_the_seat(sea_with, order):
    sea = sea_with("pirates.claims=1")
    sea.own(0, (9, 10))
    sea.own(3, (11, 10))
    ship, sea.state.turn_order[:4] = sea.ship(sea.band((10, 10)), (10, 10)), order
    pirates.pirate_turn(sea.state, sea.slot(ship), sea.config, sea.log)
    assert sea.event("territory_taken").whom == order[0]
