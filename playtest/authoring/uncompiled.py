"""Plays a few steps with the rules as plain Python, in a process of its own."""

import os
import pickle
import subprocess
import sys
from contextlib import redirect_stdout

import numpy as np

from ...agents import load_agent
from ...agents.loader import best_bot
from ...envs.core import Game, GameConfig
from ...envs.core.adapters.gym_env import GameEnv
from ...envs.core.seated import cause_of
from .playouts import Breach

_STEPS = 25
_CHILD = f"from {__name__} import answer; answer()"


def trace(game: Game, config: GameConfig) -> np.ndarray:
    """A row for each step of the best bot's play: the observation, and then the reward."""
    env, bot, rows = GameEnv(game, config), load_agent(game, best_bot(game), config=config), []
    seen, info = env.reset(seed=1)
    for _ in range(_STEPS):
        seen, reward, ended, cut, info = env.step(bot.act(seen, info["action_mask"], env.context()))
        rows.append([*seen, reward])
        if ended or cut:
            seen, info = env.reset()
    return np.array(rows)


def uncompiled_trace(game: Game, config: GameConfig) -> np.ndarray:
    """The same `trace` under `NUMBA_DISABLE_JIT=1`.

    Raises:
        Breach: If the rules fail there, or a number in them overflows.
    """
    command = [sys.executable, "-P", "-W", "error::RuntimeWarning", "-c", _CHILD]
    paths = os.pathsep.join(os.path.abspath(path) for path in sys.path)
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": paths}
    ran = subprocess.run(command, input=pickle.dumps((game, config)), env=environment, capture_output=True)
    if ran.returncode:
        last = ran.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Breach(f"As plain Python, under NUMBA_DISABLE_JIT=1, the rules fail: {last}")
    return pickle.loads(ran.stdout)


def answer() -> None:
    """In the other process: read a game and its config from stdin, and write their `trace` to stdout."""
    try:
        with redirect_stdout(sys.stderr):  # A rule may print.
            played = trace(*pickle.load(sys.stdin.buffer))
    except Exception as error:
        sys.exit(" ".join(cause_of(error).split()))
    pickle.dump(played, sys.stdout.buffer)
