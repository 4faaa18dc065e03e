"""Plays a game under random rules, and stops at the first thing that is untrue."""

import json
from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from freebooter.envs import load_game
from freebooter.envs.core import Game, GameConfig, RuleError, UserError
from freebooter.envs.core.adapters.views import table_view
from freebooter.envs.core.engine.driver import LOOK
from freebooter.playtest.authoring.playouts import Playout
from support.invariants import INVARIANTS
from support.random_rules import random_config

SHOW_EVERY = 128  # Steps.
LONGEST_TICK = 3000  # Steps in which the game's clock must move.


class Soaking(Playout):
    """A playout that also holds a built-in game to its invariants."""

    def __init__(self, game: Game, config: GameConfig, tables: int, seed: int) -> None:
        super().__init__(game, config, tables, seed)
        self.clocks, self.ticked_at = np.zeros(tables, np.int64), np.zeros(tables, np.int64)

    def puzzle_bots(self) -> None:
        """A user may hand a bot any point of the observation space, such as a noisy one, with any mask."""
        layout, shape = self.game.layout, self.masks[:, 0].shape
        shares = np.clip(self.rng.uniform(-1, 2, (shape[0], len(layout.low))), 0, 1)
        seen = np.clip(layout.low + shares * (layout.high - layout.low), layout.low, layout.high)
        masks = self.rng.random(shape) < self.rng.random((shape[0], 1))
        masks[np.arange(shape[0]), self.rng.integers(shape[1], size=shape[0])] = True
        for bot in self.bots:
            assert masks[np.arange(shape[0]), bot.act(seen, masks)].all(), f"{bot} plays legally"

    def inspect(self, step: int) -> None:
        states = self.batch.states
        INVARIANTS[self.game.name](states, self.config)
        clocks = states["episode"]["clock"] ^ states["episode"]["seed"]
        self.ticked_at[clocks != self.clocks], self.clocks = step, clocks
        assert step - self.ticked_at.min() < LONGEST_TICK, "the clock moves, whatever is played"
        if step % SHOW_EVERY == 0:
            view = table_view(self.game, states[self.rng.integers(len(states))], self.config)
            assert self.game.text(json.loads(json.dumps(view, allow_nan=False)))
        super().inspect(step)


def soak_once(game: Game, seed: int, tables: int, steps: int, fixed: Sequence[str] = ()) -> Counter[str]:
    """One config, which follows from the seed but for the `fixed` assignments."""
    config = game.configure(random_config(game, Random(seed)), fixed)
    try:
        soaking = Soaking(game, config, tables, seed)
        soaking.play(steps)
        soaking.puzzle_bots()
    except UserError as error:
        if "can be played" not in str(error):
            raise
        return Counter({"configs with no playable world": 1})
    except Exception as error:
        error.add_note(f"In {game.name}, at seed {seed}: {config.model_dump_json(exclude_defaults=True)}")
        raise
    return soaking.met + Counter(configs=1)


def check_bounds_are_checked() -> None:
    """A ship far off the board must raise, or a clean soak would prove little."""
    game = load_game("sailing")
    batch = Soaking(game, game.configure(), 2, 0).batch
    batch.states[0].racers[0].ship.tile, batch.tasks[:] = len(batch.states[0].board.tiles) + 1, LOOK
    np.testing.assert_raises_regex((RuleError, IndexError), "out of (range|bounds)", batch.advance)
