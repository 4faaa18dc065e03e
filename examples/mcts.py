"""Monte Carlo tree search on `fork`, in Sailing. An argument sets the simulations for each decision."""

import sys
from collections import defaultdict

import gymnasium as gym
import numpy as np


def search(env: gym.Env, rng: np.random.Generator, simulations: int, depth: int = 16) -> int:
    """The action that UCT visits most. A node is a sequence of actions, whatever chance made of them."""
    copy = env.unwrapped.fork(1, seed=int(rng.integers(2**31)))
    tree = defaultdict(lambda: np.zeros((2, env.action_space.n)))  # Each action's visits and summed returns.
    for _ in range(simulations):
        info, path, total, over = copy.reset()[1], (), 0.0, False  # Back to this moment, with new draws.
        while len(path) < depth and not over:
            (visits, returns), legal = tree[path], np.flatnonzero(info["action_mask"][0])
            tries, untried = visits[legal].clip(1), legal[visits[legal] == 0]
            bound = returns[legal] / tries + 0.1 * np.sqrt(np.log(max(visits.sum(), 1)) / tries)
            action = untried[rng.integers(len(untried))] if len(untried) else legal[bound.argmax()]
            _, reward, terminated, truncated, info = copy.step([action])
            path, total, over = (*path, action), total + reward[0], terminated[0] or truncated[0]
        for ply, action in enumerate(path):
            tree[path[:ply]][:, action] += 1, total
    return int(tree[()][0].argmax())


def main(simulations: int = 60, episodes: int = 30, seed: int = 0) -> list[float]:
    """The scores of `episodes` short races, on the seeds from `seed` up."""
    env, rng = gym.make("freebooter.envs:freebooter/Sailing-v0", config="short"), np.random.default_rng(seed)
    infos = [{}] * episodes
    for episode in range(episodes):
        env.reset(seed=seed + episode)
        while "score" not in infos[episode]:
            infos[episode] = env.step(search(env, rng, simulations))[-1]
    return [info["score"] for info in infos]


if __name__ == "__main__":
    print(f"mcts: score {np.mean(main(*map(int, sys.argv[1:]))):.3f}")
