"""The games. Importing this registers their Gymnasium ids."""

from .core import env_id, game_names, load_game, register_game
from .core.adapters.parallel_vec_env import parallel_vec_env
from .core.seated import set_opponent_loader

register_game("sailing", "freebooter.envs.sailing:GAME")
register_game("backstory", "freebooter.envs.backstory:GAME", newest=1)
register_game("sectors", "freebooter.envs.sectors:GAME", newest=1)
register_game("voyage", "freebooter.envs.voyage:GAME", newest=1)

set_opponent_loader("freebooter.agents.seating:seated")

__all__ = ["env_id", "game_names", "load_game", "parallel_vec_env", "register_game"]
