"""Searches seeds for histories in which given events happen, in a given order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, get_args

import numpy as np

from ...core import ConfigLike, UserError, load_game
from ...core.errors import unknown, whole_number
from ..happenings import Happening, Why
from ..render.telling import sentence
from ..state import MAX_TURNS
from .building import events_at
from .names import names_of
from .parts import How
from .simulation import histories

_THEN = re.compile(r",|\bthen\b")
_SHORT = {
    "war": "war_started",
    "peace": "war_ended",
    "pirates": "pirates_rose",
    "treasure": "treasure_buried",
    "monster": "monster_appeared",
    "wreck": "ship_sunk",
} | {how: f"war_ended:{how}" for how in get_args(How)}


class _Wanted(NamedTuple):
    """One event of a pattern: its kind, and its circumstance if that matters."""

    kind: int
    circumstance: int | None


class Sighting(NamedTuple):
    """An event that matched part of a pattern: its id, its turn, its kind and a sentence that tells it."""

    id: int
    when: int
    what: str
    text: str


class Found(NamedTuple):
    """A history that matched: its seed, its sea's name, and the events that matched."""

    seed: int
    name: str
    events: list[Sighting]  # One for each that was asked for, in the order asked.


def _wanted(words: str) -> _Wanted:
    """Parse one event of a pattern, such as "war" or "war_ended:truce"."""
    name, _, why = (re.sub(r"[\s-]+", "_", part.strip()) for part in words.partition(":"))
    kind, _, implied = _SHORT.get(name, name).partition(":")
    why = why or implied
    if kind not in Happening.names():
        every = f"Events are: {', '.join(Happening.names())}. Short for some: {', '.join(_SHORT)}."
        raise UserError(f"{unknown('event', name, [*Happening.names(), *_SHORT])} {every}")
    if why and why not in Why.names():
        raise unknown("circumstance", why, Why.names())
    return _Wanted(Happening[kind.upper()], Why[why.upper()] if why else None)


def _chain(events: np.ndarray, pattern: Sequence[_Wanted], within: int) -> list[int]:
    """The ids of events that match a pattern in order, or an empty list if there are none.

    It is the match that is complete soonest, with each event as near to the next as can be.
    """
    stages: list[np.ndarray] = []  # For each of the pattern, the events that can take its place.
    for kind, why in pattern:
        ids = np.flatnonzero((events["kind"] == kind) & (why is None or events["detail"] == why))
        if stages:
            ids = ids[ids > stages[-1][0]]
            latest = stages[-1][np.searchsorted(stages[-1], ids) - 1]
            ids = ids[events["when"][ids] - events["when"][latest] <= within]
        if not len(ids):
            return []
        stages.append(ids)
    chain = [int(stages[-1][0])]
    for ids in reversed(stages[:-1]):
        chain.insert(0, int(ids[ids < chain[0]][-1]))
    return chain


def find_histories(
    patterns: str | Sequence[str],
    seeds: Iterable[int],
    config: ConfigLike = None,
    *,
    within: int | None = None,
) -> Iterator[Found]:
    """Search seeds for histories in which given events happen, in a given order.

    Args:
        patterns: A pattern such as `"truce then treasure"`, or several that must all match. Events are joined
            by `then` or a comma. Each is a kind of event, such as `ship_sunk`, or one of the short names
            `war`, `peace`, `pirates`, `treasure`, `monster`, `wreck`, `truce`, `retreat`, `collapse` and
            `exhaustion`. A circumstance may follow a colon, as in `ship_sunk:piracy`.
        seeds: The seeds to try, in order.
        config: The settings to play them under, as for `simulate`.
        within: The most turns from one event of a pattern to the next. `None` is no limit.

    Returns:
        An iterator that searches as it is read. Each match has its `seed`, its sea's `name`, and the `events`
        that matched, each with its `id`, `when`, `what` and `text`.

    Raises:
        UserError: A pattern names an unknown event or circumstance, or `within` is out of range.
    """
    texts = [patterns] if isinstance(patterns, str) else list(patterns) or [""]
    wanted = [[_wanted(words) for words in _THEN.split(text.lower())] for text in texts]
    gap = MAX_TURNS if within is None else whole_number("within", within, 0, MAX_TURNS)
    rules = load_game("backstory").configure(config)

    def search() -> Iterator[Found]:
        for state, events in histories(seeds, rules):
            chains = [_chain(events, pattern, gap) for pattern in wanted]
            if all(chains):
                names = names_of(state)
                sightings = [
                    Sighting(
                        event.id, event.when + 1, Happening.name_of(event.kind), sentence(event, state, names)
                    )
                    for event in events_at(events, np.concatenate(chains))
                ]
                yield Found(int(state.episode.seed), names.sea, sightings)

    return search()
