"""What the curves of many episodes say: comebacks, lead changes, early decisions, and how true they are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..stats.intervals import Estimate, mean_of, share_of, weighted_rate
from .regression import with_failure

METRICS = ("comebacks", "favourite_changes", "decided_at", "decided_early")  # Those that a limit can name.
DECIDED = 0.9  # The chance that the outcome must keep from then on.
CLEAR_LEAD = 0.1  # By which a new favourite must pass the old one, so that a wobble is no lead change.
STAGES = np.linspace(0, 1, 11)  # Shares of an episode's steps.
_BANDS = 5  # Of forecast chance.
_CHECKS = 20  # Steps at which forecasts are checked, within a typical episode.


@dataclass(frozen=True)
class Band:
    """The moments at which the forecast was in one range, and how often the seat then won."""

    forecast: float  # Its mean.
    won: Estimate
    share: float  # Of all the forecasts.


@dataclass(frozen=True)
class Course:
    """One seat's mean chance at each tenth of an episode. A list is empty if there was no such episode."""

    seat: int
    when_it_wins: list[Estimate]
    when_it_loses: list[Estimate]


@dataclass(frozen=True)
class Drama:
    """How open one agent's games stay, on episodes that the forecast was not fitted to.

    Attributes:
        agent: It takes every seat where seats are alike, and otherwise plays against the house.
        episodes: How many were measured.
        comebacks: The share that were won from under half of an even chance.
        favourite_changes: How often in an episode the lead in chance clearly passed to another outcome.
        decided_at: The share of an episode's steps after which its outcome stayed 90% sure.
        decided_early: The share of episodes in which that was by halfway.
        courses: Each contender's chance over time.
        bands: The forecast's calibration.
        error: The mean gap between a band's forecast and its wins.
        skill: The share of the squared error of always forecasting the seats' win rates that it saves. It is
            `None` if every episode had the same outcome.
    """

    agent: str
    episodes: int
    comebacks: Estimate
    favourite_changes: Estimate
    decided_at: Estimate
    decided_early: Estimate
    courses: list[Course]
    bands: list[Band]
    error: float
    skill: float | None

    def metrics(self) -> dict[str, Estimate]:
        """The numbers that a limit can be set on, by name."""
        return {f"{self.agent}.{name}": getattr(self, name) for name in METRICS}


def drama_of(agent: str, seats: Sequence[int], curves: Sequence[np.ndarray], length: float) -> Drama:
    """Measure some episodes.

    Args:
        agent: Who played.
        seats: The contenders.
        curves: For each episode, the chances by step and contender. The last row is the outcome.
        length: The steps in a typical episode.
    """
    decided = np.array([_decided_at(with_failure(curve)) for curve in curves])
    return Drama(
        agent,
        len(curves),
        share_of(np.array([_is_comeback(curve) for curve in curves], float)),
        mean_of(np.array([_favourite_changes(with_failure(curve)) for curve in curves])),
        share_of(decided),
        share_of((decided <= 0.5).astype(float)),
        [_course(seat, [curve[:, place] for curve in curves]) for place, seat in enumerate(seats)],
        *_calibration(curves, length),
    )


def _is_comeback(curve: np.ndarray) -> bool:
    even = 1 / max(curve.shape[1], 2)
    return bool(((curve[-1] == 1) & (curve.min(axis=0) < even / 2)).any())


def _favourite_changes(curve: np.ndarray) -> int:
    """The first favourite is the first to lead clearly, so an even start is nobody's."""
    favourite, changes = None, 0
    for row in curve.tolist():
        best = max(row)
        if best - (sorted(row)[-2] if favourite is None else row[favourite]) >= CLEAR_LEAD:
            favourite, changes = row.index(best), changes + (favourite is not None)
    return changes


def _decided_at(curve: np.ndarray) -> float:
    """A tie is open to the end."""
    still_open = np.flatnonzero(curve[:, curve[-1].argmax()] < DECIDED)
    return min((still_open[-1] + 1) / max(len(curve) - 1, 1), 1.0) if len(still_open) else 0.0


def _course(seat: int, curves: Sequence[np.ndarray]) -> Course:
    staged = np.array([curve[(STAGES * (len(curve) - 1)).astype(int)] for curve in curves])
    won, lost = (staged[staged[:, -1] == outcome] for outcome in (1, 0))
    return Course(seat, *([share_of(stage) for stage in own.T] if len(own) else [] for own in (won, lost)))


def _calibration(curves: Sequence[np.ndarray], length: float) -> tuple[list[Band], float, float | None]:
    """Checks come at fixed steps. At shares of an episode, they would lean on how long it was to last."""
    checked = [curve[: max(len(curve) - 1, 1) : max(round(length / _CHECKS), 1)] for curve in curves]
    owners = np.repeat(np.arange(len(curves)), [len(own) for own in checked])
    forecasts, outcomes = np.concatenate(checked), np.array([curve[-1] for curve in curves])[owners]
    places, bands = np.minimum((forecasts * _BANDS).astype(int), _BANDS - 1), []
    for inside in (places == place for place in np.unique(places)):
        counts = np.bincount(owners, inside.sum(axis=1))
        wins = np.bincount(owners, (outcomes * inside).sum(axis=1))
        won = weighted_rate(wins[counts > 0] / counts[counts > 0], counts[counts > 0])
        bands.append(Band(float(forecasts[inside].mean()), won, float(inside.mean())))
    error, blind = (
        sum(band.share * abs(band.forecast - band.won.mean) for band in bands),
        outcomes.var(0).sum(),
    )
    skill = 1 - float(((forecasts - outcomes) ** 2).mean(0).sum() / blind) if blind else None
    return bands, error, skill
