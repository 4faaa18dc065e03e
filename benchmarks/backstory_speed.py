"""Backstory's PettingZoo env and whole histories, beside mpe2's simple_tag and CartPole, in one run.

    python benchmarks/backstory_speed.py

The parallel env replays actions that `expert` chose beforehand for all five seats. Resets count.
"""

import argparse
import time
from typing import Any

import gymnasium as gym
import numpy as np
from mpe2 import simple_tag_v4
from pettingzoo import ParallelEnv
from speed import SINGLE_PEER, SINGLE_STEPS, Trial, report, single

from freebooter.agents import load_agent
from freebooter.envs import backstory_v0
from freebooter.envs.backstory import GAME, simulate_many
from freebooter.envs.backstory.simulation import histories

STEPS, TAG_STEPS, HISTORIES, WORLDS = 5000, 500, 100, 10
TAG = "simple_tag_v4"


def rehearse(steps: int) -> list[dict[str, int]]:
    env, expert, script = backstory_v0.parallel_env(), load_agent("backstory", "expert"), []
    obs, infos = env.reset(seed=0)
    for _ in range(steps):
        script.append({agent: expert.act(obs[agent], infos[agent]["action_mask"]) for agent in env.agents})
        obs, _, _, _, infos = env.step(script[-1])
        if not env.agents:
            obs, infos = env.reset()
    return script


def parallel(env: ParallelEnv, script: list[dict[str, Any]]) -> Trial:
    def trial() -> float:
        started = time.perf_counter()
        env.reset(seed=0)
        for actions in script:
            env.step(actions)
            if not env.agents:
                env.reset()
        return len(script) / (time.perf_counter() - started)

    return trial


def house_histories() -> float:
    """One table, played from its reset to its end by the house, with its events recorded."""
    started = time.perf_counter()
    played = sum(1 for _ in histories(range(HISTORIES), GAME.configure()))
    return played / (time.perf_counter() - started)


def worlds(chronicle: bool) -> Trial:
    def trial() -> float:
        started = time.perf_counter()
        made = sum(1 for _ in simulate_many(range(WORLDS), chronicle=chronicle))
        return made / (time.perf_counter() - started)

    return trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    rng, tag = np.random.default_rng(0), simple_tag_v4.parallel_env()
    chases = [{agent: int(rng.integers(5)) for agent in tag.possible_agents} for _ in range(TAG_STEPS)]
    cart, ours = single(gym.make(SINGLE_PEER), rng.integers(2, size=SINGLE_STEPS).tolist()), rehearse(STEPS)
    trials: dict[str, tuple[Trial, str | None]] = {
        SINGLE_PEER: (cart, None),
        f"1,000 steps of {SINGLE_PEER}": (lambda: cart() / 1000, None),
        TAG: (parallel(tag, chases), SINGLE_PEER),
        "parallel_env, beside simple_tag": (parallel(backstory_v0.parallel_env(), ours), TAG),
        "parallel_env, beside CartPole": (parallel(backstory_v0.parallel_env(), ours), SINGLE_PEER),
        "a house history": (house_histories, f"1,000 steps of {SINGLE_PEER}"),
        "a World, without its chronicle": (worlds(chronicle=False), None),
        "a World, with its chronicle": (worlds(chronicle=True), None),
    }
    report(trials, parser.parse_args().repeats)


if __name__ == "__main__":
    main()
