"""Voyage for PettingZoo: the captain and the raider. See `GameParallelEnv`."""

from functools import partial

from .core.adapters.aec_env import GameAECEnv
from .core.adapters.parallel_env import GameParallelEnv

parallel_env = partial(GameParallelEnv, "voyage")
env = partial(GameAECEnv, "voyage")
