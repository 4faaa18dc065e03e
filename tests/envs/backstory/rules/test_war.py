"""How a war starts, who joins it, each step of conquest, and the four endings."""

import pytest

from freebooter.envs.backstory import GAME
from freebooter.envs.backstory.happenings import Why
from freebooter.envs.backstory.rules import game
from freebooter.envs.backstory.rules.conquest import war_turn
from freebooter.envs.backstory.rules.grid import position
from freebooter.envs.backstory.state import WILD, Building, Ending, Summary
from freebooter.envs.core import scratch


def sides(sea):
    return [sea.powers[seat].side for seat in range(sea.config.seats)]


def act(sea, ship):
    war_turn(sea.state, sea.slot(ship), sea.config, sea.log)
    return position(ship.tile)


def test_war_breaks_out_at_minus_10_and_the_wronged_side_declares_it(sea_with):
    sea = sea_with("dealings.envoy_chance=0")
    sea.relate(0, 1, -8.5)
    sea.relate(2, 3, -9)
    sea.play({0: "try_diplomacy_0", 2: "try_diplomacy_0"})
    started = sea.event("war_started")
    assert (sides(sea), started.who, started.whom) == ([0, 0, 2, 1], 3, 2)
    assert started.cause == next(event.id for event in sea.events("diplomacy_failed") if event.who == 2)


def test_friends_join_their_friends_side_and_a_friend_of_both_stays_out(sea_with):
    sea = sea_with("seats=6")
    for seat, friend, value in ((2, 0, 5), (3, 1, 10), (4, 0, 5), (4, 1, 5), (5, 0, 4.5)):
        sea.relate(seat, friend, value)
    sea.war()
    assert sides(sea) == [1, 2, 1, 2, 0, 0]


def test_a_neutral_sours_and_joins_later_against_the_one_it_hates(sea_with):
    sea = sea_with("dealings.envoy_chance=0")
    sea.relate(2, 0, -9)
    sea.war()
    sea.play({2: "try_diplomacy_1"})
    assert (sides(sea), sea.event("war_joined").detail, sea.state.war.number) == ([1, 2, 2, 0], Why.GRUDGE, 1)


def test_two_neutrals_at_minus_10_join_opposite_sides_of_the_one_war(sea):
    sea.war()
    sea.relate(2, 3, -10)
    sea.relate(3, 0, 2)
    sea.turns(1)
    assert (sides(sea), sea.state.war.number) == ([1, 2, 2, 1], 1)


def test_a_pairs_value_is_frozen_while_both_are_at_war(sea):
    sea.relate(2, 0, 5)
    sea.war()
    sea.powers[0].resources = 0
    sea.play({0: "ask_aid_1"})
    sea.play({2: "accept"})
    assert (sea.powers[0].resources, sea.value(0, 2), sea.event("aid_given").amount) == (15, 5, 0)


def test_a_faction_at_war_starts_no_other_fight_and_turns_its_traders_to_conquest(sea_with):
    sea = sea_with("dealings.crowded_at=100")
    sea.port(0, (3, 3))
    sea.port(2, (4, 3))
    trader, _ = sea.ship(0, (3, 4)), sea.ship(2, (9, 9))
    sea.play({0: "propose_trade_1"})
    sea.play({2: "accept"})
    assert {"invade_1", "attack_ship_1"} <= sea.legal(0)
    sea.war()
    assert not {"invade_1", "attack_ship_1", "propose_trade_1"} & sea.legal(0)
    underfoot = position(trader.tile)
    sea.own(1, underfoot)
    sea.turns(1)
    assert (trader.partner, sea.event("trade_route_ended").detail, sea.owner(underfoot)) == (-1, Why.WAR, 0)


def test_conquest_claims_an_enemys_tiles_and_ports_in_range_and_nobody_elses(sea):
    sea.own(1, (11, 8), (13, 12))
    sea.own(2, (8, 8), (9, 12))
    sea.port(1, (12, 9), Building.CITY)
    sea.port(2, (9, 9))
    sea.war()
    act(sea, sea.ship(0, (10, 10)))
    assert [sea.owner((column, 10)) for column in range(8, 14)] == [2, 2, WILD, 0, 0, 1]
    assert (sea.powers[0].tiles, sea.powers[0].cities, sea.powers[2].docks) == (1 + 10, 2, 1)


def test_conquest_attacks_the_nearest_enemy_keeps_that_target_and_stays(sea):
    sea.own(1, (12, 12))
    sea.war()
    far, near, neutral = sea.ship(1, (8, 8)), sea.ship(1, (12, 10)), sea.ship(2, (10, 11))
    ship = sea.ship(0, (10, 10))
    assert act(sea, ship) == [10, 10]
    nearer = sea.ship(1, (9, 10))
    assert act(sea, ship) == [10, 10]
    assert [other.health for other in (near, far, nearer, neutral)] == [4, 10, 10, 10]


def test_conquest_moves_on_from_a_sinking_which_costs_the_owner_a_lot_and_pays_a_little(sea):
    sea.own(1, (11, 10), (12, 10))
    sea.own(1, (12, 12))
    sea.war()
    sea.ship(1, (10, 11), health=3)
    assert act(sea, sea.ship(0, (10, 10))) == [12, 12]
    assert (sea.powers[1].ships, sea.powers[1].resources, sea.powers[0].resources) == (0, 60, 105)
    assert sea.event("ship_sunk").cause == sea.event("battle_began").id


def test_conquest_moves_to_the_farthest_enemy_tile_that_it_may(sea):
    sea.own(1, (11, 10), (12, 10))
    sea.own(1, (12, 12))
    sea.land((12, 12))
    sea.war()
    assert act(sea, sea.ship(0, (10, 10))) == [12, 10]


def test_with_no_enemy_tile_conquest_moves_to_a_random_tile_at_the_edge_even_a_third_partys(sea_with):
    ends = set()
    for seed in range(12):
        sea = sea_with(seed=seed)
        sea.own(2, (8, 8), (12, 12))
        sea.war()
        ends.add(tuple(act(sea, sea.ship(0, (10, 10)))))
        assert sea.powers[2].tiles == 1 + 25
    assert {max(abs(column - 10), abs(row - 10)) for column, row in ends} == {2}
    assert len(ends) > 4


def test_conquest_reaches_across_the_maps_edge(sea):
    sea.own(1, (31, 23))
    sea.war()
    assert act(sea, sea.ship(0, (0, 0))) == [31, 23]


def test_shots_may_miss_and_their_damage_varies(sea_with):
    sea = sea_with("battle.miss_chance=0.3", "battle.least_damage=2", "battle.most_damage=4")
    sea.war()
    ship, foe, damages = sea.ship(0, (10, 10)), sea.ship(1, (11, 10)), set()
    for _ in range(40):
        foe.health = 10
        act(sea, ship)
        damages.add(10 - foe.health)
    assert damages == {0, 2, 3, 4}


def assert_ended(sea, how):
    assert (sea.event("war_ended").detail, sides(sea), sea.value(0, 1)) == (how, [0, 0, 0, 0], -3)


def test_a_truce_ends_the_war_only_if_it_is_accepted(sea):
    sea.relate(2, 0, 5)
    sea.war()
    sea.play({2: "offer_truce"})
    sea.play({1: "deny"})
    assert sea.state.war.raging
    sea.play({0: "offer_truce"})
    sea.play({1: "accept"})
    assert_ended(sea, Why.TRUCE)
    assert (sea.value(2, 1), sea.value(2, 0), sea.value(3, 1)) == (-3, 5, 0)


def test_a_leaders_retreat_ends_the_war_and_pays_tribute(sea):
    sea.war()
    sea.play({1: "retreat"})
    assert_ended(sea, Why.RETREAT)
    assert (sea.powers[0].resources, sea.powers[1].resources) == (150, 50)


@pytest.mark.parametrize(("resources", "left"), [(100, 50), (60, 20), (40, 0), (39, None)])
def test_a_retreat_costs_at_least_the_least_tribute_and_is_refused_without_it(sea_with, resources, left):
    sea = sea_with("war.least_tribute=40")
    sea.war()
    sea.powers[1].resources = resources
    assert ("retreat" in sea.legal(1)) == (left is not None)
    if left is not None:
        sea.play({1: "retreat"})
        assert (sea.powers[0].resources, sea.powers[1].resources) == (100 + resources - left, left)


def test_an_allys_retreat_takes_only_it_out_and_friendship_does_not_pull_it_back(sea):
    sea.relate(2, 0, 5)
    sea.war()
    sea.play({2: "retreat"})
    sea.turns(1)
    assert (sides(sea), sea.value(2, 1), sea.value(0, 1)) == ([1, 2, 0, 0], -3, -10)


def test_there_are_no_talks_in_a_wars_first_turns(sea_with):
    sea = sea_with("war.talks_from=2")
    sea.war()
    sea.turns(1)
    assert not {"offer_truce", "retreat"} & sea.legal(0)
    sea.turns(1)
    assert {"offer_truce", "retreat"} <= sea.legal(0)


def test_a_side_collapses_with_too_little_territory(sea_with):
    sea = sea_with("war.collapse_share=0.6")
    sea.own(1, (1, 1), (9, 1))
    sea.war()
    sea.own(0, (1, 1), (4, 1))  # It keeps 6 of 10.
    sea.turns(1)
    assert sea.state.war.raging
    sea.own(0, (5, 1))
    sea.turns(1)
    assert_ended(sea, Why.COLLAPSE)
    assert sea.event("war_ended").who == 0


def test_a_side_collapses_with_too_few_ships(sea_with):
    sea = sea_with("war.collapse_ships=1")
    sea.war()
    sea.ship(0, (10, 10), health=3)
    sea.ship(1, (11, 10))
    sea.turns(1)
    assert_ended(sea, Why.COLLAPSE)
    assert (sea.event("war_ended").who, sea.event("war_ended").cause) == (1, sea.event("ship_sunk").id)


def test_a_war_ends_in_exhaustion_when_its_timer_runs_out(sea_with):
    sea = sea_with("war.shortest=3", "war.longest=3")
    sea.war()
    sea.turns(2)
    assert sea.state.war.raging
    sea.turns(1)
    assert_ended(sea, Why.EXHAUSTION)


def test_the_timer_is_redrawn_for_a_planner(sea_with):
    sea = sea_with("war.shortest=3", "war.longest=6")
    sea.war()
    sea.state.episode.clock, timers = 5, set()
    for _ in range(20):
        GAME.resample(sea.state, 0, sea.config)
        timers.add(sea.state.war.exhausted_at)
    assert timers == {5, 6}


def test_a_faction_with_no_ship_and_no_port_is_out_and_an_ally_takes_the_lead(sea):
    sea.relate(2, 1, 5)
    sea.own(1, (1, 1), (3, 3))
    sea.war()
    sea.ship(0, (5, 19))
    sea.turns(1)
    assert (sea.state.episode.endings[1], game.score(sea.state, 1, sea.config)) == (Ending.FALLEN, 0)
    assert (sea.owner((2, 2)), sea.state.war.raging, sea.state.war.leaders[2]) == (WILD, True, 2)
    fell_in, summary = sea.state.episode.clock, scratch(Summary)
    sea.turns(3)
    game.summarise(sea.state, 1, sea.config, summary)
    assert summary.turns == fell_in


def test_the_score_is_the_share_of_strength_and_the_strongest_split_the_prize(sea_with):
    sea = sea_with("turns=1", "strength.city=9", "strength.tile=1", "strength.ship=5")
    sea.ship(0, (9, 9))
    sea.ship(2, (19, 9))
    sea.play()
    scores = [game.score(sea.state, seat, sea.config) for seat in range(4)]
    assert scores == pytest.approx([0.3 + 0.5, 0.2, 0.3 + 0.5, 0.2])
    assert sea.state.episode.successes[:4].tolist() == [1, 0, 1, 0]
