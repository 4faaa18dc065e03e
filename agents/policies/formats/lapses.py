"""Difficulty without a bot: in a lapse, an export samples from its own policy at a high temperature."""

import math
from collections.abc import Callable

import numpy as np

from ....envs.core import ConfigLike, Context, Game
from ....envs.core.adapters.learner import Learner
from ....envs.core.engine.driver import SKIP, STEP
from ...base import fallback_actions
from ...bot import Bot
from ...loader import bots
from ...network import by_scene
from ...sampling import keyed_uniforms, sample_actions
from ..policy import Policy
from ..skill import IDLES_BELOW, MOST_IDLING, difficulties

_EPISODES = (128, 512)  # For each temperature: the fewer, if they show clearly what lapses cost.
_CLEAR = 5  # Standard errors.
_MOST_STEPS = 5000
_HOTTEST, _HALVINGS = 256, 7

Chooser = Callable[[np.ndarray, np.ndarray, Context], np.ndarray]


def weakened(
    policy: Policy,
    temperature: float,
    obs: np.ndarray,
    masks: np.ndarray,
    chosen: np.ndarray,
    skill: float | np.ndarray,
    lapse: np.ndarray,
    luck: np.ndarray,
) -> np.ndarray:
    """What an export plays in rows for which its policy has `chosen`. It lapses when `Weakened` does."""
    idles = lapse >= 1 - MOST_IDLING * (1 - skill / IDLES_BELOW)
    slips = _slips(policy.game, policy.logits(obs), masks, temperature, luck)
    return np.where(lapse < skill, chosen, np.where(idles, fallback_actions(policy.game, masks), slips))


def _slips(
    game: Game, logits: np.ndarray, masks: np.ndarray, temperature: float, luck: np.ndarray
) -> np.ndarray:
    """Legal actions that do not resign, drawn from the softmax of the logits divided by `temperature`."""
    allowed = masks.astype(bool)
    allowed[:, list(game.resignations)] = False
    cornered = np.flatnonzero(~allowed.any(axis=1))
    allowed[cornered, fallback_actions(game, masks[cornered])] = True
    gaps = np.where(allowed, logits - np.where(allowed, logits, -np.inf).max(axis=1, keepdims=True), 0)
    return sample_actions(np.exp(gaps.astype(float) * (1 / temperature)).astype(np.float32) * allowed, luck)


def role_seats(game: Game, config: ConfigLike) -> list[int]:
    """A seat for each role. In a game with no roles, that is seat 0."""
    seats = range(game.most_seats if game.role else 1)
    return [seat for seat in seats if seat < game.configure(config, seat=seat).seats]


def fitted_temperature(policy: Policy, config: ConfigLike = None) -> float:
    """The temperature at which lapses cost the policy as much score as those of the game's `novice` do.

    It is found by halving, on fixed seeds, at a skill between `easy` and `normal`. A game with no `novice`
    has random lapses, so its temperature is infinite.
    """
    game = policy.game
    if "novice" not in bots(game):
        return math.inf
    learner, target = _with_the_novice(policy, config)
    low, high, temperature = 1.0, _HOTTEST, math.sqrt(_HOTTEST)

    def slip(obs: np.ndarray, masks: np.ndarray, context: Context) -> np.ndarray:
        return _slips(game, policy.logits(obs), masks, temperature, keyed_uniforms(context.keys, 2))

    for _ in range(_HALVINGS):
        low, high = (
            (temperature, high) if _scores(policy, learner, slip).mean() > target else (low, temperature)
        )
        temperature = math.sqrt(low * high)
    return float(f"{temperature:.3g}")


def _with_the_novice(policy: Policy, config: ConfigLike) -> tuple[Learner, float]:
    """Enough tables to fit on, and the policy's mean score at them when `novice` plays its lapses."""
    for count in _EPISODES:
        learner = _tables(policy, config, count)
        novice = Bot(policy.game, bots(policy.game)["novice"], learner.context().config).act
        scores = _scores(policy, learner, novice)
        cost = _scores(policy, learner, novice, skill=1).mean() - scores.mean()
        if cost > _CLEAR * scores.std() / math.sqrt(count):
            break
    return learner, float(scores.mean())  # pyright: ignore[reportPossiblyUnboundVariable]


def _tables(policy: Policy, config: ConfigLike, count: int) -> Learner:
    """Tables for the first seat whose opening scene the policy knows, or else for seat 0."""
    rows = np.arange(count)
    learners = [Learner(policy.game, config, count, seat) for seat in role_seats(policy.game, config)]
    return next(
        (one for one in learners if any(by_scene(policy.networks, one.reset(rows, rows)[0]))), learners[0]
    )


def _scores(policy: Policy, learner: Learner, in_a_lapse: Chooser, skill: float | None = None) -> np.ndarray:
    """The policy's score at each table, with such lapses. They also take any scene that it does not know."""
    if skill is None:
        levels = difficulties(policy.game, learner.seat)
        skill = (levels["easy"] + levels["normal"]) / 2
    live = np.arange(learner.count)
    (obs, masks), scores = learner.reset(live, live), np.zeros(learner.count)
    for _ in range(_MOST_STEPS):
        context, plays = learner.context(), np.zeros(learner.count, bool)
        for _, rows in by_scene(policy.networks, obs[live]):
            plays[live[rows]] = True
        plays &= keyed_uniforms(context.tick_keys, 1) < skill
        for choose, rows in ((policy.act, live[plays[live]]), (in_a_lapse, live[~plays[live]])):
            if len(rows):
                learner.batch.actions[rows, 0] = choose(obs[rows], masks[rows], context.part(rows))
        learner.batch.tasks[:] = SKIP
        learner.batch.tasks[live] = STEP
        obs, masks = learner.advance()
        scores[live] = learner.slots["score"][live]
        if not len(live := live[learner.slots["ending"][live] == 0]):
            break
    return scores
