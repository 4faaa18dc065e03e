"""Each figure that Voyage adds to the observation is what the rule then does."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from voyages import in_a_fight, off_a_port, seen

from freebooter.envs.core import start
from freebooter.envs.core.hexes import STEPS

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
    lost = [shown.foe.hull - state.raider.arms.defences.hull for state in tries(helm, 400, "fire_plasma")]
    hits = [hull for hull in lost if hull]
    assert len(hits) / 400 == pytest.approx(shown.aim, abs=0.08)
    assert sum(hits) / len(hits) == pytest.approx(shown.foe.weapons[0].hull, abs=0.13)
