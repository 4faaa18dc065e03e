"""The forms in which an env shows its observations: flat or raw, with or without the mask."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from ..errors import UserError, echo, true_or_false, unknown, whole_number
from ..game import Game
from ..grids import check_fit

FORMS = ("flat", "raw")
FLAT, MASK, GRID = "observation", "action_mask", "grid"
Grids = Callable[[tuple[int, ...]], np.ndarray]
"""Gives the boards that go with some observations, for the shape of one."""


class Presentation:
    """Turns the driver's flat observations into those that a user asked for.

    Args:
        game: The game.
        observation: `"flat"` for one scaled array, or `"raw"` for named arrays in the game's units.
        mask_in_observation: Whether the mask is part of the observation.
        grid_size: The rows and columns of a raw observation's `grid`. By default any board fits.

    Attributes:
        plain: Whether the flat observation is shown as it is.
    """

    def __init__(
        self, game: Game, observation: str = "flat", mask_in_observation: bool = False, grid_size: Any = None
    ) -> None:
        if observation not in FORMS:
            raise unknown("observation", observation, FORMS)
        self.game, self.raw = game, observation == "raw"
        self.with_mask = true_or_false("mask_in_observation", mask_in_observation)
        self.plain = not (self.raw or self.with_mask)
        self.grid_shape: tuple[int, ...] | None = None
        if self.raw and game.grid:
            size = game.grid.largest if grid_size is None else _checked_size(grid_size, game.grid.largest)
            self.grid_shape = (len(game.grid.channels), *size)
        elif grid_size is not None:
            cause = f"{game.name} has no grid" if self.raw else 'only observation="raw" has a grid'
            raise UserError(f"grid_size would have no effect, since {cause}.")
        added = {GRID: self.grid_shape, MASK: self.with_mask}
        if self.raw and (taken := [key for key in added if added[key] and key in game.layout.arrays]):
            raise UserError(f"A raw observation has a {taken[0]} of its own. Rename {game.name}'s field.")

    @classmethod
    def of_space(cls, game: Game, space: spaces.Space[Any]) -> "Presentation | None":
        """The presentation that has this observation space, if there is one."""
        parts = space.spaces if isinstance(space, spaces.Dict) else {FLAT: space}
        grid = parts[GRID].shape if GRID in parts and game.grid else None
        form = "flat" if FLAT in parts else "raw"
        found = cls(game, form, MASK in parts, grid[1:] if grid and form == "raw" else None)
        return found if found.space() == space else None

    def space(self) -> Any:
        """A new observation space for one seat."""
        layout, parts = self.game.layout, dict[str, spaces.Space[Any]]()
        if self.raw:
            low, high = layout.low * layout.scales, layout.high * layout.scales
            parts |= {key: spaces.Box(low[places], high[places]) for key, places in layout.arrays.items()}
        else:
            parts[FLAT] = spaces.Box(layout.low, layout.high)
        if self.game.grid and self.grid_shape:
            most = np.array([seen.high for seen in self.game.grid.channels.values()], np.uint8)
            parts[GRID] = spaces.Box(0, np.broadcast_to(most[:, None, None], self.grid_shape), dtype=np.uint8)
        if self.with_mask:
            parts[MASK] = spaces.Box(0, 1, (len(self.game.actions),), np.int8)
        return parts[FLAT] if self.plain else spaces.Dict(list(parts.items()))

    def check(self, config: Any) -> None:
        """Refuse a config whose board the grid cannot hold."""
        if self.grid_shape:
            check_fit(self.game, config, self.grid_shape[1:])

    def show(self, observations: np.ndarray, masks: np.ndarray, grids: Grids) -> Any:
        """Flat observations and their masks, with any leading dimensions, as members of the space."""
        if self.plain:
            return observations
        if self.raw:
            units = observations * self.game.layout.scales
            shown = {key: units.take(places, axis=-1) for key, places in self.game.layout.arrays.items()}
        else:
            shown = {FLAT: observations}
        if self.grid_shape:
            shown[GRID] = grids(self.grid_shape)
        if self.with_mask:
            shown[MASK] = masks.copy()
        return shown


def flattened(game: Game, shown: Mapping[str, Any]) -> np.ndarray:
    """The flat observation, or the batch of them, that a `Dict` observation was made from."""
    layout = game.layout
    if FLAT in shown:
        return shown[FLAT]
    if missing := [key for key in layout.arrays if key not in shown]:
        raise UserError(f"This is no observation of {game.name}: it lacks {missing[0]}.")
    first, places = next(iter(layout.arrays.items()))
    flat = np.empty((*np.shape(shown[first])[: -places.ndim], len(layout.names)), np.float32)
    for key, places in layout.arrays.items():
        flat[..., places] = shown[key]
    return flat / layout.scales


def part_of(shown: Any, index: Any) -> Any:
    """One env's or one seat's observation out of a batch, in either form."""
    return (
        {key: part_of(values, index) for key, values in shown.items()}
        if type(shown) is dict
        else shown[index]
    )


def _checked_size(size: Any, largest: tuple[int, int]) -> tuple[int, int]:
    if not isinstance(size, list | tuple) or len(size) != 2:
        raise UserError(f"grid_size is (rows, columns), and not {echo(size)}.")
    rows = whole_number("grid_size's rows", size[0], 1, largest[0])
    return rows, whole_number("grid_size's columns", size[1], 1, largest[1])
