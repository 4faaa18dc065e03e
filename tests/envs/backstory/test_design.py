"""Version 1 does what the design says of whole histories, and the settings say which numbers it gives."""

import numpy as np
import pytest

from freebooter.agents.backstory import DIPLOMAT
from freebooter.envs import load_game
from freebooter.envs.backstory.happenings import DEED_KINDS, Happening
from freebooter.envs.backstory.history.simulation import histories
from freebooter.envs.core.config.settings_files import leaves

GAME = load_game("backstory-v1")
SEEDS = range(2_000_000, 2_000_200)
DIPLOMATS = {"house": DIPLOMAT._asdict()}


@pytest.mark.bulk
def test_goodwill_runs_out_even_among_diplomats():
    worlds = histories(SEEDS, GAME.configure(DIPLOMATS))
    sums = np.array([events["amount"][events["kind"] < DEED_KINDS].sum() for _, events in worlds])
    assert sums.mean() < -50
    assert (sums < 0).mean() > 0.95


@pytest.mark.bulk
@pytest.mark.parametrize(("players", "least"), [({}, 0.98), (DIPLOMATS, 0.95)])
def test_even_two_factions_come_to_war(players, least):
    worlds = histories(SEEDS, GAME.configure({"base": "duel"} | players))
    assert np.mean([(events["kind"] == Happening.WAR_STARTED).any() for _, events in worlds]) > least


@pytest.mark.parametrize("version", GAME.versions)
def test_the_settings_that_are_called_given_are_the_designs_numbers(version):
    settings = leaves(GAME.at_version(version).configure())
    assert {key: value for key, field, value in settings if field.description.startswith("Given")} == {
        "dealings.trip_turns": 2,
        "relations.aid_given": 2,
        "relations.trade_route_started": 3,
        "relations.diplomacy_succeeded": 3,
        "relations.aid_denied": -0.5,
        "relations.explored_near_border": -0.5,
        "relations.trade_route_denied": -1,
        "relations.diplomacy_failed": -1,
        "relations.territory_taken": -2,
        "relations.ship_attacked": -3,
        "relations.grew_too_strong": -5,
        "items.trident": 4,
    }


def test_version_1_sees_every_explorer_at_a_border():
    ships = GAME.configure().ships
    assert (ships.seen_claiming, ships.seen_chance) == (True, 1)
