"""Sailing trained on 10, 200 and unlimited levels, and scored on seen and unseen ones.

    python benchmarks/levels.py [--steps N] [--seeds N] [--episodes N]

Each training seed has levels of its own, so the last table's intervals, which are Student's over the runs,
cover the luck of the levels as well as that of training.
"""

import argparse
import tempfile

import numpy as np
from figures import UNSEEN, print_table
from scipy import stats

from freebooter.playtest import evaluate
from freebooter.train import train

COUNTS = (10, 200, None)
HEADS = ("seen score", "unseen score", "gap", "unseen success")
FORMS = (".3f", ".3f", "+.3f", ".1%")


def one_run(count: int | None, seed: int, steps: int, episodes: int) -> list[float]:
    """The best policy's numbers, in the order of `HEADS`. With unlimited levels, none is seen twice."""
    levels = None if count is None else range(seed * count, (seed + 1) * count)
    with tempfile.TemporaryDirectory() as folder:
        run = train("sailing", out=folder, steps=steps, seed=seed, levels=levels)
        (found,) = evaluate("sailing", run, episodes=episodes, seed=UNSEEN).agents
    both = found.generalisation
    seen, gap = (both.seen.score.mean, both.gap.score.mean) if both else (np.nan, np.nan)
    return [seen, found.score.mean, gap, found.success_rate.mean]


def over_runs(values: np.ndarray, form: str) -> str:
    if np.isnan(values).any():
        return ""
    margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return f"{values.mean():{form}} ± {margin:{form.lstrip('+')}}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--episodes", type=int, default=2000)
    asked, rows = parser.parse_args(), []
    for count in COUNTS:
        name = count or "unlimited"
        runs = np.array([one_run(count, seed, asked.steps, asked.episodes) for seed in range(asked.seeds)])
        print_table(
            ("levels", "seed", *HEADS), [(name, seed, *run.round(3)) for seed, run in enumerate(runs)]
        )
        rows.append((name, *map(over_runs, runs.T, FORMS)))
    print_table(("training levels", *HEADS), rows)


if __name__ == "__main__":
    main()
