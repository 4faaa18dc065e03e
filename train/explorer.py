"""The learner of a playtest: a short run that goes on trying what its starting policy never does."""

from collections.abc import Callable
from tempfile import TemporaryDirectory
from typing import Any

from ..agents import Policy
from ..agents.loader import best_bot
from ..envs.core import Game, GameConfig
from .recipe import load_recipe
from .training import train

# A minute has room for few evaluations, and needs many small updates.
_EXPLORING = {"envs": 256, "ppo.exploration": 0.01, "evaluation.count": 4, "evaluation.episodes": 100}
# Bolder than an ordinary warm start, since it has to leave the champion's habits.
_FROM_A_POLICY = {
    "ppo.batch_size": 2048,
    "ppo.learning_rate": 1e-3,
    "ppo.gae_lambda": 0.95,
    "warm_start.value_share": 0.15,
}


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
        The run's best policy, and the steps that the run took.
    """
    changes: dict[str, Any] = _EXPLORING | (_FROM_A_POLICY if start else {})
    if not start and not load_recipe(game).imitation.teacher:
        changes |= {"imitation.teacher": best_bot(game), "imitation.share": 0.1}
    if game.seats_alike(config) and not game.assets.champion_files():
        changes |= {"league.enabled": True, "league.bots": ["house"], "league.past_selves": 1}
    with TemporaryDirectory() as folder:
        run = train(
            game,
            out=folder,
            minutes=minutes,
            config=config,
            recipe=changes | {"presets": []},
            seed=seed,
            seat=seat,
            init=start,
            progress=lambda status: progress(status.done),
        )
        return Policy.load(run.best_policy, game), run.card.progress.steps
