"""Forecasts who wins from one moment, by a logistic regression whose weights change as the game goes on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize, special

from .moments import STANDING, Moments

_MOST_ROWS = 24_000  # Moments times contenders, in one fit.
_TUNING = 4  # One episode in so many is kept from the fit, to choose its penalty.
_PENALTIES = (
    3000.0,
    300.0,
    100.0,
    30.0,
    10.0,
    3.0,
    1.0,
    0.3,
)  # On squared weights, against episodes' losses.
_STANDING_PENALTY = 0.3  # The score is known to matter, so it is hardly held back.
_ITERATIONS = 25  # For each penalty. The last one's weights are the start.
_ROUNDING = 1e-5  # A feature that spreads no more is constant.
_FURTHEST = 4.0  # Standard deviations. A rare value counts as no more.
_LATEST = 1.5  # Typical lengths. The weights change no more after that.


@dataclass(frozen=True)
class Forecast:
    """Gives each contender's chance of winning. A lone one competes with failure.

    Attributes:
        length: The steps in a typical episode.
        fields: The features that it reads.
        means: Their means, and `spreads` their standard deviations.
        weights: For the columns of `inputs`.
    """

    length: float
    fields: np.ndarray
    means: np.ndarray
    spreads: np.ndarray
    weights: np.ndarray

    def inputs(self, features: np.ndarray, steps: np.ndarray | int) -> np.ndarray:
        """Each contender's seat and standardised features, and then the same times how late it is."""
        count, contenders = features.shape[:2]
        scaled = ((features[..., self.fields] - self.means) / self.spreads).clip(-_FURTHEST, _FURTHEST)
        seats = np.broadcast_to(np.eye(contenders, dtype=np.float32), (count, contenders, contenders))
        early = np.concatenate([seats, scaled], -1)
        late = np.minimum(np.reshape(steps, (-1, 1, 1)) / self.length, _LATEST) ** 2
        return np.concatenate([early, early * late.astype(np.float32)], -1)

    def chances(self, now: Moments) -> np.ndarray:
        """The chances by episode and contender. Once an episode is over, they are its outcome."""
        chances = np.exp(_log_chances(self.inputs(now.features, now.step), self.weights))
        chances = chances[:, : now.features.shape[1]]
        chances[now.over] = now.outcomes
        return chances


def with_failure(chances: np.ndarray) -> np.ndarray:
    """Chances that sum to 1 along the last axis: a lone contender's gets that of its failure beside it."""
    return chances if chances.shape[-1] > 1 else np.concatenate([chances, 1 - chances], -1)


def fit_forecast(moments: Iterable[Moments], episodes: int, length: float) -> Forecast:
    """Fit a forecast to a sample of the moments of some episodes.

    Args:
        moments: All their moments.
        episodes: How many episodes they are.
        length: The steps in a typical one.
    """
    features, steps, owners, outcomes = _sample(moments, episodes, length)
    rows = features.reshape(-1, features.shape[-1])
    spreads = rows.std(axis=0, dtype=float).astype(np.float32)
    fields = np.flatnonzero(spreads > _ROUNDING)
    forecast = Forecast(length, fields, rows.mean(axis=0)[fields], spreads[fields], np.zeros(0))
    inputs, tuning = forecast.inputs(features, steps), owners % _TUNING == 0
    is_observed = np.tile(np.concatenate([np.zeros(features.shape[1], bool), fields >= STANDING]), 2)
    # An episode's moments share one outcome, so together they count as one sample.
    targets = (with_failure(outcomes) * episodes / len(owners)).astype(np.float32)
    fitting, held = ((inputs[part], targets[part]) for part in (~tuning, tuning))
    weights = best = np.zeros(inputs.shape[-1])
    least = np.inf
    for penalty in _PENALTIES:
        penalties = np.where(is_observed, penalty, _STANDING_PENALTY)
        weights = _minimised(*fitting, penalties, weights)
        if (loss := _loss(*held, weights)[0]) >= least:
            break
        best, least = weights, loss
    return replace(forecast, weights=best)


def _sample(moments: Iterable[Moments], episodes: int, length: float) -> tuple[np.ndarray, ...]:
    """Some moments before the end, drawn evenly: their features, steps, episodes and eventual outcomes."""
    dice, kept, outcomes = np.random.default_rng(0), [], {}
    for now in moments:
        share = _MOST_ROWS / (episodes * length * now.features.shape[1])
        taken = (dice.random(len(now.episodes)) < share) & (~now.over | (now.step == 0))
        kept.append((now.features[taken], np.full(taken.sum(), now.step), now.episodes[taken]))
        outcomes.update(zip(now.episodes[now.over].tolist(), now.outcomes, strict=True))
    features, steps, owners = map(np.concatenate, zip(*kept, strict=True))
    return features, steps, owners, np.array([outcomes[owner] for owner in owners.tolist()])


def _log_chances(inputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    logits = (inputs.reshape(-1, len(weights)) @ weights.astype(np.float32)).reshape(inputs.shape[:2])
    logits = logits if inputs.shape[1] > 1 else np.pad(logits, ((0, 0), (0, 1)))
    return special.log_softmax(logits.astype(float), axis=1)


def _loss(inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """The cross-entropy and its gradient. A row of `targets` sums to that moment's weight."""
    logs = _log_chances(inputs, weights)
    errors = (np.exp(logs) * targets.sum(axis=1, keepdims=True) - targets)[:, : inputs.shape[1]]
    return -float((targets * logs).sum()), errors.astype(np.float32).ravel() @ inputs.reshape(
        -1, len(weights)
    )


def _minimised(
    inputs: np.ndarray, targets: np.ndarray, penalties: np.ndarray, start: np.ndarray
) -> np.ndarray:
    # In units that even out the curvature, which a large penalty would otherwise dominate.
    units = (penalties + targets.sum() / 20) ** -0.5

    def penalised(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = scaled * units
        loss, gradient = _loss(inputs, targets, weights)
        return loss + float(penalties @ weights**2) / 2, (gradient + penalties * weights) * units

    options = {"maxiter": _ITERATIONS, "ftol": 1e-5}
    return optimize.minimize(penalised, start / units, jac=True, method="L-BFGS-B", options=options).x * units
