"""Level sets: the seeds that episodes may draw their map from."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from ..chance import MAX_SEED, check_seed, mix_each
from ..errors import UserError, echo

MAX_LISTED = 1_000_000  # A range may be longer.
_SALT = 0x1E7E1
Levels = range | tuple[int, ...]


def check_levels(levels: Any) -> Levels | None:
    """A user's level set as a range or a tuple of seeds. `None` is every level."""
    if levels is None:
        return None
    if isinstance(levels, np.ndarray):
        levels = levels.tolist()
    if isinstance(levels, str | bytes | Mapping) or not isinstance(levels, Collection):
        raise UserError(f"levels are seeds, such as [3, 9] or range(200), and not {echo(levels)}.")
    if not levels:
        raise UserError("levels is empty. Give at least one seed, or None for every level.")
    if not isinstance(levels, range) and len(levels) > MAX_LISTED:
        raise UserError(f"levels may list {MAX_LISTED:,} seeds at most. Give a range.")
    try:
        seeds = [check_seed(seed) for seed in ((levels[0], levels[-1]) if type(levels) is range else levels)]
    except UserError as error:
        raise UserError(f"In levels: {error}") from None
    if isinstance(levels, range):
        return levels[:MAX_SEED]  # So that it has a `len`.
    return tuple(sorted(seeds) if isinstance(levels, set | frozenset) else seeds)


class LevelSet:
    """Draws each episode's level from its seed alone, so any runner gives a seed the same level."""

    def __init__(self, levels: Levels) -> None:
        self.levels = levels
        self._listed = None if isinstance(levels, range) else np.array(levels, np.int64)

    def draw(self, seeds: Any) -> Any:
        """The level for each of these episode seeds. Every entry of the set is as likely as the next."""
        places = mix_each(seeds, _SALT) % len(self.levels)
        if self._listed is not None:
            return self._listed[places]
        first, second = self.levels[0], self.levels[min(1, len(self.levels) - 1)]
        return first + (second - first) * places
