"""What our own agents share: checking their input, and treating one observation as a batch of one."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from ..envs.core import Context, Game, UserError


def fallback_actions(game: Game, masks: np.ndarray) -> np.ndarray:
    """Each row's first legal fallback, or where those are banned, its first legal action."""
    order = np.array([*game.fallbacks, *range(len(game.actions))])
    return order[masks[:, order].argmax(axis=1)]


class BatchAgent(ABC):
    batched = True

    def __init__(self, description: str, observation_size: int, action_count: int) -> None:
        self._description, self._sizes = description, (observation_size, action_count)

    def act(self, obs: np.ndarray, mask: np.ndarray, context: Context | None = None) -> Any:
        """One observation gives an int, and a batch gives an array."""
        obs, mask = np.asarray(obs, np.float32), np.asarray(mask)
        fields, actions = self._sizes
        if obs.ndim not in (1, 2) or obs.shape[-1] != fields or mask.shape != (*obs.shape[:-1], actions):
            raise UserError(
                f"{self._description} takes observations of {fields} numbers and masks of {actions}, "
                f"not shapes {obs.shape} and {mask.shape}."
            )
        rows = np.ascontiguousarray(obs.reshape(-1, fields))
        masks = np.ascontiguousarray(mask.reshape(-1, actions) != 0).view(np.int8)
        if not masks.any(axis=1).all():
            raise UserError("A mask has no legal action.")
        if context is not None and len(context.keys) != len(rows):
            raise UserError(f"The context has {len(context.keys)} rows, and the observations {len(rows)}.")
        chosen = self.choose(rows, masks, context)
        return int(chosen[0]) if obs.ndim == 1 else chosen

    @abstractmethod
    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        """An action for each row. Both arrays are contiguous, and checked."""
