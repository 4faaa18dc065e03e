"""The numbers that an episode gives, which playtests limit and comparisons compare."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...envs.core import Game
from ...envs.core.records import dtype_of
from ..running.matches import Results
from .intervals import CONFIDENCE, Estimate, difference_of, mean_of, rate_difference, share_of

_SHORTEST_STALL = 5  # Ticks of the clock.


@dataclass(frozen=True)
class Sample:
    """One metric's value on each seed. A rate's values are from 0 to 1."""

    values: np.ndarray
    is_rate: bool = False

    def estimate(self, confidence: float = CONFIDENCE) -> Estimate:
        """The mean, with the interval that suits a rate or any other number."""
        return (share_of if self.is_rate else mean_of)(self.values, confidence)

    def minus(self, other: "Sample", confidence: float = CONFIDENCE) -> Estimate:
        """The mean of this sample less the other, paired by seed."""
        if self.is_rate:
            return rate_difference(self.values - other.values, confidence)
        return difference_of(self.values, other.values, confidence)


def metric_names(game: Game) -> list[str]:
    """The names of the metrics that `samples` gives, which are known before anything is played."""
    endings = [f"ending.{name}" for name in game.endings.names()[1:]]
    return ["score", "success_rate", "clock", "steps", *endings, *(dtype_of(game.summary).names or ())]


def samples(game: Game, results: Results, seat: int) -> dict[str, Sample]:
    """One seat's metrics by name: score, success, length, each ending, and the game's own summary."""
    summaries = results.summaries[:, seat]
    found = {
        "score": Sample(results.scores[:, seat]),
        "success_rate": Sample(results.successes[:, seat], True),
        "clock": Sample(results.clocks),
        "steps": Sample(results.steps),
    }
    for number, name in enumerate(game.endings.names()[1:], 1):
        found[f"ending.{name}"] = Sample(results.endings[:, seat] == number, True)
    found |= {name: Sample(summaries[name], summaries[name].dtype == bool) for name in summaries.dtype.names}
    return {name: Sample(sample.values.astype(float), sample.is_rate) for name, sample in found.items()}


def stalemates(results: Results) -> Sample:
    """Whether in each episode no score changed for half the clock or more. It needs `counting`.

    Where only the last move scores, as in chess, a score that stands still says nothing, so none stalls.
    """
    scored_at_end = (results.stalls >= results.clocks - 1).all() and np.ptp(results.scores) > 0
    stalled = results.stalls >= np.maximum(results.clocks / 2, _SHORTEST_STALL)
    return Sample((stalled & (not scored_at_end)).astype(float), True)


def over_seats(by_seat: Sequence[dict[str, Sample]]) -> dict[str, Sample]:
    """Average each metric over the seats. Episodes on one seed share a map, so they are one sample."""
    return {
        name: Sample(np.mean([own[name].values for own in by_seat], axis=0), first.is_rate)
        for name, first in by_seat[0].items()
    }


def win_shares(scores: np.ndarray) -> np.ndarray:
    """Each seat's share of each game's win, which goes to the highest score and is split on a tie."""
    best = scores == scores.max(axis=1, keepdims=True)
    return best / best.sum(axis=1, keepdims=True)
