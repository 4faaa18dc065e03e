"""Backstory for PettingZoo. Both functions take the arguments of `GameParallelEnv`, such as `config`."""

from functools import partial

from .core.parallel_env import GameParallelEnv, aec_env

parallel_env = partial(GameParallelEnv, "backstory")
env = partial(aec_env, "backstory")
