import math

import numpy as np
import pytest

from freebooter.envs.core import NOBODY
from freebooter.envs.sectors.kinds import Boon, Good, Happening, Hazard, Phase, Upgrade, WarpEffect
from freebooter.envs.sectors.rules.chart import plot_routes
from freebooter.envs.sectors.rules.run import read_chart

POWER = {"ship__drive_range": 6, "warp__drive_draw": 0.5, "warp__field_draw": 4, "ship__recharge": 3}


def only(effect):
    return {f"warp__{name}__weight": int(name == effect) for name in WarpEffect.names()}


@pytest.mark.parametrize(
    ("distance", "drive", "navigator", "fuel"), [(12, 0, 0, 2), (13, 0, 0, 3), (16, 1, 0, 2), (11, 2, 1, 1)]
)
def test_fuel_is_distance_over_range_rounded_up_and_each_unit_takes_a_day(
    position, distance, drive, navigator, fuel
):
    at = position(ship__drive_range=6, ship__range_per_level=2, buffs__navigator=1, ship__reactor=100)
    at.ship.levels[Upgrade.DRIVE] = drive
    at.hire(navigator=navigator)
    at.stock(fuel=5)
    at.chart(distance)
    at.play("jump_1")
    assert (at.hold.stock[Good.FUEL], at.run.day, at.env.table.episode.clock) == (5 - fuel, fuel, fuel)


def test_a_jump_needs_its_fuel(position):
    at = position(**POWER)
    at.chart(13)
    at.stock(fuel=2)
    assert "jump_1" not in at.legal()
    at.stock(fuel=3)
    assert "jump_1" in at.legal()


@pytest.mark.slow
@pytest.mark.parametrize(("charge", "field"), [(18, 1), (14, 1), (12, 0.75), (8, 0.25), (6, 0), (1, 0)])
@pytest.mark.bulk
def test_the_drive_draws_first_and_the_missing_share_of_field_is_the_chance_of_an_effect(
    position, charge, field
):
    at = position(**POWER)  # 12 parsecs draw 6, and two days of field draw 8.
    at.chart(12)
    at.ship.charge = charge
    assert at.look().routes[0].field == field
    effects = [len(at.events(Happening.WARPED)) for _ in at.tries(400, "jump_1")]
    assert np.mean(effects) == pytest.approx(1 - field, abs=0.06 if 0 < field < 1 else 0)


@pytest.mark.parametrize(("charge", "left"), [(18, 4), (3, 1)])
def test_the_reactor_always_has_some_power(position, charge, left):
    at = position(**POWER, **only("horrors"), ship__least_power=1)
    at.chart(12)
    at.ship.charge = charge
    at.play("jump_1")
    assert at.ship.charge == left + 2 * 3


def test_waiting_recharges_up_to_the_reactors_size_and_the_crew_eats(position):
    at = position(
        ship__recharge=3,
        ship__recharge_per_level=1,
        buffs__engineer=0.5,
        ship__reactor=10,
        ship__reactor_per_level=2,
        crew__ration=1,
    )
    at.ship.levels[Upgrade.REACTOR], at.ship.charge = 1, 4
    at.hire(engineer=2)
    at.stock(gruel=5)
    at.play("depart", "wait")
    assert (at.ship.charge, at.hold.stock[Good.GRUEL], at.run.phase) == (9, 4, Phase.CHART)
    at.play("wait")
    assert at.ship.charge == 12


def test_a_jump_recharges_the_shield_and_costs_sanity(position):
    at = position(ship__shield_recharge=50, warp__dread=2, crew__sanity=90)
    at.ship.defences.shield = 20
    at.chart(5)
    at.play("jump_1")
    assert (at.ship.defences.shield, at.crew.sanity) == (70, 88)


@pytest.mark.parametrize(
    ("effect", "changed"),
    [
        ("horrors", lambda at: at.crew.sanity < 60),
        ("possession", lambda at: not at.crew.berths["skill"].any()),
        ("buckling", lambda at: at.ship.defences.hull < 10),
        ("off_course", lambda at: at.galaxy.here != at.events(Happening.JUMPED)["subject"][0]),
        ("lost_days", lambda at: at.run.day > 5),
        ("rot", lambda at: at.hold.stock[Good.SPICE] < 10),
        ("gift", lambda at: at.run.vault.relics[0].strength > 0),
    ],
)
def test_each_warp_effect_does_its_own_thing(position, effect, changed):
    for strikes in (effect, "gift" if effect != "gift" else "rot"):
        at = position(**POWER, **only(strikes))
        at.hire(gunner=1)
        at.stock(spice=25)
        at.chart(12)
        at.ship.charge = 1
        at.play("jump_1")
        assert changed(at) == (strikes == effect)


def test_only_sectors_near_visited_ones_are_charted(position):
    at = position()
    at.play("depart", "jump_6")
    sectors = at.galaxy.sectors[: at.galaxy.count]
    visited = [(sector.x, sector.y) for sector in sectors if sector.visited]
    near = [min(math.dist((sector.x, sector.y), spot) for spot in visited) <= 18 for sector in sectors]
    assert len(visited) == 2
    assert sectors["charted"].tolist() == near
    assert 0 < sum(near) < 30


def test_routes_are_the_four_nearest_then_a_station_then_an_unvisited_sector(position):
    at = position()
    sectors, at.galaxy.here, at.galaxy.count = at.galaxy.sectors, 0, 10
    sectors["x"], sectors["y"] = 10 * np.arange(len(sectors)), 0
    sectors["charted"], sectors["visited"], sectors["station"] = True, True, False
    sectors[2].charted, sectors[7].visited, sectors[9].station = False, False, True
    plot_routes(at.run.chart, at.galaxy)
    assert at.run.chart.routes["sector"].tolist() == [1, 3, 4, 5, 9, 7]
    assert at.run.chart.routes["distance"].tolist() == [10, 30, 40, 50, 90, 70]


@pytest.mark.parametrize(("sanity", "doubted"), [(50, 0), (25, 0.5), (0, 1)])
def test_low_sanity_falsifies_readings(position, sanity, doubted):
    at = position(crew__delusions_below=50, crew__sanity=sanity)
    false, routes = [], at.run.chart.routes[: at.run.chart.count]
    for at.galaxy.mirage in range(100):
        read_chart(at.run, at.config)
        false += (routes["world"] != at.galaxy.sectors["world"][routes["sector"]]).tolist()
    assert np.mean(false) == pytest.approx(doubted * 5 / 6, abs=0.06 if doubted else 0)


def test_the_scanner_shows_the_hazard_and_boon_that_are_then_met(position):
    at = position(
        hazards__odds=[0.5] * 3, boons__odds=0.5, boons__madness=0, warp__dread=0, ship__reactor=100
    )
    route = at.run.chart.routes[0]
    ahead = at.galaxy.sectors[route.sector]
    ahead.hazard, ahead.hazard_roll, ahead.boon, ahead.boon_roll = Hazard.PLAGUE, 49, Boon.TOMB, 50
    seen = at.look().routes[0]
    assert (seen.fight + seen.trouble, seen.boon, route.hazard) == (pytest.approx(0.5), 0.5, NOBODY)
    at.play("upgrade_scanner")
    seen = at.look().routes[0]
    assert (seen.fight, seen.trouble, seen.boon, route.hazard) == (0, 1, 0, Hazard.PLAGUE)
    at.play("depart", "jump_1")
    assert at.env.view()["event"]["name"] == "plague"
    at.play("decline")
    assert at.run.phase == Phase.MARKET


@pytest.mark.parametrize(("shielded", "lost"), [("false", 10), ("true", 6)])
def test_the_shield_can_soften_a_warp_effect(position, shielded, lost):
    changes = {"warp__buckling__stakes": "-10 hull", "ship__shields_events": shielded}
    at = position(**POWER, **only("buckling"), **changes)
    at.chart(12)
    at.ship.charge = 1
    at.play("jump_1")
    assert 15 - at.ship.defences.hull == lost
