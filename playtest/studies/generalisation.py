"""How an agent does on a level set, beside levels outside it."""

from dataclasses import dataclass

import numpy as np

from ...envs.core.engine.levels import Levels
from ..running.episode_rows import Played
from ..running.level_sets import levels_text
from ..stats.intervals import Estimate, mean_of, rate_of
from ..stats.over_levels import gap_of


@dataclass(frozen=True)
class Scores:
    """A score and a success rate, or the differences between two of each."""

    score: Estimate
    success_rate: Estimate


@dataclass(frozen=True)
class Generalisation:
    """One agent on a set of levels, and with the same seeds on levels outside it."""

    levels: str  # As `--levels` takes them.
    levels_played: int  # How many different ones the seeds drew.
    seen: Scores
    unseen: Scores
    gap: Scores  # Seen less unseen. Its intervals count levels, and not episodes.

    @classmethod
    def of(cls, levels: Levels, seen: Played, unseen: Played) -> "Generalisation":
        """Compare an agent's episodes on `levels` with those on unseen ones."""
        on_seen, on_unseen = (Scores(mean_of(one.scores), rate_of(one.successes)) for one in (seen, unseen))
        gap = Scores(
            gap_of(seen.scores, unseen.scores, seen.levels),
            gap_of(seen.successes, unseen.successes, seen.levels),
        )
        return cls(levels_text(levels), len(np.unique(seen.levels)), on_seen, on_unseen, gap)
