"""A game's board as a stack of planes, which `observation="raw"` shows as `grid`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from .errors import UserError
from .observation import Seen


class Planes(Protocol):
    """The type of the grid that a rule fills in, as `grid[channel, row, column] = value`."""

    def __getitem__(self, place: tuple[int, int, int], /) -> int: ...
    def __setitem__(self, place: tuple[int, int, int], value: int, /) -> None: ...


@dataclass(frozen=True, eq=False)
class BoardGrid:
    """Declares how a game draws its board for convolutional networks.

    Attributes:
        channels: Each plane's name, meaning and bounds, in order. Values are whole numbers from 0 to 255.
        largest: The rows and columns of the largest board that any config allows.
        size: `size(config)` gives the rows and columns of the board under one config.
        fill: The rule `fill(state, seat, config, grid)`. It sets `grid[channel, row, column]`, which arrives
            zeroed and is at least as large as `size`, to what this seat may know.
    """

    channels: Mapping[str, Seen]
    largest: tuple[int, int]
    size: Callable[[Any], tuple[int, int]]
    fill: Callable[[Any, int, Any, Planes], None]


def check_fit(game: Any, config: Any, size: tuple[int, ...]) -> None:
    """Refuse a config whose board does not fit a grid of `size` rows and columns."""
    rows, columns = game.grid.size(config)
    if rows > size[0] or columns > size[1]:
        raise UserError(
            f"This config's board has {rows} rows and {columns} columns, "
            f"which do not fit grid_size={tuple(size)}."
        )
