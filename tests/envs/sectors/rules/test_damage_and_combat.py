from functools import cache

import numpy as np
import pytest

from freebooter.envs.core import scratch
from freebooter.envs.sectors import SectorsConfig
from freebooter.envs.sectors.actions import CELL_NAMES
from freebooter.envs.sectors.kinds import Boon, Good, Happening, Hazard, Phase, Shot, Upgrade
from freebooter.envs.sectors.rules.combat import AROUND, BESIDE
from freebooter.envs.sectors.rules.damage import strike, through_shield
from freebooter.envs.sectors.state import Defences


def defences(hull=15, shield=0, absorption=0.8):
    target = scratch(Defences)
    target.hull, target.shield, target.absorption = hull, shield, absorption
    return target


def possible(at):
    return {name for name, odds in zip(CELL_NAMES, at.look().combat.cells, strict=True) if odds}


def fight_at(at, cell, enemy=Hazard.XENOMORPH, **more):
    fight = at.meet(enemy, **more)
    fight.cell = CELL_NAMES.index(cell)
    return fight


@pytest.mark.parametrize(("shield", "damage"), [(0, 10), (25, 8), (50, 6), (100, 2)])
def test_each_percent_of_shield_takes_the_same_share_off(shield, damage):
    assert through_shield(defences(shield=shield), 10) == pytest.approx(damage)


def test_the_shield_softens_a_hit_before_it_is_worn_down(dice):
    target = defences(shield=100, absorption=0.5)
    assert strike(target, 8, 70, dice) == 4
    assert (target.hull, target.shield) == (11, 30)
    assert strike(target, 40, 70, dice) == 11
    assert (target.hull, target.shield) == (0, 0)


def test_fractions_of_damage_round_by_chance(dice):
    lost = [strike(defences(), 2.3, 0, dice) for _ in range(2000)]
    assert set(lost) == {2, 3}
    assert np.mean(lost) == pytest.approx(2.3, abs=0.03)


def test_no_shield_stops_everything(position):
    at = position(ship__absorption=0.9, ship__absorption_per_level=1)
    at.play("upgrade_shield")
    assert through_shield(at.ship.defences, 20) == pytest.approx(1)


def test_plasma_is_for_hulls_beams_for_shields_and_explosives_lie_between():
    plasma, beam, explosive = SectorsConfig().weapons.fitted
    assert plasma.hull > explosive.hull > beam.hull
    assert plasma.shield < explosive.shield < beam.shield


def test_each_weapon_is_the_one_best_choice_in_some_fight():
    """By exact expectation of the shots still needed, each aimed at the first cell where the foe may be."""
    config = SectorsConfig()

    def after(weapon, share, possible, hull, shield):
        whole, part = divmod(share * weapon.hull * (1 - config.combat.absorption * shield / 100), 1)
        shield = max(shield - share * weapon.shield, 0)
        return sum(
            odds * shots(possible, hull - lost, shield)
            for odds, lost in ((1 - part, whole), (part, whole + 1))
            if odds
        )

    def shots_with(weapon, possible, hull, shield):
        cell = (possible & -possible).bit_length() - 1
        near, far = possible & int(AROUND[cell]), possible & ~int(AROUND[cell]) & ~(1 << cell)
        outcomes = (
            (1, 1, int(BESIDE[cell])),
            (near.bit_count(), weapon.splash, near),
            (far.bit_count(), 0, far),
        )
        return (
            1
            + sum(
                cells * after(weapon, share, left, hull, shield) for cells, share, left in outcomes if cells
            )
            / possible.bit_count()
        )

    @cache
    def shots(possible, hull, shield):
        return (
            min(shots_with(weapon, possible, hull, shield) for weapon in config.weapons.fitted)
            if hull > 0
            else 0
        )

    def best(possible, hull, shield):
        costs = [shots_with(weapon, possible, hull, shield) for weapon in config.weapons.fitted]
        assert sorted(costs)[0] < sorted(costs)[1] - 0.05
        return ("plasma", "beam", "explosive")[np.argmin(costs)]

    raider, warship, _ = config.combat.enemies
    assert best(1, warship.hull, warship.shield) == "beam"
    assert best(1, raider.hull, 0) == "plasma"
    assert best(int(BESIDE[0]), 1, 0) == "explosive"


def test_a_hit_costs_munitions_does_damage_and_shifts_the_foe_one_cell(position):
    at = position(weapons__plasma__hull=5, weapons__plasma__munitions=2, combat__xenomorph__hull=13)
    at.stock(munitions=9)
    fight = fight_at(at, "b1")
    landed = {CELL_NAMES[fight.cell] for _ in at.tries(30, "plasma_b1")}
    assert (fight.foe.hull, at.hold.stock[Good.MUNITIONS]) == (8, 7)
    assert landed == possible(at) == {"a1", "c1", "b2"}


def test_near_and_miss_narrow_the_search(position):
    at = position(combat__xenomorph__aim=0)
    fight = fight_at(at, "c3")
    at.play("plasma_a1")
    assert possible(at) == set(CELL_NAMES) - {"a1", "b1", "a2", "b2"}
    at.play("plasma_d4")
    assert possible(at) == {"c3", "d3", "c4"}
    assert at.look().combat.cells.max() == pytest.approx(1 / 3)
    assert (fight.marks[0], fight.marks[15], fight.cell) == (Shot.MISS, Shot.NEAR, 10)
    assert fight.foe.hull == at.config.combat.xenomorph.hull


def test_only_explosives_do_damage_when_near(position):
    at = position(weapons__explosive__hull=8, weapons__explosive__splash=0.25, combat__xenomorph__hull=10)
    fight = fight_at(at, "b2")
    at.play("plasma_a1", "beam_a1", "explosive_d4", "explosive_a1")
    assert fight.foe.hull == 8


def test_levels_and_the_gunner_add_damage(position):
    at = position(
        weapons__plasma__hull=4, weapons__per_level=0.5, buffs__gunner=0.25, combat__xenomorph__hull=15
    )
    at.ship.levels[Upgrade.PLASMA] = 2
    at.hire(gunner=2)
    fight = fight_at(at, "a1")
    at.play("plasma_a1")
    assert fight.foe.hull == 15 - 4 * (1 + 1 + 0.5)


def test_the_foe_fires_back_and_a_xenomorph_frightens(position):
    foe = {"aim": 1, "hull_damage": 4, "shield_damage": 5, "terror": 3}
    at = position(
        ship__absorption=0.5, crew__sanity=90, **{f"combat__xenomorph__{k}": v for k, v in foe.items()}
    )
    fight_at(at, "d4")
    at.play("beam_a1")
    assert (at.ship.defences.hull, at.ship.defences.shield, at.crew.sanity) == (13, 95, 87)


def test_at_hull_0_the_game_is_over(position):
    at = position(combat__warship__aim=1, combat__warship__hull_damage=10)
    at.ship.defences.hull = 1
    fight_at(at, "d4", Hazard.WARSHIP)
    assert at.play("beam_a1")["ending"] == "destroyed"


def test_a_destroyed_foe_does_not_fire_and_leaves_salvage_that_the_rig_increases(position):
    at = position(combat__raider__salvage="+100 credits", combat__raider__aim=1, boons__salvage_rig=0.5)
    at.ship.levels[Upgrade.SALVAGE_RIG], at.hold.credits = 1, 0
    fight_at(at, "a1", Hazard.RAIDER, boon=Boon.TOMB).foe.hull = 1
    at.play("plasma_a1")
    assert (at.hold.credits, at.ship.defences.hull, at.run.phase) == (150, 15, Phase.EVENT)


def test_a_weapon_needs_its_munitions_and_with_none_the_ship_can_still_flee(position):
    at = position(weapons__beam__munitions=1, weapons__plasma__munitions=2, weapons__explosive__munitions=2)
    fight_at(at, "a1")
    at.stock(munitions=1)
    assert at.legal() == {"flee", *(f"beam_{cell}" for cell in CELL_NAMES)}
    at.stock(munitions=0)
    assert at.legal() == {"flee"}


@pytest.mark.slow
@pytest.mark.bulk
def test_fleeing_is_a_risk_and_gives_up_the_boon(position):
    at = position(combat__raider__escape=0.3, combat__persistence=0.2, buffs__scout=0.1)
    at.hire(scout=1)
    fight_at(at, "a1", Hazard.RAIDER, boon=Boon.TOMB)
    results = [(at.run.phase, len(at.events(Happening.FOE_FIRED))) for _ in at.tries(500, "flee")]
    assert set(results) == {(Phase.CHART, 0), (Phase.COMBAT, 1)}
    assert results.count((Phase.CHART, 0)) / 500 == pytest.approx(0.4, abs=0.06)


def test_each_failed_escape_makes_the_next_likelier(position):
    at = position(combat__raider__escape=0, combat__persistence=0.25)
    fight_at(at, "a1", Hazard.RAIDER)
    at.play("flee")
    assert at.look().combat.escape == 0.25
