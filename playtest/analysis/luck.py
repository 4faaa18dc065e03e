"""How much of a score is skill, seat, map and dice."""

import math
from collections.abc import Sequence

import numpy as np

from ...envs.core.chance import seed_range
from ..stats.intervals import CONFIDENCE, Estimate, doubt, margins, reach_of
from .study import Entrant, Study

SOURCES = ("skill", "seat", "map", "dice")
_REPEATS = 3
_MISSED = 3  # An outcome that n maps never showed happens on fewer than about 3 in n.


def measure_luck(study: Study, entrants: Sequence[Entrant], episodes: int) -> dict[str, Estimate]:
    """Estimate the shares of the variance in score that are due to skill, seat, map and dice.

    Every agent plays every seat on every map a few times, with other weather, dice and bot chance.
    """
    maps = study.seeds(episodes // _REPEATS)
    seeds, streams = seed_range(study.seed, len(maps) * _REPEATS), {"map": np.repeat(maps, _REPEATS)}
    played = study.play("Skill and luck", [(entrant, seeds, {"streams": streams}) for entrant in entrants])
    scores = np.array([[results.scores[:, seat] for seat, results in own.by_seat.items()] for own in played])
    return variance_shares(scores.reshape(len(entrants), len(study.seats), len(maps), _REPEATS))


def variance_shares(scores: np.ndarray) -> dict[str, Estimate]:
    """Each source's share of the variance, from scores by agent, seat, map and repeat.

    One agent leaves skill no share, and one seat leaves the seat none. Those have no interval.
    """
    agents, seats, maps, _ = scores.shape
    by_map = _parts_by_map(scores)
    parts = np.maximum(by_map.mean(axis=1), 0)
    total = float(parts.sum())
    # A rare outcome beyond all that were seen would add variance, to the map's part or the dice's.
    unseen = doubt(maps) * _MISSED / maps * (reach_of(scores) ** 2 - float(np.ptp(scores)) ** 2)
    diluted, found = unseen / (total + unseen), {}
    # A share moves further than it seems to if the total that it divides is itself unsure.
    stretch = 1 + min(float(by_map.sum(axis=0).std()) / math.sqrt(maps) / (total or 1), 1)
    for source, part, own in zip(SOURCES, parts, by_map, strict=True):
        if (source, agents) == ("skill", 1) or (source, seats) == ("seat", 1):
            found[source] = Estimate(0.0, None, None)
            continue
        share = float(part) / (total or 1)
        influences = (own - share * by_map.sum(axis=0)) / (total or 1)  # Of each map on the share.
        below, above = -doubt(maps) * float(influences.min()), doubt(maps) * float(influences.max())
        least = 1 / (agents * seats)  # Even where the maps agree, one agent in one seat could differ.
        down, up = margins(influences, max(below, least * share), max(above, least * (1 - share)), CONFIDENCE)
        down = math.hypot(stretch * down, diluted * share)
        up = math.hypot(stretch * up, diluted * (1 - share) if source in ("map", "dice") else 0)
        found[source] = Estimate(share, max(share - down, 0.0), min(share + up, 1.0))
    return found


def _parts_by_map(scores: np.ndarray) -> np.ndarray:
    """One row a source and one column a map. A row's mean is that source's variance.

    Each spread of means is corrected for the noise that is left in them.
    """
    maps, repeats = scores.shape[2:]
    means, dice = scores.mean(axis=3), scores.var(axis=3, ddof=1).mean(axis=(0, 1))
    spread = ((means - means.mean(axis=2, keepdims=True)) ** 2).mean(axis=(0, 1)) * maps / (maps - 1)
    by_agent = means.mean(axis=1, keepdims=True)
    skill, seat = _squared(by_agent - by_agent.mean(axis=0)), _squared(means - by_agent)
    return np.array([skill, seat, spread - dice / repeats, dice])


def _squared(effects: np.ndarray) -> np.ndarray:
    """The mean square of the effects' means over the maps, as one term a map (the delta method)."""
    mean = effects.mean(axis=2, keepdims=True)
    noise = effects.var(axis=2, ddof=1, keepdims=True) / effects.shape[2]
    return (mean**2 - noise + 2 * mean * (effects - mean)).mean(axis=(0, 1))
