"""`freebooter train` beside stock MaskablePPO on a DummyVecEnv, with the same layers and batch settings.

    python benchmarks/training_speed.py [GAME ...] [--steps N] [--seeds N]

Both run on one thread, with no cloning. Our time includes its checks, logs and checkpoints. Stock has
our activation, reward scale and falling learning rate too, so that the scores compare.
"""

import argparse
import statistics
import tempfile
import time
from typing import Any

import gymnasium as gym
import torch
from figures import UNSEEN, print_table, rounded
from sb3_contrib import MaskablePPO
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import DummyVecEnv

from freebooter.agents import from_sb3
from freebooter.envs import env_id, game_names
from freebooter.playtest import evaluate
from freebooter.train import Recipe, load_recipe, train


def stock(game: str, recipe: Recipe, seed: int) -> tuple[Any, float]:
    ppo, network = recipe.ppo, recipe.network

    def one() -> gym.Env:
        return gym.wrappers.TransformReward(gym.make(env_id(game)), lambda reward: reward * ppo.reward_scale)

    model = MaskablePPO(
        "MlpPolicy",
        DummyVecEnv([one] * recipe.envs),
        learning_rate=LinearSchedule(ppo.learning_rate, ppo.learning_rate * ppo.final_rate, 1.0),
        n_steps=ppo.rollout_steps,
        batch_size=ppo.batch_size,
        n_epochs=ppo.epochs,
        gamma=ppo.gamma,
        gae_lambda=ppo.gae_lambda,
        clip_range=ppo.clip_range,
        ent_coef=ppo.entropy,
        vf_coef=ppo.value_weight,
        policy_kwargs={
            "net_arch": {"pi": list(network.layers), "vf": list(network.value_layers or network.layers)},
            "activation_fn": torch.nn.ReLU if network.activation == "relu" else torch.nn.Tanh,
        },
        seed=seed,
        device="cpu",
    )
    started = time.perf_counter()
    model.learn(recipe.steps)
    return from_sb3(model), model.num_timesteps / (time.perf_counter() - started)


def ours(game: str, recipe: Recipe, seed: int, folder: str) -> tuple[Any, float]:
    run = train(game, out=folder, recipe=recipe, seed=seed)
    return run.last_policy, run.card.progress.steps / run.card.progress.seconds


def row(game: str, steps: int, seeds: int) -> list[str]:
    changes = {
        "steps": steps,
        "minutes": 0,
        "imitation.teacher": "",
        "evaluation": {"count": 1, "episodes": 20},
    }
    recipe, found = load_recipe(game, changes), []
    for seed in range(seeds):
        with tempfile.TemporaryDirectory() as folder:
            agents, speeds = zip(stock(game, recipe, seed), ours(game, recipe, seed, folder), strict=True)
            reports = evaluate(game, agents, episodes=300, seed=UNSEEN).agents
        found.append((*speeds, *(report.score.mean for report in reports)))
    slow, fast, *scores = zip(*found, strict=True)
    slow, fast = statistics.median(slow), statistics.median(fast)
    by_seed = [", ".join(f"{score:.2f}" for score in side) for side in scores]
    return [game, f"{steps:,}", rounded(slow), rounded(fast), f"{fast / slow:.1f}x", *by_seed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=game_names())
    parser.add_argument("--steps", type=int, default=300_000)
    parser.add_argument("--seeds", type=int, default=3)
    asked = parser.parse_args()
    torch.set_num_threads(1)
    heads = ("game", "steps", "stock, steps a second", "ours", "ratio", "stock's score on each seed", "ours")
    print_table(heads, [row(game, asked.steps, asked.seeds) for game in asked.games])


if __name__ == "__main__":
    main()
