"""Looks for gain loops: actions that make a seat richer again and again while the clock stands still.

From positions of real play, a beam search follows the actions that take no time. It prefers states that show
something new, and goes on while it finds any, so a loop may have any length. A stretch of a path that gains
is then played over and over.

Selling a cargo or sailing on also gains in no time, but uses something up. So a cycle is a loop only if it
gains `ENDLESS` times running, or if it is a round trip that gains twice running. In a round trip each action
that gains is impossible at the start and again once it is played, and the last changes only observed fields
that the earlier ones changed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from ...envs.core import NO_ACTION
from .positions import MEANS, SAME, SCORE, Positions, Tables, Walk, covering, richer

ENDLESS = 30
_WIDTH = 16  # States that the beam keeps at each depth.
_PATIENCE = 8  # Depths in a row at which nothing is new, before a search ends.
_SHALLOW = 2  # The depth of the search from most positions.
_DEEP_STARTS = 2  # Positions for each action, from which the search has no limit on depth.
_TRIES = 64  # Cycles that one search plays over and over.
_HASH_BITS = 16


@dataclass(frozen=True)
class Loop:
    """A gain loop that was found: its actions, what they gain, and how to get there."""

    cycle: tuple[int, ...]
    gain: float  # The first time round.
    in_score: bool  # Otherwise the gain is in the shaping potential and the currencies.
    repeats: int
    seed: int
    path: tuple[int, ...]  # The seat's actions from the episode's start to the loop.


@dataclass(frozen=True)
class _Cycle:
    """A stretch of a path that gained once."""

    actions: tuple[int, ...]
    lead_in: tuple[int, ...]  # From where the search began.
    start: np.ndarray  # The state.
    is_round_trip: bool
    changed: int  # How many observed fields it left changed. A true loop ends nearly where it began.


def find_loops(tables: Tables, sample: Walk) -> list[Loop]:
    """Search a walk's positions. Returns the loops, richest first, but none that holds a shorter one."""
    deep, found = set(covering(sample.positions.masks, _DEEP_STARTS).tolist()), []
    for row in sorted(deep | set(sample.even.tolist())):
        cycles = _search(tables, sample.positions[[row]], np.inf if row in deep else _SHALLOW)
        cycles = [one for one in cycles if not any(_holds(one.actions, known.cycle) for known in found)]
        for cycle, gain, repeats in _repeated(tables, cycles):
            path, in_score = (*sample.paths[row].tolist(), *cycle.lead_in), bool(gain[SCORE] > SAME)
            amount = float(gain[SCORE if in_score else MEANS])
            found.append(Loop(cycle.actions, amount, in_score, repeats, int(sample.seeds[row]), path))
    loops: list[Loop] = []
    for loop in sorted(found, key=lambda loop: (len(set(loop.cycle)), len(loop.cycle))):
        if not any(set(known.cycle) <= set(loop.cycle) for known in loops):
            loops.append(loop)
    return sorted(loops, key=lambda loop: -loop.gain)


def _holds(cycle: tuple[int, ...], other: tuple[int, ...]) -> bool:
    return len(cycle) >= len(other) and set(cycle) >= set(other)


class _Novelty:
    """What a search has met so far: legal actions, and the values of each observed field."""

    def __init__(self, root: Positions) -> None:
        self._root, self._legal = root.seen[0], root.masks[0].copy()
        self._values = np.zeros(len(self._root), int)  # How many each field has had, besides the root's.
        self._met = np.zeros(1 << _HASH_BITS, bool)

    def pick(self, states: Positions, rows: np.ndarray) -> tuple[np.ndarray, bool]:
        """The most novel of some rows, and whether they have a new action or move a new field."""
        fields = np.flatnonzero((states.seen[rows] != self._root).any(axis=0))
        seen, masks = states.seen[np.ix_(rows, fields)], states.masks[rows]
        keys = (seen.view(np.uint32) + fields.astype(np.uint32) * 40503) * 2654435761 >> (32 - _HASH_BITS)
        new = ~self._met[keys] & (seen != self._root[fields])
        # A field such as the purse has a new value in every state, so each counts for less than the last.
        merit = new @ (1 / (1 + self._values[fields] + new.sum(axis=0))) + (masks & ~self._legal).sum(axis=1)
        best = np.argsort(-merit, kind="stable")[:_WIDTH]
        is_news = (masks[best] & ~self._legal).any() or new[best][:, self._values[fields] == 0].any()
        self._legal |= masks[best].any(axis=0)
        self._values[fields] += new[best].sum(axis=0)
        self._met[keys[best]] = True
        return rows[best], bool(is_news)


def _search(tables: Tables, root: Positions, deepest: float) -> list[_Cycle]:
    """The likeliest cycles among the paths from a position that take no time."""
    novelty, visited, cycles = _Novelty(root), {_key(root, 0)}, dict[tuple[int, ...], _Cycle]()
    levels, lines, idle = [root], [([0], ())], 0  # A line has its row at each level, and its actions.
    while lines and len(levels) <= deepest and idle < _PATIENCE:
        parents, actions = levels[-1].masks.nonzero()
        states = tables.after(levels[-1], parents, actions)
        rows = np.flatnonzero(~states.over & (states.clocks == root.clocks[0]))
        gaining = rows[richer(states.wealth[rows], levels[-1].wealth[parents[rows]])]
        nearest = np.argsort((states.seen[gaining] != root.seen).sum(axis=1), kind="stable")[:_WIDTH]
        for row in gaining[nearest].tolist():
            ancestors, path = lines[parents[row]]
            for cycle in _cycles(levels, ancestors, (*path, int(actions[row])), states, row):
                if cycle.actions not in cycles or cycle.is_round_trip > cycles[cycle.actions].is_round_trip:
                    cycles[cycle.actions] = cycle
        fresh = {key: row for row in rows[::-1].tolist() if (key := _key(states, row)) not in visited}
        kept, is_news = novelty.pick(states, np.array(sorted(fresh.values()), int))
        visited.update(_key(states, row) for row in kept)
        lines = [
            ([*lines[parents[row]][0], place], (*lines[parents[row]][1], int(actions[row])))
            for place, row in enumerate(kept)
        ]
        levels.append(states[kept])
        idle = 0 if is_news else idle + 1
    return sorted(cycles.values(), key=lambda one: (not one.is_round_trip, one.changed, len(one.actions)))[
        :_TRIES
    ]


def _key(states: Positions, row: int) -> bytes:
    return states.seen[row].tobytes() + states.masks[row].tobytes() + states.wealth[row].tobytes()


def _cycles(
    levels: list[Positions], ancestors: list[int], path: tuple[int, ...], states: Positions, row: int
) -> Iterator[_Cycle]:
    """The stretches at the end of a path that gain, and that could be played again."""
    line = [*zip(levels, ancestors, strict=True), (states, row)]
    seen = np.array([level.seen[place] for level, place in line])
    masks = np.array([level.masks[place] for level, place in line])
    wealth = np.array([level.wealth[place] for level, place in line])
    gains = np.flatnonzero(richer(wealth[1:], wealth[:-1])).tolist()
    payoff = len(path) - len(
        list(takewhile(path[-1].__eq__, reversed(path)))
    )  # It may be played several times.

    def is_spent(step: int) -> bool:
        return not masks[step + 1, path[step]] or path[step + 1 : step + 2] == (path[step],)

    for first in np.flatnonzero(richer(wealth[-1], wealth[:-1]) & masks[-1, list(path)]).tolist():
        is_round_trip = (
            all(is_spent(step) and not masks[first, path[step]] for step in gains if step >= first)
            and path[-1] not in path[first:payoff]
            and ((seen[-1] == seen[payoff]) | (seen[first : payoff + 1] != seen[first]).any(axis=0)).all()
        )
        start, changed = levels[first].states[ancestors[first]], int((seen[-1] != seen[first]).sum())
        yield _Cycle(path[first:], path[:first], start, bool(is_round_trip), changed)


def _repeated(tables: Tables, cycles: list[_Cycle]) -> Iterator[tuple[_Cycle, np.ndarray, int]]:
    """Play each cycle until it stops gaining. Yields the loops, with their first gain and their repeats."""
    if not cycles:
        return
    now, rows = tables.load(np.array([cycle.start for cycle in cycles])), np.arange(len(cycles))
    lengths = np.array([len(cycle.actions) for cycle in cycles])
    scripts = np.array([cycle.actions + (0,) * (lengths.max() - len(cycle.actions)) for cycle in cycles])
    clocks, before, gains = now.clocks, now.wealth.copy(), np.zeros_like(now.wealth)
    live, repeats, played = np.ones(len(cycles), bool), np.zeros(len(cycles), int), 0
    while live.any():
        actions = scripts[rows, played % lengths]
        live &= now.masks[rows, actions]
        now, played = tables.play(np.where(live, actions, NO_ACTION)), played + 1
        ends = played % lengths == 0
        live &= ~now.over & (now.clocks == clocks) & (~ends | richer(now.wealth, before))
        gains[played == lengths] = (now.wealth - before)[played == lengths]
        before[ends] = now.wealth[ends]
        repeats += live & ends
        live &= repeats < ENDLESS
    for cycle, gain, times in zip(cycles, gains, repeats.tolist(), strict=True):
        if times == ENDLESS or (cycle.is_round_trip and times >= 2):
            yield cycle, gain, times
