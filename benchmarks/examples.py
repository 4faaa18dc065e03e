"""Runs the research examples at full size, and fails unless each beats `random` on unseen seeds.

python benchmarks/examples.py [NAME ...]
"""

import argparse
import importlib.util
import os
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from figures import UNSEEN, print_table

from freebooter.playtest import Evaluation, evaluate
from freebooter.playtest.stats.intervals import Estimate, difference_of, mean_of

EXAMPLES = Path(__file__).parents[1] / "examples"
NAMES = ("self_play", "cnn", "curriculum", "mcts", "torchrl_ppo", "behaviour_cloning")


def against_random(game: str, agents: dict[str, Any], **options: Any) -> Evaluation:
    """An example's own evaluation, but on unseen seeds and of just `random` and the agent that it trained."""
    trained = {name: agent for name, agent in agents.items() if not isinstance(agent, str)}
    return evaluate(game, {"random": "random"} | trained, seed=UNSEEN, **options)


def run(name: str) -> tuple[int, Estimate, Estimate, Estimate]:
    """The episodes scored, `random`'s score, the example's, and their difference paired by seed."""
    spec: Any = importlib.util.spec_from_file_location(name, EXAMPLES / f"{name}.py")
    example: Any = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(example)
    if name == "mcts":  # It plans on its own env, so it is no agent that `evaluate` could seat.
        scores = np.array(example.main(seed=UNSEEN))
        played = evaluate("sailing", "random", config="short", episodes=len(scores), seed=UNSEEN)
        random = np.array([row["score"] for row in played.rows()])
        return len(scores), mean_of(random), mean_of(scores), difference_of(scores, random)
    example.evaluate = against_random
    baseline, trained = example.main().agents
    return trained.episodes, baseline.score, trained.score, trained.score_minus_first


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"Any of {', '.join(NAMES)}.")
    names = parser.parse_args().names or NAMES
    if unknown := sorted(set(names) - set(NAMES)):
        parser.error(f"There is no example {unknown[0]}. Choose from {', '.join(NAMES)}.")
    torch.set_num_threads(1)
    rows, failed = [], []
    with tempfile.TemporaryDirectory() as datasets:
        os.environ["MINARI_DATASETS_PATH"] = datasets
        for name in names:
            began = time.process_time()
            episodes, random, score, gain = run(name)
            figures = (random.text(".3f"), score.text(".3f"), gain.text("+.3f"))
            rows.append((f"`{name}.py`", f"{time.process_time() - began:.0f}", episodes, *figures))
            failed += [] if gain.above(0) else [name]
    print_table(("example", "CPU seconds", "episodes", "`random`", "score", "less `random`"), rows)
    if failed:
        raise SystemExit(f"Not shown to beat random: {', '.join(failed)}")


if __name__ == "__main__":
    main()
