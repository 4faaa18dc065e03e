"""Gathers a vector env's step from its slots in one compiled pass, in place of many calls of NumPy."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ..game import Game
from ..jit.calls import entry_point
from ..jit.compiling import kernel, kernel_factory
from ..records import copy_into, dtype_of, record_dtype
from .driver import Request, layouts

# Rows of the flags. After these, each key of the last info has its own mask: no two keys share an array.
TERMINATED, TRUNCATED, ILLEGAL, SUCCESS, STEPPED, STEPPED_TOO, EVERY, LAST_KEYS = range(8)


@cache
def last_dtype(game: Game) -> np.dtype:
    """The numbers of a seat's last info."""
    return record_dtype({"score": float, "summary": dtype_of(game.summary)})


@kernel_factory
def gatherer(game: Game) -> Callable[..., tuple[int, bool]]:
    """The kernel that fills the zeroed `rewards`, `flags` and `last`, which have a place for each seat.

    `alive` has a row for each table and a column for each of the caller's seats, and is kept up to date. A
    table whose count of steps is `first_step` has just been reset. The kernel lists the tables whose episode
    is over in `over`. It returns how many there are, and whether it wrote to `last`.

    To save time, nothing checks the types of its arguments.
    """

    def gather(
        slots: Any,
        requests: Any,
        alive: Any,
        first_step: int,
        limit: int,
        rewards: Any,
        flags: Any,
        last: Any,
        over: Any,
    ) -> tuple[int, bool]:
        count, width, any_ended = 0, alive.shape[1], False
        flags[EVERY, :] = True
        for row in range(len(slots)):
            steps, goes_on = requests[row].steps, False
            if steps == first_step:
                continue
            for column in range(width):
                if not alive[row, column]:
                    continue
                slot, place = slots[row, column], row * width + column
                rewards[place], flags[ILLEGAL, place], flags[SUCCESS, place] = (
                    slot.reward,
                    slot.illegal,
                    slot.success,
                )
                flags[STEPPED, place] = flags[STEPPED_TOO, place] = True
                if slot.ending == 0 and steps < limit:
                    goes_on = True
                    continue
                alive[row, column], flags[TRUNCATED, place] = False, slot.cut or steps >= limit
                if slot.ending != 0:
                    flags[TERMINATED, place], flags[LAST_KEYS:, place] = not slot.cut, True
                    last[place].score, any_ended = slot.score, True
                    copy_into(last[place].summary, slot.summary)
            if not goes_on:
                over[count] = row
                count += 1
        return count, any_ended

    compiled = kernel(gather, f"{game.name}-vector", last_dtype(game), Request, *layouts(game))
    no_tables = np.zeros((0, 1), layouts(game).slot), np.zeros(0, dtype_of(Request)), np.zeros((0, 1), bool)
    outputs = np.zeros(0), np.zeros((LAST_KEYS, 0), bool), np.zeros(0, last_dtype(game))
    return entry_point(compiled, *no_tables, 0, 0, *outputs, np.zeros(0, np.int64))
