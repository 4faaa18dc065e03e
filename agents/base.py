"""What our own agents share: checking their input, and treating one observation as a batch of one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..envs.core import Context, Game, UserError
from ..envs.core.adapters.presentation import flattened
from ..envs.core.jit.compiling import kernel, kernel_factory

_SOUND, _EMPTY_MASK = -1, -2


@kernel_factory
def _fault_finder() -> Callable[..., int]:
    """The kernel that gives the flat place of the first number out of bounds, `_EMPTY_MASK` or `_SOUND`."""

    def find(observations: Any, masks: Any, low: Any, high: Any) -> int:
        for row in range(len(masks)):
            values, inside, legal = observations[row], 0, 0
            for action in range(masks.shape[1]):
                legal |= masks[row, action]
            if not legal:
                return _EMPTY_MASK
            for field in range(len(values)):
                inside += (low[field] <= values[field]) & (values[field] <= high[field])
            for field in range(len(values) if inside < len(values) else 0):
                if not low[field] <= values[field] <= high[field]:
                    return row * len(values) + field
        return _SOUND

    return kernel(find, "checks")


def fallback_actions(game: Game, masks: np.ndarray) -> np.ndarray:
    """For each row, the action that would be played in place of an illegal one."""
    return game.stand_ins[masks[:, game.stand_ins].argmax(axis=1)]


class BatchAgent(ABC):
    """The base of the built-in agents. `act` checks the input, and a subclass's `choose` decides a batch."""

    batched = True
    stateless = True  # Given a context, it is not changed by playing, so a fork may share it.
    needs_one_config = False  # Whether `choose` must be given rows that share a config.

    def __init__(self, description: str, game: Game) -> None:
        self._description, self.game = description, game

    def act(self, obs: Any, mask: np.ndarray, context: Context | None = None) -> Any:
        """Choose actions.

        Args:
            obs: One observation of this agent's game, flat or as a `Dict`, or a batch of them.
            mask: The legal actions, likewise.
            context: The env's `context()`. Planning agents need it, and it ties chance to the episode's seed.

        Returns:
            An action's number for one observation, and an array of them for a batch.
        """
        obs = flattened(self.game, obs) if isinstance(obs, Mapping) else obs
        obs, mask = np.asarray(obs, np.float32), np.asarray(mask)
        layout, actions = self.game.layout, len(self.game.actions)
        fields = len(layout.names)
        if obs.ndim not in (1, 2) or obs.shape[-1] != fields or mask.shape != (*obs.shape[:-1], actions):
            raise UserError(
                f"{self._description} takes observations of {fields} numbers and masks of {actions}, "
                f"not shapes {obs.shape} and {mask.shape}."
            )
        rows = np.ascontiguousarray(obs.reshape(-1, fields))
        masks = np.ascontiguousarray(mask.reshape(-1, actions).astype(bool)).view(np.int8)
        # A bot may index by what it sees, and a network answers anything, even NaN.
        if (fault := _fault_finder()(rows, masks, layout.low, layout.high)) == _EMPTY_MASK:
            raise UserError("A mask has no legal action.")
        if fault != _SOUND:
            row, field = divmod(fault, fields)
            raise UserError(
                f"{self._description} needs {self.game.name}'s own observations, and this is outside their "
                f"space: {layout.names[field]} is {rows[row, field] * layout.scales[field]:g}."
            )
        if context is not None and context.game.name != self.game.name:
            raise UserError(f"{self._description} plays {self.game.name}, and the context is another game's.")
        if context is not None and len(context.tables) != len(rows):
            raise UserError(f"The context has {len(context.tables)} rows, and the observations {len(rows)}.")
        if self.needs_one_config and context and len(groups := context.by_config()) > 1:
            chosen = np.empty(len(rows), np.int64)
            for group in groups:
                chosen[group] = self.choose(rows[group], masks[group], context.part(group))
        else:
            chosen = self.choose(rows, masks, context)
        if context is not None and not (deciding := context.deciding).all():
            chosen = np.where(deciding, chosen, fallback_actions(self.game, masks))
        return int(chosen[0]) if obs.ndim == 1 else chosen

    @abstractmethod
    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        """An action for each row. Both arrays are contiguous, and checked."""
