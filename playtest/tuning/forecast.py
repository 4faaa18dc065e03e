"""What the measurements so far say of any candidate: how likely it is to meet a target, or how far off."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from .journal import Measurement
from .regression import Regression
from .space import Space
from .targets import Target

BAND = 5  # Margins that should fit between a target's two bounds.
_SHARED = 0.4  # The correlation that is assumed between the errors of two candidates on the same seeds.
_LINEAR = 10  # Standard errors from the aim. Beyond them values are squeezed, so that no extreme one rules.
_LEAST_NOISE = 0.005
_REFIT = 1.2  # The parameters are fitted anew when the measurements have grown by this factor.


@dataclass(frozen=True)
class Forecast:
    """One target's prospects, with an entry for each of some candidates."""

    holds: np.ndarray  # The chance that the true value is within the bounds.
    passes: np.ndarray  # The chance that a confirmation would show it.
    miss: np.ndarray  # How far it is from passing, in margins.
    least_miss: np.ndarray  # The same, at best.


class Forecaster:
    """A model of one target's metric over the space.

    Args:
        space: The candidates.
        target: The target.
        index: The place of its reading in a measurement.
    """

    def __init__(self, space: Space, target: Target, index: int) -> None:
        self._space, self._target, self._index = space, target, index
        self._fitted, self._logs, self._scale = 0, np.zeros(0), 1.0

    def margin(self, measured: Sequence[Measurement], episodes: int) -> float:
        """How far an interval from so many episodes reaches from its mean, near the target's bounds."""
        near = min(measured, key=lambda one: abs(one.readings[self._index].mean - self._target.aim))
        error = near.readings[self._index].error * math.sqrt(near.episodes / episodes)
        # An interval is wider than two errors where the seeds are few, as the largest sample shows.
        large = max(reversed(measured), key=lambda one: (one.readings[self._index].error > 0, one.episodes))
        shown = large.readings[self._index]
        reach = ((shown.high or 0) - (shown.low or 0)) / 2 / shown.error if shown.error else 0
        return error * min(max(reach, 2), 4)

    def forecast(self, measured: Sequence[Measurement], candidates: np.ndarray, episodes: int) -> Forecast:
        """The prospects of some candidates, if a confirmation plays `episodes`."""
        readings, target = [one.readings[self._index] for one in measured], self._target
        means, errors = np.array([(reading.mean, reading.error) for reading in readings]).T
        if len(measured) >= _REFIT * self._fitted:
            usual = float(np.median(errors[errors > 0])) if errors.any() else 0.0
            self._scale = _LINEAR * usual or float(np.ptp(means)) or 1.0
        inside = (target.low <= means) & (means <= target.high)
        if np.isin(means[errors == 0], (target.low, target.high)).any() and not errors[inside].any():
            return self._of_exact_value(measured, means, candidates, episodes)
        errors = np.maximum(errors / np.hypot(self._scale, means - target.aim), _LEAST_NOISE)
        mean, spread = self._predicted(measured, self._squeezed(means), errors, candidates)
        margin, band = self.margin(measured, episodes), target.high - target.low
        if math.isfinite(band):  # An answer that hugs a bound would seem to miss it in a smaller playtest.
            margin = min(max(margin, min(2 * margin, band / BAND)), band / 2)
        low, high = self._squeezed(np.array([target.low + margin, target.high - margin]))
        unit = max(margin / self._scale, _LEAST_NOISE)
        outside = np.maximum(low - mean, mean - high) + min(unit, high - low) / 2
        return Forecast(
            _chance(mean, spread, *self._squeezed(np.array([target.low, target.high]))),
            _chance(mean, np.hypot(spread, unit / 2), low, high),
            np.maximum(outside, 0) / unit,
            np.maximum(outside - 2 * spread, 0) / unit,
        )

    def _of_exact_value(
        self, measured: Sequence[Measurement], means: np.ndarray, candidates: np.ndarray, episodes: int
    ) -> Forecast:
        """For a target that is met only where every seed gives one value, such as a rate with `max = 0`.

        The least miss is then a whole miss, so the model is of -1 for met, and of 1 or more for missed.
        """
        shortfalls = np.array([self._target.shortfall(mean) for mean in means])
        values = np.where(shortfalls > 0, 1 + np.arcsinh(shortfalls / self._scale), -1.0)
        # A small sample may have missed a rare outcome.
        is_unsure = (shortfalls == 0) & (np.array([one.episodes for one in measured]) < episodes)
        mean, spread = self._predicted(measured, values, np.where(is_unsure, 0.3, 0.1), candidates)
        passes = special.ndtr(-mean / spread)
        return Forecast(passes, passes, 10 * np.maximum(mean, 0), 10 * np.maximum(mean - 2 * spread, 0))

    def _predicted(
        self, measured: Sequence[Measurement], values: np.ndarray, errors: np.ndarray, candidates: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        offsets = np.array([one.offset for one in measured])
        correlation = _SHARED * (offsets[:, None] == offsets) + (1 - _SHARED) * np.eye(len(measured))
        places = self._space.places(np.array([one.candidate for one in measured]))
        regression = Regression(places, values, correlation * np.outer(errors, errors))
        if len(measured) >= _REFIT * self._fitted:
            self._fitted, self._logs = len(measured), regression.fit()
        return regression.predict(self._logs, self._space.places(candidates))

    def _squeezed(self, values: np.ndarray) -> np.ndarray:
        return np.arcsinh((values - self._target.aim) / self._scale)


def _chance(mean: np.ndarray, spread: np.ndarray, low: float, high: float) -> np.ndarray:
    return special.ndtr((high - mean) / spread) - special.ndtr((low - mean) / spread)


def together(forecasts: Sequence[Forecast]) -> Forecast:
    """The prospects of meeting several targets at once."""
    return Forecast(
        np.prod([one.holds for one in forecasts], axis=0),
        np.prod([one.passes for one in forecasts], axis=0),
        np.sum([one.miss for one in forecasts], axis=0),
        np.sum([one.least_miss for one in forecasts], axis=0),
    )
