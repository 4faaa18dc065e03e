"""The one rule for illegal and banned actions, and the limit on steps."""

import dataclasses

import gymnasium as gym
import numpy as np
import pytest

from freebooter.envs import env_id, load_game
from freebooter.envs.core import rule
from freebooter.envs.core.adapters.gym_env import GameEnv
from freebooter.playtest import evaluate, record_replay
from support import market
from support.tables import GAMES, any_legal, brief


def test_with_depart_banned_nobody_departs_and_nobody_retires_in_its_place():
    env = gym.make("freebooter/Sectors-v0", config={"banned": ["depart"]}).unwrapped
    env.reset(seed=0)
    _, _, over, _, info = env.step(env.action_names.index("depart"))
    assert (over, info["illegal_action"], env.view()["last_actions"]) == (False, True, ["next_counter"])
    replay = record_replay("sectors", ["house"], config=env.config)
    played = [step.actions[0] for step in replay.steps[1:]]
    # Only when the visit's actions are used up is there nothing else to do.
    assert played.index("retire") == env.config.station.actions
    assert "depart" not in played


@pytest.mark.parametrize("game", GAMES)
def test_whatever_is_asked_for_only_what_the_mask_allows_is_played(game):
    found, rng, replaced = load_game(game), np.random.default_rng(0), 0
    for fallback in found.fallbacks:
        config = found.configure(brief(game), [f"banned=['{found.action_names[fallback]}']"])
        env = gym.make(env_id(game), config=config).unwrapped
        info = env.reset(seed=0)[1]
        for _ in range(150):
            mask = info["action_mask"]
            assert not mask[fallback] or mask.sum() == 1
            action = any_legal(rng, mask) if rng.random() < 0.5 else fallback
            _, _, over, _, info = env.step(action)
            played = env.table.episode.last_actions[0]
            assert mask[played]
            assert info["illegal_action"] == (played != action)
            assert played not in found.resignations or played == action or mask.sum() == 1
            replaced += played != action
            info = env.reset()[1] if over else info
    assert replaced > 20


@rule
def ever_singing(state, seat, config, mask):
    mask[market.Action.WORK] = mask[market.Action.SING] = 1


@rule
def singer(seen, mask, config, dice):
    return market.Action.SING if config.wage == 0 else market.Action.WORK


@rule
def deaf(state, seat, config, seen):
    pass


ENDLESS = dataclasses.replace(market.GAME, legal=ever_singing, house=singer, observe=deaf, steps_per_tick=20)


@pytest.mark.slow
def test_play_that_would_never_end_is_cut_off_and_reported():
    """The limit is five ticks' steps, while the clock stands at 0."""
    found = evaluate(ENDLESS, lambda obs, mask: market.Action.SING, episodes=2, config={"tips": 1})
    assert (found.cut_off, found.agents[0].endings["step_limit"], found.agents[0].score.mean) == (2, 2, 100)
    assert evaluate(ENDLESS, "search:20", episodes=2, config={"tips": 9, "dice": 0}).cut_off == 2
    assert evaluate(ENDLESS, "house", episodes=2, config={"wage": 0}).cut_off == 2
    assert evaluate(ENDLESS, "house", episodes=2).cut_off == 0
    assert record_replay(ENDLESS, ["house"], config={"wage": 0}).cut_off


@pytest.mark.slow
def test_a_study_warns_at_once_if_the_house_cannot_end_the_game():
    with pytest.warns(UserWarning, match=r"(?s)market.py.*in step.*had not ended after 100 steps"):
        evaluate(ENDLESS, "house", episodes=2, config={"wage": 0})


@pytest.mark.slow
def test_an_env_tells_it_as_a_truncation():
    env = GameEnv(ENDLESS, {"seats": 2, "wage": 0})
    env.reset(seed=0)
    _, _, terminated, truncated, info = env.step(market.Action.WORK)  # Then the house sings for ever.
    assert (terminated, truncated, info["ending"], info["is_success"]) == (False, True, "step_limit", False)
