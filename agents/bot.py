"""Runs a scripted bot, written as one rule, over a whole batch in one compiled call."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..envs.core import (
    BotRule,
    Context,
    Game,
    GameConfig,
    Mask,
    Stream,
    below,
    mix,
    rule,
    scratch,
    start,
)
from ..envs.core.chance import check_seed
from ..envs.core.engine.buffers import FROM_EPISODE
from ..envs.core.engine.driver import layouts, setup_of, stand_in
from ..envs.core.engine.rule_sets import make_setup
from ..envs.core.jit.calls import address_of
from ..envs.core.jit.compiling import follow_edits, kernel, kernel_factory
from ..envs.core.jit.indexing import unsigned
from .base import BatchAgent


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


@kernel_factory
def _bot_kernel(game: Game, bot: BotRule) -> Callable[..., None]:
    observation_dtype, stand_ins = game.layout.dtype, game.stand_ins
    scales, width, count = game.layout.scales, len(game.layout.names), len(game.actions)

    def choose(
        observations: Any,
        masks: Any,
        keys: Any,
        salt: int,
        lenient: int,
        setups: Any,
        unscaled: Any,
        chosen: Any,
    ) -> None:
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

    return kernel(choose, f"{game.name}-{bot.__name__}", *layouts(game))


class Bot(BatchAgent):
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
        self.rule, self.config = bot, config
        self._seed, self._choices = check_seed(seed), 0
        self._setups = make_setup(game, config)

    def __repr__(self) -> str:
        return f"<{self.game.name} bot {self.rule.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Bot, (self.game, self.rule, self.config, self._seed), {"_choices": self._choices}

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        """Run the rule on each row, in one compiled call."""
        if context is None:
            first, self._choices = self._choices, self._choices + len(masks)
            given = np.arange(first, self._choices), self._seed, 1, self._setups
        else:
            lenient = masks.tobytes() != context.masks.tobytes()
            given = context.keys, FROM_EPISODE, int(lenient), context.setups
        unscaled, chosen = np.empty(observations.shape[1], np.float32), np.empty(len(masks), np.int64)
        _bot_kernel(self.game, self.rule)(
            observations.reshape(-1), masks.reshape(-1), *given, unscaled, chosen
        )
        return chosen

    def address(self) -> int:
        """The address of the compiled bot, by which other kernels call it through `ask_bot`."""
        reals, numbers = np.zeros(0, np.float32), np.zeros(0, np.int64)
        arguments = reals, np.zeros(0, np.int8), numbers, 0, 0, self._setups, reals, numbers
        return address_of(_bot_kernel(self.game, self.rule), *arguments)
