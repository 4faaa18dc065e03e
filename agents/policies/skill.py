"""Difficulty: a strong agent that has lapses, in which it makes a beginner's mistakes."""

from functools import lru_cache
from numbers import Real

import numpy as np

from ...envs.core import Context, Game, GameConfig, UserError
from ...envs.core.adapters.learner import Learner
from ...envs.core.engine.driver import STEP
from ..base import BatchAgent, fallback_actions
from ..bot import Bot
from ..sampling import Uniforms, keyed_uniforms

DIFFICULTIES = {"easy": 0.3, "normal": 0.6, "hard": 0.85}
_IDLES_BELOW, _MOST_IDLING = 0.2, 0.35
_TABLES, _STEPS = 16, 300  # Of the house's play, in which the clock is looked for.
_LAPSES = 7  # Salts the keys, which are also the beginner's own chance.


def check_skill(skill: object) -> float:
    """A skill as a number from 0 to 1, from that or from a difficulty's name. Anything else is refused."""
    if isinstance(skill, str) and skill.strip().lower() in DIFFICULTIES:
        return DIFFICULTIES[skill.strip().lower()]
    if isinstance(skill, bool) or not isinstance(skill, Real) or not 0 <= float(skill) <= 1:
        raise UserError(f"Skill is a number from 0 to 1, or one of {', '.join(DIFFICULTIES)}, not {skill!r}.")
    return float(skill)


@lru_cache(maxsize=16)
def _clock_of(game: Game, config: GameConfig) -> tuple[int | None, float]:
    """The observed field that changes just when the clock moves, if any, and the decisions in a tick."""
    learner, house = Learner(game, config, _TABLES, 0, None), Bot(game, game.house, config)
    observations, masks = learner.reset(np.arange(_TABLES), np.arange(_TABLES))
    clocks, decisions, ticks = learner.batch.states["episode"]["clock"], 0, 0
    follows = np.ones(observations.shape[1], bool)
    for _ in range(_STEPS):
        before, then = observations, clocks.copy()
        learner.batch.tasks[:], learner.batch.actions[:, 0] = STEP, house.choose(before, masks, None)
        observations, masks = learner.advance()
        going_on = learner.slots["ending"] == 0
        ticked = (clocks != then)[going_on]
        follows &= ((observations != before)[going_on] == ticked[:, None]).all(axis=0)
        decisions, ticks = decisions + len(ticked), ticks + int(ticked.sum())
    return int(follows.argmax()) if ticks and follows.any() else None, max(decisions / max(ticks, 1), 1)


class Weakened(BatchAgent):
    """Plays a share `skill` of the clock's ticks as `strong` would, and the others as `beginner` would.

    A lapse lasts a whole round, day or turn, so each stretch of play follows one plan. At the lowest skills
    it also lets some ticks go by, with the game's fallback: it carries on, leaves or passes.
    """

    def __init__(self, game: Game, strong: BatchAgent, beginner: Bot, skill: float, seed: int) -> None:
        super().__init__(f"A {game.name} agent", game)
        self.strong, self.beginner, self.skill = strong, beginner, skill
        self._own_uniforms, self._calls = Uniforms(seed), 0
        self._clocks = self._held = np.zeros(0)  # By row, where there is no context.

    def _uniforms(self, observations: np.ndarray, context: Context | None) -> np.ndarray:
        """Each row's random number for this tick. Without a context, ticks are read from the observations."""
        if context is not None:
            return keyed_uniforms(context.tick_keys, _LAPSES)
        field, decisions = _clock_of(self.game, self.beginner.config)  # pyright: ignore[reportArgumentType]
        clocks = (
            np.full(len(observations), self._calls // decisions) if field is None else observations[:, field]
        )
        uniforms = self._own_uniforms.next(len(clocks), None)
        if len(clocks) == len(self._clocks):
            uniforms = np.where(clocks == self._clocks, self._held, uniforms)
        self._clocks, self._held, self._calls = clocks.copy(), uniforms, self._calls + 1
        return uniforms

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        """For each row: the strong agent's action, the beginner's or the fallback, as its tick falls."""
        # One number decides both, so more skill only ever takes mistakes away.
        uniforms = self._uniforms(observations, context)
        idling = _MOST_IDLING * (1 - self.skill / _IDLES_BELOW)
        skilled, idle = uniforms < self.skill, uniforms >= 1 - idling
        chosen = fallback_actions(self.game, masks)
        for agent, its_turn in ((self.strong, skilled), (self.beginner, ~skilled & ~idle)):
            if len(rows := np.flatnonzero(its_turn)):
                chosen[rows] = agent.choose(observations[rows], masks[rows], context and context.part(rows))
        return chosen
