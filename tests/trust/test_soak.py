"""The quick version of benchmarks/soak.py. Run uncompiled, it has every index checked."""

import os
from collections import Counter
from random import Random

import pytest

from freebooter.envs import game_names, load_game
from freebooter.envs.core.config.settings_files import leaves
from freebooter.playtest.authoring.playouts import Breach
from support.random_rules import random_config
from support.ships import WORLD
from support.soaking import Soaking, check_bounds_are_checked, soak_once

each_game = pytest.mark.parametrize("name", game_names())


@pytest.mark.slow
@pytest.mark.bulk
@each_game
def test_random_rules_and_actions_break_nothing(name):
    met = sum((soak_once(load_game(name), seed, 16, 150) for seed in range(10)), Counter())
    assert met["configs"] >= 8
    assert min(met["episodes"], met["illegal actions"]) > 10


@pytest.mark.skipif(os.environ.get("NUMBA_DISABLE_JIT") != "1", reason="It is for the uncompiled run.")
@each_game
def test_no_index_is_out_of_bounds(name):
    check_bounds_are_checked()
    fixed = [f"world={WORLD}"] if name == "voyage" else []
    for seed in (0, 1):
        assert soak_once(load_game(name), seed, 2, 10 if name == "backstory" else 40, fixed)["steps"]


def test_every_setting_gets_drawn():
    game, dice = load_game("sailing"), Random(0)
    drawn = {(key, value) for _ in range(60) for key, _, value in leaves(random_config(game, dice))}
    assert min(Counter(key for key, _ in drawn).values()) > 1


def test_a_broken_table_is_noticed():
    game = load_game("sailing")
    soaking = Soaking(game, game.configure(), 2, 0)
    soaking.batch.states[0].racers[0].ship.hull = 99
    with pytest.raises(Breach, match=r"hull is 99, outside its bounds"):
        soaking.play(1)
