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
        # A fork's reset goes back to this moment, with chance and all that is hidden drawn anew.
        info, path, total, over = copy.reset()[1], (), 0.0, False
        while len(path) < depth and not over:
            visits, returns = tree[path]
            legal = np.flatnonzero(info["action_mask"][0])
            if len(untried := legal[visits[legal] == 0]):
                action = untried[rng.integers(len(untried))]
            else:
                bonus = 0.1 * np.sqrt(np.log(visits.sum()) / visits[legal])
                action = legal[np.argmax(returns[legal] / visits[legal] + bonus)]
            _, reward, terminated, truncated, info = copy.step([action])
            path, total, over = (*path, action), total + reward[0], terminated[0] or truncated[0]
        for ply, action in enumerate(path):
            tree[path[:ply]][:, action] += 1, total
    return int(tree[()][0].argmax())


def main(simulations: int = 60, episodes: int = 30, seed: int = 0) -> list[float]:
    """The scores of `episodes` short races, on the seeds from `seed` up."""
    env, rng = gym.make("freebooter.envs:freebooter/Sailing-v0", config="short"), np.random.default_rng(seed)
    scores = []
    for episode in range(episodes):
        info = env.reset(seed=seed + episode)[1]
        while "score" not in info:
            info = env.step(search(env, rng, simulations))[-1]
        scores.append(info["score"])
    return scores


if __name__ == "__main__":
    print(f"mcts: score {np.mean(main(*map(int, sys.argv[1:]))):.3f}")
