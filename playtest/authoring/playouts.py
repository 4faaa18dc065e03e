"""Plays many tables of a game, well and badly, and stops at the first step that breaks the contract."""

from collections import Counter
from typing import Any

import numpy as np

from ...agents.bot import Bot
from ...agents.loader import bots
from ...envs.core import Context, Game, GameConfig
from ...envs.core.engine.batch import Batch
from ...envs.core.engine.driver import LOOK, STEP
from ...envs.core.hidden import bytes_of, leaf_paths
from ...envs.core.secrecy import shown_change

_INSPECT_EVERY = 16  # Steps. What an agent is given is checked at each one.
_SLIP_RATES = (0, 0, 0.02, 0.2, 1)


class Breach(Exception):
    """A game broke the contract. The message is for its designer."""


class Playout:
    """Tables that play episode after episode. Each has one bot in all its seats, and its own rate of slips.

    A slip is any action, legal or not.

    Args:
        game: The game.
        config: Its rules.
        tables: How many tables play.
        seed: Decides the episodes, the bots and the slips.

    Attributes:
        met: How many `steps`, `episodes` and `illegal actions` there have been.
        lowest: The least value that each observed number has had.
        highest: The greatest.
    """

    def __init__(self, game: Game, config: GameConfig, tables: int, seed: int) -> None:
        self.game, self.config, self.rng = game, config, np.random.default_rng(seed)
        self.batch = batch = Batch(game, config, tables, range(config.seats))
        self.bots = [Bot(game, rule, config) for rule in bots(game).values()]
        self._bot_at = self.rng.integers(len(self.bots), size=tables)
        self._slips = self.rng.choice(_SLIP_RATES, (tables, 1))
        self._bytes = batch.states.view(np.uint8).reshape(tables, -1)
        batch.slots["watched"] = True
        batch.slots["by_house"][:, 1:] = self.rng.random((tables, 1)) < 0.1
        self.met = Counter[str]()
        self.lowest, self.highest = game.layout.high, game.layout.low
        batch.request_reset(slice(None), self.rng.integers(2**40, size=tables))
        self._advance()

    def play(self, steps: int) -> None:
        """Play on for some steps.

        Raises:
            Breach: At the first thing that breaks the contract.
        """
        batch = self.batch
        for step in range(steps):
            self._choose()
            before: Any = batch.slots[["ending", "score"]].copy()
            over = before["ending"].all(axis=1)
            batch.tasks[:] = STEP
            batch.request_reset(over, batch.next_seeds(over))
            self._advance()
            ended = (before["ending"] != 0) & ~over[:, None]
            for field in ("ending", "score"):
                self._refuse(ended & (batch.slots[field] != before[field]), _CHANGED_LATE.format(what=field))
            self.met["steps"] += int((~over).sum())
            self.met["episodes"] += int(over.sum())
            self.met["illegal actions"] += int(batch.slots["illegal"].sum())
            if step % _INSPECT_EVERY == 0:
                self.inspect(step)

    def inspect(self, step: int) -> None:
        """Make the checks that are too slow for every step."""
        before = self._bytes.copy()
        self._look()
        if (changed := (self._bytes != before).any(axis=0)).any():
            dtype = self.batch.states.dtype
            path = next(path for path in leaf_paths(dtype) if changed[bytes_of(dtype, path)].any())
            raise Breach(_CHANGED_BY_LOOKING.format(path=path))
        self._resample()

    def _resample(self) -> None:
        """Show each deciding seat a planner's copy of its table. One table then plays on from its copy."""
        batch, truth, deciding = self.batch, self._bytes.copy(), self.batch.slots["deciding"]
        rows = np.flatnonzero(deciding.any(axis=1))
        if not len(rows):
            return
        seats = deciding[rows].argmax(axis=1)
        seen = np.column_stack([self.observations[rows, seats], self.masks[rows, seats]])
        batch.states[rows] = Context(batch, rows, seats).states()
        self._look()
        changed = np.column_stack([self.observations[rows, seats], self.masks[rows, seats]]) != seen
        if changed.any():
            row, column = np.argwhere(changed)[0]
            raise Breach(shown_change(self.game, int(seats[row]), int(column)))
        others = np.arange(len(truth)) != self.rng.choice(rows)
        self._bytes[others] = truth[others]
        self._look()

    def _choose(self) -> None:
        batch = self.batch
        for place, bot in enumerate(self.bots):
            asked = batch.slots["deciding"] & (self._bot_at == place)[:, None]
            if asked.any():
                batch.actions[asked] = bot.act(self.observations[asked], self.masks[asked])
        slipped = self.rng.random(batch.slots.shape) < self._slips
        batch.actions[slipped] = self.rng.integers(len(self.game.actions), size=slipped.sum())

    def _look(self) -> None:
        self.batch.tasks[:] = LOOK
        self._advance()

    def _advance(self) -> None:
        slots, layout = self.batch.slots, self.game.layout
        self.observations, self.masks = (flat.reshape(*slots.shape, -1) for flat in self.batch.advance())
        seen = self.observations.reshape(slots.size, -1)
        self.lowest = np.minimum(self.lowest, seen.min(axis=0))
        self.highest = np.maximum(self.highest, seen.max(axis=0))
        for field in np.flatnonzero(~((layout.low <= self.lowest) & (self.highest <= layout.high)))[:1]:
            values, (name, bounds) = self.observations[..., field], list(layout.fields.items())[field]
            outside = ~((layout.low[field] <= values) & (values <= layout.high[field]))
            value = values[outside][0] * bounds.scale
            self._refuse(outside, _OUT_OF_BOUNDS.format(name=name, value=value, bounds=bounds))
        endings = self.batch.states["episode"]["endings"][:, : self.config.seats]
        self._refuse((endings < 0) | (endings >= len(self.game.endings)), _UNKNOWN_ENDING)
        self._refuse(((self.masks != 0) & (self.masks != 1)).any(axis=2), _NOT_A_FLAG)
        self._refuse(~self.masks.any(axis=2), _NOTHING_LEGAL)
        self._refuse(~np.isfinite(slots["score"]), _NOT_FINITE.format(rule="score"))
        self._refuse(~np.isfinite(slots["potential"]), _NOT_FINITE.format(rule="potential"))

    def _refuse(self, wrong: Any, message: str) -> None:
        """Raise a `Breach` that names the first seat, by table and seat, for which something is wrong."""
        if wrong.any():
            row, seat = np.argwhere(wrong)[0]
            raise Breach(f"For seat {seat} at step {self.batch.states[row].episode.steps}, {message}")


_CHANGED_LATE = "the {what} changed after the seat had ended. Settle all that it depends on before end_seat."
_CHANGED_BY_LOOKING = (
    "Looking at the table changed {path}. Only reset and step may change the state or draw from its chance: "
    "legal, observe, decides, score, potential and summarise only read it."
)
_OUT_OF_BOUNDS = (
    "the observed {name} is {value:g}, outside its bounds of {bounds.low:,} to {bounds.high:,}. "
    "Mend the rule, or widen its Seen or Within."
)
_UNKNOWN_ENDING = "end_seat was given an ending that the game's endings do not have. Add it to that Kind."
_NOT_A_FLAG = "legal put a number other than 0 or 1 in the mask. Set each place to True or False."
_NOTHING_LEGAL = "legal marked no action. Allow one, such as a pass, or end the game there."
_NOT_FINITE = "{rule} is infinite or not a number. Look for a division by zero."
