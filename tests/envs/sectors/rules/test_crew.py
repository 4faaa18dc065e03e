import numpy as np
import pytest

from freebooter.envs.sectors.kinds import Ending, Fate, Good, Happening, Role


@pytest.fixture
def crewed(position):
    def arrange(morale=80, sanity=80, **settings):
        at = position(
            **{"crew__tedium": 0, "crew__ration": 0, "crew__morale": morale, "crew__sanity": sanity}
            | settings
        )
        at.hire(gunner=2, scout=1)
        at.chart()
        return at

    return arrange


def fates(at):
    return at.events(Happening.CREW_LOST)["amount"].tolist()


def test_the_crew_eats_each_day(crewed):
    at, left = crewed(crew__ration=0.25), []
    at.stock(gruel=10)
    for _ in range(4):
        at.play("wait")
        left.append(at.hold.stock[Good.GRUEL])
    assert (left, at.crew.morale) == ([10, 9, 9, 8], 80)


def test_hunger_costs_morale_and_then_lives(crewed):
    at = crewed(crew__ration=0.25, crew__hunger=10, crew__starving_after=2, crew__starving=1)
    at.stock(gruel=0)
    at.play("wait", "wait")
    assert (at.crew.morale, fates(at)) == (60, [])
    at.play("wait")
    assert fates(at) == [Fate.STARVED]
    at.stock(gruel=5)
    at.play("wait")
    assert (at.crew.morale, at.crew.hungry_days) == (50, 0)


@pytest.mark.parametrize(
    ("morale", "aboard", "taken"), [(100, 9, 0), (75, 9, 1), (50, 9, 2), (50, 1, 1), (50, 0, 0)]
)
def test_an_unhappier_crew_takes_more_spice_which_lifts_morale_and_unsettles_sanity(
    crewed, morale, aboard, taken
):
    at = crewed(morale, crew__craving=2, crew__spice_morale=5, crew__spice_sanity=3)
    at.stock(spice=aboard)
    at.play("wait")
    assert at.hold.stock[Good.SPICE] == aboard - taken
    assert (at.crew.morale, at.crew.sanity) == (morale + 5 * taken, 80 - 3 * taken)


def test_low_morale_suspends_the_crews_buffs_but_not_a_relics(crewed):
    at = crewed(41, crew__sulking_below=40, crew__tedium=1)
    at.relic(buff=Role.GUNNER, strength=1)
    at.play("wait")
    assert at.ship.buffs[Role.GUNNER] == 3
    at.play("wait")
    assert at.ship.buffs[Role.GUNNER] == 1


def test_the_chaplain_restores_sanity(crewed):
    at = crewed(buffs__chaplain=0.5)
    at.hire(chaplain=3)
    at.play("wait")
    assert at.crew.sanity == 81.5


@pytest.mark.slow
@pytest.mark.parametrize(("morale", "deserts", "mutinies"), [(25, 0, 0), (24, 0.3, 0), (9, 0.3, 0.5)])
@pytest.mark.bulk
def test_lower_morale_brings_desertion_and_then_mutiny(crewed, morale, deserts, mutinies):
    at = crewed(
        morale, crew__deserting_below=25, crew__deserting=0.3, crew__mutiny_below=10, crew__mutiny=0.5
    )
    days = [(fates(at) == [Fate.DESERTED], at.run.ending == Ending.MUTINY) for _ in at.tries(400, "wait")]
    assert np.mean(days, axis=0) == pytest.approx([deserts, mutinies], rel=0.2)


@pytest.mark.parametrize(("sanity", "deaths"), [(20, []), (19, [Fate.MADDENED])])
def test_low_sanity_kills(crewed, sanity, deaths):
    at = crewed(sanity=sanity, crew__madness_below=20, crew__madness=1)
    at.play("wait")
    assert fates(at) == deaths


def test_a_death_loses_the_buff_and_nothing_else_and_a_captain_alone_goes_on(crewed):
    at = crewed(sanity=0, crew__madness=1)
    worth = at.look().status.progress
    at.play("wait", "wait")
    assert (sum(at.ship.buffs), at.crew.morale, at.look().status.progress) == (0, 80, worth)
    at.crew.morale = 0
    at.stock(gruel=0)
    at.play(*["wait"] * 30)
    assert at.run.ending == Ending.PLAYING
