"""Finds the events of one history that match patterns, and the powers that play their actors."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..state import MONSTERS, POWERS
from .patterns import Clause, Pattern, has_actors, letters_of


class Match(NamedTuple):
    """The ids of the events that matched, pattern after pattern, and the power that plays each actor."""

    events: list[int]
    cast: dict[str, int]


class _Candidates(NamedTuple):
    """The events that could take a clause's place, in order, and a `_code` for the actors in each."""

    clause: Clause
    ids: np.ndarray
    codes: np.ndarray

    def code(self, cast: Mapping[str, Any]) -> Any:
        """The code of the events in which a cast, or each of an array of casts, plays the actors."""
        return _code(*(cast[letter] if letter else 0 for letter in self.clause.actors))


def _code(first: Any, second: Any) -> Any:
    return first * POWERS + second


def _candidates(events: np.ndarray, clause: Clause) -> _Candidates:
    ids, codes = [], []
    for kind, why, turned in clause.forms:
        found = np.flatnonzero((events["kind"] == kind) & (why is None or events["detail"] == why))
        if not any(clause.actors):
            ids.append(found)
            codes.append(np.zeros_like(found))
            continue
        parties = zip(("whom", "who") if turned else ("who", "whom"), clause.actors, strict=True)
        first, second = (events[field][found] * (letter is not None) for field, letter in parties)
        castable = (np.minimum(first, second) >= 0) & (np.maximum(first, second) < MONSTERS)
        ids.append(found[castable])
        codes.append(_code(first, second)[castable])
    if len(ids) == 1:
        return _Candidates(clause, ids[0], codes[0])
    order = np.argsort(every := np.concatenate(ids))
    return _Candidates(clause, every[order], np.concatenate(codes)[order])


def _chain(when: np.ndarray, choices: Sequence[np.ndarray], within: int) -> list[int]:
    """One id out of each of `choices`, in order and at most `within` turns apart, or else an empty list.

    It is the chain that is complete soonest, with each event as near to the next as can be.
    """
    stages: list[np.ndarray] = []  # Of each choice, the ids that a chain can reach.
    for ids in choices:
        if stages:
            ids = ids[ids > stages[-1][0]]
            latest = stages[-1][np.searchsorted(stages[-1], ids) - 1]
            ids = ids[when[ids] - when[latest] <= within]
        if not len(ids):
            return []
        stages.append(ids)
    chain = [int(stages[-1][0])]
    for ids in reversed(stages[:-1]):
        chain.append(int(ids[ids < chain[-1]][-1]))
    return chain[::-1]


def _casts(clauses: Sequence[_Candidates], letters: Sequence[str]) -> dict[str, np.ndarray]:
    """Every way to give each letter a power of its own so that each clause, taken alone, has an event."""
    codes = np.concatenate([one.codes for one in clauses])
    powers = np.union1d(*np.divmod(codes, POWERS))
    axes = np.ix_(*[powers] * len(letters))
    grid, possible = dict(zip(letters, axes, strict=True)), np.ones([len(powers)] * len(letters), bool)
    for place, axis in enumerate(axes):
        for other in axes[:place]:
            possible &= axis != other
    for one in clauses:
        possible &= (np.bincount(one.codes, minlength=POWERS**2) > 0)[one.code(grid)]
    return {letter: powers[places] for letter, places in zip(letters, np.nonzero(possible), strict=True)}


def _ends(when: np.ndarray, pattern: Sequence[_Candidates], casts: Mapping[str, Any], within: int) -> Any:
    """For each cast, the id at which a pattern is complete soonest, or the number of events if it never is.

    All casts are tried at once. Each clause takes its first event after that of the clause before. Where the
    gap is too long, the earlier clause must take a later event, and so on until nothing moves.
    """
    never, count = len(when), len(next(iter(casts.values())))
    stride = never + 2
    keys = [np.append(np.sort(one.codes * stride + one.ids), POWERS**2 * stride + never) for one in pattern]
    bases = np.array([np.broadcast_to(one.code(casts), count) for one in pattern]) * stride
    earliest = np.searchsorted(when, when - within)  # For each event, the first that is near enough before.
    ends, unsettled, taken = np.full(count, never), np.arange(count), np.zeros_like(bases)
    while len(unsettled):
        for place, (key, base) in enumerate(zip(keys, bases, strict=True)):
            least = np.maximum(taken[place], taken[place - 1] + 1) if place else taken[0]
            taken[place] = np.minimum(key[np.searchsorted(key, base + least)] - base, never)
        complete = taken[-1] < never
        needed = earliest.take(taken[1:], mode="clip")
        moves = (needed > taken[:-1]).any(axis=0)
        ends[unsettled[complete & ~moves]] = taken[-1, complete & ~moves]
        taken[:-1] = np.maximum(taken[:-1], needed)
        unsettled, taken, bases = (rows[..., complete & moves] for rows in (unsettled, taken, bases))
    return ends


def match(events: np.ndarray, patterns: Sequence[Pattern], within: int) -> Match | None:
    """The match of all the patterns in a history's events that is complete soonest, if there is any."""
    when, found = np.ascontiguousarray(events["when"]), []
    for pattern in patterns:
        known = {clause: _candidates(events, clause) for clause in set(pattern)}
        found.append([known[clause] for clause in pattern])
        if not _chain(when, [one.ids for one in found[-1]], within):  # Not even with any actors.
            return None
    cast = {}
    if letters := letters_of(patterns):
        bound = [clauses for clauses, pattern in zip(found, patterns, strict=True) if has_actors(pattern)]
        casts = _casts([one for clauses in bound for one in clauses], letters)
        ends = np.max([_ends(when, clauses, casts, within) for clauses in bound], axis=0)
        if not (ends < len(when)).any():
            return None
        cast = {letter: int(powers[ends.argmin()]) for letter, powers in casts.items()}
    chains = (_chain(when, [one.ids[one.codes == one.code(cast)] for one in row], within) for row in found)
    return Match([event for chain in chains for event in chain], cast)
