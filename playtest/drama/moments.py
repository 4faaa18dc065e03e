"""Plays episodes a step at a time, and describes each moment as numbers that a forecast can read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...envs.core import Game, GameConfig
from ...envs.core.engine.batch import Batch
from ...envs.core.engine.driver import SKIP, STEP
from ...envs.core.seated import Seated, ask_agents
from ..running.replays import Replay
from ..stats.metrics import win_shares

STANDING = 4  # A seat's first features, which say how it stands. Its observation follows.
Chooser = Callable[[Batch, np.ndarray, Any], None]
"""Fills in the actions at some of a batch's tables, given its observations and masks."""


@dataclass(frozen=True)
class Moments:
    """One step of some episodes.

    Attributes:
        step: The steps that each has taken.
        episodes: Their places among the seeds.
        features: By episode, contender and feature.
        over: Which of them have just ended.
        outcomes: For those, each contender's share of the win.
    """

    step: int
    episodes: np.ndarray
    features: np.ndarray
    over: np.ndarray
    outcomes: np.ndarray


@dataclass(frozen=True)
class Contest:
    """Who can win: any seat where seats are alike, and otherwise `seat` alone, by succeeding."""

    game: Game
    config: GameConfig
    seat: int

    @property
    def seats(self) -> list[int]:
        """The contenders' seats."""
        return list(range(self.config.seats)) if self.game.seats_alike(self.config) else [self.seat]

    def played(self, agents: Sequence[Seated], seeds: np.ndarray, tables: int) -> Iterator[Moments]:
        """Every moment of an episode on each seed, with `tables` of them played at once."""

        def choose(batch: Batch, rows: np.ndarray, shown: Any) -> None:
            ask_agents(batch, agents, rows, *shown)

        for first in range(0, len(seeds), tables):
            yield from self._moments(seeds[first : first + tables], choose, first)

    def replayed(self, replay: Replay) -> Iterator[Moments]:
        """Every moment of a whole episode that was recorded under these rules, from its seed alone."""
        script, names = iter(replay.steps[1:]), self.game.action_names

        def follow(batch: Batch, *_: Any) -> None:
            batch.actions[0] = [names.index(name) if name else 0 for name in next(script).actions]

        return self._moments(np.array([replay.seed]), follow, 0)

    def _moments(self, seeds: np.ndarray, choose: Chooser, first: int) -> Iterator[Moments]:
        batch, seats = Batch(self.game, self.config, len(seeds), range(self.config.seats)), self.seats
        rows, step = np.arange(len(seeds)), 0
        batch.slots["watched"] = True  # Otherwise only a seat that decides is shown its observation.
        batch.request_reset(rows, seeds)
        shown = batch.advance()
        seen = shown[0].reshape(*batch.slots.shape, -1)
        while len(rows):
            places, over = np.ix_(rows, np.array(seats)), np.asarray(batch.slots["ending"][rows].all(axis=1))
            scores, successes = batch.slots["score"][places], batch.slots["success"][places]
            standing = [
                scores,
                successes,
                batch.slots["ending"][places] != 0,
                batch.slots["deciding"][places],
            ]
            features = np.concatenate([np.stack(standing, -1, dtype=np.float32), seen[places]], -1)
            if len(seats) > 1:  # Only how rivals differ can favour one.
                features -= features.mean(axis=1, keepdims=True)
            outcomes = win_shares(scores[over]) if len(seats) > 1 else successes[over].astype(float)
            yield Moments(step, first + rows, features, over, outcomes)
            rows, step = rows[~over], step + 1
            if len(rows):
                choose(batch, rows, shown)
                batch.tasks[:] = SKIP
                batch.tasks[rows] = STEP
                batch.advance_into(*shown)
