"""Difficulty without a bot: in a lapse, an export samples from its own policy at a high temperature."""

from typing import NamedTuple

import numpy as np

from ....envs.core import ConfigLike, Game
from ...base import fallback_actions
from ...sampling import sample_actions
from ..policy import Policy
from ..skill import difficulties, idle_share


class Lapses(NamedTuple):
    """How an export plays below full skill. At an infinite temperature, its lapses are random play."""

    temperature: float
    skills: dict[int, dict[str, float]]  # By seat, then by level.


def weakened(
    policy: Policy,
    temperature: float,
    obs: np.ndarray,
    masks: np.ndarray,
    chosen: np.ndarray,
    skill: float | np.ndarray,
    lapse: np.ndarray,
    luck: np.ndarray,
) -> np.ndarray:
    """What an export plays in rows for which its policy has `chosen`. It lapses when `Weakened` does."""
    slipped = slips(policy.game, policy.logits(obs), masks, temperature, luck)
    in_a_lapse = np.where(lapse >= 1 - idle_share(skill), fallback_actions(policy.game, masks), slipped)
    return np.where(lapse < skill, chosen, in_a_lapse)


def slips(
    game: Game, logits: np.ndarray, masks: np.ndarray, temperature: float, luck: np.ndarray
) -> np.ndarray:
    """Legal actions that do not resign, drawn from the softmax of the logits divided by `temperature`."""
    allowed = masks.astype(bool)
    allowed[:, list(game.resignations)] = False
    cornered = np.flatnonzero(~allowed.any(axis=1))
    allowed[cornered, fallback_actions(game, masks[cornered])] = True
    gaps = np.where(allowed, logits - np.where(allowed, logits, -np.inf).max(axis=1, keepdims=True), 0)
    return sample_actions(np.exp(gaps.astype(float) * (1 / temperature)).astype(np.float32) * allowed, luck)


def role_seats(game: Game, config: ConfigLike) -> list[int]:
    """A seat for each role. In a game with no roles, that is seat 0."""
    seats = range(game.most_seats if game.role else 1)
    return [seat for seat in seats if seat < game.configure(config, seat=seat).seats]


def unfitted(game: Game, temperature: float) -> Lapses:
    """Lapses at that temperature, with the skills that the game's levels have in Python."""
    return Lapses(temperature, {seat: difficulties(game, seat) for seat in role_seats(game, None)})
