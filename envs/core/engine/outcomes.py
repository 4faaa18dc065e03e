"""Gathers a vector env's step from its slots in one compiled pass, in place of many calls of NumPy."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ..game import Game
from ..jit.compiling import kernel, kernel_factory
from ..records import copy_into, dtype_of, record_dtype
from .driver import layouts

# Rows of the flags. After these, each key of the last info has its own mask: no two keys share an array.
TERMINATED, TRUNCATED, OVER, ILLEGAL, SUCCESS, STEPPED, STEPPED_TOO, EVERY, LAST_KEYS = range(9)


@cache
def last_dtype(game: Game) -> np.dtype:
    return record_dtype({"score": float, "summary": dtype_of(game.summary)})


@kernel_factory
def gatherer(game: Game) -> Callable[..., int]:
    """The kernel fills zeroed arrays, and counts the episodes that are over. `stale` rows were just reset."""

    def gather(slots: Any, stale: Any, lengths: Any, limit: int, rewards: Any, flags: Any, last: Any) -> int:
        over = 0
        for row in stale:
            lengths[row] = -1
        for row in range(len(slots)):
            slot = slots[row, 0]
            lengths[row] += 1
            stepped, ended = lengths[row] > 0, slot.ending != 0
            rewards[row] = slot.reward if stepped else 0.0  # Opponents may have moved first.
            flags[TERMINATED, row] = ended and not slot.cut
            flags[TRUNCATED, row] = slot.cut or lengths[row] >= limit
            flags[ILLEGAL, row], flags[STEPPED, row], flags[EVERY, row] = slot.illegal, stepped, True
            flags[SUCCESS, row], flags[STEPPED_TOO, row] = slot.success, stepped
            flags[OVER, row] = ended or lengths[row] >= limit
            over += flags[OVER, row]
            if ended:
                flags[LAST_KEYS:, row] = True
                last[row].score = slot.score
                copy_into(last[row].summary, slot.summary)
        return over

    return kernel(gather, f"{game.name}-vector", last_dtype(game), *layouts(game))
