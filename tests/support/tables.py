"""The tables that the conformance suite plays at, and ways to play there."""

import os

import gymnasium as gym
import numpy as np

from freebooter.agents import agent_names, load_agent
from freebooter.envs import env_id, game_names, load_game, register_game

GAMES = game_names()
OWN_GAME = os.environ.get("FREEBOOTER_TESTED_GAME")  # From pytest's --game.
if OWN_GAME:
    GAMES = [load_game(OWN_GAME).name]
    register_game(GAMES[0], OWN_GAME)
# A user's game has no expert, so its house stands in.
EXPERT = "expert" if not OWN_GAME or "expert" in agent_names(OWN_GAME) else "house"


def _tables():
    """(game, config) for each preset, and for two seats and the most seats."""
    for name in GAMES:
        game = load_game(name)
        yield from ((name, preset) for preset in game.presets())
        seated = {game.configure(preset).seats for preset in game.presets()}
        for seats in sorted({min(2, game.most_seats), game.most_seats} - seated):
            yield name, {"seats": seats}


TABLES = list(_tables())
TABLE_IDS = [f"{game}-{config if isinstance(config, str) else config['seats']}" for game, config in TABLES]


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
