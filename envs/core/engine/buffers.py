"""What a compiled runner or planner needs in order to step one table of a batch and to ask a bot."""

from typing import Any, NamedTuple

import numpy as np

from .. import UserError, rule
from ..jit.calls import address_of, call_at
from .batch import Batch
from .driver import driver

FROM_EPISODE = -1  # A bot's salt, when its chance is the episode's.


class KernelBuffers(NamedTuple):
    states: Any
    requests: Any
    slots: Any
    setups: Any
    logs: Any
    observations: Any  # By table, slot and field.
    masks: Any
    driver: int
    unscaled: Any  # Room for one observation, one key and one action.
    key: Any
    action: Any


def buffers_of(batch: Batch) -> KernelBuffers:
    game, cell = batch.game, np.zeros(1, np.int64)
    observations, masks = batch.advance()
    arrays = (batch.states, batch.requests, batch.slots, batch.setups, batch.logs)
    return KernelBuffers(
        *arrays,
        observations.reshape(*batch.slots.shape, -1),
        masks.reshape(*batch.slots.shape, -1),
        address_of(driver(game), *arrays, observations, masks),
        np.zeros(len(game.layout.names), np.float32),
        cell,
        cell.copy(),
    )


@rule
def advance_table(buffers: KernelBuffers, row: int, task: int) -> None:
    buffers.requests[row].task = task
    only = slice(row, row + 1)
    observations, masks = buffers.observations[row].reshape(-1), buffers.masks[row].reshape(-1)
    call_at(
        buffers.driver,
        (
            buffers.states[only],
            buffers.requests[only],
            buffers.slots[only],
            buffers.setups,
            buffers.logs,
            observations,
            masks,
        ),
    )


@rule
def ask_bot(buffers: KernelBuffers, row: int, column: int, bot: int, lenient: bool) -> int:
    """`bot` is a `Bot`'s address. If `lenient`, its choice is made legal."""
    buffers.key[0] = buffers.slots[row, column].key
    seen, mask = buffers.observations[row, column], buffers.masks[row, column]
    salt, mends = np.int64(FROM_EPISODE), np.int64(lenient)
    call_at(bot, (seen, mask, buffers.key, salt, mends, buffers.setups, buffers.unscaled, buffers.action))
    if not 0 <= buffers.action[0] < len(mask):
        raise UserError("A bot chose a number that is no action.")
    return buffers.action[0]
