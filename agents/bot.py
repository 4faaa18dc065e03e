"""Runs a scripted bot, written as one rule, over a whole batch in one compiled call."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..envs.core import (
    BotRule,
    Context,
    Game,
    GameConfig,
    Stream,
    mix,
    scratch,
    start,
)
from ..envs.core.chance import check_seed
from ..envs.core.defaults.rules import random as random
from ..envs.core.engine.buffers import FROM_EPISODE
from ..envs.core.engine.driver import layouts, setup_of, stand_in
from ..envs.core.engine.rule_checks import check_bot
from ..envs.core.engine.rule_sets import make_setup
from ..envs.core.jit.compiling import follow_edits, kernel, kernel_factory
from ..envs.core.jit.indexing import unsigned
from .compiled import CompiledAgent, Keys


@kernel_factory
def _bot_kernel(game: Game, bot: BotRule) -> Callable[..., None]:
    check_bot(bot)
    observation_dtype, stand_ins = game.layout.dtype, game.stand_ins
    scales, width, count = game.layout.scales, len(game.layout.names), len(game.actions)

    def choose(
        observations: Any,
        masks: Any,
        keys: Any,
        tick_keys: Any,
        salt: int,
        lenient: int,
        setups: Any,
        data: Any,
        room: Any,
        chosen: Any,
    ) -> None:
        unscaled = room[:width]
        seen, dice = unscaled.view(observation_dtype)[0], scratch(Stream)
        for row in range(len(keys)):
            for field in range(width):
                unscaled[field] = observations[unsigned(row * width + field)] * scales[field]
            start(dice, keys[row] if salt == FROM_EPISODE else mix(salt, keys[row]))
            mask = masks[row * count : (row + 1) * count]
            chosen[row] = action = bot(seen, mask, setup_of(setups, row).config, dice)
            mends = lenient or setup_of(setups, row).any_banned
            if mends and 0 <= action < count and not mask[action]:
                chosen[row] = stand_in(mask, stand_ins)

    return kernel(choose, f"{game.name}-{bot.__name__}", *layouts(game), checks=game.checks)


class Bot(CompiledAgent):
    """A compiled rule `(seen, mask, config, dice)` as an agent.

    With a context, its chance comes from the episode and it reads the rules that are being played. A bot need
    not know of bans: where something other than the rules may have masked its choice, a fallback is chosen
    for it. Its other illegal actions are counted.

    Args:
        game: The game that it plays.
        bot: The rule, which returns an action's number.
        config: The rules that it reads where `act` is given no context.
        seed: For its chance where `act` is given no context.
    """

    def __init__(self, game: Game, bot: BotRule, config: GameConfig, seed: int = 0) -> None:
        super().__init__(f"A {game.name} bot", game)
        follow_edits()
        self.rule, self.config, self.room = bot, config, len(game.layout.names)
        self._seed, self._choices = check_seed(seed), 0
        self._setups = make_setup(game, config)

    def __repr__(self) -> str:
        return f"<{self.game.name} bot {self.rule.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Bot, (self.game, self.rule, self.config, self._seed), {"_choices": self._choices}

    def kernel(self) -> Callable[..., None]:
        """The kernel that runs the rule on each row."""
        return _bot_kernel(self.game, self.rule)

    def keys(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> Keys:
        """The context's chance and rules, or without one the bot's own."""
        if context is not None:
            return super().keys(observations, masks, context)
        first, self._choices = self._choices, self._choices + len(masks)
        keys = np.arange(first, self._choices)
        return keys, keys, self._seed, 1, self._setups
