"""Backstory's bots: their strength, and their characters."""

from collections import Counter

import gymnasium as gym
import numpy as np
import pytest

from freebooter.agents import load_agent
from freebooter.playtest import evaluate


def habits(name):
    """How often a bot gives each order, whoever it is toward."""
    envs, bot, counts = gym.make_vec("freebooter/Backstory-v0", 64), load_agent("backstory", name), Counter()
    obs, info = envs.reset(seed=0)
    for _ in range(200):
        actions = bot.act(obs, info["action_mask"])
        counts.update(np.array(envs.action_names)[actions].tolist())
        obs, _, _, _, info = envs.step(actions)
    return sum((Counter({action.rstrip("_0123456"): count}) for action, count in counts.items()), Counter())


@pytest.mark.slow
def test_the_expert_wins_twice_its_share_and_random_play_loses():
    random, novice, house, expert = (
        agent.success_rate.mean
        for agent in evaluate("backstory", ["random", "novice", "house", "expert"], episodes=400).agents
    )
    assert random < novice < house < 0.3
    assert expert > 0.4


def test_the_personalities_keep_their_characters():
    house, diplomat, trader, warlord = map(habits, ("house", "diplomat", "trader", "warlord"))
    assert diplomat["accept"] > 0
    assert diplomat["deny"] == diplomat["invade"] == diplomat["attack_ship"] == 0
    assert diplomat["try_diplomacy"] > 2 * house["try_diplomacy"]
    assert trader["propose_trade"] > 1.5 * house["propose_trade"]
    assert trader["invade"] == trader["attack_ship"] == 0
    assert warlord["invade"] + warlord["attack_ship"] > 2 * (house["invade"] + house["attack_ship"])
