"""Voyage for PettingZoo: the captain and the raider. See `GameParallelEnv`."""

from functools import partial

from .core.aec_env import GameAECEnv
from .core.parallel_env import GameParallelEnv

parallel_env = partial(GameParallelEnv, "voyage")
env = partial(GameAECEnv, "voyage")
