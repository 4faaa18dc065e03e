"""Self-play in Backstory: one policy plays every faction. An argument sets the number of steps."""

import sys

from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

from freebooter.agents import from_sb3
from freebooter.playtest import Evaluation, evaluate
from freebooter.train import make_parallel_vec_env


def main(steps: int = 500_000, episodes: int = 1000) -> Evaluation:
    """Train for `steps` of all the seats together, then score the policy in one seat against the house."""
    envs = make_parallel_vec_env("backstory", n_games=32)  # Each seat of each game is an env.
    envs = VecNormalize(envs, norm_obs=False)  # Scales the rewards, which are faint.
    model = MaskablePPO(
        "MlpPolicy", envs, n_steps=64, batch_size=1024, n_epochs=4, learning_rate=1e-3, gae_lambda=0.9, seed=0
    )
    model.learn(steps)
    return evaluate("backstory", {"random": "random", "self-play": from_sb3(model)}, episodes=episodes)


if __name__ == "__main__":
    for agent in main(*map(int, sys.argv[1:])).agents:
        print(f"{agent.name}: score {agent.score.text('.3f')}, success {agent.success_rate.text('.1%')}")
