import itertools
from functools import cache

import numpy as np
import pytest

from freebooter.agents import load_agent
from freebooter.envs.core import Stream, scratch
from freebooter.envs.sectors import GAME, Action, SectorsConfig
from freebooter.envs.sectors.actions import CELL_NAMES
from freebooter.envs.sectors.captain.gunner import best_cell
from freebooter.envs.sectors.captain.judge import pick_choice
from freebooter.envs.sectors.captain.pilot import plot_course
from freebooter.envs.sectors.house import STEADY
from freebooter.envs.sectors.kinds import Good, Phase, Weapon
from freebooter.envs.sectors.observation import Observation
from freebooter.playtest import evaluate

CONFIG = SectorsConfig()


def retire_at_once(obs, mask):
    return Action.RETIRE


@cache
def report(agent, config=None):
    return evaluate("sectors", agent, episodes=400, seed=50_000, config=config).agents[0]


def situation(*legal):
    seen, mask = scratch(Observation), np.zeros(Action.FIRE, np.int8)
    seen.status.hull, seen.status.days_left, seen.status.progress, seen.status.recharge = 15, 30, 0.5, 3
    seen.status.stock[Good.FUEL], mask[list(legal)] = 8, 1
    return seen, mask


@pytest.mark.parametrize(
    ("agent", "low", "high"),
    [("expert", 0.55, 1), ("house", 0.15, 0.4), ("novice", 0.1, 0.4), ("random", 0, 0.03)],
)
def test_success_rates(agent, low, high):
    assert low <= report(agent).success_rate.mean <= high


def test_the_ladder_of_scores_has_its_intervals_apart():
    scores = [report(agent).score for agent in (retire_at_once, "novice", "house", "expert")]
    for lower, higher in itertools.pairwise(scores):
        assert lower.high < higher.low


def test_the_presets_are_in_order_of_difficulty():
    assert report("house", "hard").score.high < report("house").score.low
    assert report("house").score.high < report("house", "easy").score.low


def test_each_personality_can_win_in_its_own_way():
    merchant, hunter, scavenger = reports = [report(name) for name in ("merchant", "hunter", "scavenger")]
    assert min(one.success_rate.low for one in reports) > 0.2
    assert hunter.means["fights_won"] > 1.5 * scavenger.means["fights_won"] > 3 * merchant.means["fights_won"]
    assert scavenger.means["boons_taken"] > 1.2 * max(
        hunter.means["boons_taken"], merchant.means["boons_taken"]
    )


def test_the_gunner_picks_the_cell_that_splits_the_rest():
    possible = sum(1 << CELL_NAMES.index(name) for name in ("a1", "b1", "d4"))
    assert CELL_NAMES[best_cell(possible, scratch(Stream))] in ("a1", "b1")


def test_the_gunner_copes_with_a_noisy_observation_and_a_harmless_beam():
    seen, config = scratch(Observation), {"weapons.beam.hull": 0}
    seen.phase[Phase.COMBAT], seen.combat.foe.weapons[Weapon.BEAM].hull = 1, 1  # And no cell is possible.
    obs, mask = np.frombuffer(seen.tobytes(), np.float32), np.zeros(len(GAME.actions), np.int8)
    mask[Action.FLEE] = 1
    assert load_agent("sectors", "expert", config=config).act(obs, mask) == Action.FLEE


@pytest.mark.parametrize(("hull", "choice"), [(15, 1), (4, 0)])
def test_the_judge_takes_a_good_gamble_unless_it_could_destroy_the_ship(hull, choice):
    seen, mask = situation(Action.DECLINE, Action.DECLINE + 1)
    gamble, seen.status.hull = seen.event.choices[1], hull
    gamble.credits, gamble.hull, gamble.worst_hull = 300, -1, 4
    assert pick_choice(seen.event, seen.status, mask, CONFIG) == Action.DECLINE + choice


@pytest.mark.parametrize(
    ("field", "days_left", "action"), [(1, 30, Action.JUMP), (0.5, 30, Action.WAIT), (1, 3, Action.RETIRE)]
)
def test_the_pilot_waits_for_the_field_and_retires_in_time(field, days_left, action):
    seen, mask = situation(Action.WAIT, Action.RETIRE, Action.JUMP)
    route, seen.status.days_left = seen.routes[0], days_left
    route.fuel, route.field, route.station = 2, field, 1
    assert plot_course(seen.routes, seen.status, mask, STEADY, CONFIG) == action
