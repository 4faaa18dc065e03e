"""A user's own Stable-Baselines3 model as an agent. This imports neither SB3 nor torch."""

import inspect
from typing import Any

import numpy as np

from ..envs.core import Context, Game, UserError, game_names, load_game
from ..envs.core.learner import observation_space
from .base import BatchAgent, fallback_actions


class SB3Agent(BatchAgent):
    def __init__(self, model: Any, game: Game, deterministic: bool) -> None:
        super().__init__(f"This {game.name} model", len(game.layout.names), len(game.actions))
        self.model, self._game, self._deterministic = model, game, deterministic
        self._maskable = "action_masks" in inspect.signature(model.predict).parameters

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        given = {"action_masks": masks.astype(bool)} if self._maskable else {}
        actions = self.model.predict(observations, deterministic=self._deterministic, **given)[0]
        # A model with no masks learned that an illegal action plays the fallback, so it still does.
        return np.where(masks[np.arange(len(masks)), actions], actions, fallback_actions(self._game, masks))


def from_sb3(model: Any, game: str | Game | None = None, *, deterministic: bool = True) -> SB3Agent:
    """Wrap a trained model, such as a MaskablePPO, PPO or DQN. Its spaces tell which game it plays."""
    if not hasattr(model, "predict"):
        raise UserError(
            f"from_sb3 takes a loaded model, such as PPO.load(path), not a {type(model).__name__}."
        )
    for candidate in map(load_game, game_names() if game is None else [game]):
        if model.observation_space == observation_space(candidate):
            return SB3Agent(model, candidate, deterministic)
    raise UserError(
        f"This model's observation space is not that of {getattr(game, 'name', game or 'any game')}."
    )
