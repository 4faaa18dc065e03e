"""The tables that the conformance suite plays at, and ways to play there."""

import re

import gymnasium as gym
import numpy as np

from freebooter.agents import load_agent
from freebooter.envs import env_id, game_names, load_game
from freebooter.playtest.authoring.conformance import tables_of

GAMES = game_names()
EXPERT = "expert"
_NAMED = [(game, *table) for game in GAMES for table in tables_of(load_game(game)).items()]
TABLES = [(game, config) for game, _, config in _NAMED]
TABLE_IDS = [f"{game}-{re.split('[ =]', label)[-1]}" for game, label, _ in _NAMED]


def fullest(game):
    """The default rules with as many seats as there can be."""
    return {"seats": load_game(game).most_seats}


def brief(game):
    """Rules under which an episode is soon over."""
    shorter = {"sailing": "short", "sectors": {"run.days": 10}, "backstory": {"turns": 20}, "voyage": "short"}
    return load_game(game).configure(shorter.get(game))


def make(game, config=None, **options):
    return gym.make(env_id(game), config=config, **options).unwrapped


def any_legal(rng, masks):
    """One action for a mask, or one for each row."""
    return (rng.random(masks.shape) * masks + masks).argmax(axis=-1)


def play(env, seed, agent=EXPERT, slips=0.2, steps=None):
    """Yields (obs, reward, terminated, info), from the reset on. A slip is any legal action."""
    bot, rng = load_agent(env.game, agent, config=env.config), np.random.default_rng(seed)
    obs, info = env.reset(seed=seed)
    reward, over, count = 0.0, False, 0
    while True:
        yield obs, reward, over, info
        if over or count == steps:
            return
        mask = info["action_mask"]
        action = any_legal(rng, mask) if rng.random() < slips else bot.act(obs, mask, env.context())
        obs, reward, over, _, info = env.step(action)
        count += 1


def mid_game(env, seed=3, steps=12):
    """Plays a little, and gives the observation and info there."""
    obs, _, over, info = list(play(env, seed, slips=0, steps=steps))[-1]
    assert not over
    return obs, info


def trace(env, mask, seed=0, steps=60):
    """What random legal play meets from here, as comparable values."""
    rng, seen = np.random.default_rng(seed), []
    for _ in range(steps):
        obs, reward, over, _, info = env.step(any_legal(rng, mask))
        mask = info["action_mask"]
        seen.append((obs.tobytes(), reward, over, mask.tobytes()))
        if over:
            break
    return seen


def present(infos):
    """Only the values that their masks say are there."""
    kept = {}
    for key, values in infos.items():
        if not key.startswith("_") and infos[f"_{key}"].any():
            rows = np.flatnonzero(infos[f"_{key}"])
            kept[key] = present(values) if isinstance(values, dict) else {row: values[row] for row in rows}
    return kept


def sloppy(rng, masks):
    """Mostly legal actions."""
    return np.where(
        rng.random(len(masks)) < 0.9, any_legal(rng, masks), rng.integers(masks.shape[1], size=len(masks))
    )
