"""Sailing for PettingZoo: with `config="regatta"` there are four ships. See `GameParallelEnv`."""

from functools import partial

from .core.parallel_env import GameParallelEnv, aec_env

parallel_env = partial(GameParallelEnv, "sailing")
env = partial(aec_env, "sailing")
