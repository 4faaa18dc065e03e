"""What a compiled runner or planner needs in order to step one table of a batch and to ask an agent."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..episode import MAX_SEATS
from ..errors import UserError
from ..events import NOBODY, Log
from ..game import Game
from ..jit.calls import address_of, call_at
from ..jit.compiling import hot_rule, kernel, kernel_factory, rule
from ..jit.vectors import aligned, whole_lines
from ..records import dtype_of
from .batch import Batch
from .driver import FOLLOW, SKIP, STEP, Request, driver, layouts

FROM_EPISODE = -1  # An agent's salt, when its chance is the episode's.
OUTSIDE = 0  # In place of an address, for an agent that only Python can ask.
ADDRESS, START, STOP = range(3)


class Program(NamedTuple):
    """An agent as compiled code calls it.

    Its kernel is `choose(observations, masks, keys, tick_keys, salt, lenient, setups, data, room, chosen)`.
    The first two are flat, row after row. It draws its chance from each row's key, mixed with `salt` unless
    that is `FROM_EPISODE`. If `lenient`, it makes its choice legal.

    Attributes:
        address: The kernel's.
        data: The agent's own int64 words, such as a policy's weights.
        room: How many float32s it needs to work in.
    """

    address: int
    data: np.ndarray
    room: int


class KernelBuffers(NamedTuple):
    """A batch's arrays, and the addresses of its driver and its agents, as one argument for a kernel."""

    states: Any
    requests: Any
    slots: Any
    setups: Any
    logs: Any
    observations: Any  # By table, slot and field.
    masks: Any
    driver: int
    agents: Any  # By slot: the ADDRESS of its program, and the START and STOP of that one's words in `data`.
    data: Any
    room: Any
    cells: Any  # For one key, one tick key and one action.
    asking: Any  # The table and slot whose agent is choosing, or NOBODY: if it raises, this says whose it is.


def buffers_of(batch: Batch, programs: Sequence[Program | None], shown: Any = None) -> KernelBuffers:
    """The buffers for a batch.

    Args:
        batch: The tables.
        programs: The agent of each slot, or `None` for one that is not asked in compiled code.
        shown: The observations and masks to write into. By default `batch.advance` makes them.
    """
    observations, masks = shown or batch.advance()
    arrays = (batch.states, batch.requests, batch.slots, batch.setups, batch.logs)
    # An agent that has several seats is stored once, so that its weights stay in the processor's cache.
    places, words = dict[bytes, tuple[int, int]](), [np.zeros(0, np.int64)]
    agents = np.zeros((len(programs), 3), np.int64)
    for slot, program in enumerate(programs):
        if program is not None:
            if (key := program.data.tobytes()) not in places:
                start = sum(map(len, words))
                places[key] = start, start + len(program.data)
                words.append(whole_lines(program.data))
            agents[slot] = program.address, *places[key]
    return KernelBuffers(
        *arrays,
        observations.reshape(*batch.slots.shape, -1),
        masks.reshape(*batch.slots.shape, -1),
        address_of(driver(batch.game), *arrays, observations, masks),
        agents,
        aligned(np.concatenate(words)),
        np.zeros(max((program.room for program in programs if program), default=0), np.float32),
        np.zeros(3, np.int64),
        np.full(2, NOBODY),
    )


def share_of(buffers: KernelBuffers, rows: slice) -> KernelBuffers:
    """The buffers of some of the tables, with room of their own, for one thread."""
    by_table = {
        name: getattr(buffers, name)[rows]
        for name in ("states", "requests", "slots", "observations", "masks")
    }
    own = {name: getattr(buffers, name).copy() for name in ("room", "cells", "asking")}
    return buffers._replace(**by_table, **own, logs=np.zeros(1, dtype_of(Log)))


@hot_rule
def tick_key(agents_key: Any, clock: Any, seat: Any) -> Any:
    """A key to a seat's own chance that stays the same until the game's clock moves."""
    return agents_key ^ (clock * MAX_SEATS + seat)


@rule
def advance_table(buffers: KernelBuffers, row: int, task: int) -> None:
    """Have the driver carry out a task at one table."""
    buffers.requests[row].task = task
    only = slice(row, row + 1)
    observations, masks = buffers.observations[row].reshape(-1), buffers.masks[row].reshape(-1)
    states, requests, slots = buffers.states[only], buffers.requests[only], buffers.slots[only]
    call_at(buffers.driver, (states, requests, slots, buffers.setups, buffers.logs, observations, masks))


@rule
def ask_agent(buffers: KernelBuffers, row: int, column: int, lenient: bool) -> int:
    """The action that a slot's program chooses. If `lenient`, it is made legal."""
    slot, state, agent, cells = (
        buffers.slots[row, column],
        buffers.states[row],
        buffers.agents[column],
        buffers.cells,
    )
    cells[0], cells[1] = slot.key, tick_key(state.chance.agents.key, state.episode.clock, slot.seat)
    seen, mask, rules = (
        buffers.observations[row, column],
        buffers.masks[row, column],
        buffers.requests[row].rules,
    )
    salt, mends, setups = np.int64(FROM_EPISODE), np.int64(lenient), buffers.setups[rules : rules + 1]
    data = buffers.data[agent[START] : agent[STOP]]
    buffers.asking[0], buffers.asking[1] = row, column
    call_at(
        agent[ADDRESS],
        (seen, mask, cells[:1], cells[1:2], salt, mends, setups, data, buffers.room, cells[2:]),
    )
    if not 0 <= cells[2] < len(mask):
        raise UserError("A bot chose a number that is no action.")
    buffers.asking[0] = NOBODY
    return cells[2]


@kernel_factory
def opposed_driver(game: Game) -> Callable[..., None]:
    """The kernel that carries out each table's task, and lets the programs play until slot 0 has a decision.

    For each slot's first illegal action, its row of `slips` gets the seed plus 1 and the step.
    """

    def play(buffers: KernelBuffers, slips: Any) -> None:
        for row in range(len(buffers.states)):
            task, slots, episode = buffers.requests[row].task, buffers.slots[row], buffers.states[row].episode
            while task != SKIP:
                for column in range(1, len(slots) if task >= STEP else 1):
                    slot = slots[column]
                    if slot.deciding:
                        slot.action = ask_agent(buffers, row, column, False)
                        if not slot.mask[slot.action] and slips[column, 0] == 0:
                            slips[column, 0], slips[column, 1] = episode.seed + 1, episode.steps
                advance_table(buffers, row, task)
                task = SKIP if slots[0].deciding or slots[0].ending != 0 else FOLLOW

    return kernel(play, f"{game.name}-opponents", Request, Log, *layouts(game))
