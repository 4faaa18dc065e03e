"""Docking, the clock, crew points, raiders and the items' powers."""

import gymnasium as gym
import pytest

from freebooter.envs.backstory import Effect
from freebooter.envs.core.hexgrid.hexes import STEPS, tile_at
from freebooter.envs.sectors.kinds import Good, Hazard, Role
from freebooter.envs.voyage import GAME
from freebooter.envs.voyage.kinds import Place
from freebooter.envs.voyage.rules.item_effects import equip_item
from freebooter.playtest import evaluate
from support.ships import on_a_voyage
from support.voyages import CENTRE, in_a_fight, off_a_port, seen, standing_here

EAST, NORTH_EAST, WEST = STEPS[0], STEPS[1], STEPS[3]


def with_power(helm, effect, size):
    equip_item(helm.env.table, effect, size)
    return helm.set()


@pytest.mark.parametrize(("speed", "inertia", "docks"), [(0, 2, True), (0, 3, False), (1, 1, False)])
def test_docking_needs_speed_0_and_inertia_of_at_most_2(speed, inertia, docks):
    assert ("dock" in off_a_port().set(speed=speed, inertia=inertia).offered()) == docks


def test_docking_needs_the_next_tile_and_is_once_a_visit():
    helm = off_a_port()
    assert "dock" not in helm.put(helm.ship.tile + 1).offered()
    assert "dock" not in helm.put(helm.ship.tile - 1).do("dock", "depart").offered()


def test_a_course_is_set_once_a_round():
    helm = off_a_port().do("head_for_station")
    assert "head_for_jump_point" not in helm.offered()
    assert "head_for_jump_point" in helm.do("end_turn").offered()


def test_rounds_use_up_days_and_gruel():
    helm = on_a_voyage(sailing__rounds_per_day=3, crew__ration=1)
    run = helm.do("end_turn", "end_turn").env.table.run
    assert (run.day, run.hold.stock[Good.GRUEL]) == (0, 10)
    helm.do("end_turn")
    assert (run.day, run.hold.stock[Good.GRUEL]) == (1, 10 - 3)


def test_a_collision_comes_off_the_one_hull_bar():
    view = on_a_voyage().put(tile_at(47, 4)).set(speed=4, inertia=4).do("move").env.view()
    assert view["ship"]["hull"] == view["ships"][0]["hull"] == 11


@pytest.mark.parametrize(("morale", "navigator", "points"), [(70, 0, 4), (90, 0, 5), (30, 0, 3), (70, 2, 5)])
def test_morale_and_the_navigator_change_the_crew_points_regained(morale, navigator, points):
    helm = on_a_voyage()
    helm.env.table.run.crew.morale, helm.env.table.run.ship.buffs[Role.NAVIGATOR] = morale, navigator
    assert helm.set(crew_points=0).do("end_turn").ship.crew_points == points


def test_a_hazard_drifts_to_the_ship_and_a_xenomorph_is_fought_on_the_grid():
    helm = on_a_voyage().put(CENTRE)
    state = helm.env.table
    state.run.encounter.hazard, state.sea.marks[Place.HAZARD] = Hazard.XENOMORPH, 2
    state.sea.hazard_tile = CENTRE + 6 * EAST
    assert helm.do("end_turn").env.view()["phase"] == "sea"
    assert state.sea.hazard_tile == CENTRE + 4 * EAST
    assert {"flee", "plasma_b2"} <= helm.do("end_turn").offered()


@pytest.mark.parametrize(
    ("offset", "weapons"),
    [
        (2 * EAST, {"beam", "explosive"}),
        (3 * NORTH_EAST, {"plasma", "beam", "explosive"}),
        (4 * NORTH_EAST, {"beam", "explosive"}),
        (2 * WEST, {"explosive"}),
        (5 * EAST, {"beam"}),
        (6 * EAST, set()),
    ],
)
def test_weapons_have_arcs_and_ranges(offset, weapons):
    assert {name[5:] for name in in_a_fight(offset).offered() if name.startswith("fire_")} == weapons


def test_a_shot_costs_cp_and_munitions_and_the_shield_takes_its_share():
    helm = in_a_fight(NORTH_EAST, combat__absorption=0.8, combat__raider__shield=50, weapons__plasma__hull=5)
    state, hull = helm.env.table, helm.env.config.combat.raider.hull
    helm.do("fire_plasma")
    assert (helm.ship.crew_points, state.run.hold.stock[Good.MUNITIONS]) == (8, 10)
    assert state.raider.ship.defences.hull == hull - 3
    assert "fire_beam" not in helm.do("fire_beam").offered()


@pytest.mark.parametrize(("enemy", "name", "change"), [(0, "raider", 2), (1, "warship", -2)])
def test_sinking_a_ship_brings_salvage_and_moves_standing(enemy, name, change):
    foe = {"hull": 1, "shield": 0, "salvage": "+100 credits"}
    helm = in_a_fight(NORTH_EAST, enemy, **{f"combat__{name}": foe})
    state = helm.env.table
    state.realm.standing[:], credits = 0, int(state.run.hold.credits)
    helm.do("fire_plasma")
    assert (state.raider.present, state.run.hold.credits, standing_here(helm)) == (
        False,
        credits + 100,
        change,
    )


def test_any_agent_plays_the_raider_and_a_hit_from_alongside_plunders():
    changes = {"raid__steadiness": 1, "ship__absorption": 0, "guns__shots": 1}
    helm = in_a_fight(EAST, raider="fire_plasma", combat__raider__hull_damage=3, **changes)
    state = helm.put(CENTRE + EAST, 1, seat=1).env.table
    credits = int(state.run.hold.credits)
    helm.do("end_turn")
    assert (helm.ship.hull, state.run.hold.credits) == (12, credits - 40)
    assert GAME.score(state, 1, helm.env.config) == pytest.approx(3 / 15 + 40 / 1000)


def test_a_raider_breaks_off_in_the_end():
    helm = in_a_fight(4 * EAST, raid__rounds=2)
    assert helm.do("end_turn").env.table.raider.present
    assert not helm.do("end_turn").env.table.raider.present


@pytest.mark.slow
@pytest.mark.bulk
def test_seat_1_plays_one_encounter_and_wins_by_sinking_or_driving_off():
    config = GAME.configure(seat=1)
    assert config.raid.alone
    assert (GAME.role(config, 1), GAME.role(config, 0).raid.alone) == (config, True)
    env = gym.make("freebooter/Voyage-v0", seat=1).unwrapped
    assert GAME.layout.named(env.reset(seed=0)[0]).sea.role.tolist() == [0, 1]
    expert, random = evaluate(
        "voyage", ["expert", "random"], seat=1, episodes=100, config={"history.pool": 4}
    ).agents
    assert expert.success_rate.mean == expert.endings["victorious"] / 100 > random.success_rate.mean
    assert expert.score.low > random.score.high


@pytest.mark.parametrize(("sail", "speed"), [(0, 0), (1, 4)])
def test_the_trident_gives_4_moves_into_the_wind_while_a_sail_is_up(sail, speed):
    helm = with_power(on_a_voyage(wind__multipliers=[0, 1, 2, 1], wind__direction="east"), Effect.SPEED, 4)
    assert helm.set(sail=sail).do("end_turn").ship.speed == speed


def test_the_drum():
    helm = with_power(on_a_voyage(), Effect.CREW_POINTS, 1)
    assert helm.set(crew_points=0).do("end_turn").ship.crew_points == seen(helm).sea.regained == 5


@pytest.mark.parametrize(("hull", "speed", "left"), [(15, 4, 12), (15, 1, 15), (3, 4, 0), (4, 4, 1)])
def test_the_figurehead_takes_1_off_a_blow(hull, speed, left):
    helm = with_power(on_a_voyage(ship__hull=hull), Effect.ARMOUR, 1).put(tile_at(47, 4))
    assert helm.set(speed=speed, inertia=speed).do("move").ship.hull == left


def test_the_shell_the_cauldron_and_the_lantern():
    helm = on_a_voyage(
        sailing__rounds_per_day=1,
        ship__hull=5,
        crew={"ration": 2, "craving": 0},
        buffs__chaplain=0,
        archeotech__whispers=10,
    )
    run = helm.env.table.run
    run.vault.relics[0].curse = 1
    for effect, size in ((Effect.MENDING, 1), (Effect.RATIONS, 50), (Effect.SANITY, 50)):
        with_power(helm, effect, size)
    helm.do("end_turn")
    assert (helm.ship.hull, run.hold.stock[Good.GRUEL], run.crew.sanity) == (6, 10 - 3, 90 - 5)


def test_the_scales_better_a_visit_and_pay_for_no_round_trip():
    helm = with_power(off_a_port(), Effect.PRICES, 10).do("dock")
    hold = helm.env.table.run.hold
    before, start = int(hold.credits), helm.env.snapshot()
    spent = before - helm.do("buy_spice").env.table.run.hold.credits
    assert helm.do("depart").env.table.run.hold.credits == before - spent + spent // 10
    helm.env.restore(start)
    assert helm.do("buy_spice", "sell_spice", "depart").env.table.run.hold.credits < before
