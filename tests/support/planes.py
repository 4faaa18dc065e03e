"""Reading a raw observation's grid by its channels' names."""

import numpy as np


def planes(env):
    """The seat's grid as the table stands, by channel, cut to the board."""
    rows, columns = env.game.grid.size(env.config)
    grid = env.restore(env.snapshot())[0]["grid"]
    return dict(zip(env.game.grid.channels, grid[:, :rows, :columns], strict=True))


def spots(plane):
    """Each `(column, row)` where a plane is not 0, with its value."""
    return {(int(column), int(row)): int(plane[row, column]) for row, column in np.argwhere(plane)}


def digits(plane):
    """A plane as one word for each row."""
    return " ".join("".join(map(str, row)) for row in plane)
