"""An agent's own chance, which follows from the episode's seed so that its play can be repeated."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..envs.core import Context, Stream, mix, scratch, start, uniform
from ..envs.core.chance import check_seed
from ..envs.core.jit.compiling import kernel, kernel_factory

_SAMPLES = 11  # Salts the keys, which bots draw from too.


@kernel_factory
def _roller() -> Callable[..., None]:
    def roll(keys: Any, salt: int, rolls: Any) -> None:
        dice = scratch(Stream)
        for row in range(len(keys)):
            start(dice, mix(keys[row], salt))
            rolls[row] = uniform(dice)

    return kernel(roll, "rolls")


def rolls_of(keys: np.ndarray, salt: int) -> np.ndarray:
    """A number from 0 to 1 for each key."""
    rolls = np.empty(len(keys))
    _roller()(keys, salt, rolls)
    return rolls


class Rolls:
    """One roll for each decision: by the context's keys, or without a context, counted from `seed`."""

    def __init__(self, seed: int) -> None:
        self._salt, self._count = mix(check_seed(seed), _SAMPLES) >> 1, 0

    def next(self, count: int, context: Context | None) -> np.ndarray:
        if context is not None:
            return rolls_of(context.keys, _SAMPLES)
        self._count += count
        return rolls_of(np.arange(self._count - count, self._count), self._salt)


def drawn(odds: np.ndarray, rolls: np.ndarray) -> np.ndarray:
    """The action that each row's roll falls on. One whose odds are 0 is never drawn."""
    totals = np.cumsum(odds, axis=1, dtype=float)
    return (totals > rolls[:, None] * totals[:, -1:]).argmax(axis=1)
