"""An edit of Sailing's ship rules holds in Voyage too."""

import json
import subprocess
import sys

import pytest

from freebooter.envs.voyage import GAME
from support.manual import ROOT, edited_source

PLAY = """
import json
from support.ships import at_sea, on_a_voyage
from support.voyages import in_a_fight

def hull_after_three_rounds(helm):
    return int(helm.set(hull=5).do("end_turn", "end_turn", "end_turn").ship.hull)

fight = in_a_fight(8, ship__mending=1, combat__raider__hull=9)
state = fight.env.table
state.raider.ship.defences.hull = 7
print(json.dumps({
    "sailing": hull_after_three_rounds(at_sea(ship__mending=1)),
    "voyage": hull_after_three_rounds(on_a_voyage(ship__mending=1)),
    "left out": hull_after_three_rounds(on_a_voyage()),
    "in a fight": hull_after_three_rounds(fight),
    "raider": int(state.raider.ship.defences.hull),
    "raider's damage and losses": [int(state.tally.raider_damage), int(state.tally.raider_losses)],
}))
"""


@pytest.mark.slow
def test_the_tutorials_two_edits_mend_the_hull_in_sailing_and_in_voyage(tmp_path):
    tutorial = ROOT / "docs/tutorials/change-a-rule.md"
    environment = edited_source(tutorial, tmp_path) | {"NUMBA_DISABLE_JIT": "1"}
    played = subprocess.run([sys.executable, "-c", PLAY], env=environment, capture_output=True, text=True)
    assert played.returncode == 0, played.stderr
    assert json.loads(played.stdout) == {
        "sailing": 8,
        "voyage": 8,
        "left out": 5,
        "in a fight": 8,
        "raider": 9,  # Its own hull is the most that it mends to.
        "raider's damage and losses": [0, 0],
    }


def test_both_ships_sail_by_the_settings_of_the_voyage():
    config = GAME.configure({"ship.hull": 12, "sailing.max_inertia": 6, "combat.warship.hull": 11})
    ships = (config.captains_ship, *config.raiders_ships)
    assert [(ship.hull, ship.max_inertia) for ship in ships] == [(12, 6), (9, 6), (11, 6)]
