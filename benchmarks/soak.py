"""Plays each game under random rules with bounds checks on, and stops at the first thing that is untrue.

python benchmarks/soak.py [GAME ...] [--steps 50000000] [--seed 0]
"""

import argparse
import os
import resource
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path
from typing import Any

os.environ["NUMBA_BOUNDSCHECK"] = "1"  # Before Numba is imported.
sys.path.append(str(Path(__file__).parents[1] / "tests"))  # The tests run a quick version of this.

from freebooter.envs import game_names, load_game
from freebooter.envs.core import Game
from support.soaking import check_bounds_are_checked, soak_once

MOST_GROWTH = 1.1  # Of the peak memory, after the first fifth of the steps.


def soak(game: Game, steps: int, first_seed: int) -> dict[str, Any]:
    met, peaks, started = Counter[str](), [], time.process_time()
    for seed in count(first_seed):
        # Mostly many short games, and now and then enough steps for the longest.
        met += soak_once(game, seed, *((64, 4000) if seed % 8 == 7 else (256, 400)))
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
        if seed % 50 == 0:
            print(f"{game.name}: {met['steps']:,} steps, {peaks[-1]} MB", file=sys.stderr, flush=True)
        if met["steps"] >= steps:
            break
    early, last = peaks[len(peaks) // 5], peaks[-1]
    assert last <= early * MOST_GROWTH, f"memory grew from {early} MB to {last} MB"
    return {**met, "MB": (early, last), "CPU seconds": round(time.process_time() - started)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=game_names())
    parser.add_argument("--steps", type=int, default=50_000_000)
    parser.add_argument("--seed", type=int, default=0, help="Of the first config.")
    asked = parser.parse_args()
    check_bounds_are_checked()
    for name in asked.games:
        print(name, soak(load_game(name), asked.steps, asked.seed), flush=True)
