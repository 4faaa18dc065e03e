"""The compiled loop that plays tables to their end, or until an agent outside it must be asked."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from ..agents.desk import Desk, advance_table, ask_bot
from ..envs.core import MAX_SEATS, NOBODY, Array, Game, Record, rule
from ..envs.core.compiling import kernel, kernel_factory
from ..envs.core.driver import SKIP, STEP, layouts, stand_in
from ..envs.core.events import LOG_CAPACITY
from ..envs.core.records import dtype_of

OUTSIDE = 0  # In place of a bot's address.
OFFERED, CHOSEN, PAID = COLUMNS = 0, 1, 2  # PAID: chosen, and it cost reward, time or a currency.
_SAME_SCORE = 1e-9


class Course(Record):
    """How an episode went. Scores are compared each time the clock moves."""

    scores: Annotated[Array[float], MAX_SEATS]
    clock: int
    leader: int  # A seat plus 1, so that 0 is nobody yet.
    lead_changes: int
    last_change: int
    longest_stall: int


class Watch(NamedTuple):
    bots: Any  # By seat.
    seat: int  # The one that `only` and `counts` are about.
    only: Any  # By action: what it must choose from, whenever one of them is legal.
    narrows: bool  # Whether `only` has any.
    stand_ins: Any
    asking: Any  # The table and seat whose bot is choosing, or NOBODY: if it raises, this says whose it is.
    counting: bool
    currencies: Any  # Their places in the observation.
    item_of_action: Any
    item_events: Any  # Rows of (event kind, OFFERED or CHOSEN, first item, items).
    counts: Any  # By table, item and column.
    courses: Any


@rule
def _count_choice(watch: Watch, row: int, slot: Any) -> bool:
    """A family of actions is offered once a decision. A decision with one way to go is no offer."""
    legal = 0
    for action in range(len(slot.mask)):
        legal += int(slot.mask[action])
    if legal < 2:
        return False
    for action in range(len(slot.mask)):
        item, is_first = watch.item_of_action[action], slot.mask[action] != 0
        for earlier in range(action if is_first else 0):
            is_first &= not (slot.mask[earlier] and watch.item_of_action[earlier] == item)
        watch.counts[row, item, OFFERED] += is_first
    watch.counts[row, watch.item_of_action[slot.action], CHOSEN] += slot.mask[slot.action]
    return slot.mask[slot.action] != 0


@rule
def _count_events(watch: Watch, row: int, log: Any, seats: int) -> None:
    if log.count > LOG_CAPACITY:
        raise RuntimeError("One step made more events than the log holds.")
    for index in range(log.count):
        event = log.events[index]
        if event.who == watch.seat or event.who == NOBODY or event.who >= seats:
            for kind, column, first, items in watch.item_events:
                if event.kind == kind and 0 <= event.subject < items:
                    watch.counts[row, first + event.subject, column] += 1


@rule
def _follow_scores(course: Course, slots: Any, clock: int) -> None:
    leader, tied = 0, False
    for seat in range(len(slots)):
        score = slots[seat].score
        if abs(score - course.scores[seat]) > _SAME_SCORE:
            course.last_change = clock
        course.scores[seat] = score
        if seat > 0 and score >= slots[leader].score:
            leader, tied = seat, score == slots[leader].score
    course.clock, course.longest_stall = clock, max(course.longest_stall, clock - course.last_change)
    if not tied:
        course.lead_changes += course.leader not in (0, leader + 1)
        course.leader = leader + 1


@rule
def narrow(mask: Any, only: Any) -> None:
    possible = False
    for action in range(len(mask)):
        possible |= mask[action] != 0 and only[action]
    for action in range(len(mask) if possible else 0):
        mask[action] &= only[action]


@rule
def _purse(desk: Desk, watch: Watch, row: int) -> float:
    total = 0.0
    for field in watch.currencies:
        total += desk.observations[row, watch.seat, field]
    return total


@rule
def _play_on(desk: Desk, watch: Watch, row: int) -> None:
    slots, course, task = desk.slots[row], watch.courses[row], desk.orders[row].task
    episode = desk.states[row].episode
    while task != SKIP:
        own, clock = slots[watch.seat], episode.clock
        if watch.narrows and task == STEP and own.deciding and not desk.masks[row, watch.seat, own.action]:
            episode.illegal_actions[watch.seat] += 1
            own.action = stand_in(desk.masks[row, watch.seat], watch.stand_ins)
        chose = watch.counting and task == STEP and own.deciding and _count_choice(watch, row, own)
        purse = _purse(desk, watch, row)
        advance_table(desk, row, task)
        poorer = (
            min(own.score - own.score_before, own.reward) < -_SAME_SCORE or _purse(desk, watch, row) < purse
        )
        if chose and (poorer or episode.clock != clock):
            watch.counts[row, watch.item_of_action[own.action], PAID] += 1
        if own.deciding:
            narrow(desk.masks[row, watch.seat], watch.only)
        over, waiting = True, False
        for seat in range(len(slots)):
            slot = slots[seat]
            over &= slot.ending != 0
            if slot.deciding and watch.bots[seat] == OUTSIDE:
                waiting = True
            elif slot.deciding:
                watch.asking[0], watch.asking[1] = row, seat
                lenient = desk.setups[0].any_banned or (watch.narrows and seat == watch.seat)
                slot.action = ask_bot(desk, row, seat, watch.bots[seat], lenient)
                watch.asking[0] = NOBODY
        if watch.counting:
            _count_events(watch, row, desk.setups[0].log, len(slots))
            if over or episode.clock != course.clock:
                _follow_scores(course, slots, episode.clock)
        task = SKIP if over or waiting else STEP


@kernel_factory
def player(game: Game) -> Callable[[Desk, Watch], None]:
    def play(desk: Desk, watch: Watch) -> None:
        for row in range(len(desk.states)):
            _play_on(desk, watch, row)

    return kernel(play, f"{game.name}-matches", dtype_of(Course), *layouts(game))
