"""The tables behind an env: the caller's seat or seats at each, with opponents in the others."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..agent import Context
from ..config.settings import GameConfig
from ..engine.batch import MAX_ENVS, Batch, Origin
from ..engine.driver import FOLLOW, LOOK, RESET, SKIP, STEP
from ..errors import UserError, true_or_false, whole_number
from ..game import ConfigLike, Game
from ..seated import Seated, ask_agents, seat_opponents
from .event_log import EventLog
from .infos import reward_split, standing_info
from .opposition import CompiledOpposition
from .presentation import Presentation

ConfigsLike = ConfigLike | Sequence[ConfigLike]
"""One config for all envs, or a list with one for each."""
Players = list[Seated | None]
"""Who plays each column of a batch's slots. The caller's are `None`."""


def illegal_error(game: Game, action: int, mask: np.ndarray) -> UserError:
    """What a strict env raises for an illegal action."""
    legal = ", ".join(game.action_names[index] for index in np.flatnonzero(mask))
    return UserError(f"{game.action_names[action]} is illegal now. Legal actions: {legal}.")


class Learner:
    """A batch of tables as every adapter uses it. Each call plays on until the caller has a decision.

    Args:
        game: The game.
        config: The rules, for all tables or for each.
        count: The number of tables.
        seat: The caller's seat.
        opponents: The agents of the other seats, as the envs take them.
        record: Whether to keep every table's events.
        every_seat: Whether the caller plays all the seats, and not only `seat`.
        levels: The seeds that episodes draw their map from.
        presentation: The form of the observations. The default is flat.
        threads: How many threads share each step.

    Attributes:
        shape: The leading dimensions of the caller's arrays: tables, and with `every_seat` seats.
    """

    def __init__(
        self,
        game: Game,
        config: ConfigsLike,
        count: int,
        seat: int = 0,
        opponents: Any = None,
        record: bool = False,
        *,
        every_seat: bool = False,
        levels: Any = None,
        presentation: Presentation | None = None,
        threads: int = 1,
    ) -> None:
        if true_or_false("record", record) and threads != 1:
            raise UserError("record=True steps the envs one by one, so it cannot go with threads.")
        self._threads = threads
        self.game, self.seat, self.opponents, self.every_seat = game, seat, opponents, every_seat
        self.count = whole_number("The number of envs", count, 1, MAX_ENVS)
        self.presentation = presentation or Presentation(game)
        self._open(self._configure(config), record, levels)
        # Each table's events, while the batch is recording. A table alone may start to for its render mode.
        self.logs = [EventLog(record) for _ in range(count if record else 1)]

    def _configure(self, config: ConfigsLike) -> list[GameConfig]:
        """The checked configs: one for all tables, or one for each."""
        each = list(config) if isinstance(config, list | tuple) else None
        if each is not None and len(each) != self.count:
            raise UserError(
                f"config is a list of {len(each)}, and there are {self.count} envs. "
                "Give one config, or one for each."
            )
        given: dict[int, Any] = {id(one): one for one in each or [config]}
        made = {key: self.game.configure(one, seat=self.seat) for key, one in given.items()}
        for rules in made.values():
            whole_number("The seat", self.seat, 0, rules.seats - 1)
            self.presentation.check(rules)
        return [made[id(one)] for one in each or [config]]

    def _open(self, configs: list[GameConfig], recording: bool, levels: Any) -> None:
        first: Any = configs[0]
        others = seat_opponents(self.game, first, self.opponents, self.seat)
        own = list(range(first.seats)) if self.every_seat else [self.seat]
        if (self.every_seat or self.opponents is not None) and any(
            one.seats != first.seats for one in configs
        ):
            raise UserError(
                "These configs differ in seats, which only an env with one seat and no opponents allows."
            )
        batch = Batch(self.game, first, self.count, [*own, *others], recording, levels, self._threads)
        batch.slots["watched"][:, : len(own)] = True
        if len(configs) > 1:
            batch.rules.schedule(slice(None), configs)
            batch.rules.begin(slice(None))
        self.batch, self.has_opponents, self._seats = batch, bool(others), first.seats
        self.shape: tuple[int, ...] = (self.count, len(own)) if self.every_seat else (self.count,)
        self._players: dict[Any, Players] = {first: [None, *others.values()]}
        self._follow_rules()
        self._shown = batch.advance()  # Every task is SKIP, so this only allocates.

    def _follow_rules(self) -> None:
        """Seat the opponents under each config. They are loaded anew only if one was made from its config."""
        self._configs, known = self.batch.rules.configs, self._players
        shared = next(iter(known.values()))
        anew = any(player and player.made_for_config for player in shared)
        given, self._players = self.opponents if anew else self.by_seat(shared), {}
        for config in self._configs if self.has_opponents else self._configs[:1]:
            # Seating also warns of a policy that was trained under other rules.
            players = known.get(config) or [
                None,
                *seat_opponents(self.game, config, given, self.seat).values(),
            ]
            self._players[config] = players if anew else shared
        self._tables_of = list(self._players.values()) if anew else [shared]
        self._compiled = not anew and all(player and player.program(self.game) for player in shared[1:])
        self._opposition: CompiledOpposition | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_opposition": None}

    def by_seat(self, players: Players) -> list[Seated | None] | None:
        """The opponents among `players` as a list for `opponents=`, with `None` for the house."""
        if not self.has_opponents:
            return None
        seated = dict(zip(self.batch.slots["seat"][0].tolist(), players, strict=True))
        return [seated.get(seat) for seat in range(self._seats) if seat != self.seat]

    def log(self, row: int) -> EventLog:
        """One table's events. It is empty where they are not kept."""
        return self.logs[row] if row < len(self.logs) else EventLog(False)

    def change_rules(self, config: ConfigsLike, rows: Any = None, resetting: bool = True) -> None:
        """Have the tables at `rows`, or all, play under `config` from their next episode on.

        A list has a config for every table. `resetting` promises that a reset of them follows at once.
        """
        self.refuse_in_a_fork("config")
        configs, old = self._configure(config), self.batch
        rows = np.arange(self.count) if rows is None else rows
        configs = [configs[row] for row in rows] if len(configs) > 1 else configs
        other = next((one.seats for one in configs if one.seats != self._seats), None)
        if other is None or not (self.every_seat or self.opponents is not None):
            return old.rules.schedule(rows, configs) if configs else None
        if self.every_seat:
            raise UserError(
                f"This config has seats = {other}, and the env's {self._seats} are fixed. Make a new env."
            )
        if not resetting or len(rows) < self.count:
            raise UserError(
                "With opponents, a config with another number of seats needs a reset of every env."
            )
        self._open(configs, old.recording, old.levels)
        self.batch.requests["stream_seeds"] = old.requests["stream_seeds"]

    def start_from(self, origin: Origin, level: int) -> None:
        """Become a fork: every episode starts from `origin`."""
        self.batch.origin, self.batch.requests["level"] = origin, level

    def refuse_in_a_fork(self, option: str) -> None:
        """Raise if this is a fork, in which `option` could have no effect."""
        if self.batch.origin:
            raise UserError(
                f"A fork always starts from the moment at which it was made, so it takes no {option}."
            )

    @property
    def first_step(self) -> int:
        """The count of steps at which an episode starts."""
        return self.batch.origin.steps if self.batch.origin else 0

    @property
    def slots(self) -> Any:
        """The caller's slots, in `shape`."""
        return self.batch.slots if self.every_seat else self.batch.slots[:, 0]

    def players(self, row: int = 0) -> Players:
        """Who plays each column at one table."""
        if self._configs is not self.batch.rules.configs:
            self._follow_rules()
        return self._tables_of[self.batch.rules.now[row] if len(self._tables_of) > 1 else 0]

    def advance(self) -> tuple[np.ndarray, np.ndarray]:
        """Carry out the batch's tasks, and return new arrays of the caller's flat observations and masks."""
        batch = self.batch
        if not (self.has_opponents or batch.recording):
            observations, masks = batch.advance()
            return observations.reshape(*self.shape, -1), masks.reshape(*self.shape, -1)
        players: Any = self.players()
        if self._compiled and not batch.recording:
            if not (self._opposition and self._opposition.fits(batch)):
                self._opposition = CompiledOpposition(batch, players[1:], self._shown)
            self._opposition.play()
        else:
            self._play_in_rounds()
        columns = slice(None) if self.every_seat else 0
        observations, masks = (
            shown.reshape(*batch.slots.shape, -1)[:, columns].copy() for shown in self._shown
        )
        return observations, masks

    def reset(
        self, rows: Any, seeds: Any, streams: Mapping[str, int] | None = None
    ) -> tuple[np.ndarray, ...]:
        """Start new episodes at `rows`, and return every table's observations and masks."""
        self.batch.tasks[:] = LOOK
        self.batch.request_reset(rows, seeds, streams)
        return self.advance()

    def restart(self, rows: np.ndarray, observations: np.ndarray, masks: np.ndarray) -> None:
        """Start the next episodes at `rows`, and write their first observations and masks in place."""
        self.batch.tasks[:] = SKIP
        self.batch.request_reset(rows, self.batch.next_seeds(rows))
        if self.has_opponents or self.batch.recording:
            observations[rows], masks[rows] = (shown[rows] for shown in self.advance())
        else:
            self.batch.advance_into(observations.reshape(-1), masks.reshape(-1))

    def show(self, observations: np.ndarray, masks: np.ndarray, rows: Any = slice(None)) -> Any:
        """What `advance` returned for the tables at `rows`, in the form that the user asked for."""
        if self.presentation.plain:
            return observations
        tables = np.arange(self.count).reshape(self.shape[:1] + (1,) * self.every_seat)[rows]
        seats = self.slots["seat"][rows]
        return self.presentation.show(
            observations, masks, lambda shape: self.batch.grids(tables, seats, shape)
        )

    def table_info(self, constant: bool) -> dict[str, np.ndarray]:
        """What every info says of each table: `level` under a level set, and its `seed` if `constant`."""
        info = {"seed": self.batch.requests["seed"].copy()} if constant else {}
        return info if self.batch.levels is None else info | {"level": self.batch.map_seeds(slice(None))}

    def constant_info(self, reward_parts: bool) -> dict[str, Any]:
        """Every key that any info has about each seat, but for the mask, as things stand."""
        slots = self.slots
        info: dict[str, Any] = {"illegal_action": slots["illegal"].copy()} | standing_info(self.game, slots)
        if reward_parts:
            stepped = self.batch.steps != self.first_step  # Opponents may have moved first.
            info["reward_parts"] = {key: (part.T * stepped).T for key, part in reward_split(slots).items()}
        return info

    def check_legal(self, rows: np.ndarray, actions: np.ndarray) -> None:
        """Raise for the first seat at `rows` that has a decision and an illegal action."""
        slots = self.slots[rows]
        allowed = np.take_along_axis(slots["mask"], actions[rows][..., None], -1)[..., 0]
        for first, *seat in np.argwhere(slots["deciding"] & (allowed == 0)):
            place = (rows[first], *seat)
            error = illegal_error(self.game, int(actions[place]), self.slots["mask"][place])
            raise UserError(f"Env {', seat '.join(map(str, place))}: {error}")

    def context(self, column: int | None = 0) -> Context:
        """The context of one of the caller's seats at every table, or with `None` of each seat in turn."""
        if column is None and self.every_seat:
            return Context(self.batch, *np.indices(self.shape).reshape(2, -1))
        return Context(self.batch, np.arange(self.count), column or 0)

    def _play_in_rounds(self) -> None:
        """Ask the opponents from Python, and step the tables, until the caller has a decision at each."""
        batch, own = self.batch, self.batch.slots[:, 0]
        rows = np.flatnonzero(batch.tasks == STEP)
        while True:
            self._ask_opponents(rows)
            self._play()
            if not self.has_opponents or not len(
                rows := np.flatnonzero(~own["deciding"] & (own["ending"] == 0))
            ):
                return
            batch.tasks[:] = SKIP
            batch.tasks[rows] = FOLLOW

    def _ask_opponents(self, rows: np.ndarray) -> None:
        if not self.has_opponents:
            return
        players = self.players()
        if len(self._tables_of) == 1:
            return ask_agents(self.batch, players, rows, *self._shown)
        places = self.batch.rules.now[rows]
        for place in np.unique(places):
            ask_agents(self.batch, self._tables_of[place], rows[places == place], *self._shown)

    def _play(self) -> None:
        batch = self.batch
        if not batch.recording:
            return batch.advance_into(*self._shown)
        for row in np.flatnonzero(batch.tasks != SKIP).tolist():
            if batch.tasks[row] == RESET:
                self.logs[row].clear()
            batch.advance_row(row, *self._shown)
            self.logs[row].add(batch.events(), self.game, batch.states[row], batch.config_at(row))
