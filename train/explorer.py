"""The learner of a playtest: a short run that goes on trying what its starting policy never does."""

import time
from collections.abc import Callable
from tempfile import TemporaryDirectory
from typing import Any

from ..agents import Policy
from ..agents.loader import best_bot
from ..envs.core import Game, GameConfig
from .recipe import load_recipe
from .training import train
from .urges import best_urged

# A minute has room for few evaluations, and for many updates only if each rollout is small.
_EXPLORING = {"envs": 128, "ppo.exploration": 0.02, "evaluation.count": 4, "evaluation.episodes": 64}
# Bolder than an ordinary warm start, to leave old habits. At a rate of 1e-3 a champion can unravel.
_FROM_A_POLICY = {
    "network.value_layers": [64, 64],
    "ppo.batch_size": 2048,
    "ppo.learning_rate": 4e-4,
    "ppo.gae_lambda": 0.97,
    "warm_start.value_learning_rate": 6e-3,
}
# A league is how a run takes every seat. This one has only the house in it.
_EVERY_SEAT = {
    "league.enabled": True,
    "league.bots": ["house"],
    "league.past_selves": 0,
    "league.pool_share": 1,
    "league.final_pool_share": 1,
    "league.averaging": 0,
    "league.magnet": 0,
    "league.play": "greedy",
}
_MOST_SURVEY = 20_000
_URGING_SHARE = 0.3  # Of the minutes, at most.


def explore(
    game: Game,
    config: GameConfig,
    seat: int,
    start: Policy | None,
    *,
    minutes: float,
    seed: int,
    progress: Callable[[float], None],
) -> tuple[Policy, int]:
    """Train a policy against the house, and leave no files.

    Args:
        game: The game.
        config: The rules to train under.
        seat: The learner's seat. In a game with no champion, it takes in turn all the seats that are alike.
        start: The policy to start from. Without one, it first clones the game's best bot.
        minutes: How long it trains.
        seed: The run's seed.
        progress: Called with the share of the time that is spent.

    Returns:
        The run's best policy, and the steps that it learned from.
    """
    began, usual = time.monotonic(), load_recipe(game, init=start)
    changes: dict[str, Any] = _EXPLORING | {"presets": [], "league.enabled": False}
    changes |= {"network.survey": min(usual.network.survey, _MOST_SURVEY)}
    if start:
        changes |= _FROM_A_POLICY
        start = best_urged(start, config, seat, seed, began + 60 * minutes * _URGING_SHARE)
    elif not usual.imitation.teacher:
        changes |= {"imitation.teacher": best_bot(game), "imitation.share": 0.1}
    if game.seats_alike(config) and not game.assets.champion_files():
        changes |= _EVERY_SEAT
    spent = min((time.monotonic() - began) / 60 / minutes, _URGING_SHARE)
    with TemporaryDirectory() as folder:
        run = train(
            game,
            out=folder,
            minutes=minutes * (1 - spent),
            config=config,
            recipe=load_recipe(game, changes, base=usual),
            seed=seed,
            seat=seat,
            init=start,
            progress=lambda status: progress(spent + (1 - spent) * status.done),
        )
        return Policy.load(run.best_policy, game), run.card.progress.steps
