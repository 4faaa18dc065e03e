"""Training with Stable-Baselines3. This is the only part of Freebooter that imports torch."""

from ..envs.core.errors import require_extra

require_extra("train", "stable-baselines3", "sb3-contrib", "tensorboard", "filelock")

from .recipe import Recipe, load_recipe  # noqa: E402
from .runs import Run  # noqa: E402
from .trainer import Status  # noqa: E402
from .training import train  # noqa: E402
from .vec_env import GameVecEnv, make_parallel_vec_env, make_vec_env  # noqa: E402

__all__ = [
    "GameVecEnv",
    "Recipe",
    "Run",
    "Status",
    "load_recipe",
    "make_parallel_vec_env",
    "make_vec_env",
    "train",
]
