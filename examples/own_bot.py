"""A bot of your own. Run this file, or `freebooter eval sailing examples.own_bot:Beeline expert`."""

import numpy as np

from freebooter.envs import load_game
from freebooter.envs.core import Game
from freebooter.playtest import evaluate


class Beeline:
    """Keeps one level of sail, and turns to a windy heading that brings the mark nearer."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def act(self, obs: np.ndarray, mask: np.ndarray) -> int:
        ship = self.game.layout.named(obs).ship  # The fields by name, in the game's units.
        ways = ship.bearings  # 0 is ahead, and each next one is a turn to the left.
        side = min((0, 1, 5, 2, 4, 3), key=lambda side: ways[side].through + 3 * (ways[side].wind == 0))
        wishes = ["turn_left" if side <= 3 else "turn_right"] if side else []
        wishes += ["raise_sail"] if ship.sail == 0 else []
        numbers = [self.game.action_names.index(name) for name in (*wishes, "move", "end_turn")]
        return next(number for number in numbers if mask[number])


if __name__ == "__main__":
    game = load_game("sailing")
    for agent in evaluate(game, [Beeline(game), "random"], episodes=50).agents:
        print(f"{agent.name}: score {agent.score.text('.3f')}")
