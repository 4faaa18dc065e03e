"""The Agent protocol, and how runners ask agents for actions."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np

from .batch import Batch, check_actions
from .chance import mix
from .episode import MAX_SEATS
from .errors import UserError, whole_number


@dataclass(frozen=True)
class Context:
    """Where each row of a batch of observations comes from. It holds until the next step."""

    _batch: Batch
    _rows: np.ndarray
    _column: int

    @property
    def keys(self) -> np.ndarray:
        """Each row's key for an agent's own chance, hashed from episode seed, seat and step."""
        return self._batch.slots["key"][self._rows, self._column]

    @property
    def seats(self) -> np.ndarray:
        return self._batch.slots["seat"][self._rows, self._column]

    @property
    def tables(self) -> np.ndarray:
        """Each row's place among the runner's tables."""
        return self._rows

    @property
    def tick_keys(self) -> np.ndarray:
        """Like `keys`, but a seat's stays the same until the game's clock moves."""
        states = self._batch.states
        ticks = states["episode"]["clock"][self._rows].astype(np.int64) * MAX_SEATS + self.seats
        return states["chance"]["agents"]["key"][self._rows] ^ ticks

    @property
    def steps(self) -> np.ndarray:
        return self._batch.states["episode"]["steps"][self._rows]

    @property
    def config(self) -> Any:
        return self._batch.config

    def states(self, draw: int = 0) -> Any:
        """For planners: a copy of each row's state, with hidden parts and chance redrawn for each `draw`."""
        keys = np.array([mix(key, draw) for key in self.keys])
        return self._batch.resampled(self._rows, self.seats, keys)

    def part(self, rows: Any) -> "Context":
        """The context of some of the rows, given as a list or an array."""
        return Context(self._batch, self._rows[rows], self._column)

    def row(self, index: int) -> "Context":
        return self.part([index])


@runtime_checkable
class Agent(Protocol):
    def act(self, obs: np.ndarray, mask: np.ndarray, context: Context | None = None) -> Any:
        """One observation gives an int, and a batch gives an array."""
        ...


class Wrapped:
    """Makes an agent of a function `(obs, mask)` or `(obs, mask, context)`."""

    batched = True

    def __init__(self, choose: Callable[..., Any], takes_batches: bool) -> None:
        self.choose, self._takes_batches, self._takes_context = choose, takes_batches, _takes_context(choose)

    def act(self, obs: np.ndarray, mask: np.ndarray, context: Context | None = None) -> Any:
        if self._takes_batches or np.ndim(obs) == 1:
            return self.choose(obs, mask, context=context) if self._takes_context else self.choose(obs, mask)
        return np.array([self.act(obs[i], mask[i], context and context.row(i)) for i in range(len(obs))])


def as_agent(player: Any) -> Agent:
    """A user's object or function as an agent. It is given whole batches only if it has `batched = True`."""
    choose, batched = getattr(player, "act", player), getattr(player, "batched", False)
    if isinstance(player, type) or not callable(choose):
        raise UserError(f"{player!r} is not an agent: it has no act(obs, mask). Names go through load_agent.")
    if batched and choose is not player and _takes_context(choose):
        return player
    return Wrapped(choose, batched)


def _takes_context(choose: Callable[..., Any]) -> bool:
    return "context" in inspect.signature(choose).parameters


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


def ask_agents(
    batch: Batch,
    agents: Sequence[Agent | None],
    rows: np.ndarray,
    observations: np.ndarray,
    masks: np.ndarray,
) -> None:
    """Fill in the actions of the agents, one to a column of slots, that have a decision at `rows`."""
    observations, masks = observations.reshape(*batch.slots.shape, -1), masks.reshape(*batch.slots.shape, -1)
    for column, agent in enumerate(agents):
        asked = rows[batch.slots["deciding"][rows, column]]
        if agent is not None and len(asked):
            actions = agent.act(
                observations[asked, column], masks[asked, column], Context(batch, asked, column)
            )
            batch.actions[asked, column] = check_actions(batch.game, actions, asked.shape)
