"""Events: the small records that rules emit, and that text, pictures and counts are made from."""

from typing import Annotated

from .jit.compiling import rule
from .records import Array, Record

NOBODY = -1
"""In an event: no seat, and likewise no place, no subject and no cause."""
LOG_CAPACITY = 16_384


class Event(Record):
    """Something that happened, as `emit` noted it. A whole number that was not given is `NOBODY`.

    Attributes:
        id: Counts from 0 in each episode, whether or not anything is recorded.
        when: The game's clock.
        kind: A member of the game's `events`.
        who: The seat that acted, or that it happened to.
        whom: The other party.
        where: A place, in the game's own numbering.
        subject: The thing that it is about, such as an item.
        detail: One more whole number, such as a reason.
        amount: A quantity, such as damage or a price.
        cause: The id of an earlier event that led to this one.
        other_cause: The id of a second such event.
    """

    id: int
    when: int
    kind: int
    who: int
    whom: int
    where: int
    subject: int
    detail: int
    amount: float
    cause: int
    other_cause: int


class Log(Record):
    """Collects the events that rules emit. A rule only passes it on, to `emit` and `tick`."""

    recording: bool
    now: int
    next_id: int
    count: int  # Goes past the capacity, so that the reader can tell that events were lost.
    events: Annotated[Array[Event], LOG_CAPACITY]


@rule
def emit(
    log: Log,
    kind: int,
    who: int = NOBODY,
    whom: int = NOBODY,
    where: int = NOBODY,
    subject: int = NOBODY,
    detail: int = NOBODY,
    amount: float = 0.0,
    cause: int = NOBODY,
    other_cause: int = NOBODY,
) -> int:
    """Note that something happened, as in `emit(log, Happening.SOLD, who=seat, amount=price)`.

    Each game says what the fields mean for each of its kinds of event.

    Args:
        log: The log that `reset` or `step` was given.
        kind: A member of the game's `events`.
        who: The seat that acted, or that it happened to.
        whom: The other party.
        where: A place, in the game's own numbering.
        subject: The thing that it is about, such as an item.
        detail: One more whole number, such as a reason.
        amount: A quantity, such as damage or a price.
        cause: The id of an earlier event that led to this one.
        other_cause: The id of a second such event.

    Returns:
        The event's id, which a later event may give as its cause.
    """
    log.next_id += 1
    if log.recording:
        _write(log, kind, who, whom, where, subject, detail, float(amount), cause, other_cause)
    return log.next_id - 1


@rule
def _write(
    log: Log,
    kind: int,
    who: int,
    whom: int,
    where: int,
    subject: int,
    detail: int,
    amount: float,
    cause: int,
    other_cause: int,
) -> None:
    event = log.events[min(log.count, LOG_CAPACITY - 1)]
    log.count += 1
    event.id, event.when, event.kind = log.next_id - 1, log.now, kind
    event.who, event.whom, event.where = who, whom, where
    event.subject, event.detail, event.amount = subject, detail, amount
    event.cause, event.other_cause = cause, other_cause
