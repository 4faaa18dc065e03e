"""Each price and chance that the captain observes is what the rule then does."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from freebooter.envs.core import NOBODY
from freebooter.envs.sectors.kinds import ENEMIES, Good, Happening, Hazard, Phase, Upgrade, WarpEffect
from freebooter.envs.sectors.rules.galaxy import ROLLS, boon_in, hazard_in
from freebooter.envs.sectors.rules.run import read_chart
from support.freshness import run_is_fresh
from support.tables import make, play

pytestmark = pytest.mark.bulk
few = settings(max_examples=5)


@few
@given(spread=st.floats(0, 0.9), impact=st.floats(0, 0.01), skill=st.integers(0, 3), hull=st.integers(1, 14))
def test_each_observed_price_is_what_changes_hands(position, spread, impact, skill, hull):
    at = position(market__spread=spread, market__impact=impact, ship__hull=hull, run__credits=9000)
    at.hire(quartermaster=skill)
    at.stock(spice=3)
    at.relic()
    at.relic(offer=True, value=333)
    market = at.look().station.market
    quotes = {"repair": market.repair}
    for good, quote in zip(Good.names(), market.goods, strict=True):
        quotes |= {f"buy_{good}": quote.cost, f"sell_{good}": -quote.proceeds}
    quotes |= {f"upgrade_{part}": price for part, price in zip(Upgrade.names(), market.upgrades, strict=True)}
    paid = {name: 9000 - after.hold.credits for name in quotes for after in tried(at, name)}
    assert paid == {name: quotes[name] for name in paid}
    assert len(paid) > 15

    at.play("next_counter")
    dealer = at.look().station.dealer
    quotes = {"buy_relic_1": dealer.offers[0].price, "sell_relic_1": -dealer.vault[0].price}
    assert {name: 9000 - after.hold.credits for name in quotes for after in tried(at, name)} == quotes


@settings(max_examples=15)
@example(severity=1.3, odds=40, hulls=(0, 0, -4))  # 5.2 may round up to 6.
@example(severity=1, odds=0, hulls=(0, -9, -2))
@example(severity=1.5, odds=100, hulls=(2, -3, -9))
@given(
    severity=st.sampled_from([0.5, 1, 1.3, 1.75]),
    odds=st.sampled_from([0, 50, 100]),
    hulls=st.tuples(*[st.integers(-4, 2)] * 3),
)
def test_worst_hull_is_the_most_that_a_choice_ever_costs(position, severity, odds, hulls):
    gamble = "dare: {:+} hull; {}% {:+} hull; else {:+} hull".format(hulls[0], odds, *hulls[1:])
    at = position(hazards__severity=severity, hazards__ion_storm__choices=[gamble, "wait: -1 days"])
    at.meet(Hazard.ION_STORM)
    shown = at.look().event.choices[0].worst_hull
    assert max(15 - at.ship.defences.hull for _ in at.tries(80, "decline")) == shown


def tried(at, name):
    """Yields after the action, if it is legal, and then takes it back."""
    if name in at.legal():
        saved = at.env.snapshot()
        at.play(name)
        yield at
        at.env.restore(saved)


@few
@given(distance=st.floats(1, 40), charge=st.floats(1, 18))
def test_a_route_takes_the_fuel_and_gets_the_field_that_it_shows(position, distance, charge):
    at = position(**{f"warp__{effect}__stakes": "nothing" for effect in WarpEffect.names()})
    at.chart(distance)
    at.ship.charge = charge
    shown, fuel = at.look(), at.hold.stock[Good.FUEL]
    for after in tried(at, "wait"):
        assert after.ship.charge - charge == pytest.approx(shown.status.recharge, abs=1e-5)
    at.play("jump_1")
    assert fuel - at.hold.stock[Good.FUEL] == at.run.day == shown.routes[0].fuel
    assert at.events(Happening.JUMPED)["amount"][-1] == pytest.approx(shown.routes[0].field, abs=1e-6)


@few
@given(odds=st.floats(0, 1), sanity=st.floats(50, 100))
def test_a_routes_odds_are_those_of_the_rolls_to_a_percent(position, odds, sanity):
    at = position(hazards__odds=[odds] * 3, hazards__madness=0.4, boons__odds=odds)
    sector, at.crew.sanity = at.chart(), sanity
    read_chart(at.run, at.config)
    shown, hazards, boons = at.look().routes[0], 0, 0
    for roll in range(ROLLS):
        sector.hazard_roll = sector.boon_roll = roll
        hazards += hazard_in(sector, sanity, at.config) != NOBODY
        boons += boon_in(sector, sanity, at.config) != NOBODY
    assert [hazards / ROLLS, boons / ROLLS] == pytest.approx(
        [shown.fight + shown.trouble, shown.boon], abs=0.0101
    )
    weights = at.config.hazards.table.weights
    assert shown.fight == pytest.approx(
        (shown.fight + shown.trouble) * weights[:ENEMIES].sum() / weights.sum(), abs=1e-6
    )


@settings(max_examples=3)
@given(shield=st.floats(0, 100), scout=st.integers(0, 3), tries=st.integers(0, 2))
def test_fleeing_works_and_a_hit_hurts_as_shown(position, shield, scout, tries):
    at = position(combat__raider__aim=1, combat__raider__escape=0.1)
    at.hire(scout=scout)
    at.meet(Hazard.RAIDER).escapes_tried, at.ship.defences.shield = tries, shield
    shown = at.look().combat
    lost = [15 - at.ship.defences.hull for _ in at.tries(400, "flee") if at.run.phase == Phase.COMBAT]
    assert 1 - len(lost) / 400 == pytest.approx(shown.escape, abs=0.08)
    assert sum(lost) / len(lost) == pytest.approx(shown.foe.threat, abs=0.13)


@few
@given(seed=st.integers(0, 999))
def test_nothing_goes_stale_in_a_run(seed):
    env = make("sectors", {"run.days": 25})
    for _ in play(env, seed, "house", slips=0.05):
        run_is_fresh(env.table.run, env.config)
