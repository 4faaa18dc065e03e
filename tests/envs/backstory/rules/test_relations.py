"""The thirteen relationship events, each from a set position. In an action's name, 0 is the next seat."""

import pytest

from freebooter.envs.backstory.happenings import Why
from freebooter.envs.backstory.rules.grid import position, tile_at
from freebooter.envs.backstory.state import MONSTERS, Building


def told(sea, name):
    event = sea.event(name)
    return event.who, event.whom, event.amount


def neighbours(sea):
    """Faction 0 has no room but for its city's four edges, on an island of its own inside faction 1."""
    sea.own(1, (2, 2), (12, 12))
    sea.own(0, (6, 6), (8, 8))
    return sea.ship(0, (7, 7))


def traders(sea):
    sea.port(0, (3, 3))
    sea.port(1, (20, 10))
    return sea.ship(0, (4, 3))


def test_aid_given_moves_the_gift_and_adds_2(sea):
    sea.powers[0].resources = 9
    sea.play({0: "ask_aid_0"})
    sea.play({1: "accept"})
    assert (sea.powers[0].resources, sea.powers[1].resources, sea.value(0, 1)) == (24, 85, 2)
    assert told(sea, "aid_given") == (1, 0, 2)


def test_aid_denied_costs_half_a_point_and_names_the_request_as_its_cause(sea):
    sea.powers[0].resources = 9
    sea.play({0: "ask_aid_1"})
    sea.play({2: "deny"})
    assert (sea.powers[0].resources, sea.value(0, 2), sea.value(0, 1)) == (9, -0.5, 0)
    assert sea.event("aid_denied").cause == sea.event("request_received").id


def test_aid_needs_a_shortage_a_giver_with_enough_and_time_since_the_last_request(sea):
    sea.powers[0].resources = 10
    assert "ask_aid_0" not in sea.legal(0)
    sea.powers[0].resources, sea.powers[1].resources = 9, 14
    assert {"ask_aid_0", "ask_aid_1"} & sea.legal(0) == {"ask_aid_1"}
    sea.play({0: "ask_aid_1"})
    sea.play()
    assert "ask_aid_1" not in sea.legal(0)
    sea.state.episode.clock = sea.config.dealings.aid_wait
    assert "ask_aid_1" in sea.legal(0)


@pytest.mark.parametrize(("bonus", "values"), [("once", [3, 3, 3, 3, 3]), ("every_trip", [3, 3, 6, 6, 9])])
def test_a_trade_route_adds_3_and_a_trip_takes_two_turns(sea_with, bonus, values):
    sea = sea_with(f"relations.trade_bonus={bonus}", "dealings.trip_income=2")
    ship = traders(sea)
    sea.play({0: "propose_trade_0"})
    sea.play({1: "accept"})
    seen, columns = [sea.value(0, 1)], []
    for _ in range(4):
        sea.turns(1)
        seen.append(sea.value(0, 1))
        columns.append(position(ship.tile)[0])
    assert seen == values
    assert columns == pytest.approx([20, 3, 20, 3], abs=1)
    assert (sea.powers[0].resources, sea.powers[1].resources) == (104, 104)


def test_a_pair_has_one_route_at_a_time_until_it_has_run_its_course(sea_with):
    sea = sea_with("dealings.trips=1")
    traders(sea)
    sea.ship(1, (21, 10))
    sea.play({0: "propose_trade_0", 1: "propose_trade_2"})
    sea.play({0: "accept", 1: "accept"})
    assert (len(sea.events("request_lapsed")), sea.value(0, 1)) == (1, 3)
    assert "propose_trade_0" not in sea.legal(0)
    assert "propose_trade_2" not in sea.legal(1)
    sea.turns(2)
    assert "propose_trade_0" in sea.legal(0)


def test_a_route_ends_when_a_partner_loses_its_last_dock(sea):
    traders(sea)
    sea.play({0: "propose_trade_0"})
    sea.play({1: "accept"})
    sea.own(2, (20, 10))
    sea.turns(1)
    assert (sea.event("trade_route_ended").detail, sea.powers[0].traders) == (Why.LOSS, 0)


def test_a_denied_trade_route_costs_1(sea):
    traders(sea)
    sea.play({0: "propose_trade_0"})
    sea.play({1: "deny"})
    assert (sea.value(0, 1), told(sea, "trade_route_denied")) == (-1, (1, 0, -1))


@pytest.mark.parametrize(
    ("chance", "name", "change"), [(1, "diplomacy_succeeded", 3), (0, "diplomacy_failed", -1)]
)
def test_diplomacy_adds_3_or_costs_1_and_has_a_price_and_a_cooldown(sea_with, chance, name, change):
    sea = sea_with(f"dealings.envoy_chance={chance}")
    sea.play({0: "try_diplomacy_0"})
    assert (sea.value(0, 1), sea.powers[0].resources, told(sea, name)) == (change, 90, (0, 1, change))
    assert "try_diplomacy_0" not in sea.legal(0)
    assert "try_diplomacy_2" not in sea.legal(1)
    assert "try_diplomacy_1" in sea.legal(0)


@pytest.mark.parametrize("foe", ["monster", "pirate"])
@pytest.mark.parametrize(
    ("answer", "name", "change"), [("accept", "battle_aid_given", 3), ("deny", "battle_aid_denied", -2)]
)
def test_battle_aid_adds_3_or_costs_2(sea_with, foe, answer, name, change):
    sea = sea_with("pirates.most_tiles=2")
    sea.own(0, (5, 5))
    sea.own(1, (11, 5))
    sea.own(2, (13, 5))
    sea.ship(0, (5, 5))
    helper, _ = sea.ship(1, (11, 5)), sea.ship(2, (13, 5))
    attacker = sea.ship(MONSTERS if foe == "monster" else sea.band((4, 4), (4, 5)), (4, 5), health=8)
    sea.play()
    sea.play({1: answer})
    assert (sea.value(0, 1), told(sea, name)) == (change, (1, 0, change))
    # The helper's volleys finish it off, and it takes a shot or two in return.
    assert (attacker.health == 0, helper.health < 10) == (answer == "accept",) * 2


@pytest.mark.parametrize(("border", "change"), [(9, -0.5), (10, 0)])
def test_exploring_within_range_of_a_border_costs_half_a_point(sea, border, change):
    sea.own(0, (2, 2), (border - 1, 12))
    sea.own(1, (border, 2), (12, 12))
    sea.ship(0, (5, 7)).goal = tile_at(7, 7)
    sea.turns(1)
    assert sea.value(0, 1) == change
    assert len(sea.events("explored_near_border")) == bool(change)


@pytest.mark.parametrize(("seen_claiming", "change"), [("false", 0), ("true", -0.5)])
def test_claiming_along_a_border_costs_as_much_if_it_can_be_seen(sea_with, seen_claiming, change):
    sea = sea_with(f"ships.seen_claiming={seen_claiming}")
    sea.own(0, (2, 2), (7, 12))
    sea.own(1, (9, 2), (12, 12))
    sea.ship(0, (5, 7)).goal = tile_at(7, 7)
    sea.turns(1)
    assert (sea.owner((8, 7)), sea.value(0, 1)) == (0, change)


def test_an_invasion_in_peace_takes_a_few_tiles_and_costs_2(sea_with):
    sea = sea_with("dealings.invasion_tiles=5", "dealings.invasion_price=8")
    neighbours(sea)
    sea.play({0: "invade_0"})
    assert (sea.powers[0].tiles, sea.powers[0].resources, sea.value(0, 1)) == (1 + 9 + 5, 92, -2)
    assert (sea.event("territory_taken").detail, sea.state.war.raging) == (Why.CROWDING, False)


def test_a_building_taken_costs_4_more(sea_with):
    sea = sea_with("dealings.crowded_at=100")
    sea.own(0, (2, 2), (12, 12))
    sea.port(1, (7, 7))
    sea.ship(0, (5, 5))
    sea.play({0: "invade_0"})
    assert (sea.powers[0].docks, sea.powers[1].docks, sea.value(0, 1)) == (1, 0, -2 - 4)
    assert sea.event("building_taken").cause == sea.event("territory_taken").id


def test_a_faction_with_room_may_invade_only_one_that_is_too_big(sea_with):
    sea = sea_with("dealings.envy_ratio=1.5")
    sea.own(0, (2, 2), (4, 4))
    sea.own(1, (5, 2), (7, 4))
    sea.ship(0, (3, 3))
    assert "invade_0" not in sea.legal(0)
    sea.port(1, (6, 3), Building.CITY)
    assert "invade_0" in sea.legal(0)


def test_attacking_a_ship_costs_3_and_can_leave_both_afloat(sea_with):
    sea = sea_with("battle.volleys=2", "ships.repair=0")
    raider, prey = neighbours(sea), sea.ship(1, (11, 11))
    sea.play({0: "attack_ship_0"})
    assert (sea.value(0, 1), told(sea, "ship_attacked")) == (-3, (0, 1, -3))
    sea.turns(2)
    assert (raider.health, prey.health) == (4, 4)


def test_growing_too_strong_costs_5_with_every_rival_and_again_only_after_more_growth(sea_with):
    sea = sea_with("dealings.envy_ratio=1.5", "dealings.envy_growth=1.75")
    sea.relate(0, 1, 6)
    sea.relate(0, 2, 6)
    sea.relate(0, 3, 6)
    sea.port(0, (2, 2), Building.CITY)
    sea.turns(2)
    assert [sea.value(0, rival) for rival in (1, 2, 3)] + [sea.value(1, 2)] == [1, 1, 1, 0]
    sea.port(0, (6, 2), Building.CITY)  # Three cities are 1.5 times two.
    sea.turns(1)
    assert sea.value(0, 1) == 1
    sea.port(0, (9, 2), Building.CITY)
    sea.turns(1)
    assert sea.value(0, 1) == -4


def test_a_value_stays_within_10(sea_with):
    sea = sea_with("dealings.envoy_chance=1")
    sea.relate(0, 1, 9)
    sea.play({0: "try_diplomacy_0"})
    assert sea.value(0, 1) == 10


def test_requests_to_one_faction_are_answered_one_a_step_before_the_turn_ends(sea):
    sea.powers[0].resources = sea.powers[2].resources = 0
    sea.play({0: "ask_aid_0", 2: "ask_aid_2"})
    assert sea.legal(1) == {"accept", "deny"}
    sea.play({1: "accept"})
    assert (sea.state.answering, sea.state.episode.clock) == (True, 0)
    sea.play({1: "deny"})
    assert (sea.state.answering, sea.state.episode.clock) == (False, 1)
    assert sorted([sea.value(0, 1), sea.value(2, 1)]) == [-0.5, 2]
