"""Plays the candidates that a search asks for, within its time, and keeps the journal."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ...envs.core import UserError
from ...envs.core.errors import RuleError
from ...envs.core.seated import AgentError
from ...envs.core.storage.stored import write_stored
from .journal import Journal, Measurement
from .space import Candidate
from .targets import Reading

LEAST_EPISODES = 20
_SEARCH_LENGTH = 100  # A usual search with its confirmation plays as much as so many candidates.


class OutOfTime(Exception):
    """The time is up."""


@dataclass
class Clock:
    """The time that a search has, counted from when this is made."""

    seconds: float
    started: float = field(default_factory=time.monotonic)

    @property
    def gone(self) -> float:
        """The seconds so far."""
        return time.monotonic() - self.started

    def check(self) -> None:
        """Raise `OutOfTime` if the time is up."""
        if self.gone > self.seconds:
            raise OutOfTime


@dataclass
class Lab:
    """Measures candidates. What the journal has already is not played again.

    Attributes:
        check: Raises a `UserError` for a candidate that the config refuses.
        read: Plays a candidate, given the offset of its first seed and the episodes.
        journal: What has been measured, in this run and any that it resumes.
        path: Where the journal is saved, if anywhere.
        clock: The time for this run.
        pace: The seconds that an episode takes, as a guess until there are measurements.
        measured: What the search has asked for so far, in order.
        refusals: The reason for each candidate that was refused.
    """

    check: Callable[[Candidate], object]
    read: Callable[[Candidate, int, int], list[Reading]]
    journal: Journal
    path: Path | None
    clock: Clock
    pace: float
    measured: list[Measurement] = field(default_factory=list)
    refusals: dict[Candidate, str] = field(default_factory=dict)
    _sized: int = 0

    def allows(self, candidate: Candidate) -> bool:
        """Whether the config takes a candidate, and the game has not refused to play it."""
        if candidate not in self.refusals:
            try:
                self.check(candidate)
            except UserError as error:
                self.refusals[candidate] = str(error)
        return candidate not in self.refusals

    def measure(self, candidate: Candidate, offset: int, episodes: int) -> Measurement | None:
        """Play a candidate, or return `None` if it is refused. It raises `OutOfTime` when the time is up."""
        if not self.allows(candidate):
            return None
        asked = candidate, offset, episodes
        known = (
            one for one in self.journal.measurements if (one.candidate, one.offset, one.episodes) == asked
        )
        found = next(known, None) or self._played(*asked)
        if found not in self.measured:
            self.measured.append(found)
        if not found.readings:
            self.refusals.setdefault(candidate, "The game could not be played under these rules.")
        return found if found.readings else None

    def _played(self, candidate: Candidate, offset: int, episodes: int) -> Measurement:
        self.clock.check()
        began, readings = self.clock.gone, []
        try:
            readings = self.read(candidate, offset, episodes)
        except (RuleError, AgentError):
            raise
        except UserError as error:  # Such as rules that make no playable map.
            if not self.measured:
                raise
            self.refusals[candidate] = str(error)
        seconds = self.clock.gone - began
        self.journal.measurements.append(
            Measurement(
                candidate=candidate, offset=offset, episodes=episodes, readings=readings, seconds=seconds
            )
        )
        if self.path:
            write_stored(self.path, self.journal)
        return self.journal.measurements[-1]

    def seconds_for(self, episodes: int) -> float:
        """How long a measurement is likely to take."""
        played = [one for one in self.journal.measurements if one.readings]
        pace = (
            sum(one.seconds for one in played) / sum(one.episodes for one in played) if played else self.pace
        )
        return pace * episodes

    def affordable(self, episodes: int) -> int:
        """The episodes for each candidate, halved until a usual search would fit in the time."""
        if self._sized == len(self.journal.sizes):
            while (
                episodes > LEAST_EPISODES and self.seconds_for(_SEARCH_LENGTH * episodes) > self.clock.seconds
            ):
                episodes = int(float(f"{episodes / 2:.1g}"))  # To one digit, so that it stays round.
            self.journal.sizes.append(episodes)
        self._sized += 1
        return max(self.journal.sizes[self._sized - 1], LEAST_EPISODES)

    def is_short_of_time(self, episodes: int) -> bool:
        """Whether half the time is gone, and the rest is no more than these episodes need."""
        return self.clock.seconds - self.clock.gone < min(self.seconds_for(episodes), self.clock.seconds / 2)
