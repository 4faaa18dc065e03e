"""A batch of tables that play one game, and the arrays through which the driver is told what to do."""

import reprlib
import zlib
from collections.abc import Mapping, Sequence
from time import monotonic
from typing import Any

import numpy as np

from ..adapters.options import need_reset
from ..chance import STREAMS, check_seed
from ..config.settings import GameConfig, pack
from ..errors import UserError, unknown, whole_number
from ..events import LOG_CAPACITY
from ..game import Game, Opening
from ..jit.compiling import follow_edits
from ..records import dtype_of, layout_mark, offset_of
from .driver import FROM_SEED, RESET, Request, driver, layouts, resampler

MAX_ENVS = 65_536
Opened = tuple[int, bytes] | None
"""The seed and the bytes of the last opening that was laid, in a game that has one."""


class Batch:
    """`count` tables. `seats` are the ones that the caller follows; the house plays the rest.

    Set `tasks` (and `actions`, or seeds by `request_reset`), then call `advance`. Results are in `slots`,
    one row a table and one column a followed seat. Nothing is checked here: see `check_actions`.
    """

    def __init__(
        self, game: Game, config: GameConfig, count: int, seats: Sequence[int], recording: bool = False
    ) -> None:
        count = whole_number("The number of envs", count, 1, MAX_ENVS)
        self.game, self.config, self.recording = game, config, recording
        self.states: Any = np.zeros(count, layouts(game).state)
        self.requests = np.zeros(count, dtype_of(Request))
        self.slots = np.zeros((count, len(seats)), layouts(game).slot)
        self.requests["stream_seeds"] = FROM_SEED
        self.opened: Opened = None
        self.slots["seat"] = [whole_number("The seat", seat, 0, config.seats - 1) for seat in seats]
        self._attach()

    def _attach(self) -> None:
        self.tasks, self.actions = self.requests["task"], self.slots["action"]
        self._seeds, self._stream_seeds = self.requests["seed"], self.requests["stream_seeds"]
        self._next_seeds = self.states["episode"]["next_seed"]
        self.setups = make_setup(self.game, self.config)
        self._log = self.setups[0].log
        self._log.recording = self.recording
        self._load_driver()
        self._observation_size = self.slots.size * len(self.game.layout.names)
        self._mask_size = self.slots.size * len(self.game.actions)

    def _load_driver(self) -> None:
        self._check_edits_at = follow_edits()
        self._drive = driver(self.game)

    def __getstate__(self) -> tuple[Any, ...]:
        arrays = (self.states.tobytes(), self.requests.tobytes(), self.slots.tobytes())
        return self.game, self.config, self.slots.shape, self.recording, arrays, self.opened, _mark(self.game)

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        self.game, self.config, shape, self.recording, (states, requests, slots), self.opened, mark = saved
        if mark != _mark(self.game):
            raise UserError(f"This env was pickled under another version of {self.game.name}'s rules.")
        self.check_opening("This env was pickled", self.opened)
        self.states = np.frombuffer(bytearray(states), layouts(self.game).state)
        self.requests = np.frombuffer(bytearray(requests), dtype_of(Request))
        self.slots = np.frombuffer(bytearray(slots), layouts(self.game).slot).reshape(shape)
        self._attach()

    def record(self, recording: bool) -> None:
        self.recording = self._log.recording = recording

    def rules_mark(self) -> int:
        """A checksum of the state's layout, and of the numbers that the config resolved to."""
        dtype, start = self.setups.dtype.fields["config"][:2]
        return zlib.crc32(
            self.setups.view(np.uint8)[start : start + dtype.itemsize], layout_mark(self.game.state)
        )

    def check_opening(self, what: str, opened: Opened) -> None:
        """Refuse a saved game whose opening the config no longer makes, as when a file was saved over."""
        opening = self.game.opening
        if opening and opened and opening.make(self.config, opened[0]).tobytes() != opened[1]:
            raise UserError(f"{what} with another {opening.field}: a file that the config names has changed.")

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
        if streams is not None:
            self.pin(rows, streams)
        if self.game.opening:
            self._lay_openings(self.game.opening, np.arange(len(self.states))[rows].reshape(-1))

    def _lay_openings(self, opening: Opening, rows: np.ndarray) -> None:
        """As bytes, since NumPy is slow to copy a record field by field."""
        size, start = self.states.itemsize, offset_of(self.game.state, opening.field)
        stop = start + self.states.dtype[opening.field].itemsize
        table, seeds = self.states.view(np.uint8).data, self._seeds[rows].tolist()
        own_seeds = self._stream_seeds[rows, STREAMS.index("map")].tolist()
        for row, seed, own in zip(rows.tolist(), seeds, own_seeds, strict=True):
            map_seed = seed if own == FROM_SEED else own
            made = opening.make(self.config, map_seed).tobytes()
            self.opened = map_seed, made
            table[row * size + start : row * size + stop] = made

    def next_seeds(self, rows: Any) -> np.ndarray:
        return self._next_seeds[rows]

    def advance(self) -> tuple[np.ndarray, np.ndarray]:
        """Carry out the tasks. Returns new flat arrays of observations and masks, slot after slot."""
        observations, masks = np.empty(self._observation_size, np.float32), np.empty(self._mask_size, np.int8)
        self._drive(self.states, self.requests, self.slots, self.setups, observations, masks)
        return observations, masks

    def advance_into(self, observations: np.ndarray, masks: np.ndarray) -> None:
        """Like `advance`, into arrays that it returned. Skipped tables keep what they showed."""
        self._drive(self.states, self.requests, self.slots, self.setups, observations, masks)

    def advance_row(self, row: int, observations: np.ndarray, masks: np.ndarray) -> None:
        """Like `advance_into` for one table, so that `events` are that table's alone."""
        one, count = slice(row, row + 1), len(self.states)
        shown = observations.reshape(count, -1)[row], masks.reshape(count, -1)[row]
        self._drive(self.states[one], self.requests[one], self.slots[one], self.setups, *shown)

    def events(self) -> np.ndarray:
        """The events of the last call, if the batch is recording."""
        if self._log.count > LOG_CAPACITY:
            raise RuntimeError(f"{self._log.count} events in one step, and the log holds {LOG_CAPACITY}.")
        return self._log.events[: self._log.count].copy()

    def resampled(self, rows: np.ndarray, seats: np.ndarray, keys: np.ndarray) -> Any:
        """Copies of some states, with chance and all that `seats` cannot see drawn anew from `keys`."""
        copies = self.states[rows]
        need_reset(copies["episode"]["seats"].all())
        resampler(self.game)(copies, np.array(seats, np.int64), np.array(keys, np.int64), self.setups)
        return copies


def _mark(game: Game) -> tuple[int, ...]:
    return layout_mark(game.state), layout_mark(game.summary), len(game.actions)


def make_setup(game: Game, config: GameConfig) -> Any:
    """A config in the form that kernels take."""
    setups = np.zeros(1, layouts(game).setup)
    pack(config, setups[0].config)
    setups["any_banned"] = bool(config.banned)
    for name in config.banned:
        setups[0].banned[list(config.banned_seats) or slice(None), game.action_names.index(name)] = True
    return setups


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
