"""The Agent protocol, and the context that an agent is given with its observations."""

from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np

from .chance import mix
from .engine.batch import Batch
from .engine.buffers import tick_key
from .errors import UserError, whole_number
from .game import Game
from .grids import check_fit


@dataclass(frozen=True)
class Context:
    """Where each row of a batch of observations comes from. It holds until the next step."""

    _batch: Batch
    _rows: np.ndarray
    _column: Any  # Of the batch's slots: one for all rows, or an array with one for each.

    @property
    def keys(self) -> np.ndarray:
        """Each row's key for an agent's own chance, hashed from episode seed, seat and step."""
        return self._batch.slots["key"][self._rows, self._column]

    @property
    def seats(self) -> np.ndarray:
        """Each row's seat."""
        return self._batch.slots["seat"][self._rows, self._column]

    @property
    def tables(self) -> np.ndarray:
        """Each row's place among the runner's tables."""
        return self._rows

    @property
    def tick_keys(self) -> np.ndarray:
        """Like `keys`, but a seat's stays the same until the game's clock moves."""
        states = self._batch.states
        keys, clocks = states["chance"]["agents"]["key"], states["episode"]["clock"]
        return tick_key(keys[self._rows], clocks[self._rows], self.seats)

    @property
    def steps(self) -> np.ndarray:
        """How many steps each row's game has taken, counting those of every seat."""
        return self._batch.states["episode"]["steps"][self._rows]

    @property
    def episodes(self) -> np.ndarray:
        """How many episodes each row's table has begun."""
        return self._batch.requests["episodes"][self._rows]

    @property
    def deciding(self) -> np.ndarray:
        """Whether each row's seat has a decision. One that waits, or whose episode is over, can only idle."""
        return self._batch.slots["deciding"][self._rows, self._column]

    @property
    def masks(self) -> np.ndarray:
        """What the rules and the config's bans allow in each row."""
        return self._batch.slots["mask"][self._rows, self._column]

    @property
    def game(self) -> Game:
        """The game that is being played."""
        return self._batch.game

    @property
    def config(self) -> Any:
        """The rules that the rows are played under. Where they differ, ask each part of `by_config`."""
        return self._batch.config_at(self._rows)

    def by_config(self) -> list[np.ndarray]:
        """The rows in groups that share a config, each for `part`."""
        places = self._batch.rules.now[self._rows]
        return [np.flatnonzero(places == place) for place in np.unique(places)]

    def grids(self, shape: tuple[int, ...]) -> np.ndarray:
        """Each row's board as its seat may see it, in the `shape` of a raw observation's `grid`."""
        for place in np.unique(self._batch.rules.now[self._rows]):
            check_fit(self.game, self._batch.rules.configs[place], shape[1:])
        return self._batch.grids(self._rows, self.seats, shape)

    @property
    def setups(self) -> Any:
        """The rules in the form that compiled bots take: one record for all rows, or one for each."""
        return self._batch.setups_at(self._rows)

    def states(self, draw: int = 0) -> Any:
        """Copies of the rows' states for a planner, with chance and all that the seat cannot see drawn anew.

        Args:
            draw: Each number gives another draw, and the same number the same one.

        Returns:
            An array of the game's state records, one for each row.
        """
        keys = np.array([mix(key, draw) for key in self.keys])
        return self._batch.resampled(self._rows, self.seats, keys)

    def part(self, rows: Any) -> "Context":
        """The context of some of the rows, given as a list or an array."""
        columns = self._column[rows] if isinstance(self._column, np.ndarray) else self._column
        return Context(self._batch, self._rows[rows], columns)

    def row(self, index: int) -> "Context":
        """The context of the row at `index`, for an agent that takes one observation at a time."""
        return self.part([index])


@runtime_checkable
class Agent(Protocol):
    """Whatever chooses actions. One that keeps memory also has `reset()`, which begins an episode."""

    def act(self, obs: np.ndarray, mask: np.ndarray, context: Context | None = None) -> Any:
        """Choose an action.

        Args:
            obs: One observation, or a batch with one in each row.
            mask: Which actions are legal, for each observation.
            context: Where the observations come from. An agent that has no use for it may leave it out.

        Returns:
            An action's number for one observation, and an array of them for a batch.
        """
        ...


def by_seat(opponents: Any, seat: int, seats: int) -> dict[int, Any]:
    """Who plays each seat other than `seat`, from one for all or a list. `None` is the house."""
    whole_number("The seat", seat, 0, seats - 1)
    others = [other for other in range(seats) if other != seat]
    players = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
    if not others and any(player is not None for player in players):
        raise UserError("There is one seat, so there is no room for opponents. Raise `seats` in the config.")
    if len(players) <= 1:
        players = (players or [None]) * len(others)
    if len(players) != len(others):
        raise UserError(f"{seats} seats take {len(others)} opponents, or one for all, not {len(players)}.")
    return dict(zip(others, players, strict=True))
