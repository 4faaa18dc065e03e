"""What `freebooter train` scores over training seeds, and how long it takes beside stock MaskablePPO.

    python benchmarks/learning.py [GAME ...] [--seeds 0 1 2 3 4] [--steps N] [--stock N]

Each run has the game's default recipe, on one thread. Its time is that of the whole call of `train`, with its
checks, checkpoints and curve, after a short run that loads the compiled code.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence

import gymnasium as gym
import torch
from figures import UNSEEN, print_table
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

from freebooter.envs import env_id, game_names
from freebooter.playtest import evaluate
from freebooter.train import train

_STOCK_WIDTHS = {"sailing": [64, 64], "sectors": [128, 128], "backstory": [128, 128], "voyage": [192, 128]}


def stock_seconds(game: str, steps: int) -> float:
    """The time that stock MaskablePPO needs for so many steps of 256 plain envs.

    Its settings are fixed, and are far quicker than SB3's defaults of ten epochs in batches of 64.
    """
    model = MaskablePPO(
        "MlpPolicy",
        DummyVecEnv([lambda: gym.make(env_id(game))] * 256),
        n_steps=64,
        batch_size=2048,
        n_epochs=3,
        policy_kwargs={"net_arch": _STOCK_WIDTHS[game], "activation_fn": torch.nn.ReLU},
        device="cpu",
    )
    model.learn(1)
    started = time.perf_counter()
    model.learn(steps)
    return (time.perf_counter() - started) * steps / model.num_timesteps  # It rounds up to whole rollouts.


def rows(game: str, seeds: Sequence[int], steps: int | None) -> list[list[object]]:
    """For each seed: the run's steps and time, and its score on 2,000 unseen episodes beside `expert`'s."""
    found = []
    with tempfile.TemporaryDirectory() as home:
        train(game, out=f"{home}/warm-up", steps=70_000, recipe={"evaluation.count": 1})
        for seed in seeds:
            started = time.perf_counter()
            run = train(game, out=f"{home}/{seed}", steps=steps, seed=seed)
            seconds = time.perf_counter() - started
            expert, ours = evaluate(game, ["expert", run], episodes=2000, seed=UNSEEN).agents
            lead = ours.score_minus_first
            scores = f"{ours.score.mean:.3f}", f"{expert.score.mean:.3f}"
            paired = f"{lead.mean:+.3f} [{lead.low:+.3f}, {lead.high:+.3f}]"
            found.append([game, seed, f"{run.card.progress.steps:,}", f"{seconds:.1f}", *scores, paired])
    return found


def main() -> None:
    """Print a table for each game."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=game_names())
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    parser.add_argument("--steps", type=int, help="in place of the recipe's budget")
    parser.add_argument("--stock", type=int, metavar="STEPS", help="time stock MaskablePPO too")
    asked = parser.parse_args()
    torch.set_num_threads(1)
    for game in asked.games:
        heads = ("game", "seed", "steps", "seconds", "score", "expert's", "paired lead")
        print_table(heads, rows(game, asked.seeds, asked.steps))
        if asked.stock:
            print(
                f"Stock MaskablePPO takes {stock_seconds(game, asked.stock):.1f} s for {asked.stock:,} steps."
            )


if __name__ == "__main__":
    main()
