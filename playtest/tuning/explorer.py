"""Chooses the next candidate to play, by Optuna's sampler or by the forecasts of the targets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from .forecast import Forecast, Forecaster, together
from .journal import Measurement
from .lab import Lab
from .space import Candidate, Space
from .targets import Target

_POOL = 400  # Candidates that are drawn on each grid.
_REACHES = (0.02, 0.06, 0.2)  # Of the draws around a good candidate, in the unit cube.
_MARGINS = 5  # The nearest candidate comes one margin nearer to the targets for each fifth of distance.
_SAFE, _LEAST_SAFE = 0.8, 0.4  # Chances of passing that make a confirmation worth its episodes.
_MOST_CHECKS = 300  # Refusals by the config, after which only candidates that were played count.
_LOSS_EPISODES = 1000  # TPE's loss counts a miss in the margins of so many.


@dataclass(frozen=True)
class Outlook:
    """Many candidates, each with its cost and its prospects."""

    candidates: np.ndarray
    cost: np.ndarray
    forecast: Forecast

    def safest_first(self) -> np.ndarray:
        """A merit for those that are likely to pass a confirmation, which is highest for the cheapest."""
        passes = self.forecast.passes
        return np.where(passes >= np.clip(0.9 * passes.max(), _LEAST_SAFE, _SAFE), -self.cost, -np.inf)

    def nearest_first(self, hopeful: bool = False) -> np.ndarray:
        """A merit that is highest for the least miss. A `hopeful` one favours what is little known."""
        return -(self.forecast.least_miss if hopeful else self.forecast.miss) - _MARGINS * self.cost

    def gain(self, bar: float) -> np.ndarray:
        """The saving that each may bring against an answer that costs `bar`, times its chance."""
        return np.sqrt(self.forecast.passes * self.forecast.holds) * (bar - self.cost)


class Explorer:
    """Proposes candidates, given what the lab has measured. The same measurements give the same proposals."""

    def __init__(self, space: Space, targets: Sequence[Target], lab: Lab, seed: int) -> None:
        import optuna

        self._space, self._targets, self._lab = space, targets, lab
        self._forecasters = [Forecaster(space, target, index) for index, target in enumerate(targets)]
        self._random, self._anchors = np.random.default_rng(seed), [space.start]
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=4 * len(space.knobs) + 2)
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.ERROR)  # Or it announces the study.
        self._study, self._told = optuna.create_study(sampler=sampler), 0
        optuna.logging.set_verbosity(verbosity)

    @property
    def measured(self) -> list[Measurement]:
        """The measurements that have readings."""
        return [one for one in self._lab.measured if one.readings]

    def margins(self, episodes: int) -> list[float]:
        """For each target, how far an interval from so many episodes reaches."""
        return [one.margin(self.measured, episodes) for one in self._forecasters]

    def sample(self) -> Candidate:
        """A candidate from Optuna's TPE, which assumes nothing smooth. Its first few are at random."""
        import optuna

        cube: dict[str, Any] = {
            knob.key: optuna.distributions.FloatDistribution(0, 1) for knob in self._space.knobs
        }
        for one in self._lab.measured[self._told :]:
            places = self._space.places(np.array([one.candidate]))[0].clip(0, 1)
            params = dict(zip(cube, places.tolist(), strict=True))
            self._study.add_trial(
                optuna.create_trial(params=params, distributions=cube, value=self._loss(one))
            )
        self._told = len(self._lab.measured)
        trial = self._study.ask(cube)
        self._study.tell(trial, state=optuna.trial.TrialState.FAIL)  # It is added anew, once rounded.
        return tuple(self._space.snap(np.array([[trial.params[key] for key in cube]]), 1)[0].tolist())

    def _loss(self, one: Measurement) -> float:
        if not one.readings:
            return np.inf
        misses = [
            target.shortfall(reading.mean) / (margin or 1)
            for target, reading, margin in zip(
                self._targets, one.readings, self.margins(_LOSS_EPISODES), strict=True
            )
        ]
        return sum(misses) + float(self._space.distance(np.array([one.candidate]))[0])

    def outlook(self, episodes: int, among: Sequence[int] | None = None) -> Outlook:
        """Forecast candidates from all over the space, and more around the best of those.

        Args:
            episodes: How many a confirmation plays.
            among: The places of the targets that count. By default, all do.
        """
        anywhere = self._rounded(lambda: self._random.uniform(-0.1, 1.1, (_POOL, len(self._space.knobs))))
        tried = np.array([*(one.candidate for one in self.measured), *self._anchors])
        first = self._outlook_of(np.concatenate([tried, anywhere, self._around()]), episodes, among)
        merits = first.safest_first(), first.nearest_first(), first.forecast.passes
        self._anchors = [tuple(first.candidates[merit.argmax()]) for merit in merits if merit.max() > -np.inf]
        best = first.candidates[np.concatenate([np.argsort(-merit)[: _POOL // 4] for merit in merits])]
        hopeful = first.candidates[np.argsort(-first.nearest_first(hopeful=True))[: _POOL // 4]]
        return self._outlook_of(np.concatenate([tried, best, hopeful, self._around()]), episodes, among)

    def _around(self) -> np.ndarray:
        anchors, random = np.array(self._anchors), self._random

        def near() -> np.ndarray:
            places = self._space.places(anchors[random.integers(len(anchors), size=_POOL)])
            return random.normal(places, random.choice(_REACHES, (_POOL, 1)))

        moved = self._rounded(near)
        kept = anchors[random.integers(len(anchors), size=len(moved))]
        return np.where(random.random(moved.shape) < 0.25, kept, moved)

    def _rounded(self, draw: Callable[[], np.ndarray]) -> np.ndarray:
        """Drawn places as candidates on each grid, some with settings left at the start."""
        space = self._space
        values = np.concatenate([space.snap(draw(), level) for level in range(space.levels)])
        stays = self._random.random(values.shape) < self._random.uniform(-0.3, 0.8, (len(values), 1))
        return np.where(stays, space.start, values)

    def _outlook_of(self, candidates: np.ndarray, episodes: int, among: Sequence[int] | None) -> Outlook:
        candidates = np.unique(candidates, axis=0)
        if not all(one.readings for one in self._lab.measured):  # Keep away from what could not be played.
            known = self._space.places(np.array([one.candidate for one in self._lab.measured]))
            nearest = cdist(self._space.places(candidates), known).argmin(axis=1)
            candidates = candidates[np.array([bool(one.readings) for one in self._lab.measured])[nearest]]
        chosen = self._forecasters if among is None else [self._forecasters[index] for index in among]
        forecast = together([one.forecast(self.measured, candidates, episodes) for one in chosen])
        return Outlook(candidates, self._space.cost(candidates), forecast)

    def best(self, outlook: Outlook, merit: np.ndarray, floor: float = -np.inf) -> Candidate | None:
        """The candidate of most merit that the config allows, if any has more than `floor`."""
        order = [row for row in np.argsort(-merit, kind="stable") if merit[row] > floor]
        ranked = [tuple(outlook.candidates[row].tolist()) for row in order]
        tried = {one.candidate for one in self.measured}
        return next(
            (
                candidate
                for place, candidate in enumerate(ranked)
                if (place < _MOST_CHECKS or candidate in tried) and self._lab.allows(candidate)
            ),
            None,
        )
