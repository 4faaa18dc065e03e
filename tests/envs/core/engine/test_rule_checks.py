"""A game's rules are held to the contract, and a mistake reaches the user through every way to play."""

import dataclasses

import numpy as np
import pytest

from freebooter.agents import load_agent
from freebooter.envs import load_game
from freebooter.envs.core import Assets, RuleError, UserError, rule
from freebooter.envs.core.adapters.gym_env import GameEnv
from freebooter.envs.core.adapters.vector_env import GameVectorEnv
from freebooter.envs.core.engine.driver import driver
from freebooter.envs.core.jit.fingerprints import fingerprint
from freebooter.playtest import evaluate
from support import faulty, market


def unmarked(state, seat, config):
    return 0.0


@rule
def too_few(state, seat):
    return 0.0


@rule
def silent(state, seat, config):
    state.harbour + 1


@rule
def pair(state, seat, config):
    return 1, 2


@rule
def misspelt(state, seat, config):
    return config.wgae


@rule
def endless(state, actions, config, log):
    state.harbour += 1


@pytest.mark.parametrize(
    ("role", "given", "hint"),
    [
        ("score", unmarked, "Put @rule above unmarked"),
        ("score", too_few, r"called as score\(state, seat, config\)"),
        ("score", silent, "must return a number, and it returns None"),
        ("score", pair, "must return a number, and it returns a tuple"),
        ("score", misspelt, r"config has no field 'wgae'. Did you mean 'wage'\?"),
        ("step", endless, "The game never ends"),
    ],
)
@pytest.mark.slow
def test_a_rule_that_breaks_the_contract_is_named(role, given, hint):
    with pytest.raises(RuleError, match=rf"(?s)test_rule_checks.py.*in {given.__name__}\n.*{hint}"):
        GameEnv(dataclasses.replace(market.GAME, **{role: given}))


def test_a_bot_without_its_mark_is_named():
    def idler(seen, mask, config, dice):
        return 0

    game = dataclasses.replace(market.GAME, assets=Assets(bots={"idler": idler}))
    with pytest.raises(RuleError, match="Put @rule above idler"):
        load_agent(game, "idler").act(np.zeros(5, np.float32), np.ones(6, np.int8))


@pytest.mark.parametrize(
    ("fault", "hint"),
    [
        (faulty.PAST_THE_MASK, "in legal\n.*Index 6 is out of range: mask has 6 items"),
        (faulty.NOTHING_LEGAL, "in legal\n.*no legal action"),
        (faulty.NOBODY_DECIDES, "in decides\n.*No seat has had a decision for 20 steps"),
        (faulty.NO_SCORE, "in score\n.*must return a number on every path"),
    ],
)
@pytest.mark.slow
def test_a_mistake_in_play_is_raised_by_envs_threads_and_matches(fault, hint):
    config = {"head_start": fault}
    for play in (
        lambda: GameEnv(faulty.GAME, config).reset(seed=0),
        lambda: GameVectorEnv(faulty.GAME, num_envs=4, config=config, threads=2).reset(seed=0),
        lambda: evaluate(faulty.GAME, "random", episodes=2, config=config),
    ):
        with pytest.raises(UserError, match=f"(?s)faulty.py.*{hint}"):
            play()


@pytest.mark.slow
def test_a_command_tells_a_mistake_in_three_lines(cli):
    status, _, err = cli(
        "eval", "support.faulty:GAME", "random", "--set", f"head_start={faulty.PAST_THE_MASK}"
    )
    place, _, words = [line for line in err.splitlines() if "compiling" not in line]
    assert (status, place.startswith("Error: File"), words.startswith("Index 6")) == (2, True, True)


def test_a_built_in_game_has_no_checks_until_it_is_given_a_rule_of_the_users():
    sailing = load_game("sailing")
    assert not fingerprint(driver(sailing).py_func).checkable
    assert fingerprint(driver(dataclasses.replace(sailing, potential=misspelt)).py_func).checkable
