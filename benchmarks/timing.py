"""Times things beside each other, as medians of interleaved repeats."""

import platform
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

import gymnasium as gym
import numpy as np

Trial = Callable[[], int]
"""Runs once, and returns how many steps it took."""
K = TypeVar("K", bound=Hashable)


def in_turn(trials: Mapping[K, Trial], repeats: int) -> dict[K, np.ndarray]:
    """Each trial's steps per second in each round. A first round warms up, and does not count."""
    timed: dict[K, list[float]] = {name: [] for name in trials}
    for _ in range(repeats + 1):
        for name, trial in trials.items():
            started = time.perf_counter()
            steps = trial()
            timed[name].append(steps / (time.perf_counter() - started))
    return {name: np.array(found[1:]) for name, found in timed.items()}


def paired(ours: Trial, peer: Trial, repeats: int) -> np.ndarray:
    """Our rate over the peer's, for each pair of runs."""
    rate = in_turn({"ours": ours, "peer": peer}, repeats)
    return rate["ours"] / rate["peer"]


def print_method(repeats: int) -> None:
    print(f"Python {platform.python_version()} on {platform.machine()}. Medians of {repeats}.", flush=True)


def rates(trials: Mapping[K, Trial], repeats: int) -> dict[K, float]:
    """Each trial's median steps per second."""
    print_method(repeats)
    return {name: float(np.median(found)) for name, found in in_turn(trials, repeats).items()}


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


def in_stretches(envs: Any, actions: np.ndarray, stretches: int) -> Trial:
    """Each run plays the next stretch of `actions`, on envs that are already reset."""
    left = iter(np.array_split(actions, stretches))

    def trial() -> int:
        stretch = next(left)
        for row in stretch:
            envs.step(row)
        return stretch.size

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
