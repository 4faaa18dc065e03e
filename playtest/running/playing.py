"""The compiled loop that plays tables to their end, or until an agent outside it must be asked."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from ...envs.core import MAX_SEATS, NOBODY, Array, Game, Record, rule
from ...envs.core.engine.buffers import ADDRESS, OUTSIDE, KernelBuffers, advance_table, ask_agent
from ...envs.core.engine.driver import SKIP, STEP, layouts, stand_in
from ...envs.core.events import LOG_CAPACITY
from ...envs.core.jit.compiling import kernel, kernel_factory
from ...envs.core.records import dtype_of

OFFERED, CHOSEN, PAID = COLUMNS = 0, 1, 2  # PAID: chosen, and it cost reward, time or a currency.
_SAME_SCORE = 1e-9


class EpisodeStats(Record):
    """How an episode went. Scores are compared each time the clock moves."""

    scores: Annotated[Array[float], MAX_SEATS]
    clock: int
    leader: int  # A seat plus 1, so that 0 is nobody yet.
    lead_changes: int
    last_change: int
    longest_stall: int


class MatchCounters(NamedTuple):
    """What the match kernel is given beside the batch: what to count, and the arrays that it counts into."""

    seat: int  # The one that `only` and `counts` are about.
    only: Any  # By action: what it must choose from, whenever one of them is legal.
    narrows: bool  # Whether `only` has any.
    stand_ins: Any
    counting: bool
    currencies: Any  # Their places in the observation.
    item_of_action: Any
    item_events: Any  # Rows of (event kind, OFFERED or CHOSEN, first item, items).
    counts: Any  # By table, item and column.
    episode_stats: Any


@rule
def _count_choice(counters: MatchCounters, row: int, slot: Any) -> bool:
    """A family of actions is offered once a decision. A decision with one way to go is no offer."""
    legal = 0
    for action in range(len(slot.mask)):
        legal += int(slot.mask[action])
    if legal < 2:
        return False
    for action in range(len(slot.mask)):
        item, is_first = counters.item_of_action[action], slot.mask[action] != 0
        for earlier in range(action if is_first else 0):
            is_first &= not (slot.mask[earlier] and counters.item_of_action[earlier] == item)
        counters.counts[row, item, OFFERED] += is_first
    counters.counts[row, counters.item_of_action[slot.action], CHOSEN] += slot.mask[slot.action]
    return slot.mask[slot.action] != 0


@rule
def _count_events(counters: MatchCounters, row: int, log: Any, seats: int) -> None:
    if log.count > LOG_CAPACITY:
        raise RuntimeError("One step made more events than the log holds.")
    for index in range(log.count):
        event = log.events[index]
        if event.who == counters.seat or event.who == NOBODY or event.who >= seats:
            for kind, column, first, items in counters.item_events:
                if event.kind == kind and 0 <= event.subject < items:
                    counters.counts[row, first + event.subject, column] += 1


@rule
def _follow_scores(stats: EpisodeStats, slots: Any, clock: int) -> None:
    leader, tied = 0, False
    for seat in range(len(slots)):
        score = slots[seat].score
        if abs(score - stats.scores[seat]) > _SAME_SCORE:
            stats.last_change = clock
        stats.scores[seat] = score
        if seat > 0 and score >= slots[leader].score:
            leader, tied = seat, score == slots[leader].score
    stats.clock, stats.longest_stall = clock, max(stats.longest_stall, clock - stats.last_change)
    if not tied:
        stats.lead_changes += stats.leader not in (0, leader + 1)
        stats.leader = leader + 1


@rule
def restrict_mask(mask: Any, only: Any) -> None:
    """Mask out, in place, the actions that are not in `only`, unless that would leave none."""
    possible = False
    for action in range(len(mask)):
        possible |= mask[action] != 0 and only[action]
    for action in range(len(mask) if possible else 0):
        mask[action] &= only[action]


@rule
def _currency_total(buffers: KernelBuffers, counters: MatchCounters, row: int) -> float:
    total = 0.0
    for field in counters.currencies:
        total += buffers.observations[row, counters.seat, field]
    return total


@rule
def _play_on(buffers: KernelBuffers, counters: MatchCounters, row: int) -> None:
    slots, stats, task = buffers.slots[row], counters.episode_stats[row], buffers.requests[row].task
    episode = buffers.states[row].episode
    while task != SKIP:
        own, clock = slots[counters.seat], episode.clock
        if (
            counters.narrows
            and task == STEP
            and own.deciding
            and not buffers.masks[row, counters.seat, own.action]
        ):
            episode.illegal_actions[counters.seat] += 1
            own.action = stand_in(buffers.masks[row, counters.seat], counters.stand_ins)
        chose = counters.counting and task == STEP and own.deciding and _count_choice(counters, row, own)
        currency = _currency_total(buffers, counters, row)
        advance_table(buffers, row, task)
        poorer = (
            min(own.score - own.score_before, own.reward) < -_SAME_SCORE
            or _currency_total(buffers, counters, row) < currency
        )
        if chose and (poorer or episode.clock != clock):
            counters.counts[row, counters.item_of_action[own.action], PAID] += 1
        if own.deciding:
            restrict_mask(buffers.masks[row, counters.seat], counters.only)
        over, waiting = True, False
        for seat in range(len(slots)):
            slot = slots[seat]
            over &= slot.ending != 0
            if slot.deciding and buffers.agents[seat, ADDRESS] == OUTSIDE:
                waiting = True
            elif slot.deciding:
                slot.action = ask_agent(buffers, row, seat, counters.narrows and seat == counters.seat)
        if counters.counting:
            _count_events(counters, row, buffers.logs[0], len(slots))
            if over or episode.clock != stats.clock:
                _follow_scores(stats, slots, episode.clock)
        task = SKIP if over or waiting else STEP


@kernel_factory
def match_kernel(game: Game) -> Callable[[KernelBuffers, MatchCounters], None]:
    """The game's kernel that plays each table on until it ends or an outside agent must decide."""

    def play(buffers: KernelBuffers, counters: MatchCounters) -> None:
        for row in range(len(buffers.states)):
            _play_on(buffers, counters, row)

    return kernel(play, f"{game.name}-matches", dtype_of(EpisodeStats), *layouts(game))
