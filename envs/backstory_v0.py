"""Backstory for PettingZoo. Both functions take the arguments of `GameParallelEnv`, such as `config`."""

from functools import partial

from .core.adapters.aec_env import GameAECEnv
from .core.adapters.parallel_env import GameParallelEnv

parallel_env = partial(GameParallelEnv, "backstory")
env = partial(GameAECEnv, "backstory")
