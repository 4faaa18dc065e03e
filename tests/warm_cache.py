"""Compiles each game once before the tests, whose workers would otherwise each compile all of them."""

from concurrent.futures import ProcessPoolExecutor

from freebooter.agents.loader import bots
from freebooter.envs import game_names, load_game
from freebooter.playtest import evaluate


def compile_game(name):
    evaluate(name, [*bots(load_game(name)), "search:4:1", "normal"], episodes=1)


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        # Voyage takes longest, and needs Backstory, which is ready by then.
        list(pool.map(compile_game, dict.fromkeys(["voyage", "backstory", *game_names()])))
