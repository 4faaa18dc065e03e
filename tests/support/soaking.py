"""Plays a game under random rules, and stops at the first thing that is untrue."""

import json
from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from freebooter.agents.bot import Bot
from freebooter.agents.loader import bots
from freebooter.envs import load_game
from freebooter.envs.core import Context, Game, GameConfig, RuleError, UserError
from freebooter.envs.core.adapters.views import table_view
from freebooter.envs.core.engine.batch import Batch
from freebooter.envs.core.engine.driver import LOOK, STEP
from support.invariants import INVARIANTS, within
from support.random_rules import random_config

INSPECT_EVERY, SHOW_EVERY = 16, 128  # Steps. What an agent is given is checked at each one.
LONGEST_TICK = 3000  # Steps in which the game's clock must move.


class Soaking:
    """Tables under one config. Each has one bot in all its seats, and its own rate of slips."""

    def __init__(self, game: Game, config: GameConfig, tables: int, seed: int) -> None:
        self.game, self.config, self.rng = game, config, np.random.default_rng(seed)
        self.batch = batch = Batch(game, config, tables, range(config.seats))
        self.bots = [Bot(game, rule, config) for rule in bots(game).values()]
        self.bot_at = self.rng.integers(len(self.bots), size=tables)
        self.slips = self.rng.choice([0, 0, 0.02, 0.2, 1], (tables, 1))  # Any action, legal or not.
        batch.slots["watched"] = True
        batch.slots["by_house"][:, 1:] = self.rng.random((tables, 1)) < 0.1
        self.clocks, self.ticked_at = np.zeros(tables, np.int64), np.zeros(tables, np.int64)
        self.met = Counter[str]()
        batch.request_reset(slice(None), self.rng.integers(2**40, size=tables))
        self._advance()

    def play(self, steps: int) -> None:
        batch = self.batch
        for step in range(steps):
            self._choose()
            endings, scores = batch.slots["ending"].copy(), batch.slots["score"].copy()
            over = endings.all(axis=1)
            batch.tasks[:] = STEP
            batch.request_reset(over, batch.next_seeds(over))
            self._advance()
            ended = (endings != 0) & ~over[:, None]
            assert (batch.slots["ending"] == endings)[ended].all(), "a seat's first ending stands"
            assert (batch.slots["score"] == scores)[ended].all(), "and so does its score"
            self.met["steps"] += int((~over).sum())
            self.met["episodes"] += int(over.sum())
            self.met["illegal actions"] += int(batch.slots["illegal"].sum())
            if step % INSPECT_EVERY == 0:
                self._inspect(step)
            if step % SHOW_EVERY == 0:
                self._show(int(self.rng.integers(len(batch.states))))

    def puzzle_bots(self) -> None:
        """A user may hand a bot any point of the observation space, such as a noisy one, with any mask."""
        layout, shape = self.game.layout, self.masks[:, 0].shape
        shares = np.clip(self.rng.uniform(-1, 2, (shape[0], len(layout.low))), 0, 1)
        seen = np.clip(layout.low + shares * (layout.high - layout.low), layout.low, layout.high)
        masks = self.rng.random(shape) < self.rng.random((shape[0], 1))
        masks[np.arange(shape[0]), self.rng.integers(shape[1], size=shape[0])] = True
        for bot in self.bots:
            assert masks[np.arange(shape[0]), bot.act(seen, masks)].all(), f"{bot} plays legally"

    def _choose(self) -> None:
        batch, (tables, seats) = self.batch, self.batch.slots.shape
        deciding = batch.slots["deciding"]
        for place, bot in enumerate(self.bots):
            asked = deciding & (self.bot_at == place)[:, None]
            if asked.any():
                masks = self.masks[asked]
                batch.actions[asked] = chosen = bot.act(self.observations[asked], masks)
                assert masks[np.arange(len(masks)), chosen].all(), f"{bot} plays legally"
        slipped = self.rng.random((tables, seats)) < self.slips
        batch.actions[slipped] = self.rng.integers(len(self.game.actions), size=slipped.sum())

    def _advance(self) -> None:
        slots, layout = self.batch.slots, self.game.layout
        self.observations, self.masks = (flat.reshape(*slots.shape, -1) for flat in self.batch.advance())
        seen = self.observations.reshape(slots.size, -1)
        inside = (layout.low <= seen.min(axis=0)) & (seen.max(axis=0) <= layout.high)
        assert inside.all(), f"{np.array(layout.names)[~inside]} left the observation space"
        assert within(self.masks, 0, 1), "a mask is of 0 and 1"
        assert self.masks.any(axis=2).all(), "a mask is never empty"
        assert np.isfinite(slots["reward"]).all(), "rewards are finite"
        assert (slots["deciding"].any(axis=1) | slots["ending"].all(axis=1)).all(), "somebody is to play"

    def _inspect(self, step: int) -> None:
        states = self.batch.states
        INVARIANTS[self.game.name](states, self.config)
        clocks = states["episode"]["clock"] ^ states["episode"]["seed"]
        self.ticked_at[clocks != self.clocks], self.clocks = step, clocks
        assert step - self.ticked_at.min() < LONGEST_TICK, "the clock moves, whatever is played"

    def _show(self, row: int) -> None:
        """Renders one table, and plays on from a planner's copy of it, which must look the same."""
        batch, game = self.batch, self.game
        view = json.loads(json.dumps(table_view(game, batch.states[row], self.config), allow_nan=False))
        assert game.text(view)
        for seat in np.flatnonzero(batch.slots["deciding"][row])[:1]:
            before = self.observations[row, seat], self.masks[row, seat]
            batch.states[[row]] = Context(batch, np.array([row]), seat).states()
            batch.tasks[:] = LOOK
            self._advance()
            np.testing.assert_equal((self.observations[row, seat], self.masks[row, seat]), before)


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
    np.testing.assert_raises_regex(RuleError, "out of range", batch.advance)
