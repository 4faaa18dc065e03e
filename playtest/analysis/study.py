"""What the parts of a playtest share: the rules, the agents, and playing them through the seats."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np

from ...agents.bot import random
from ...agents.loader import bots
from ...agents.seating import AgentLike, around, seated_outside
from ...envs.core import Game, GameConfig, UserError
from ...envs.core.chance import seed_range
from ..running.matches import Results
from ..running.workers import Match, Workers
from ..stats.metrics import Sample, over_seats, samples, stalemates
from .content import Item, Usage

LEAST_SEEDS = 10
_RANKS = ("random", "novice", "house", "expert")


@dataclass(frozen=True)
class Entrant:
    """An agent in a playtest. It is `slow` if it plans, and then plays fewer episodes."""

    name: str
    agent: AgentLike
    slow: bool
    is_style: bool  # A personality: a way to play, and not a degree of skill.
    is_trained: bool = False  # By the playtest itself, so it differs from one playtest to the next.

    @property
    def is_judge(self) -> bool:
        """Whether findings may rest on it: it is neither random nor the learner, and is quick."""
        return not (self.slow or self.is_trained) and self.name.lower() != "random"


@dataclass(frozen=True)
class Played:
    """One agent's episodes against the house, in each seat on the same seeds."""

    game: Game
    entrant: Entrant
    by_seat: dict[int, Results]

    @cached_property
    def samples(self) -> dict[str, Sample]:
        """Each metric's value on each seed, as a mean over the seats."""
        return over_seats(
            [
                samples(self.game, own, seat) | {"stalemate_rate": stalemates(own)}
                for seat, own in self.by_seat.items()
            ]
        )

    @property
    def first(self) -> tuple[int, Results]:
        """The first seat that was played, and its results."""
        return next(iter(self.by_seat.items()))

    @property
    def scores(self) -> np.ndarray:
        """The score on each seed, as a mean over the seats."""
        return self.samples["score"].values

    @cached_property
    def usage(self) -> Usage:
        """The use of each item, summed over the seats."""
        return reduce(add, (results.usage for results in self.by_seat.values()))

    def pooled(self, field: str) -> np.ndarray:
        """One field of `Results`, with all the seats' episodes joined."""
        return np.concatenate([getattr(results, field) for results in self.by_seat.values()])


@dataclass(frozen=True)
class Study:
    """The setting of one playtest: the game, its rules, the first seed, and the workers that play."""

    game: Game
    config: GameConfig
    seat: int  # The one to study, where seats have roles.
    seed: int
    workers: Workers

    @property
    def seats(self) -> Sequence[int]:
        """The seats that agents play: all of them, or only `seat` where seats have roles."""
        return [self.seat] if self.game.role else range(self.config.seats)

    def is_random_house(self, entrant: Entrant) -> bool:
        """Whether an entrant is the house of a game that has none of its own."""
        return self.game.house is random and str(entrant.agent).lower() == "house"

    def enter(self, name: str, agent: AgentLike, is_style: bool) -> Entrant:
        """Make an entrant of an agent. A game's own bot is a style unless it is one of the ranks of skill."""
        slow = seated_outside(self.game, self.config, agent, self.seat).slow
        is_personality = isinstance(agent, str) and agent.lower() in bots(self.game).keys() - _RANKS
        return Entrant(name, agent, slow, (is_style or is_personality) and not slow)

    def seeds(self, episodes: int) -> np.ndarray:
        """Enough seeds to make `episodes` episodes when each is played in every seat."""
        return seed_range(self.seed, max(episodes // len(self.seats), LEAST_SEEDS))

    def lineup(self, agent: AgentLike, seat: int) -> list[AgentLike]:
        """An agent for each seat: this one in `seat`, and the house in the others."""
        return around(agent, None, seat, self.config.seats)

    def without(self, item: Item) -> dict[str, Any] | None:
        """The fields for `Match` that ban an item, or `None` if it cannot be banned.

        A ban on actions holds only for the seat that is studied. Content that is left out is gone for all.
        """
        if item.is_content and self.game.assets.content[item.group].without:
            banned = self.config.model_copy(update={"banned": (*self.config.banned, item.full_name)})
            try:
                return {"config": self.game.configure(banned, seat=self.seat)}
            except UserError:  # As for the last member of a table.
                return None
        rest = [name for name in self.game.actions if name not in item.actions]
        return {"only": rest} if item.actions else None

    def play(
        self, stage: str, requests: Sequence[tuple[Entrant, np.ndarray, dict[str, Any]]]
    ) -> list[Played]:
        """Play each request in every seat. A request is an entrant, seeds, and other fields for `Match`."""
        matches = [
            replace(
                Match(self.game, self.config, self.lineup(entrant.agent, seat), seeds, seat=seat), **options
            )
            for entrant, seeds, options in requests
            for seat in self.seats
        ]
        results = iter(self.workers.play(matches, stage))
        return [
            Played(self.game, request[0], {seat: next(results) for seat in self.seats})
            for request in requests
        ]
