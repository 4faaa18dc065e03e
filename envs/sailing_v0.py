"""Sailing for PettingZoo: with `config="regatta"` there are four ships. See `GameParallelEnv`."""

from functools import partial

from .core.adapters.aec_env import GameAECEnv
from .core.adapters.parallel_env import GameParallelEnv

parallel_env = partial(GameParallelEnv, "sailing")
env = partial(GameAECEnv, "sailing")
