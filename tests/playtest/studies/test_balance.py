"""Our own games keep their limits, and flaws that are planted in them are found."""

import dataclasses

import pytest

from freebooter.envs import game_names, sectors
from freebooter.envs.core import setting
from freebooter.playtest import load_limits, playtest

pytestmark = pytest.mark.slow

SMALL_SAMPLE = {"sailing": 200, "sectors": 60, "backstory": 100, "voyage": 40}


@pytest.mark.parametrize("game", game_names())
def test_the_default_rules_keep_their_limits(game):
    report = playtest(game, episodes=SMALL_SAMPLE[game], seed=2_000_000, replays=False, drama=False)
    assert load_limits(game).broken_by(report) == []


class GenerousMarket(type(sectors.SectorsConfig().market)):
    spread: float = setting(-0.1, -1, 1, "Below 0, a station pays more than it asks.")


class GenerousConfig(sectors.SectorsConfig):
    market: GenerousMarket = GenerousMarket()


def flaws(report):
    return {(finding.kind, finding.subject) for finding in report.findings if finding.is_flaw}


def test_a_free_upgrade_and_a_useless_weapon_in_sectors():
    config = {"upgrades.drive.price": 0, "weapons.beam": {"hull": 0, "shield": 0}}
    found = flaws(
        playtest("sectors", ["house", "hunter"], config=config, episodes=200, replays=False, drama=False)
    )
    assert found >= {("dominant_action", "upgrade_drive"), ("dead_action", "beam_*")}


def test_a_market_in_sectors_that_pays_for_a_round_trip():
    """A spread below 0 is outside the observation's range, which must not stop the search."""
    generous = dataclasses.replace(sectors.GAME, config=GenerousConfig)
    report = playtest(generous, ["expert"], config={"run.days": 10}, episodes=20, drama=False, replays=False)
    assert ("gain_loop", "buy_spice sell_spice") in flaws(report)


def test_a_seat_in_backstory_that_starts_richer():
    report = playtest("backstory", ["house"], config={"economy.head_start": 400, "turns": 80}, episodes=200)
    assert ("seat_advantage", "seat 0") in flaws(report)
