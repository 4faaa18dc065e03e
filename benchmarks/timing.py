"""Times things beside each other, as medians of interleaved repeats."""

import platform
import statistics
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

import gymnasium as gym

Trial = Callable[[], int]
"""Runs once, and returns how many steps it took."""
K = TypeVar("K", bound=Hashable)


def rates(trials: Mapping[K, Trial], repeats: int) -> dict[K, float]:
    """Steps per second. A first round warms up, and does not count."""
    timed: dict[K, list[float]] = {name: [] for name in trials}
    for _ in range(repeats + 1):
        for name, trial in trials.items():
            started = time.perf_counter()
            steps = trial()
            timed[name].append(steps / (time.perf_counter() - started))
    print(f"Python {platform.python_version()} on {platform.machine()}. Medians of {repeats}.")
    return {name: statistics.median(found[1:]) for name, found in timed.items()}


def single(env: gym.Env, actions: Sequence[int]) -> Trial:
    def trial() -> int:
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    return trial


def vector(envs: Any, actions: Any, **seeding: int) -> Trial:
    def trial() -> int:
        envs.reset(**seeding)
        for row in actions:
            envs.step(row)
        return actions.size

    return trial


def parallel(env: Any, script: Sequence[dict[str, int]]) -> Trial:
    def trial() -> int:
        env.reset(seed=0)
        for actions in script:
            env.step(actions)
            if not env.agents:
                env.reset()
        return len(script)

    return trial
