"""The configs of a batch: which one each table plays under, now and from its next episode on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..config.bans import banned_actions, without_banned_content
from ..config.settings import GameConfig, pack
from ..game import Game
from .driver import layouts

Opened = tuple[int, bytes] | None
"""The seed and the bytes of an opening that was laid, in a game that has one."""


def make_setup(game: Game, *configs: GameConfig) -> Any:
    """Configs in the form that kernels take, as an array with a record for each."""
    setups = np.zeros(len(configs), layouts(game).setup)
    for setup, config in zip(setups, configs, strict=True):
        pack(without_banned_content(game, config), setup.config)
        banned = banned_actions(game, config)
        setup.any_banned = bool(banned)
        for name in banned:
            setup.banned[list(config.banned_seats) or slice(None), game.action_names.index(name)] = True
    return setups


class RuleSets:
    """The distinct configs that a batch's tables use.

    Attributes:
        configs: Each one once. It is a new list whenever it changes.
        setups: The same configs for kernels.
        opened: The last opening that each of them made.
        now: Each table's place in those. It is the array that the driver reads.
        coming: Each table's place from its next episode on, or `None` if no change is waiting.
    """

    def __init__(self, game: Game, configs: list[GameConfig], now: np.ndarray, coming: Any = None) -> None:
        self._game, self.configs, self.now = game, configs, now
        self.coming: Any = coming
        self.setups = make_setup(game, *configs)
        self.opened: list[Opened] = [None] * len(configs)

    def schedule(self, rows: Any, configs: Sequence[GameConfig]) -> None:
        """Have the tables at `rows` take these configs, one for all or one each, when they next reset."""
        places = {config: place for place, config in enumerate(self.configs)}
        by_object = {id(config): config for config in configs}  # Hashing a config is slow.
        found = {key: places.setdefault(config, len(places)) for key, config in by_object.items()}
        if added := list(places)[len(self.configs) :]:
            setups = np.zeros(len(places), self.setups.dtype)
            setups[: len(self.configs)], setups[len(self.configs) :] = (
                self.setups,
                make_setup(self._game, *added),
            )
            self.configs, self.setups, self.opened = list(places), setups, self.opened + [None] * len(added)
        self.coming = self.now.copy() if self.coming is None else self.coming
        self.coming[rows] = [found[id(config)] for config in configs]
        self._drop_unused()

    def begin(self, rows: Any) -> None:
        """New episodes start at `rows`, so any change that was waiting there takes effect."""
        self.now[rows] = self.coming[rows]
        if (self.now == self.coming).all():
            self._drop_unused()
            self.coming = None

    def _drop_unused(self) -> None:
        """A curriculum may give new configs without end."""
        used = np.union1d(self.now, self.coming)
        if len(used) < len(self.configs):
            self.configs, self.setups = [self.configs[place] for place in used], self.setups[used]
            self.opened = [self.opened[place] for place in used]
            self.now[:], self.coming = np.searchsorted(used, self.now), np.searchsorted(used, self.coming)
