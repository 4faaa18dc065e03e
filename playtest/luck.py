"""How much of a score is skill, seat, map and dice."""

from collections.abc import Sequence

import numpy as np

from ..envs.core.chance import seed_range
from .intervals import Estimate, percentiles
from .study import Entrant, Study

SOURCES = ("skill", "seat", "map", "dice")
_REPEATS = 3
_RESAMPLES = 400


def measure_luck(study: Study, entrants: Sequence[Entrant], episodes: int) -> dict[str, Estimate]:
    """Every agent plays every seat on every map a few times, with other weather, dice and bot chance."""
    maps = study.seeds(episodes // _REPEATS)
    seeds, streams = seed_range(study.seed, len(maps) * _REPEATS), {"map": np.repeat(maps, _REPEATS)}
    played = study.play("Skill and luck", [(entrant, seeds, {"streams": streams}) for entrant in entrants])
    scores = np.array([[results.scores[:, seat] for seat, results in own.by_seat.items()] for own in played])
    return variance_shares(scores.reshape(len(entrants), len(study.seats), len(maps), _REPEATS))


def variance_shares(scores: np.ndarray) -> dict[str, Estimate]:
    """From scores by agent, seat, map and repeat. The intervals resample the maps."""
    means, noise = scores.mean(axis=3), scores.var(axis=3, ddof=1)
    rng, count, repeats = np.random.default_rng(0), scores.shape[2], scores.shape[3]
    draws = rng.integers(count, size=(_RESAMPLES, count))
    resampled = np.array([_shares(means[..., maps], noise[..., maps], repeats) for maps in draws])
    # Resampling adds the noise of few maps a second time, which would lift the skill and seat shares.
    shares = _shares(means, noise, repeats)
    resampled = np.clip(resampled - resampled.mean(axis=0) + shares, 0, 1)
    return {name: percentiles(shares[index], resampled[:, index]) for index, name in enumerate(SOURCES)}


def _shares(means: np.ndarray, noise: np.ndarray, repeats: int) -> np.ndarray:
    """Each spread of means is corrected for the noise that is left in them."""
    dice = noise.mean()
    by_map = means.var(axis=2, ddof=1).mean() - dice / repeats
    by_agent = means.mean(axis=1, keepdims=True)
    effects = (by_agent - by_agent.mean(axis=0), means - by_agent)
    skill, seat = (
        (effect.mean(axis=2) ** 2 - effect.var(axis=2, ddof=1) / effect.shape[2]).mean() for effect in effects
    )
    parts = np.maximum([skill, seat, by_map, dice], 0)
    return parts / (parts.sum() or 1)
