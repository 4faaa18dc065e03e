import pytest
from hypothesis import given
from hypothesis import strategies as st

from freebooter.envs.sectors.kinds import Curse, Good, Phase, Role, Trait, Upgrade, World
from freebooter.envs.sectors.render.names import relic_image
from freebooter.envs.sectors.rules.archeotech import roll_relic
from freebooter.envs.sectors.rules.market import drift

SPICE = {
    "market__spice__price": 20,
    "market__spice__lot": 8,
    "market__impact": 0.0125,
    "market__spread": 0.125,
}


def test_a_lot_is_bought_and_sold_with_spread_and_price_impact(position):
    at = position(**SPICE, run__credits=500)
    at.market.prices[Good.SPICE] = 30
    at.play("buy_spice")  # The price climbs from 30 to 32, so 8 x 31 x 1.125.
    assert (at.hold.credits, at.hold.stock[Good.SPICE], at.market.prices[Good.SPICE]) == (500 - 279, 8, 32)
    assert at.look().station.market.goods[Good.SPICE].proceeds == 217  # 8 x 31 x 0.875
    at.play("sell_spice")
    assert (at.hold.credits, at.hold.stock[Good.SPICE], at.market.prices[Good.SPICE]) == (438, 0, 30)


def test_the_quartermaster_narrows_the_spread(position):
    at = position(**SPICE, buffs__quartermaster=0.25)
    at.hire(quartermaster=2)
    assert at.look().station.market.spread == 0.0625


def test_a_purchase_needs_credits_and_room_and_a_sale_needs_stock_and_demand(position):
    at = position(**SPICE, ship__hold=40, run__resale=0.5)
    at.market.prices[Good.SPICE], at.hold.credits = 30, 278
    assert not {"buy_spice", "sell_spice"} & at.legal()
    at.stock(gruel=37, fuel=0, munitions=0)
    at.play("buy_spice")
    assert at.hold.stock[Good.SPICE] == 3
    assert not {f"buy_{good}" for good in Good.names()} & at.legal()
    at.market.prices[Good.SPICE] = 10.5  # Three units would take it below the resale value of 10.
    assert "sell_spice" not in at.legal()


def test_prices_follow_the_sectors_type_and_drift_around_it(position, dice):
    at = position(
        market__spice__price=20, market__drift=0.25, market__hive=[2, 1, 1, 1], market__mine=[1, 1, 1, 1]
    )
    for world, usual in ((World.HIVE, 40), (World.MINE, 20)):
        prices = []
        for _ in range(200):
            at.market.known = False
            drift(at.market, world, 0, dice, at.config)
            prices.append(float(at.market.prices[Good.SPICE]))
        assert (min(prices), max(prices)) == pytest.approx((0.75 * usual, 1.25 * usual), rel=0.02)


def test_a_moved_price_recovers_while_the_ship_is_away(position, dice):
    at = position(market__spice__price=20, market__drift=0, market__recovery=0.5, market__farm=[1, 1, 1, 1])
    at.market.prices[Good.SPICE] = 36
    drift(at.market, World.FARM, 2, dice, at.config)
    assert at.market.prices[Good.SPICE] == 24


@pytest.mark.slow
@given(
    spread=st.sampled_from([0, 0.07]),
    impact=st.sampled_from([0, 0.003, 0.1]),
    resale=st.sampled_from([0, 0.5, 1]),
    seed=st.integers(0, 1000),
    picks=st.lists(st.integers(0, 999), min_size=30, max_size=80),
)
def test_no_deals_at_one_station_that_end_with_the_same_cargo_raise_credits(
    position, spread, impact, resale, seed, picks
):
    at = position(
        market__spread=spread, market__impact=impact, run__resale=resale, run__credits=5000,
        station__actions=200, archeotech__on_offer=1, crew__members=3,
        station__hire_price=0, station__training_price=0,
    )  # fmt: skip
    at.env.reset(seed=seed)
    richest = {}
    for pick in picks:
        cargo = at.hold.stock.tobytes(), frozenset(at.run.vault.relics["seed"].tolist()) - {0}
        assert at.hold.credits <= richest.get(cargo, at.hold.credits)
        richest[cargo], worth = int(at.hold.credits), at.run.worth
        deals = sorted(
            name for name in at.legal() if name.startswith(("buy", "sell", "next", "hire_q", "train_q"))
        )
        name = deals[pick % len(deals)]
        at.play(name)
        assert name.startswith("sell") or at.run.worth <= worth + 1  # Net worth is rounded down.


@pytest.mark.parametrize("part", Upgrade.names())
def test_level_n_of_an_upgrade_costs_n_times_its_price_up_to_the_last(position, part):
    at = position(**{f"upgrades__{part}__price": 100, f"upgrades__{part}__levels": 2}, run__credits=1000)
    at.play(f"upgrade_{part}", f"upgrade_{part}")
    assert (at.hold.credits, at.ship.levels[Upgrade[part.upper()]], sum(at.ship.levels)) == (700, 2, 2)
    assert f"upgrade_{part}" not in at.legal()


def test_the_hold_and_the_shield_grow_with_their_levels(position):
    at = position(
        ship__hold=60, ship__hold_per_level=12, ship__absorption=0.25, ship__absorption_per_level=0.5
    )
    at.play("upgrade_hold", "upgrade_shield")
    assert (at.hold.capacity, at.ship.defences.absorption) == (72, 0.75)


def test_repairs_stop_at_the_top_of_the_bar(position):
    at = position(ship__hull=11, station__repair_lot=3, station__repair_price=10, run__credits=100)
    at.play("repair", "repair")
    assert (at.ship.defences.hull, at.hold.credits) == (15, 60)
    assert "repair" not in at.legal()


def test_the_counters_go_round_and_a_visits_actions_run_out(position):
    at, phases = position(station__actions=4), []
    for _ in range(4):
        at.play("next_counter")
        phases.append((at.run.phase, at.look().station.toured))
    assert phases == [(Phase.ARCHEOTECH, 0), (Phase.CREW, 0), (Phase.MARKET, 1), (Phase.ARCHEOTECH, 1)]
    assert at.legal() == {"depart", "retire"}
    at.play("depart", "wait")
    assert at.run.phase == Phase.CHART


@pytest.mark.parametrize(
    ("traits", "price"),
    [([Trait.SACRED], 200), ([Trait.ORNATE], 300), ([Trait.ALIEN], 150), ([Trait.ORNATE, Trait.ALIEN], 225)],
)
def test_a_relics_price_follows_the_stations_tastes(position, traits, price):
    at = position(archeotech__desired=1.5, archeotech__scorned=0.75, market__spread=0, run__credits=0)
    at.relic(1, traits=traits, value=200)
    at.play("next_counter", "sell_relic_2")
    assert at.hold.credits == price
    assert not at.run.vault.relics["strength"].any()


def test_a_bought_relic_leaves_the_stand_and_buffs_while_it_is_held(position):
    at = position(market__spread=0.25, run__credits=300)
    at.relic(offer=True, buff=Role.NAVIGATOR, strength=2, value=200)
    at.play("next_counter", "buy_relic_1")
    assert (at.hold.credits, at.ship.buffs[Role.NAVIGATOR], at.run.port.offers[0].strength) == (50, 2, 0)
    at.play("sell_relic_1")
    assert (at.hold.credits, at.ship.buffs[Role.NAVIGATOR]) == (200, 0)


def test_a_full_vault_buys_nothing(position):
    at = position()
    for place in range(3):
        at.relic(place)
    at.relic(offer=True)
    at.play("next_counter")
    assert "buy_relic_1" not in at.legal()
    at.play("sell_relic_3")
    assert "buy_relic_1" in at.legal()


@pytest.mark.parametrize(
    ("curse", "after"),
    [
        (Curse.NONE, (50, 50, 5)),
        (Curse.WHISPERS, (50, 48, 5)),
        (Curse.GLOOM, (47, 50, 5)),
        (Curse.LEECH, (50, 50, 4)),
    ],
)
def test_a_curse_works_each_day(position, curse, after):
    at = position(archeotech__whispers=2, archeotech__gloom=3, archeotech__leech=1, ship__recharge=4)
    at.crew.morale, at.crew.sanity, at.ship.charge = 50, 50, 1
    at.relic(curse=curse)
    at.play("depart", "wait")
    assert (at.crew.morale, at.crew.sanity, at.ship.charge) == after


def test_relics_are_random_and_each_has_its_own_square_image(position, dice):
    at, pieces = position(), []
    for _ in range(300):
        roll_relic(at.run.vault.relics[0], dice, at.config.archeotech)
        pieces.append(at.run.vault.relics[0].copy())
    assert {piece.buff for piece in pieces} == set(Role)
    assert {piece.curse for piece in pieces} == set(Curse)
    assert {int(piece.traits).bit_count() for piece in pieces} == {1, 2}
    images = [relic_image(piece.seed) for piece in pieces]
    assert {(len(image), len(row), row.isascii()) for image in images for row in image} == {(5, 5, True)}
    assert len({tuple(image) for image in images}) == len({piece.seed for piece in pieces})
    assert images[0] == relic_image(pieces[0].seed)


def test_recruits_are_priced_by_skill_and_replace_only_the_less_skilled(position):
    at = position(station__hire_price=40, run__credits=200)
    at.hire(gunner=1, scout=2)
    at.run.port.candidates["skill"][[Role.GUNNER, Role.SCOUT, Role.CHAPLAIN]] = 3, 2, 1
    at.play("next_counter", "next_counter")
    assert {name for name in at.legal() if "hire" in name} == {"hire_gunner", "hire_chaplain"}
    at.play("hire_gunner")
    assert (at.hold.credits, at.ship.buffs[Role.GUNNER]) == (80, 3)
    assert "hire_gunner" not in at.legal()


def test_training_raises_a_members_skill_up_to_3(position):
    at = position(station__training_price=70, run__credits=500)
    at.hire(engineer=2)
    at.play("next_counter", "next_counter", "train_engineer")
    assert (at.hold.credits, at.ship.buffs[Role.ENGINEER]) == (430, 3)
    assert not [name for name in at.legal() if "train" in name]


def test_shore_leave_is_once_a_visit(position):
    at = position(
        station__leave_price=50, station__leave_morale=20, station__leave_sanity=15, run__credits=500
    )
    at.crew.morale, at.crew.sanity = 30, 95
    at.play("next_counter", "next_counter", "shore_leave")
    assert (at.hold.credits, at.crew.morale, at.crew.sanity) == (450, 50, 100)
    assert "shore_leave" not in at.legal()
