"""Seconds that a new process takes, with a warm compile cache and with an empty one.

python benchmarks/start_up.py [GAME ...]
"""

import os
import subprocess
import sys
import tempfile
import time

from figures import print_table
from timing import Trial, rates

from freebooter.envs import env_id, game_names

SB3 = "import stable_baselines3"


def process(*words: str, **environment: str) -> Trial:
    def trial() -> int:
        subprocess.run(
            [sys.executable, *words], check=True, capture_output=True, env=os.environ | environment
        )
        return 1

    return trial


def first_step(game: str, **environment: str) -> Trial:
    code = (
        f"import gymnasium, freebooter.envs; e = gymnasium.make({env_id(game)!r}); e.reset(seed=0); e.step(0)"
    )
    return process("-c", code, **environment)


def first_compile(game: str) -> str:
    with tempfile.TemporaryDirectory() as empty:
        started = time.perf_counter()
        first_step(game, FREEBOOTER_CACHE=empty)()
        return f"{time.perf_counter() - started:.0f}"


def main() -> None:
    games = sys.argv[1:] or game_names()
    trials = {SB3: process("-c", SB3), "freebooter --help": process("-m", "freebooter.cli", "--help")}
    rate = rates(trials | {game: first_step(game) for game in games}, 5)
    print_table(
        ("what", "seconds", "beside that import", "seconds with an empty cache"),
        [
            (name, f"{1 / own:.2f}", f"{rate[SB3] / own:.2f}x", first_compile(name) if name in games else "")
            for name, own in rate.items()
        ],
    )


if __name__ == "__main__":
    main()
