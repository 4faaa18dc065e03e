"""A batch of tables that play one game, and the arrays through which the driver is told what to do."""

import reprlib
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Any

import numpy as np

from ..chance import STREAMS, check_seed, next_seed
from ..config.settings import GameConfig
from ..errors import UserError, need_reset, unknown, whole_number
from ..events import LOG_CAPACITY, Log
from ..game import Game, Opening
from ..jit.calls import entry_point
from ..jit.compiling import follow_edits
from ..records import dtype_of, layout_mark, offset_of
from .driver import FROM_SEED, MAP_STREAM, RESET, RESUME, Request, driver, grid_filler, layouts, resampler
from .levels import Levels, LevelSet, check_levels
from .rule_sets import Opened, RuleSets
from .threads import MAX_THREADS, ThreadTeam

MAX_ENVS = 65_536


@dataclass(frozen=True)
class Origin:
    """The moment at which every episode of a fork starts."""

    state: bytes
    steps: int  # That the caller had taken.
    seat: int  # What it cannot see is drawn anew.


class Batch:
    """Many tables of one game, which one call of the driver steps together.

    Set `tasks` (and `actions`, or seeds by `request_reset`), then call `advance`. Results are in `slots`,
    one row a table and one column a followed seat. Nothing is checked here: see `check_actions`.

    Args:
        game: The game.
        config: The rules of every table, until `rules.schedule` gives others.
        count: The number of tables.
        seats: The seats that the caller follows. The house plays the rest.
        recording: Whether to keep the events of each call.
        levels: The seeds that episodes draw their map from. By default each has a map of its own.
        threads: How many threads share the tables in each call. They keep no events.
    """

    def __init__(
        self,
        game: Game,
        config: GameConfig,
        count: int,
        seats: Sequence[int],
        recording: bool = False,
        levels: Any = None,
        threads: int = 1,
    ) -> None:
        count = whole_number("The number of envs", count, 1, MAX_ENVS)
        self.game, self.recording, self.levels = game, recording, levels
        self.states: Any = np.zeros(count, layouts(game).state)
        self.requests = np.zeros(count, dtype_of(Request))
        self.slots = np.zeros((count, len(seats)), layouts(game).slot)
        self.requests["stream_seeds"] = self.requests["level"] = FROM_SEED
        threads = min(whole_number("threads", threads, 1, MAX_THREADS), count)
        self.team = ThreadTeam(threads) if threads > 1 else None
        self.shares = [
            slice(count * part // threads, count * (part + 1) // threads) for part in range(threads)
        ]
        self.origin: Origin | None = None
        self.slots["seat"] = [whole_number("The seat", seat, 0, config.seats - 1) for seat in seats]
        self._attach([config], None)

    def _attach(self, configs: list[GameConfig], coming: Any) -> None:
        requests = self.requests
        self.tasks, self.actions, self.steps = requests["task"], self.slots["action"], requests["steps"]
        self._seeds: Any
        self._seeds, self._stream_seeds, self._levels = (
            requests["seed"],
            requests["stream_seeds"],
            requests["level"],
        )
        self._next_seeds = self.states["episode"]["next_seed"]
        self.rules = RuleSets(self.game, configs, requests["rules"], coming)
        self.logs = np.zeros(1, dtype_of(Log))
        self._log = self.logs[0]
        self._log.recording = self.recording
        self._observation_size = self.slots.size * len(self.game.layout.names)
        self._mask_size = self.slots.size * len(self.game.actions)
        self.driver: Any = None
        self._load_driver()

    def _load_driver(self) -> None:
        self._check_edits_at = follow_edits()
        if (found := driver(self.game)) is not self.driver:
            no_tables = self.states[:0], self.requests[:0], self.slots[:0], self.setups, self.logs
            idle = *no_tables, np.empty(0, np.float32), np.empty(0, np.int8)
            if self.team:
                self._drive = partial(_drive_in_shares, self.team.sharing(found, *idle), self._share_arrays())
            else:
                self._drive = entry_point(found, *idle)
            self.driver = found

    def _share_arrays(self) -> list[tuple[Any, ...]]:
        """For each thread: its states, requests and slots, a log, and its places in the two outputs."""
        sizes = self._observation_size // len(self.states), self._mask_size // len(self.states)
        return [
            (
                (self.states[rows], self.requests[rows], self.slots[rows]),
                np.zeros(1, dtype_of(Log)),
                *(slice(rows.start * size, rows.stop * size) for size in sizes),
            )
            for rows in self.shares
        ]

    def __getstate__(self) -> dict[str, Any]:
        kept = {
            name: getattr(self, name)
            for name in ("game", "recording", "_level_set", "origin", "team", "shares")
        }
        arrays = (self.states.tobytes(), self.requests.tobytes(), self.slots.tobytes(), self.slots.shape)
        rules = self.rules
        return kept | {"saved": (_mark(self.game), arrays, rules.configs, rules.coming, rules.opened)}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        mark, (states, requests, slots, shape), configs, coming, opened = saved.pop("saved")
        vars(self).update(saved)
        if mark != _mark(self.game):
            raise UserError(f"This env was pickled under another version of {self.game.name}'s rules.")
        self.states = np.frombuffer(bytearray(states), layouts(self.game).state)
        self.requests = np.frombuffer(bytearray(requests), dtype_of(Request))
        self.slots = np.frombuffer(bytearray(slots), layouts(self.game).slot).reshape(shape)
        self._attach(configs, coming)
        self.rules.opened = opened
        for config, last in zip(configs, opened, strict=True):
            check_opening("This env was pickled", self.game, config, last)

    @property
    def setups(self) -> Any:
        """The configs in the form that kernels take."""
        return self.rules.setups

    @property
    def config(self) -> Any:
        """The config that all the tables share."""
        return self.config_at(slice(None))

    def config_at(self, rows: Any) -> Any:
        """The config of a table, or the one that several share."""
        configs = self.rules.configs
        if len(configs) == 1:
            return configs[0]
        places = np.unique(self.rules.now[rows])
        if len(places) != 1:
            raise UserError(
                "These envs have different configs. Ask for one env's, as in context.row(0).config."
            )
        return configs[places[0]]

    def setups_at(self, rows: np.ndarray) -> Any:
        """The setups of some tables, for `setup_of`."""
        return self.setups if len(self.setups) == 1 else self.setups[self.rules.now[rows]]

    @property
    def levels(self) -> Levels | None:
        """The seeds that episodes to come draw their map from, or `None` for maps of their own."""
        return self._level_set.levels if self._level_set else None

    @levels.setter
    def levels(self, levels: Any) -> None:
        checked = check_levels(levels)
        self._level_set = None if checked is None else LevelSet(checked)

    def map_seeds(self, rows: Any) -> Any:
        """The level of each episode in play at `rows`: the seed that its map came from."""
        return _first_given(self._levels[rows], self._stream_seeds[rows, MAP_STREAM], self._seeds[rows])

    def record(self, recording: bool) -> None:
        """Start or stop keeping the events of each call."""
        self.recording = self._log.recording = recording

    def rules_mark(self, row: int) -> int:
        """A checksum of the state's layout, and of the numbers that a table's config resolved to."""
        dtype, start = self.setups.dtype.fields["config"][:2]
        start += self.rules.now[row] * self.setups.itemsize
        return zlib.crc32(
            self.setups.view(np.uint8)[start : start + dtype.itemsize], layout_mark(self.game.state)
        )

    def pin(self, rows: Any, streams: Mapping[str, Any]) -> None:
        """Give these chance streams their own seed in every episode to come at `rows`, and free the rest."""
        self._stream_seeds[rows] = FROM_SEED
        for name, own in streams.items():
            self._stream_seeds[rows, STREAMS.index(name)] = own

    def request_reset(self, rows: Any, seeds: Any, streams: Mapping[str, Any] | None = None) -> None:
        """Have the next `advance` start new episodes at `rows`. `streams`, if given, goes to `pin`."""
        if monotonic() >= self._check_edits_at:
            self._load_driver()
        self.tasks[rows], self._seeds[rows] = RESET, seeds
        if self.origin:
            return self._return_to(self.origin, self._listed(rows))
        if streams is not None:
            self.pin(rows, streams)
        if self.rules.coming is not None:
            self.rules.begin(rows)
        self._levels[rows] = self.levels_for(rows, seeds)
        if self.game.opening:
            self._lay_openings(self.game.opening, self._listed(rows))

    def levels_for(self, rows: Any, seeds: Any) -> Any:
        """What the level set gives episodes with these seeds at `rows`. A pinned map comes first."""
        if self._level_set is None:
            return FROM_SEED
        return _first_given(self._stream_seeds[rows, MAP_STREAM], self._level_set.draw(seeds))

    def _listed(self, rows: Any) -> np.ndarray:
        return np.arange(len(self.states))[rows].reshape(-1)

    def _lay_openings(self, opening: Opening, rows: np.ndarray) -> None:
        """Write each table's opening as bytes, since NumPy is slow to copy a record field by field."""
        size, start = self.states.itemsize, offset_of(self.game.state, opening.field)
        stop = start + self.states.dtype[opening.field].itemsize
        table, rules = self.states.view(np.uint8).data, self.rules
        for row, map_seed in zip(rows.tolist(), self.map_seeds(rows).tolist(), strict=True):
            place = rules.now.item(row)
            made = opening.make(rules.configs[place], map_seed).tobytes()
            rules.opened[place] = map_seed, made
            table[row * size + start : row * size + stop] = made

    def _return_to(self, origin: Origin, rows: np.ndarray) -> None:
        """Put copies of the origin at `rows`, each resampled from its table's seed."""
        copies, seeds = np.tile(np.frombuffer(origin.state, np.uint8), (len(rows), 1)), self._seeds[rows]
        states = copies.reshape(-1).view(self.states.dtype)
        resampler(self.game)(states, np.full(len(rows), origin.seat), seeds, self.setups)
        states["episode"]["seed"], states["episode"]["next_seed"] = seeds, next_seed(seeds)
        self.states.view(np.uint8).reshape(len(self.states), -1)[rows] = copies
        self.tasks[rows], self.steps[rows] = RESUME, origin.steps
        self.requests["episodes"][rows] += 1

    def take_up(self, states: bytes, steps: Any, levels: Any) -> None:
        """Go on from saved tables, given the steps that their caller had taken and their levels."""
        self.states.view(np.uint8)[:] = np.frombuffer(states, np.uint8)
        self.steps[:], self._levels[:], self._seeds[:] = steps, levels, self.states["episode"]["seed"]

    def next_seeds(self, rows: Any) -> np.ndarray:
        """The seeds of the episodes that follow those at `rows`."""
        return self._next_seeds[rows]

    def advance(self) -> tuple[np.ndarray, np.ndarray]:
        """Carry out the tasks. Returns new flat arrays of observations and masks, slot after slot."""
        observations, masks = np.empty(self._observation_size, np.float32), np.empty(self._mask_size, np.int8)
        self._drive(self.states, self.requests, self.slots, self.rules.setups, self.logs, observations, masks)
        return observations, masks

    def advance_into(self, observations: np.ndarray, masks: np.ndarray) -> None:
        """Like `advance`, into arrays that it returned. Skipped tables keep what they showed."""
        self._drive(self.states, self.requests, self.slots, self.rules.setups, self.logs, observations, masks)

    def advance_row(self, row: int, observations: np.ndarray, masks: np.ndarray) -> None:
        """Like `advance_into` for one table, so that `events` are that table's alone."""
        one, count = slice(row, row + 1), len(self.states)
        shown = observations.reshape(count, -1)[row], masks.reshape(count, -1)[row]
        self._drive(self.states[one], self.requests[one], self.slots[one], self.setups, self.logs, *shown)

    def events(self) -> np.ndarray:
        """The events of the last call, if the batch is recording."""
        if self._log.count > LOG_CAPACITY:
            raise RuntimeError(f"{self._log.count} events in one step, and the log holds {LOG_CAPACITY}.")
        return self._log.events[: self._log.count].copy()

    def resampled(self, rows: np.ndarray, seats: np.ndarray, keys: np.ndarray) -> Any:
        """Copies of some states, with chance and all that `seats` cannot see drawn anew from `keys`."""
        copies = self.states[rows]
        need_reset(copies["episode"]["seats"].all())
        seats, keys = np.array(seats, np.int64), np.array(keys, np.int64)
        resampler(self.game)(copies, seats, keys, self.setups_at(rows))
        return copies

    def grids(self, rows: Any, seats: Any, shape: tuple[int, ...]) -> np.ndarray:
        """The boards at `rows` as `seats` may see them, each of `shape`, which every board must fit."""
        rows, seats = np.broadcast_arrays(rows, seats)
        grids = np.zeros((rows.size, *shape), np.uint8)
        places = (np.array(each, np.int64).reshape(-1) for each in (rows, seats))
        grid_filler(self.game)(self.states, self.requests, self.setups, *places, grids)
        return grids.reshape(*rows.shape, *shape)


def _drive_in_shares(run: Any, shares: list[tuple[Any, ...]], *arrays: Any) -> None:
    """Stands in for the driver, and has each thread call it for its own tables."""
    *_, setups, _, observations, masks = arrays
    run([(*own, setups, log, observations[seen], masks[legal]) for own, log, seen, legal in shares])


def check_opening(what: str, game: Game, config: GameConfig, opened: Opened) -> None:
    """Refuse a saved game whose opening the config no longer makes, as when a file was saved over."""
    if game.opening and opened and game.opening.make(config, opened[0]).tobytes() != opened[1]:
        raise UserError(
            f"{what} with another {game.opening.field}: a file that the config names has changed."
        )


def _first_given(seeds: Any, *otherwise: Any) -> Any:
    return np.where(seeds != FROM_SEED, seeds, _first_given(*otherwise)) if otherwise else seeds


def _mark(game: Game) -> tuple[int, ...]:
    return layout_mark(game.state), layout_mark(game.summary), layout_mark(Request), len(game.actions)


def check_actions(game: Game, actions: Any, shape: tuple[int, ...]) -> np.ndarray:
    """Compiled code does not check bounds, so every action from outside passes through here."""
    array, last = np.asarray(actions), len(game.actions) - 1
    if array.shape != shape:
        wanted = f"actions of shape {shape}" if shape else "one action"
        raise UserError(f"Expected {wanted}, not shape {array.shape}.")
    # argmin and argmax start several times as quickly as min, max or a comparison, and every step pays.
    if array.dtype.kind not in "iu" or (
        array.size and (array.item(array.argmin()) < 0 or array.item(array.argmax()) > last)
    ):
        raise UserError(
            f"An action in {game.name} is an integer from 0 to {last}, not {reprlib.repr(actions)}."
        )
    return array


def stream_seeds(options: Mapping[str, Any]) -> dict[str, int] | None:
    """The checked `streams` of a reset's options, such as `{"streams": {"map": 3}}`, if it has any."""
    if "streams" not in options:
        return None
    streams = options["streams"]
    if not isinstance(streams, Mapping):
        raise UserError('options["streams"] maps names of chance streams to seeds, as in {"map": 3}.')
    for name in streams:
        if name not in STREAMS:
            raise unknown("chance stream", name, STREAMS)
    return {name: check_seed(seed) for name, seed in streams.items()}
