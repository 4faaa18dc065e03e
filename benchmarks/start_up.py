"""Seconds that a new process takes: with a warm compile cache, an empty one, and after an edit.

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

COMPARED = ("--set-b", "shaping=0", "--episodes", "30")  # Every game has this setting.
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


def verdict(game: str, edited: bool, **environment: str) -> Trial:
    """A short `freebooter compare` with the best bot. The edit changes the bytecode of the game's `score`."""
    code = (
        "import sys, runpy; from freebooter.envs import load_game;"
        f"rule = load_game({game!r}).score; code = rule.__code__;"
        f"rule.__code__ = code.replace(co_consts=code.co_consts + ('edited',) * {edited});"
        "runpy.run_module('freebooter.cli', run_name='__main__')"
    )
    return process("-c", code, "compare", game, *COMPARED, **environment)


def seconds(trial: Trial) -> str:
    started = time.perf_counter()
    trial()
    return f"{time.perf_counter() - started:.1f}"


def compiles(game: str) -> tuple[str, ...]:
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        return (
            game,
            seconds(first_step(game, FREEBOOTER_CACHE=one)),
            *(seconds(verdict(game, edited, FREEBOOTER_CACHE=other)) for edited in (False, True, True)),
        )


def main() -> None:
    games = sys.argv[1:] or game_names()
    trials = {SB3: process("-c", SB3), "freebooter --help": process("-m", "freebooter.cli", "--help")}
    rate = rates(trials | {game: first_step(game) for game in games}, 5)
    print_table(
        ("what", "seconds", "beside that import"),
        [(name, f"{1 / own:.2f}", f"{rate[SB3] / own:.2f}x") for name, own in rate.items()],
    )
    print_table(
        ("game", "first step, empty cache", "compare, empty cache", "after an edit", "with no edit"),
        [compiles(game) for game in games],
    )


if __name__ == "__main__":
    main()
