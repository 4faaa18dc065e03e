"""Voyage's version 1 for PettingZoo. Its seats are the captain and the raider.

Both functions take the arguments of `GameParallelEnv`, such as `config`.
"""

from functools import partial

from .core.adapters.aec_env import GameAECEnv
from .core.adapters.parallel_env import GameParallelEnv

parallel_env = partial(GameParallelEnv, "voyage-v1")
"""Make the env with the parallel API, in which all seats act in one step."""
env = partial(GameAECEnv, "voyage-v1")
"""Make the env with the AEC API, in which seats act one after another."""
