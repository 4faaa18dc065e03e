import numpy as np
import pytest

from freebooter.envs import load_game
from freebooter.envs.core import NOBODY, UserError
from freebooter.envs.sectors.config.stakes import read_choice
from freebooter.envs.sectors.kinds import Boon, Good, Hazard, Phase, Stake, Upgrade
from freebooter.envs.sectors.rules.galaxy import boon_in, hazard_in

GAMBLE = ["pass: nothing", "board: -2 fuel; 60% +100 credits; else -4 hull"]


@pytest.mark.parametrize(("sanity", "hazards", "boons"), [(100, 25, 75), (50, 50, 50), (0, 75, 25)])
def test_lower_sanity_means_more_hazards_and_fewer_boons(position, sanity, hazards, boons):
    at = position(hazards__odds=[0.25] * 3, hazards__madness=0.5, boons__odds=0.75, boons__madness=0.5)
    sector, met = at.chart(), []
    for roll in range(100):
        sector.hazard_roll = sector.boon_roll = roll
        met.append([meet(sector, sanity, at.config) != NOBODY for meet in (hazard_in, boon_in)])
    assert np.sum(met, axis=0).tolist() == [hazards, boons]


def test_a_sector_brings_its_hazard_its_boon_and_its_station_and_no_second_boon(position):
    at = position(hazards__odds=[1] * 3, boons__odds=1, boons__madness=0, ship__reactor=200)
    sector = at.chart(5)
    sector.hazard, sector.boon = Hazard.GHOST_SIGNAL, Boon.DERELICT
    names = []
    for action in ("jump_1", "decline"):
        at.play(action)
        names.append(at.env.view()["event"]["name"])
    at.play("decline")
    assert (names, at.run.phase) == (["ghost_signal", "derelict"], Phase.MARKET)
    at.chart(5)
    at.run.chart.routes[0].sector, sector.hazard = at.galaxy.here, Hazard.BRAWL
    at.play("jump_1", "decline")
    assert at.run.phase == Phase.MARKET


@pytest.mark.slow
@pytest.mark.bulk
def test_a_choice_pays_out_the_stakes_that_it_states(position):
    at = position(boons__derelict__choices=GAMBLE, buffs__scout=0.1, run__credits=0)
    at.hire(scout=1)
    at.stock(fuel=5)
    at.meet(boon=Boon.DERELICT)
    seen = at.look().event.choices[1]
    assert [seen.odds, seen.goods[Good.FUEL], seen.credits, seen.hull, seen.worst_hull] == pytest.approx(
        [0.7, -2, 70, -1.2, 4]
    )
    assert "-2 fuel, then 70% +100 credits; else -4 hull" in at.env.render()
    ends = [
        (at.hold.stock[Good.FUEL], at.hold.credits, at.ship.defences.hull) for _ in at.tries(400, "choose_1")
    ]
    assert set(ends) == {(3, 100, 15), (3, 0, 11)}
    assert ends.count((3, 100, 15)) / 400 == pytest.approx(0.7, abs=0.06)


def test_a_choice_that_cannot_be_paid_for_is_illegal(position):
    at = position(boons__derelict__choices=GAMBLE)
    at.meet(boon=Boon.DERELICT)
    at.stock(fuel=1)
    assert at.legal() == {"decline"}
    at.stock(fuel=2)
    assert at.legal() == {"decline", "choose_1"}


def test_the_rig_enriches_boons_and_the_ward_softens_hazards(position):
    choices = ["a: +100 credits, -8 hull", "b: nothing"]
    for kind, after in (({"boon": Boon.TOMB}, (150, 7)), ({"hazard": Hazard.PLAGUE}, (100, 11))):
        at = position(
            boons__tomb__choices=choices,
            hazards__plague__choices=choices,
            boons__salvage_rig=0.25,
            hazards__ward=0.5,
            run__credits=0,
        )
        at.ship.levels[Upgrade.SALVAGE_RIG], at.ship.levels[Upgrade.WARD] = 2, 1
        at.meet(**kind)
        at.play("decline")
        assert (at.hold.credits, at.ship.defences.hull) == after


def test_stakes_stop_at_what_there_is_and_what_fits(position):
    stakes = "a: -999 credits, -99 fuel, +999 spice, +9 hull, +500 morale, +4 archeotech, +6 crew, -2 days"
    at = position(
        boons__tomb__choices=[stakes, "b: nothing"],
        ship__hold=50,
        ship__hull=10,
        crew__ration=0,
        crew__craving=0,
    )
    at.stock(gruel=10, munitions=0)
    at.hire(gunner=1)
    at.meet(boon=Boon.TOMB)
    at.play("decline")
    seen = at.look().status
    assert (seen.stock.tolist(), seen.hull, seen.relics, seen.crew, at.run.day) == (
        [40, 10, 0, 0],
        15,
        3,
        6,
        2,
    )
    assert 0 < at.hold.credits < 250  # The fourth relic went for scrap.


def test_choices_are_read_in_any_case_and_spacing():
    choice = read_choice("Board Her :  -1 DAY ;60 %+2.5 Fuel,+1 crew;  ELSE -3 hull ")
    assert (choice.sure.of[Stake.DAYS], choice.odds, choice.bad.of[Stake.HULL]) == (-1, 0.6, -3)
    assert (choice.good.of[Stake.FUEL], choice.good.of[Stake.CREW], sum(choice.good.of)) == (2.5, 1, 3.5)


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ("no colon", "is not a choice"),
        ("a: 150% +1 fuel", "is not a choice"),
        ("a: +1 fuel; +1 hull", "is not a choice"),
        ("a: 50% +1 fuel; -1 hull", "is not a choice"),
        ("a: 3 fuel", "'3 fuel' is not a stake"),
        ("a: +3 gold", "'\\+3 gold' is not a stake"),
        ("a: +1 days", "days can only be lost"),
        ("a: -31 days", "past the limit of 30"),
        ("\x1b[2J: nothing", "printable"),
        (": nothing", "label"),
        ("a: " + "+1 fuel, " * 100, "300 characters"),
    ],
)
def test_a_bad_choice_is_refused_with_its_key_and_cause(choice, cause):
    with pytest.raises(UserError, match=f"boons.tomb: .*{cause}"):
        load_game("sectors").configure({"boons.tomb.choices": ["pass: nothing", choice]})


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"boons.tomb.choices": ["pass: nothing"]}, "2 or 3 choices, not 1"),
        ({"warp.gift.stakes": "a pony"}, "warp.gift.stakes.*not a stake"),
        ({f"boons.{name}.weight": 0 for name in Boon.names()}, "boons: every weight is 0"),
        ({"ship.hold": 5}, "ship.hold is 5"),
    ],
)
def test_rules_that_cannot_be_played_are_refused(config, cause):
    with pytest.raises(UserError, match=cause):
        load_game("sectors").configure(config)


@pytest.mark.parametrize(("version", "shield", "lost"), [(0, 100, 10), (1, 100, 6), (1, 50, 8), (1, 0, 10)])
@pytest.mark.parametrize("met", [{"hazard": Hazard.ION_STORM}, {"boon": Boon.DERELICT}])
def test_from_version_1_the_shield_softens_hazards_and_boons(position, met, version, shield, lost):
    choices = ["take it: -10 hull", "wait: -1 days"]
    at = position(
        ship__shields_events=str(load_game(f"sectors-v{version}").configure().ship.shields_events),
        hazards__ion_storm__choices=choices,
        boons__derelict__choices=choices,
    )
    at.ship.defences.shield = shield
    at.meet(**met)
    shown = at.look().event.choices[0]
    assert (shown.hull, shown.worst_hull) == pytest.approx((-lost, lost))
    at.play("decline")
    assert (15 - at.ship.defences.hull, at.ship.defences.shield) == (lost, shield)


def test_the_shield_takes_nothing_off_a_repair(position):
    at = position(
        ship__shields_events="true", ship__hull=5, boons__derelict__choices=["mend: +5 hull", *GAMBLE]
    )
    at.meet(boon=Boon.DERELICT)
    at.play("decline")
    assert at.ship.defences.hull == 10
