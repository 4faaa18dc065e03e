"""The check that a planner's copies of a state hold nothing that its seat cannot see.

Two states that look the same to a seat must give the same copy under the same key. Such twins are made in two
ways: by swapping a declared hidden field for its value at another table, and by playing one step twice with
different chance, which also finds secrets that were never declared.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .adapters.views import table_view
from .chance import STREAMS
from .defaults import is_derived
from .engine.batch import Batch
from .engine.driver import LOOK, RESUME, STEP
from .game import ConfigLike, Game
from .hidden import Hidden, bytes_of, leaf_paths

_TABLES = 24
_CHECKPOINTS = 10
_KEYS = 12  # Copies in which an undeclared field must stand unchanged, so that a shuffle is not taken for it.
_FUTURE = 12  # Steps within which an undeclared field must make a difference.
_SHOWN = 2  # Pairs of twins that are drawn at each moment, since pictures are slow.
_SHOWN_EVERY_TIME = 30  # Swaps that must all be noticed before a field is said to be in plain sight.


def find_leaks(game: Game, config: ConfigLike = None) -> list[str]:
    """Play some episodes, and look for what `resample` gives away to a planner.

    Args:
        game: The game to check.
        config: Its rules. A game whose seats have roles is also played under each role's.

    Returns:
        A message for the game's designer about each fault, and none if there is no fault.
    """
    rules = game.configure(config)
    findings: dict[str, str] = {}
    for seat in sorted({0, 1 % rules.seats, rules.seats - 1}):
        own = game.configure(rules, seat=seat)
        for played in [rules] if own == rules else [rules, own]:
            for subject, message in _Audit(game, played, seat).findings():
                findings.setdefault(subject, message)
    return list(findings.values())


def shown_change(game: Game, seat: int, place: int) -> str:
    """The message for a `resample` that changed one `place` of a seat's observation, followed by its mask."""
    names = [*game.layout.names, *(f"whether {name} is legal" for name in game.actions)]
    return _CHANGED.format(seat=seat, what=names[place])


class _Tables:
    """A batch as one seat meets it. States go in and out as rows of bytes."""

    def __init__(self, game: Game, config: Any, seat: int) -> None:
        self.seat, self.batch = seat, Batch(game, config, _TABLES, [seat])
        self.slots, self.rows = self.batch.slots[:, 0], np.arange(_TABLES)
        self.slots["watched"] = True
        self.raw = self.batch.states.view(np.uint8).reshape(_TABLES, -1)

    def advance(self, tasks: Any) -> np.ndarray:
        """Run the tasks, and return what the seat then sees: its observation, mask and, last, score."""
        self.batch.tasks[:] = tasks
        observations, masks = (shown.reshape(_TABLES, -1) for shown in self.batch.advance())
        return np.column_stack([observations, masks, self.slots["score"]])

    def look(self, raw: np.ndarray) -> np.ndarray:
        """Load the states `raw`, and return what the seat sees of them."""
        self.raw[:] = raw
        return self.advance(LOOK)

    def step(self, priorities: np.ndarray) -> np.ndarray:
        """Play the legal action with the highest priority, wherever the seat has a decision."""
        self.slots["action"] = np.where(self.slots["mask"], priorities, -1).argmax(axis=1)
        return self.advance(np.where(self.slots["deciding"], STEP, LOOK))

    def reset(self, rows: np.ndarray, streams: dict[str, np.ndarray] | None = None) -> np.ndarray:
        """Start new episodes in `rows`, each seeded by its row's number."""
        self.batch.tasks[:] = LOOK
        self.batch.request_reset(rows, rows, streams or {})
        return self.advance(self.batch.tasks)

    def leave_to_house(self, rows: np.ndarray, ticks: int) -> None:
        """Let the house play `rows` for some ticks. It gets further into a game than random play does."""
        self.slots["by_house"] = rows
        self.batch.requests["until"] = self.batch.states["episode"]["clock"] + ticks
        self.advance(np.where(rows, RESUME, LOOK))
        self.slots["by_house"], self.batch.requests["until"] = False, 0
        self.advance(RESUME)

    def copies(self, raw: np.ndarray, key: int) -> np.ndarray:
        """A planner's copies of the states `raw`, resampled under `key`."""
        self.raw[:] = raw
        copies = self.batch.resampled(self.rows, np.full(_TABLES, self.seat), self.rows + key * _TABLES)
        return copies.view(np.uint8).reshape(_TABLES, -1)


class _Audit:
    """Follows one seat through some episodes. A finding is what it is about, and its message."""

    def __init__(self, game: Game, config: Any, seat: int) -> None:
        self.game, self.config, self.random = game, config, np.random.default_rng(seat)
        self.played, self.first, self.second = (_Tables(game, config, seat) for _ in range(3))
        self.onlooker = _Tables(game, config, (seat + 1) % config.seats)  # Often not on turn.
        self.dtype = self.played.batch.states.dtype
        self.paths = np.array(list(leaf_paths(self.dtype)))
        self.path_at = np.full(self.dtype.itemsize, -1)  # For each byte; -1 for padding.
        for number, path in enumerate(self.paths):
            self.path_at[bytes_of(self.dtype, path)] = number
        self.places = {path: bytes_of(self.dtype, path) for hidden in game.hidden for path in hidden.fields}
        self.swaps, self.noticed = dict.fromkeys(self.places, 0), dict.fromkeys(self.places, 0)

    def findings(self) -> Iterator[tuple[str, str]]:
        """Play the episodes, and yield each fault as it is found."""
        played, rows = self.played, self.played.rows
        undeclared: list[tuple[str, str]] = []  # Told last, since a declared field has a better message.
        for stream in STREAMS[:-1]:
            undeclared += self._undeclared(
                self.first.reset(rows), self.second.reset(rows, {stream: rows[::-1]})
            )
        played.reset(rows)
        for moment in range(_CHECKPOINTS):
            yield from self._declared(self.first, moment)
            if self.config.seats > 1 and moment % 2:
                yield from self._declared(self.onlooker, moment)
            undeclared += self._undeclared(*self._step_twice(STREAMS[moment % (len(STREAMS) - 1)]))
            played.leave_to_house(self.random.random(_TABLES) < 0.5, 1 + moment)
            played.step(self._priorities())
            played.reset(np.flatnonzero(played.slots["ending"]))
        yield from undeclared
        for path, swaps in self.swaps.items():
            if self.noticed[path] == swaps >= _SHOWN_EVERY_TIME:
                yield path, _SEEN.format(path=path, seat=played.seat)

    def _priorities(self) -> np.ndarray:
        return self.random.random((_TABLES, len(self.game.actions)))

    def _declared(self, tables: _Tables, key: int) -> Iterator[tuple[str, str]]:
        """Find declared hidden fields on whose true value a planner's copy depends."""
        truth, seat = self.played.raw, tables.seat
        seen, copies = tables.look(truth), tables.copies(truth, key)
        live = tables.slots["ending"] == 0
        changed = (tables.look(copies) != seen)[live, :-1].any(axis=0)
        if changed.any():
            yield "look", shown_change(self.game, seat, int(changed.argmax()))
        donors = np.roll(truth, 1 + key % (_TABLES - 1), axis=0)
        for hidden in self.game.hidden:
            shapes = {self.places[path].shape[:-1] for path in hidden.fields}
            masks = {shape: self._where(hidden, self.played, seat, shape) for shape in shapes}
            for path in hidden.fields:
                places = self.places[path]
                twins, mask = truth.copy(), masks[places.shape[:-1]]
                twins[:, places] = np.where(mask[..., None], donors[:, places], truth[:, places])
                swapped = live & self._differ(twins, truth).any(axis=1)
                if not swapped.any():
                    continue
                alike = swapped & (tables.look(twins) == seen).all(axis=1)
                self.swaps[path] += int(swapped.sum())
                self.noticed[path] += int((swapped & ~alike).sum())
                tied = alike & self._differ(tables.copies(twins, key), copies).any(axis=1)
                if tied.any():  # A swapped value may be one that the seat would have seen.
                    still = self._where(hidden, tables, seat, places.shape[:-1]) == mask
                    for row in np.flatnonzero(tied & still.reshape(_TABLES, -1).all(axis=1))[:1]:
                        step = self.played.batch.states["episode"]["steps"][row]
                        yield path, _TIED.format(path=path, seat=seat, step=step)

    @staticmethod
    def _where(hidden: Hidden, tables: _Tables, seat: int, shape: tuple[int, ...]) -> np.ndarray:
        return np.array([hidden.where(state, seat, shape) for state in tables.batch.states])

    def _differ(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return (first != second) & (self.path_at >= 0)

    def _step_twice(self, stream: str) -> tuple[np.ndarray, np.ndarray]:
        priorities = self._priorities()
        for tables in (self.first, self.second):
            tables.look(self.played.raw)
        self.second.batch.states["chance"][stream]["key"] ^= 1
        return self.first.step(priorities), self.second.step(priorities)

    def _undeclared(self, seen: np.ndarray, seen_too: np.ndarray) -> Iterator[tuple[str, str]]:
        """Find fields that set `first` and `second` apart unseen, that no copy changes, and that matter."""
        first, second = self.first, self.second
        one, other = first.raw.copy(), second.raw.copy()
        kept = self._differ(one, other)
        kept[:, bytes_of(self.dtype, "episode")] = False
        kept[(seen != seen_too).any(axis=1) | (first.slots["ending"] != 0)] = False
        for key in range(_KEYS):
            copies = first.copies(one, key), second.copies(other, key)
            kept &= (copies[0] == one) & (copies[1] == other)
            if not kept.any():
                return
        matters = (first.look(first.copies(one, 0)) != second.look(second.copies(other, 0))).any(axis=1)
        for _ in range(_FUTURE):
            priorities = self._priorities()
            matters |= (first.step(priorities) != second.step(priorities)).any(axis=1)
        suspects = np.flatnonzero(matters & kept.any(axis=1))
        for row in sorted(suspects, key=lambda row: kept[row].sum())[:_SHOWN]:
            if self._shown_alike(one[row], other[row]):
                paths = ", ".join(self.paths[np.unique(self.path_at[kept[row]])])
                yield paths, _UNDECLARED.format(paths=paths, seat=first.seat)

    def _shown_alike(self, *rows: np.ndarray) -> bool:
        """Whether two states give the same text and picture, which may show what no observation holds."""
        game = self.game
        if is_derived(game.view):  # It shows every field that is not declared hidden, so it proves nothing.
            return True
        one, other = (table_view(game, row.view(self.dtype)[0], self.config) for row in rows)
        return game.text(one) == game.text(other) and np.array_equal(game.picture(one), game.picture(other))


_CHANGED = "resample changes what seat {seat} can see: {what}. Draw anew only what is hidden from the seat."
_TIED = (
    "{path} is hidden from seat {seat}, but a planner's copy depends on its true value (at step {step}). "
    "resample must draw it anew from what the seat can see: it may not keep it, shuffle it or read it."
)
_SEEN = (
    "{path} is declared hidden from seat {seat}, but its observation, mask or score changes with it. "
    "Take it out of those, or say when it is seen with Hidden(..., unless=...)."
)
_UNDECLARED = (
    "Chance sets {paths} out of seat {seat}'s sight, and that changes how the game goes on, yet resample "
    "leaves it as it is, so a planner can cheat. Draw it anew in resample and declare it with Hidden, "
    "or show it in the observation."
)
