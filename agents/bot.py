"""Runs a scripted bot, written as one rule, over a whole batch in one compiled call."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ..envs.core import (
    BotRule,
    Context,
    Game,
    GameConfig,
    Mask,
    Stream,
    UserError,
    below,
    mix,
    rule,
    scratch,
    start,
    unsigned,
)
from ..envs.core.batch import make_setup
from ..envs.core.calls import address_of
from ..envs.core.chance import check_seed
from ..envs.core.compiling import kernel
from ..envs.core.driver import layouts, made_legal
from .base import BatchAgent
from .desk import FROM_EPISODE


@rule
def random(seen: Any, mask: Mask, config: Any, dice: Stream) -> int:
    """Any legal action, each as likely as the next."""
    legal = 0
    for action in range(len(mask)):
        legal += int(mask[action])
    skipped = below(dice, legal)
    for action in range(len(mask)):
        skipped -= int(mask[action])
        if skipped < 0:
            return action
    return 0


@cache
def _bot_kernel(game: Game, bot: BotRule) -> Callable[..., None]:
    observation_dtype, fallbacks = game.layout.dtype, tuple(map(int, game.fallbacks))

    scales, width, count = game.layout.scales, len(game.layout.names), len(game.actions)

    def choose(
        observations: Any, masks: Any, keys: Any, salt: int, setups: Any, unscaled: Any, chosen: Any
    ) -> None:
        seen, dice = unscaled.view(observation_dtype)[0], scratch(Stream)
        for row in range(len(keys)):
            for field in range(width):
                unscaled[field] = observations[unsigned(row * width + field)] * scales[field]
            start(dice, keys[row] if salt == FROM_EPISODE else mix(salt, keys[row]))
            mask = masks[row * count : (row + 1) * count]
            chosen[row] = made_legal(bot(seen, mask, setups[0].config, dice), mask, fallbacks)

    return kernel(choose, f"{game.name}-{bot.__name__}", *layouts(game))


class Bot(BatchAgent):
    """With a context its chance comes from the episode, and without one from its own `seed`."""

    def __init__(self, game: Game, bot: BotRule, config: GameConfig, seed: int = 0) -> None:
        super().__init__(f"A {game.name} bot", len(game.layout.names), len(game.actions))
        self.game, self.rule, self.config = game, bot, config
        self._seed, self._choices = check_seed(seed), 0
        self._setups = make_setup(game, config)

    def __repr__(self) -> str:
        return f"<{self.game.name} bot {self.rule.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Bot, (self.game, self.rule, self.config, self._seed), {"_choices": self._choices}

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        layout, count = self.game.layout, len(masks)
        # A bot may index by what it sees, and compiled code does not check bounds.
        if not ((observations >= layout.low) & (observations <= layout.high)).all():
            raise UserError(
                f"A bot needs {self.game.name}'s own observations, and this is outside their space."
            )
        if context is None:
            keys, salt = np.arange(self._choices, self._choices + count), self._seed
            self._choices += count
        else:
            keys, salt = context.keys, FROM_EPISODE
        arguments = self._arguments(observations.reshape(-1), masks.reshape(-1), keys, salt)
        _bot_kernel(self.game, self.rule)(*arguments)
        return arguments[-1]

    def address(self) -> int:
        """For `ask_bot`."""
        arguments = self._arguments(np.zeros(0, np.float32), np.zeros(0, np.int8), np.zeros(0, np.int64), 0)
        return address_of(_bot_kernel(self.game, self.rule), *arguments)

    def _arguments(self, observations: Any, masks: Any, keys: Any, salt: int) -> tuple[Any, ...]:
        unscaled = np.empty(len(self.game.layout.names), np.float32)
        return observations, masks, keys, salt, self._setups, unscaled, np.empty(len(keys), np.int64)
