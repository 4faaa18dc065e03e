"""An agent's own chance, which follows from the episode's seed so that its play can be repeated."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..envs.core import Context, Stream, mix, rule, scratch, start, uniform
from ..envs.core.chance import check_seed
from ..envs.core.jit.compiling import kernel, kernel_factory

SAMPLES = 11  # Salts the keys, which bots draw from too.


@rule
def keyed_uniform(key: int, salt: int) -> float:
    """The random number from 0 to 1 that belongs to a key. Another `salt` gives another number."""
    dice = scratch(Stream)
    start(dice, mix(key, salt))
    return uniform(dice)


@kernel_factory
def _uniforms_kernel() -> Callable[..., None]:
    def fill(keys: Any, salt: int, uniforms: Any) -> None:
        for row in range(len(keys)):
            uniforms[row] = keyed_uniform(keys[row], salt)

    return kernel(fill, "uniforms")


def keyed_uniforms(keys: np.ndarray, salt: int) -> np.ndarray:
    """`keyed_uniform` for an array of keys."""
    uniforms = np.empty(len(keys))
    _uniforms_kernel()(keys, salt, uniforms)
    return uniforms


class Uniforms:
    """A source of one random number for each decision."""

    def __init__(self, seed: int) -> None:
        self._salt, self._count = mix(check_seed(seed), SAMPLES) >> 1, 0

    def next(self, count: int, context: Context | None) -> np.ndarray:
        """`count` numbers from 0 to 1: by the context's keys, or without a context, the next from `seed`."""
        if context is not None:
            return keyed_uniforms(context.keys, SAMPLES)
        self._count += count
        return keyed_uniforms(np.arange(self._count - count, self._count), self._salt)


def sample_actions(probabilities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    """Sample an action for each row, by its number in `uniforms`. One with probability 0 is never drawn."""
    totals = np.cumsum(probabilities, axis=1, dtype=float)
    return (totals > uniforms[:, None] * totals[:, -1:]).argmax(axis=1)
