"""Fits an export's temperature and skills, so that its levels score as they do in Python."""

import math
from collections.abc import Callable

import numpy as np

from ....envs.core import ConfigLike, Context
from ....envs.core.adapters.learner import Learner
from ....envs.core.engine.driver import SKIP, STEP
from ...base import fallback_actions
from ...bisection import bracket
from ...bot import Bot
from ...loader import bots
from ...network import by_scene
from ...sampling import keyed_uniforms
from ..policy import Policy
from ..skill import difficulties, idle_share
from .lapses import Lapses, role_seats, slips, unfitted

_EPISODES = (256, 1024)  # For each trial: the fewer, if they show precisely what lapses cost.
_CLEAR, _PRECISE = 3, 20  # Standard errors.
_MOST_STEPS = 5000
_HOTTEST, _HALVINGS = 256, 6

Chooser = Callable[[np.ndarray, np.ndarray, Context], np.ndarray]


def fitted(policy: Policy, config: ConfigLike = None) -> Lapses:
    """The lapses with which each level scores as it does in Python, where the game's `novice` plays them.

    The temperature makes `easy` right in the first seat, and every other level then gets a skill of its own.
    A game with no `novice` has random lapses in Python too, so nothing is fitted.
    """
    game = policy.game
    temperature, skills = unfitted(game, math.inf)
    if "novice" not in bots(game):
        return Lapses(temperature, skills)
    for seat in _known_seats(policy, config):
        trial, least = _Trial(policy, config, seat), 0.0
        for name, skill in skills.setdefault(seat, difficulties(game, seat)).items():
            if math.isinf(temperature):
                temperature = trial.temperature_for(skill)
            elif skill < 1 and trial.lapses_cost:
                skill = trial.skill_for(skill, temperature, least)
            skills[seat][name] = least = skill
    return Lapses(temperature, skills)


def _known_seats(policy: Policy, config: ConfigLike) -> list[int]:
    """The seat of each role whose opening scene the policy knows, or else seat 0."""
    rows = np.arange(_EPISODES[0])
    openings = {
        seat: Learner(policy.game, config, len(rows), seat).reset(rows, rows)[0]
        for seat in role_seats(policy.game, config)
    }
    return [seat for seat, obs in openings.items() if any(by_scene(policy.networks, obs))] or [0]


class _Trial:
    """A policy's episodes in one seat, on fixed seeds, with either kind of lapse."""

    def __init__(self, policy: Policy, config: ConfigLike, seat: int) -> None:
        self.policy, game = policy, policy.game
        for count in _EPISODES:
            self.learner = Learner(game, config, count, seat)
            self.novice = Bot(game, bots(game)["novice"], self.learner.context().config).act
            weak, strong = (_scores(policy, self.learner, self.novice, skill) for skill in (0, 1))
            cost, error = (strong - weak).mean(), (strong - weak).std() / math.sqrt(count)
            # If they cost nothing, scores do not rise with skill, and halving would find nonsense.
            self.lapses_cost = cost > _CLEAR * error
            if cost > _PRECISE * error:
                break

    def temperature_for(self, skill: float) -> float:
        """The temperature at which the export scores as Python does, at the same skill."""
        target = self._in_python(skill)
        low, high = bracket(lambda power: self._exported(skill, _HOTTEST**power) > target, 0, 1, _HALVINGS)
        return float(f"{_HOTTEST ** ((low + high) / 2):.3g}")

    def skill_for(self, skill: float, temperature: float, least: float) -> float:
        """The skill, from `least` up, at which the export scores as Python does at `skill`."""
        target = self._in_python(skill)
        low, high = bracket(lambda own: self._exported(own, temperature) < target, least, 1, _HALVINGS)
        return round((low + high) / 2, 3)

    def _in_python(self, skill: float) -> float:
        return float(_scores(self.policy, self.learner, self.novice, skill).mean())

    def _exported(self, skill: float, temperature: float) -> float:
        def slip(obs: np.ndarray, masks: np.ndarray, context: Context) -> np.ndarray:
            luck = keyed_uniforms(context.keys, 2)
            return slips(self.policy.game, self.policy.logits(obs), masks, temperature, luck)

        return float(_scores(self.policy, self.learner, slip, skill).mean())


def _scores(policy: Policy, learner: Learner, in_a_lapse: Chooser, skill: float) -> np.ndarray:
    """The policy's score at each table, with such lapses. They also take any scene that it does not know."""
    live = np.arange(learner.count)
    (obs, masks), scores = learner.reset(live, live), np.zeros(learner.count)
    for _ in range(_MOST_STEPS):
        context, plays = learner.context(), np.zeros(learner.count, bool)
        for _, rows in by_scene(policy.networks, obs[live]):
            plays[live[rows]] = True
        lapse = keyed_uniforms(context.tick_keys, 1)
        plays, idles = plays & (lapse < skill), lapse >= 1 - idle_share(skill)
        learner.batch.actions[:, 0] = fallback_actions(policy.game, masks)
        for choose, chosen in ((policy.act, plays), (in_a_lapse, ~plays & ~idles)):
            if len(rows := live[chosen[live]]):
                learner.batch.actions[rows, 0] = choose(obs[rows], masks[rows], context.part(rows))
        learner.batch.tasks[:] = SKIP
        learner.batch.tasks[live] = STEP
        obs, masks = learner.advance()
        scores[live] = learner.slots["score"][live]
        if not len(live := live[learner.slots["ending"][live] == 0]):
            break
    return scores
