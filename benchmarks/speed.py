"""Steps per second beside Gymnasium's CartPole, as medians of interleaved repeats in one run.

    python benchmarks/speed.py [GAME ...]

Each game replays actions that `expert` chose beforehand. Observations, masks and resets all count.
"""

import argparse
import platform
import statistics
import time
from collections.abc import Callable

import gymnasium as gym
import numpy as np

from freebooter.agents import load_agent
from freebooter.envs import env_id, game_names

Trial = Callable[[], float]
"""Runs once, and returns steps per second."""

SINGLE_STEPS = 30_000
VECTOR_ENVS, VECTOR_STEPS = 1024, 600
RESETS = 2000
SINGLE_PEER, VECTOR_PEER = "CartPole-v1", f"CartPole-v1 x{VECTOR_ENVS}"


def rehearse(game: str, envs: gym.vector.VectorEnv, steps: int) -> np.ndarray:
    """The expert's actions from seed 0."""
    expert, actions = load_agent(game, "expert"), []
    obs, info = envs.reset(seed=0)
    for _ in range(steps):
        actions.append(expert.act(obs, info["action_mask"]))
        obs, _, _, _, info = envs.step(actions[-1])
    return np.array(actions)


def single(env: gym.Env, actions: list[int]) -> Trial:
    def trial() -> float:
        started = time.perf_counter()
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions) / (time.perf_counter() - started)

    return trial


def vector(envs: gym.vector.VectorEnv, actions: np.ndarray) -> Trial:
    def trial() -> float:
        started = time.perf_counter()
        envs.reset(seed=0)
        for row in actions:
            envs.step(row)
        return actions.size / (time.perf_counter() - started)

    return trial


def resets(env: gym.Env) -> Trial:
    def trial() -> float:
        env.reset(seed=0)
        started = time.perf_counter()
        for _ in range(RESETS):
            env.reset()
        return RESETS / (time.perf_counter() - started)

    return trial


def game_trials(game: str) -> dict[str, tuple[Trial, str | None]]:
    """Each trial, with the peer that it is compared with."""
    one = gym.make_vec(env_id(game), 1, autoreset_mode="SameStep")
    many = gym.make_vec(env_id(game), VECTOR_ENVS)
    return {
        game: (single(gym.make(env_id(game)), rehearse(game, one, SINGLE_STEPS)[:, 0].tolist()), SINGLE_PEER),
        f"{game} x{VECTOR_ENVS}": (vector(many, rehearse(game, many, VECTOR_STEPS)), VECTOR_PEER),
        f"{game}, resets alone": (resets(gym.make(env_id(game))), None),
    }


def peer_trials() -> dict[str, tuple[Trial, str | None]]:
    pushes = np.random.default_rng(0).integers(2, size=(VECTOR_STEPS, VECTOR_ENVS))
    carts = gym.make_vec("CartPole-v1", VECTOR_ENVS, vectorization_mode="vector_entry_point")
    return {
        SINGLE_PEER: (single(gym.make("CartPole-v1"), pushes.ravel()[:SINGLE_STEPS].tolist()), None),
        VECTOR_PEER: (vector(carts, pushes), None),
    }


def report(trials: dict[str, tuple[Trial, str | None]], repeats: int) -> None:
    rounds = [{name: trial() for name, (trial, _) in trials.items()} for _ in range(repeats + 1)][1:]
    rates = {name: statistics.median(timed[name] for timed in rounds) for name in trials}
    print(f"Python {platform.python_version()}, {platform.machine()}, median of {repeats} after a warm-up\n")
    print("| env | per second | microseconds each | against its peer |\n| --- | --- | --- | --- |")
    for name, (_, peer) in trials.items():
        ratio = f"{rates[name] / rates[peer]:.3g}x {peer}" if peer else ""
        print(f"| {name} | {rates[name]:,.0f} | {1e6 / rates[name]:.3g} | {ratio} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=game_names())
    parser.add_argument("--repeats", type=int, default=7)
    arguments = parser.parse_args()
    trials = peer_trials()
    for game in arguments.games:
        trials |= game_trials(game)
    report(trials, arguments.repeats)


if __name__ == "__main__":
    main()
