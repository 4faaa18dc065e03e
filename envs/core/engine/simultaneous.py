"""Finds out whether a game's seats ever choose at the same time."""

import numpy as np

from ..config.settings import GameConfig
from ..game import Game
from .batch import Batch
from .driver import STEP

_TABLES, _STEPS = 16, 200


def moves_at_once(game: Game, config: GameConfig) -> bool:
    """Whether two seats have a choice in the same step, anywhere in some random play."""
    batch, random = Batch(game, config, _TABLES, range(config.seats)), np.random.default_rng(0)
    batch.request_reset(slice(None), np.arange(_TABLES))
    for _ in range(_STEPS):
        batch.advance()
        masks = batch.slots["mask"]
        if ((masks.sum(axis=2) > 1).sum(axis=1) > 1).any():
            return True
        batch.tasks[:], batch.actions[:] = STEP, (masks * (1 + random.random(masks.shape))).argmax(axis=2)
    return False
