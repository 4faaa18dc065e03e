"""Events: the small records that rules emit, and that text, pictures and counts are made from."""

from typing import Annotated

from .jit.compiling import rule
from .records import Array, Record

NOBODY = -1  # Also no place, no subject and no cause.
LOG_CAPACITY = 16_384


class Event(Record):
    id: int  # Counts from 0 in each episode, whether or not anything is recorded.
    when: int  # The game's clock.
    kind: int
    who: int
    whom: int
    where: int
    subject: int
    detail: int
    amount: float
    cause: int  # The id of an earlier event.
    other_cause: int


class Log(Record):
    """The events of one call of the driver."""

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
    """Note that something happened, and return its id. Each game says what its kinds' fields mean."""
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
