"""What an SB3 model was shown in training, worked out from its observation space."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces

from ..envs.core import Game, UserError
from ..envs.core.adapters.presentation import FLAT, GRID, MASK, Presentation


def parts_of(whole: Any) -> dict[str, Any]:
    """A space, an observation or its statistics by key. One that is no `Dict` has a single key."""
    return dict(whole.items()) if isinstance(whole, dict | spaces.Dict) else {FLAT: whole}


@dataclass(frozen=True)
class ModelInputs:
    """The form of a model's observations, and how they are stacked.

    Attributes:
        presentation: The form in which the env showed them.
        single: The space of one frame, by key.
        stacked: The model's own space, by key. It equals `single` if frames are not stacked.
    """

    presentation: Presentation
    single: dict[str, Any]
    stacked: dict[str, Any]

    @classmethod
    def of(cls, game: Game, space: Any) -> "ModelInputs | None":
        """The inputs that have this space, if it is one of the game's, alone or in stacked frames."""
        stacked = parts_of(space)
        key, places = (FLAT, game.layout.low) if FLAT in stacked else next(iter(game.layout.arrays.items()))
        if key not in stacked or not all(isinstance(part, spaces.Box) for part in stacked.values()):
            return None
        frames, size = max(stacked[key].low.size // places.size, 1), None
        if game.grid and GRID in stacked and len(shape := stacked[GRID].shape) >= 3:
            sideways = len(shape) == 3 and shape[0] == len(game.grid.channels)
            size = shape[-2], shape[-1] // (frames if sideways else 1)
        try:
            presentation = Presentation(game, "flat" if key == FLAT else "raw", MASK in stacked, size)
        except UserError:
            return None
        single = parts_of(presentation.space())
        if single.keys() != stacked.keys() or presentation.plain == isinstance(space, spaces.Dict):
            return None
        fits = all(_is_stack(stacked[key], single[key], frames) for key in single)
        return cls(presentation, single, stacked) if fits else None

    @property
    def stacks(self) -> bool:
        """Whether the model sees a stack of frames."""
        return any(self.stacked[key].shape != part.shape for key, part in self.single.items())

    def pushed(self, stack: dict[str, Any] | None, frame: dict[str, Any]) -> dict[str, Any]:
        """One env's stack with a new frame at its end. An episode begins with no stack."""
        return {key: self._pushed(key, stack and stack[key], new) for key, new in frame.items()}

    def _pushed(self, key: str, stack: Any, new: np.ndarray) -> np.ndarray:
        space, single = self.stacked[key], self.single[key]
        new, own_axis = new.astype(space.dtype), len(space.shape) > len(single.shape)
        new = new[:, None] if own_axis else new
        if stack is None:
            # Gymnasium's wrapper adds an axis and repeats the first frame. SB3's begins with zeros.
            stack = new.repeat(space.shape[0], 1) if own_axis else np.zeros((1, *space.shape), space.dtype)
        axis = 1 if space.shape[1:] == new.shape[2:] else -1
        return np.concatenate([np.delete(stack, np.s_[: new.shape[axis]], axis), new], axis)


def _is_stack(stack: Any, single: Any, frames: int) -> bool:
    """Whether `stack` has the bounds of so many frames. VecFrameStack repeats each where it should tile."""
    ways = [lambda bound: np.tile(bound.ravel(), frames)]
    ways += [lambda bound, axis=axis: bound.repeat(frames, axis).ravel() for axis in (0, -1)]
    return any(
        np.array_equal(stack.low.ravel(), way(single.low))
        and np.array_equal(stack.high.ravel(), way(single.high))
        for way in ways
    )
