"""Each figure that Voyage adds to the observation is what the rule then does."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from freebooter.envs.backstory import Effect
from freebooter.envs.core import Log, scratch, start
from freebooter.envs.core.hexgrid.hexes import STEPS
from freebooter.envs.sectors.kinds import Hazard
from freebooter.envs.sectors.rules.run import meet_hazard
from freebooter.envs.voyage.rules.item_effects import equip_item
from support.ships import on_a_voyage
from support.voyages import in_a_fight, off_a_port, seen

pytestmark = pytest.mark.bulk


def tries(helm, count, name):
    """Plays the action from this position with other dice each time, and yields the state after each."""
    saved = helm.env.snapshot()
    for key in range(count):
        helm.env.restore(saved)
        start(helm.env.table.chance.dice, key)
        yield helm.do(name).env.table


@settings(max_examples=8)
@example(tenths=-85, amends=0.1)
@given(tenths=st.integers(-100, -71), amends=st.sampled_from([0.1, 0.3, 0.5, 0.7, 1.1, 3]))
def test_a_port_opens_after_as_many_amends_as_it_shows(tenths, amends):
    helm = off_a_port(standing=tenths / 10, standing__amends=amends, standing__amends_price=1).do("dock")
    shown, made = seen(helm).realm.amends, 0
    while "make_amends" in helm.offered():
        helm.do("make_amends")
        made += 1
    assert (made, helm.env.view()["port"]["friendly"]) == (shown, True)


@settings(max_examples=3)
@given(tiles=st.integers(1, 3), falloff=st.floats(0, 0.2), shield=st.floats(0, 60))
def test_a_shot_hits_as_often_and_as_hard_as_shown(tiles, falloff, shield):
    helm = in_a_fight(tiles * STEPS[1], guns__aim=0.8, guns__falloff=falloff, combat__raider__shield=shield)
    shown = seen(helm).sea.duel
    lost = [shown.foe.hull - state.raider.ship.defences.hull for state in tries(helm, 400, "fire_plasma")]
    hits = [hull for hull in lost if hull]
    assert len(hits) / 400 == pytest.approx(shown.aim, abs=0.08)
    assert sum(hits) / len(hits) == pytest.approx(shown.foe.weapons[0].hull, abs=0.13)


def meeting(hazard, armour, **changes):
    helm = on_a_voyage(buffs__scout=0, **changes)
    state = helm.env.table
    equip_item(state, Effect.ARMOUR, armour)
    state.run.encounter.hazard = hazard
    meet_hazard(state.run, state.chance.dice, helm.env.config, scratch(Log))
    return helm.set()


@pytest.mark.parametrize(("armour", "worst", "mean"), [(0, 7, -3.9), (1, 6, -3.3), (7, 0, 0)])
def test_a_hazards_figures_allow_for_the_figurehead(armour, worst, mean):
    helm = meeting(Hazard.ION_STORM, armour, hazards__severity=1.3)  # Six times in ten it takes 5 * 1.3.
    shown = seen(helm).run.event.choices[0]
    assert (shown.worst_hull, shown.hull) == pytest.approx((worst, mean))
    assert max(15 - state.run.ship.defences.hull for state in tries(helm, 40, "decline")) == worst


def test_a_hazard_meets_the_shield_and_then_the_figurehead():
    helm = meeting(Hazard.ION_STORM, 1, hazards__severity=2, ship__shields_events=True)
    assert seen(helm).run.event.choices[0].worst_hull == 10 * 0.6 - 1
    assert {15 - state.run.ship.defences.hull for state in tries(helm, 20, "decline")} == {0, 5}


def test_a_foes_threat_allows_for_the_figurehead():
    helm = meeting(Hazard.XENOMORPH, 1, ship__absorption=0, combat__xenomorph={"aim": 1, "escape": 0})
    assert seen(helm).run.combat.foe.threat == helm.env.view()["combat"]["threat"] == 3 - 1
    assert helm.do("flee").ship.hull == 15 - 2
