"""Items' modifiers are read by Sectors' own rules, so they work in any game that holds a run."""

import pytest

from freebooter.envs.sectors.kinds import Good, Hazard


def test_mending_adds_hull_each_day_up_to_a_whole_one(position):
    at = position()
    at.chart()
    at.ship.defences.hull, at.ship.modifiers.mending = 10, 2
    at.play("wait", "wait")
    assert at.ship.defences.hull == 14
    at.play("wait")
    assert at.ship.defences.hull == 15


@pytest.mark.parametrize(("spared", "sanity"), [(0, 80), (40, 84)])
def test_a_share_of_lost_sanity_is_spared(position, spared, sanity):
    at = position(hazards__ghost_signal__choices=["listen: -10 sanity", "shrug: nothing"])
    at.ship.modifiers.sanity = spared
    at.meet(Hazard.GHOST_SIGNAL)
    at.play("decline")
    assert at.crew.sanity == sanity


@pytest.mark.parametrize(("saved", "left"), [(0, 6), (50, 8)])
def test_a_share_of_the_rations_is_saved(position, saved, left):
    at = position(crew__ration=1)
    at.hire(gunner=1)
    at.stock(gruel=10)
    at.chart()
    at.ship.modifiers.rations = saved
    at.play(*["wait"] * 4)
    assert at.hold.stock[Good.GRUEL] == left


@pytest.mark.parametrize(("armour", "hull"), [(0, 12), (2, 14), (5, 15)])
def test_armour_takes_its_part_of_a_loss_of_hull(position, armour, hull):
    at = position(hazards__minefield__choices=["plough on: -3 hull", "turn back: nothing"])
    at.ship.defences.armour = armour
    at.meet(Hazard.MINEFIELD)
    at.play("decline")
    assert at.ship.defences.hull == hull
