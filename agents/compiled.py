"""The base of agents that are one kernel, which runners and envs call without leaving compiled code."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from ..envs.core import Context, Game
from ..envs.core.engine.buffers import FROM_EPISODE, Program
from ..envs.core.engine.driver import layouts
from ..envs.core.jit.calls import address_of
from .base import BatchAgent

NO_WORDS = np.zeros(0, np.int64)
Keys = tuple[np.ndarray, np.ndarray, int, int, Any]
"""What a kernel takes between the masks and its data: keys, tick keys, the salt, `lenient` and setups."""


class CompiledAgent(BatchAgent):
    """An agent whose choice is a kernel with the arguments that `Program` describes.

    Attributes:
        data: The words that the kernel is given.
        room: How many float32s it needs to work in.
    """

    has_program = True
    data: np.ndarray = NO_WORDS
    room: int

    @abstractmethod
    def kernel(self) -> Callable[..., None]:
        """The kernel, for the rules as they are now."""

    def keys(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> Keys:
        """The kernel's chance and rules for these rows. By default they are the context's."""
        assert context is not None
        keys, narrowed = context.keys, masks.tobytes() != context.masks.tobytes()
        return keys, keys, FROM_EPISODE, int(narrowed), context.setups

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        """An action for each row of a batch that is already checked, in one compiled call."""
        keys, chosen = self.keys(observations, masks, context), np.empty(len(masks), np.int64)
        choose = self.kernel()
        choose(observations.ravel(), masks.ravel(), *keys, self.data, np.empty(self.room, np.float32), chosen)
        return chosen

    def program(self, game: Game) -> Program | None:
        """This agent for compiled callers, or `None` if it is another game's or chooses in Python."""
        kind = type(self)
        in_python = kind.choose is not CompiledAgent.choose or kind.act is not BatchAgent.act
        if in_python or not game.same_rules(self.game):
            return None
        return Program(self.address(), self.data, self.room)

    def address(self) -> int:
        """Where the kernel is, for `call_at`."""
        reals, setups = np.zeros(0, np.float32), np.zeros(0, layouts(self.game).setup)
        arguments = reals, np.zeros(0, np.int8), NO_WORDS, NO_WORDS, 0, 0, setups, NO_WORDS, reals, NO_WORDS
        return address_of(self.kernel(), *arguments)
