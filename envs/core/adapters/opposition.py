"""Steps a learner's tables when all its opponents are compiled, without coming back to Python."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ..agent import Context
from ..engine.batch import Batch
from ..engine.buffers import buffers_of, opposed_driver, share_of
from ..events import NOBODY
from ..jit.calls import entry_point
from ..seated import Seated


class CompiledOpposition:
    """A batch's opponents as programs. It holds addresses, so it lasts only while `fits` says so.

    Args:
        batch: The tables, whose first slot is the learner's.
        players: The agent of each further slot. Each has a program.
        shown: The arrays of observations and masks that the batch writes into.
    """

    def __init__(self, batch: Batch, players: Sequence[Seated], shown: Any) -> None:
        self._batch, self._players, self._made_for = batch, players, (batch.driver, batch.setups)
        buffers = buffers_of(batch, [None, *(player.program(batch.game) for player in players)], shown)
        self._shares = [share_of(buffers, rows) for rows in batch.shares]
        self._slips = np.zeros((len(self._shares), len(players) + 1, 2), np.int64)
        play, idle = opposed_driver(batch.game), (share_of(buffers, slice(0)), self._slips[0])
        shares = list(zip(self._shares, self._slips, strict=True))
        if batch.team:
            self._play = partial(batch.team.sharing(play, *idle), shares)
        else:
            self._play = partial(entry_point(play, *idle), *shares[0])
        self._no_slips = self._slips.tobytes()

    def fits(self, batch: Batch) -> bool:
        """Whether it is still for this batch, its configs and its compiled rules."""
        return (
            batch is self._batch and batch.driver is self._made_for[0] and batch.setups is self._made_for[1]
        )

    def play(self) -> None:
        """Carry out the batch's tasks, and play on until the learner has a decision at every table."""
        try:
            self._play()
        except Exception as error:
            for rows, share in zip(self._batch.shares, self._shares, strict=True):
                (row, column), share.asking[0] = share.asking.tolist(), NOBODY
                if row != NOBODY:
                    context = Context(self._batch, np.array([rows.start + row]), column)
                    raise self._players[column - 1].failure(error, context) from error
            raise
        if self._slips.tobytes() != self._no_slips:
            self._no_slips = self._slips.tobytes()
            for share, column in np.argwhere(self._slips[..., 0]):
                seed, step = self._slips[share, column].tolist()
                self._players[column - 1].warn_of_illegal(
                    seed - 1, step, self._batch.slots["seat"][0, column]
                )
