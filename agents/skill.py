"""Difficulty: a strong agent that has lapses, in which it makes a beginner's mistakes."""

from collections.abc import Callable
from functools import cache
from numbers import Real
from typing import Any

import numpy as np

from ..envs.core import Context, Game, Stream, UserError, mix, scratch, start, uniform
from ..envs.core.compiling import kernel
from .base import BatchAgent, fallback_actions

DIFFICULTIES = {"easy": 0.3, "normal": 0.6, "hard": 0.85}
_DAWDLES_BELOW, _MOST_DAWDLING = 0.2, 0.35
_SPELL = 8  # Decisions, when there is no context to tell the game's clock.
_LAPSES = 7  # Salts the keys, which are also the beginner's own chance.


def check_skill(skill: object) -> float:
    if isinstance(skill, str) and skill.strip().lower() in DIFFICULTIES:
        return DIFFICULTIES[skill.strip().lower()]
    if isinstance(skill, bool) or not isinstance(skill, Real) or not 0 <= float(skill) <= 1:
        raise UserError(f"Skill is a number from 0 to 1, or one of {', '.join(DIFFICULTIES)}, not {skill!r}.")
    return float(skill)


@cache
def _roller() -> Callable[..., None]:
    def roll(keys: Any, salt: int, rolls: Any) -> None:
        dice = scratch(Stream)
        for row in range(len(keys)):
            start(dice, mix(keys[row], salt))
            rolls[row] = uniform(dice)

    return kernel(roll, "skill")


class Lapsing(BatchAgent):
    """Plays a share `skill` of the clock's ticks as `strong` would, and the others as `beginner` would.

    A lapse lasts a whole round, day or turn, so each stretch of play follows one plan. At the lowest skills
    it also lets some ticks go by, with the game's fallback: it sails on, leaves, flees or passes.
    """

    def __init__(self, game: Game, strong: BatchAgent, beginner: BatchAgent, skill: float, seed: int) -> None:
        super().__init__(f"A {game.name} agent", len(game.layout.names), len(game.actions))
        self.strong, self.beginner, self.skill = strong, beginner, skill
        self._game, self._seed, self._calls = game, seed, 0

    def _rolls(self, count: int, context: Context | None) -> np.ndarray:
        rolls = np.empty(count)
        if context is None:
            _roller()(np.arange(count), mix(self._seed, self._calls // _SPELL) >> 1, rolls)
            self._calls += 1
        else:
            _roller()(context.tick_keys, _LAPSES, rolls)
        return rolls

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        # One roll decides both, so more skill only ever takes mistakes away.
        rolls, dawdling = self._rolls(len(masks), context), _MOST_DAWDLING * (1 - self.skill / _DAWDLES_BELOW)
        sharp, idle = rolls < self.skill, rolls >= 1 - dawdling
        chosen = fallback_actions(self._game, masks)
        for agent, its_turn in ((self.strong, sharp), (self.beginner, ~sharp & ~idle)):
            if len(rows := np.flatnonzero(its_turn)):
                chosen[rows] = agent.choose(observations[rows], masks[rows], context and context.part(rows))
        return chosen
