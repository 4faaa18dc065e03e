"""The search for the smallest change that meets the targets. docs/explanation/tuning.md gives the method."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count

import numpy as np

from ...envs.core.chance import FAMILY
from .explorer import Explorer
from .forecast import BAND
from .journal import Measurement
from .lab import Lab, OutOfTime
from .space import TOUCH, Candidate, Space, with_value
from .targets import Target

MOST_EPISODES = 1_000_000  # In one measurement.
_CONFIRMING = 8  # A confirmation plays so many times a candidate's episodes.
_USEFUL = 0.02  # The least saving of distance that is worth more episodes.
_HOPELESS = 0.02  # A chance of meeting the targets.
_FINER, _REFINEMENTS = 4, 2  # Where the targets are too close to call, the episodes grow by this, so often.
_MOST_DOUBLINGS = 6  # Of a confirmation's episodes, for bounds that are close together.


class Search:
    """One search. Its attributes hold the best that is known, also if the time runs out.

    Args:
        space: The candidates.
        targets: What they should meet.
        lab: What measures them.
        episodes: The episodes for each candidate, to begin with.
        seed: For the choice of candidates.
        announce: Told each stage as it begins.

    Attributes:
        before: The start's largest measurement.
        winner: The confirmation of the smallest change that met the targets.
        nearest: Without a winner, a measurement of the candidate that came nearest.
        conflicts: Sets of targets that cannot be met together, by their places.
        ends: For each setting, its measurements alone at the low and high ends of its range.
        put_back: For each setting that the answer changes, the answer's measurement without that change.
        is_finished: Whether the search ended before its time did.
    """

    def __init__(
        self,
        space: Space,
        targets: Sequence[Target],
        lab: Lab,
        episodes: int,
        seed: int,
        announce: Callable[[str], None],
    ) -> None:
        self._space, self._targets, self._lab, self._announce = space, targets, lab, announce
        self._explorer = Explorer(space, targets, lab, seed)
        self._episodes = episodes
        self._confirming = self._least_confirming = _CONFIRMING * episodes
        self._patience, self._families = 5 + 3 * len(space.knobs), 0
        self._means_decide = False
        self.before: Measurement | None = None
        self.winner: Measurement | None = None
        self.nearest: Measurement | None = None
        self.conflicts: list[list[int]] = []
        self.ends: dict[int, list[Measurement | None]] = {}
        self.put_back: dict[int, Measurement | None] = {}
        self.is_finished = False

    def run(self) -> None:
        """Search until there is an answer that cannot usefully shrink, or a conflict, or no time."""
        with suppress(OutOfTime):
            if not self._start_will_do():
                self._survey()
                self._solve()
            self.is_finished = True
        if not (self.winner or self.nearest) and self._explorer.measured:
            self.nearest = self._nearest_measured()

    def _start_will_do(self) -> bool:
        """Where the start is too close to a bound to call, it plays much more, and the means decide."""
        self._announce("Measuring the rules as they are")
        self.before = self._try(self._space.start)
        for episodes in (self._confirming // 2, self._confirming * _FINER):
            self.before = self._fresh(self._space.start, episodes) or self.before
            if self._each(Target.is_met, self.before, all) or self._each(Target.is_missed, self.before, any):
                break
        self.winner = self.before if self._holds(self.before) else None
        return self.winner is not None

    def _survey(self) -> None:
        """Try each setting alone at its ends, then some candidates at random."""
        self._announce("Trying each setting")
        for index, knob in enumerate(self._space.knobs):
            ends = [with_value(self._space.start, index, end) for end in (knob.low, knob.high)]
            self.ends[index] = [self._lab.measure(end, 0, self._episodes) for end in ends]
        for _ in range(2 * len(self._space.knobs)):
            self._try(self._explorer.sample())

    def _size_confirmation(self) -> None:
        """Play enough for an interval to fit between each target's bounds, going by the spread near them."""
        margins = zip(self._targets, self._explorer.margins(self._least_confirming), strict=True)
        crowding = max(BAND * margin / ((one.high - one.low) or math.inf) for one, margin in margins)
        doublings = min(math.ceil(2 * math.log2(max(crowding, 1))), _MOST_DOUBLINGS)
        self._confirming = self._least_confirming * 2**doublings

    def _close_up(self) -> int:
        """The episodes for a candidate that is near the targets, which grow with a confirmation's."""
        wanted = self._confirming // (2 * _CONFIRMING)
        return (
            max(self._lab.affordable(wanted), self._episodes) if wanted > self._episodes else self._episodes
        )

    def _solve(self) -> None:
        """Where nothing passes and nothing clearly misses, play more. At the last, the means decide."""
        for refinement in range(_REFINEMENTS + 1):
            self._shrink()
            if self.winner:
                break
            self._means_decide = refinement == _REFINEMENTS
            outlook = self._explorer.outlook(self._confirming)
            nearest = self._confirm(
                self._explorer.best(outlook, outlook.nearest_first()) or self._space.start
            )
            if self.winner:
                break
            is_missed = self._each(Target.is_missed, nearest, any)
            if self._means_decide or (is_missed and not self._can_hold(range(len(self._targets)))):
                self.nearest = nearest or self._nearest_measured()
                self._find_conflicts()
                break
            if not is_missed:
                self._least_confirming = _FINER * self._confirming
            self._episodes *= 2
        self._put_each_back()

    def _shrink(self) -> None:
        """Try candidates while that gains, and confirm the smallest that is likely to pass, until none is."""
        explorer, record, stale, losses = self._explorer, math.inf, 0, 0
        ceiling = (1 + 2 * TOUCH) * len(self._space.knobs) + 1  # More than any candidate costs.
        for turn in count():
            self._size_confirmation()
            outlook = explorer.outlook(self._confirming)
            to_beat = self._cost(self.winner.candidate) - _USEFUL if self.winner else ceiling
            safe = explorer.best(outlook, outlook.safest_first(), -to_beat)
            bar = self._cost(safe) if safe else to_beat
            standing = bar if bar < ceiling else ceiling + math.log1p(-outlook.nearest_first().max())
            record, stale = (standing, 0) if standing < record - _USEFUL else (record, stale + 1)
            promising = explorer.best(outlook, outlook.gain(bar), _USEFUL)
            is_hurried = self._lab.is_short_of_time(3 * self._confirming)
            if safe and (is_hurried or not promising or stale > self._patience):
                if any(one.candidate == safe for one in explorer.measured) or self._looks_fit(safe):
                    had = self.winner
                    self._confirm(safe)
                    losses += bool(had) and self.winner is had
                    stale = stale if self.winner else self._patience // 2
            elif self.winner and is_hurried:
                raise OutOfTime
            elif self.winner and (not promising or stale > self._patience):
                if not self._step_back(self.winner.candidate):
                    return
            elif self.winner or safe:
                self._announce("Shrinking the change")
                self._try(promising, self._close_up())
            elif turn > self._patience and stale > self._patience * (2 if promising else 1):
                return
            else:
                self._announce("Searching")
                if turn % 3 == 2:
                    self._try(explorer.sample())
                elif promising:
                    self._try(promising, self._close_up())
                else:
                    self._try(explorer.best(outlook, outlook.nearest_first(hopeful=True)))
            if losses > 1:
                return

    def _step_back(self, winner: Candidate) -> bool:
        """Walk each setting toward its start while the means hold, in case the model has smoothed a cliff.

        Returns:
            Whether that played anything new.
        """
        tried, earlier = {one.candidate for one in self._explorer.measured}, len(self._lab.measured)
        for index, knob in enumerate(self._space.knobs):
            candidate = winner
            while (value := knob.step_back(candidate[index], _USEFUL)) is not None:
                candidate = with_value(candidate, index, value)
                if candidate in tried or not self._holds(self._try(candidate)):
                    break
        return len(self._lab.measured) > earlier

    def _looks_fit(self, candidate: Candidate) -> bool:
        """Play a candidate that is known only by forecast, before it is given a confirmation's episodes."""
        found = self._try(candidate)
        return found is not None and not self._each(Target.is_missed, found, any)

    def _put_each_back(self) -> None:
        """Measure the answer without each of its changes, and drop any that it turns out not to need."""
        while answer := self.winner or self.nearest:
            self.put_back = {}
            for index, start in enumerate(self._space.start):
                if answer.candidate[index] == start:
                    continue
                self._announce("Checking that each change is needed")
                without = with_value(answer.candidate, index, start)
                found = self.put_back[index] = (
                    self.before
                    if without == self._space.start
                    else self._lab.measure(without, answer.offset, answer.episodes // 2)
                )
                if self.winner and self._holds(found):
                    self._confirm(without)
                elif not self.winner and found and self._is_as_near(found, answer):
                    self.nearest, self.put_back = self._fresh(without, answer.episodes) or answer, {}
                if answer is not (self.winner or self.nearest):
                    break
            else:
                return

    def _is_as_near(self, found: Measurement, other: Measurement) -> bool:
        """Whether a measurement misses no target by clearly more than another does."""
        return all(
            target.shortfall(own.mean)
            <= target.shortfall(theirs.mean) + 2 * math.hypot(own.error, theirs.error)
            and not (target.is_met(theirs) and not target.holds(own.mean))
            for target, own, theirs in zip(self._targets, found.readings, other.readings, strict=True)
        )

    def _find_conflicts(self) -> None:
        """Drop each target without which the rest still conflict, and then look again among the others."""
        self._announce("Finding the targets that conflict")
        rest = list(range(len(self._targets)))
        while rest:
            self.conflicts.append(list(rest))
            for index in rest:
                others = [other for other in self.conflicts[-1] if other != index]
                if others and not self._can_hold(others):
                    self.conflicts[-1] = others
            rest = [index for index in rest if index not in self.conflicts[-1]]
            if not rest or self._can_hold(rest):
                return

    def _can_hold(self, among: Sequence[int]) -> bool:
        """Search for a candidate that meets some of the targets. In doubt, there is one."""
        explorer = self._explorer
        for turn in range(self._patience):
            if any(
                all(self._targets[at].is_met(one.readings[at]) for at in among) for one in explorer.measured
            ):
                return True
            outlook = explorer.outlook(self._confirming, among)
            likeliest = explorer.best(outlook, outlook.forecast.holds, _HOPELESS)
            if not likeliest and turn >= len(self._space.knobs):
                return False
            self._try(likeliest or explorer.best(outlook, outlook.nearest_first(hopeful=True)))
        return True

    def _try(self, candidate: Candidate | None, episodes: int | None = None) -> Measurement | None:
        """Play a candidate on the seeds that all share, or if it has played those, on the next."""
        if candidate is None:
            return None
        repeats = sum(one.candidate == candidate and one.offset < FAMILY for one in self._lab.measured)
        return self._lab.measure(
            candidate, repeats * MOST_EPISODES, min(episodes or self._episodes, MOST_EPISODES)
        )

    def _fresh(self, candidate: Candidate, episodes: int) -> Measurement | None:
        """Play a candidate on a family of seeds that nothing has played."""
        self._families += 1
        return self._lab.measure(candidate, self._families * FAMILY, min(episodes, MOST_EPISODES))

    def _confirm(self, candidate: Candidate) -> Measurement | None:
        changes = ", ".join(f"{key} = {value}" for key, value in self._space.changes(candidate).items())
        self._announce(f"Confirming {changes or 'the rules as they are'}")
        found = self._fresh(candidate, self._confirming)
        if self._holds(found) if self._means_decide else self._each(Target.is_met, found, all):
            self.winner, self.put_back = found, {}
        return found

    def _nearest_measured(self) -> Measurement:
        outlook, measured = self._explorer.outlook(self._confirming), self._explorer.measured
        merits = dict(zip(map(tuple, outlook.candidates.tolist()), outlook.nearest_first(), strict=True))
        return max(measured, key=lambda one: (merits.get(one.candidate, -math.inf), one.episodes))

    def _each(
        self, test: Callable[..., bool], found: Measurement | None, how_many: Callable[..., bool]
    ) -> bool:
        return found is not None and how_many(map(test, self._targets, found.readings))

    def _holds(self, found: Measurement | None) -> bool:
        return self._each(lambda target, reading: target.holds(reading.mean), found, all)

    def _cost(self, candidate: Candidate) -> float:
        return float(self._space.cost(np.array([candidate]))[0])
