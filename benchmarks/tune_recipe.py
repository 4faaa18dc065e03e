"""Searches with Optuna for the recipe that scores most in a given time, starting from a game's default.

    python benchmarks/tune_recipe.py GAME --seconds S [--trials N]

Each trial trains from a seed of its own. The best of many noisy trials flatters itself, so go by what the
best few share, and measure the result with `learning.py`, whose seeds are others.
"""

import argparse
import tempfile
from functools import partial
from operator import attrgetter

import optuna
from figures import print_table

from freebooter.playtest import evaluate
from freebooter.train import load_recipe, train

_FIRST_SEED = 1000
_CHOICES = {
    "envs": [128, 256, 512, 1024],
    "ppo.rollout_steps": [16, 32, 64, 128],
    "ppo.batch_size": [512, 1024, 2048, 4096, 8192],
    "ppo.epochs": [1, 2],
    "ppo.gamma": [0.97, 0.98, 0.99, 0.995, 0.998, 0.999],
    "ppo.gae_lambda": [0.8, 0.85, 0.9, 0.95, 0.98],
}
_RANGES = {"ppo.learning_rate": (5e-4, 2e-2), "ppo.entropy": (5e-4, 5e-2)}


def score(game: str, seconds: float, trial: optuna.Trial) -> float:
    """The last policy's mean score over 1,000 episodes, after training with the trial's recipe."""
    changes = {key: trial.suggest_categorical(key, values) for key, values in _CHOICES.items()}
    changes |= {key: trial.suggest_float(key, *bounds, log=True) for key, bounds in _RANGES.items()}
    with tempfile.TemporaryDirectory() as folder:
        run = train(game, out=folder, recipe=changes, minutes=seconds / 60, seed=_FIRST_SEED + trial.number)
        return evaluate(game, run.last_policy, episodes=1000).agents[0].score.mean


def main() -> None:
    """Print the ten best trials."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--trials", type=int, default=40)
    asked = parser.parse_args()
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    default, keys = load_recipe(asked.game), [*_CHOICES, *_RANGES]
    study.enqueue_trial({key: attrgetter(key)(default) for key in keys})
    study.optimize(partial(score, asked.game, asked.seconds), n_trials=asked.trials)
    best = sorted(study.trials, key=lambda trial: -trial.value)[:10]
    rows = [[f"{trial.value:.3f}", *(f"{trial.params[key]:.4g}" for key in keys)] for trial in best]
    print_table(["score", *keys], rows)


if __name__ == "__main__":
    main()
