"""The routes, and all else that is worked out from the state, follow each change of it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from freebooter.agents import load_agent
from freebooter.envs.backstory import Effect
from freebooter.envs.core.hexgrid.hexes import STEPS
from freebooter.envs.sailing.actions import Action as Helm
from freebooter.envs.sectors.kinds import Good
from freebooter.envs.voyage import Order
from freebooter.envs.voyage.kinds import Building
from freebooter.envs.voyage.rules.item_effects import equip_item
from freebooter.envs.voyage.rules.routes import replot
from freebooter.envs.voyage.rules.standing import open_ports
from support.freshness import voyage_is_fresh
from support.ships import on_a_voyage
from support.tables import make
from support.voyages import in_a_fight, off_a_port, seen

TO_STATION = 4  # The route to the nearest other station.


def with_one_far_port(helm):
    """Every sector is charted, and the only other port is the farthest, under this sector's owner."""
    state = helm.env.table
    galaxy, provinces = state.run.galaxy, state.realm.provinces
    sectors, here = galaxy.sectors[: galaxy.count], galaxy.sectors[galaxy.here]
    far = int(((sectors["x"] - here.x) ** 2 + (sectors["y"] - here.y) ** 2).argmax())
    sectors["charted"], provinces["building"] = True, Building.NONE
    for sector in (galaxy.here, far):
        provinces[sector].building, provinces[sector].owner = Building.CITY, provinces[galaxy.here].owner
    open_ports(state, helm.env.config)
    replot(state, helm.env.config)
    return far


def route(helm):
    return helm.env.table.run.chart.routes[TO_STATION]


def test_making_amends_opens_a_route_to_the_factions_other_port():
    helm = off_a_port(standing=-10, standing__friendly_at=-8)
    far = with_one_far_port(helm)
    assert route(helm).sector != far
    helm.set().do("dock", "make_amends")
    assert (route(helm).sector, seen(helm).run.routes[TO_STATION].station) == (far, 1)


@pytest.mark.parametrize(("enemy", "name", "before"), [(0, "raider", -1), (1, "warship", 1)])
def test_sinking_a_ship_opens_or_closes_the_route_at_sea(enemy, name, before):
    foe = {f"combat__{name}": {"hull": 1, "shield": 0}}
    helm = in_a_fight(STEPS[1], enemy, standing__friendly_at=0, **foe)
    helm.env.table.realm.standing[:] = before
    far, opens = with_one_far_port(helm), before < 0
    assert (route(helm).sector == far) != opens
    shown = seen(helm.set().do("fire_plasma"))
    assert (route(helm).sector == far) == opens
    assert shown.run.routes[TO_STATION].station == shown.realm.leads[TO_STATION].city == opens


def test_a_clue_that_charts_a_port_opens_a_route_to_it():
    helm = off_a_port(standing=10, finds__spotting=0)
    far, state = with_one_far_port(helm), helm.env.table
    finds = state.realm.provinces["finds"]
    finds["rumoured"] = finds["known"] = state.run.galaxy.sectors[far].charted = False
    finds["rumoured"][far, 0], finds["worth"][far, 0] = True, 100
    replot(state, helm.env.config)
    assert route(helm).sector != far
    helm.set().do("dock", "ask_around")
    assert (route(helm).sector, seen(helm).realm.leads[TO_STATION].finds) == (far, 100)


def test_the_cauldrons_gruel_counts_toward_net_worth_at_once():
    helm = on_a_voyage(sailing__rounds_per_day=1, crew__ration=2, run__resale=1)
    run = helm.env.table.run
    before = int(run.worth)
    equip_item(helm.env.table, Effect.RATIONS, 50)
    helm.set().do("end_turn")
    assert (run.hold.stock[Good.GRUEL], run.worth) == (
        10 - 3,
        before - 3 * helm.env.config.market.gruel.price,
    )


@pytest.mark.slow
@pytest.mark.bulk
@settings(max_examples=4)
@given(seed=st.integers(0, 999), friendly_at=st.integers(-3, 3), effect=st.sampled_from(Effect))
def test_nothing_goes_stale_where_ports_open_and_close_often(seed, friendly_at, effect):
    touchy = {"friendly_at": friendly_at, "digging": 9, "amends": 9, "raider_sunk": 9, "warship_sunk": 9}
    env = make("voyage", {"history.pool": 2, "finds.spotting": 1, "run.days": 25, "standing": touchy})
    captain, (obs, info), over = load_agent("voyage", "house", config=env.config), env.reset(seed=seed), False
    equip_item(env.table, effect, 50 if effect in (Effect.RATIONS, Effect.SANITY) else 1)
    while not over:
        action = int(captain.act(obs, info["action_mask"], env.context()))
        obs, _, over, _, info = env.step(action)
        if not Order.HELM <= action < Order.HELM + Helm.END_TURN:
            voyage_is_fresh(env.table, env.config)
