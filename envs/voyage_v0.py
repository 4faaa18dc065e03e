"""Voyage for PettingZoo: the captain and the raider. See `GameParallelEnv`."""

from functools import partial

from .core.parallel_env import GameParallelEnv, aec_env

parallel_env = partial(GameParallelEnv, "voyage")
env = partial(aec_env, "voyage")
