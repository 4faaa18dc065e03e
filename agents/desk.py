"""What a compiled runner or planner needs in order to step one table of a batch and to ask a bot."""

from typing import Any, NamedTuple

import numpy as np

from ..envs.core import UserError, rule
from ..envs.core.batch import Batch
from ..envs.core.calls import address_of, call_at
from ..envs.core.driver import driver

FROM_EPISODE = -1  # A bot's salt, when its chance is the episode's.


class Desk(NamedTuple):
    states: Any
    orders: Any
    slots: Any
    setups: Any
    observations: Any  # By table, slot and field.
    masks: Any
    driver: int
    unscaled: Any  # Room for one observation, one key and one action.
    key: Any
    action: Any


def open_desk(batch: Batch) -> Desk:
    game, cell = batch.game, np.zeros(1, np.int64)
    observations, masks = batch.advance()
    arrays = (batch.states, batch.orders, batch.slots, batch.setups)
    return Desk(
        *arrays,
        observations.reshape(*batch.slots.shape, -1),
        masks.reshape(*batch.slots.shape, -1),
        address_of(driver(game), *arrays, observations, masks),
        np.zeros(len(game.layout.names), np.float32),
        cell,
        cell.copy(),
    )


@rule
def advance_table(desk: Desk, row: int, task: int) -> None:
    desk.orders[row].task = task
    only = slice(row, row + 1)
    observations, masks = desk.observations[row].reshape(-1), desk.masks[row].reshape(-1)
    call_at(
        desk.driver,
        (desk.states[only], desk.orders[only], desk.slots[only], desk.setups, observations, masks),
    )


@rule
def ask_bot(desk: Desk, row: int, column: int, bot: int, lenient: bool) -> int:
    """`bot` is a `Bot`'s address. If `lenient`, its choice is made legal."""
    desk.key[0] = desk.slots[row, column].key
    seen, mask = desk.observations[row, column], desk.masks[row, column]
    salt, mends = np.int64(FROM_EPISODE), np.int64(lenient)
    call_at(bot, (seen, mask, desk.key, salt, mends, desk.setups, desk.unscaled, desk.action))
    if not 0 <= desk.action[0] < len(mask):
        raise UserError("A bot chose a number that is no action.")
    return desk.action[0]
