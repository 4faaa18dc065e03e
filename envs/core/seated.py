"""An agent in a seat: how runners ask it, keep its memory apart for each episode, and report its faults."""

import copy
import inspect
import os
import traceback
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .adapters.presentation import FORMS, Presentation, part_of
from .agent import Agent, Context, by_seat
from .config.settings import GameConfig
from .engine.batch import Batch, check_actions
from .engine.buffers import Program
from .errors import UserError, place_of, unknown
from .game import Game
from .registry import import_attribute

_LONGEST_CAUSE = 400  # Characters.
_opponent_loader: str


class AgentError(UserError):
    """An agent raised, exited or chose something that is no action. The message has its name and the seed."""


class IllegalActions(UserWarning):
    """An opponent chooses illegal actions, so it is not playing as it means to."""


@dataclass
class _Memory:
    """The copy of an agent that plays one episode."""

    player: Any
    episode: int
    step: int


class Seated:
    """A user's object or function as an agent that takes one observation or a batch.

    The player itself is given whole batches only if it has `batched = True`. If it has `reset()` it keeps
    memory, so each episode and seat gets a copy of its own, which is reset first. It is shown flat
    observations, unless it asks for others by the attributes `observation`, `mask_in_observation` and
    `grid_size`, which mean what an env's options do.
    """

    batched = True
    player: Any
    name: str

    def __init__(self, player: Any, name: str | None = None, warns: bool = False) -> None:
        self.made_for_config = False  # Whether it was built from one config, and cannot play under another.
        if isinstance(player, Seated):
            player, name, self.made_for_config = player.player, name or player.name, player.made_for_config
        choose = getattr(player, "act", player)
        if isinstance(player, type) or not callable(choose):
            raise UserError(f"{player!r} is not an agent: it has no act(obs, mask).")
        self.player, self.name, self._warns = player, name or label(player), warns
        self.remembers = callable(getattr(_owner(player), "reset", None))
        self.slow = getattr(player, "slow", False)
        self._form = _form_of(_owner(player))
        self._takes_batches = getattr(player, "batched", False)
        self._takes_context = "context" in inspect.signature(choose).parameters
        self._memories: dict[tuple[Batch | None, int, int], _Memory] = {}  # By batch, table and seat.
        self._own: Any = None  # The copy that plays where there is no context.

    def reset(self) -> None:
        """Forget every episode. A loop that passes no context calls this before each."""
        self._memories, self._own = {}, None

    @property
    def probabilities(self) -> Any:
        """The player's function of that name, if it has one that needs no memory and no context."""
        return None if self.remembers or self._form else getattr(self.player, "probabilities", None)

    def act(self, obs: Any, mask: np.ndarray, context: Context | None = None) -> Any:
        """Choose an action for one observation, or an array of them for a batch."""
        obs = self._shown(obs, mask, context)
        if self._takes_batches and not self.remembers:
            return self._call(self.player, obs, mask, context)
        if np.ndim(mask) == 1:
            return self._call(self._copy_for(context) if self.remembers else self.player, obs, mask, context)
        if self.remembers and context is None and len(mask) > 1:
            raise UserError(f"{self.name} has a memory for each env, so a batch needs the env's context().")
        return np.array(
            [self._act_at(row, obs, mask, context and context.row(row)) for row in range(len(mask))]
        )

    def ask(self, obs: np.ndarray, mask: np.ndarray, context: Context) -> np.ndarray:
        """Choose actions for a batch, and check them. Whatever goes wrong is raised as an `AgentError`."""
        if self._takes_batches and not self.remembers:
            try:
                actions = check_actions(context.game, self.act(obs, mask, context), mask.shape[:1])
            except (Exception, SystemExit) as error:
                if len(obs) > 1 and not isinstance(error, AgentError):
                    self._ask_each(obs, mask, context)  # To find the seed.
                raise self.failure(error, context) from error
        else:
            actions = self._ask_each(obs, mask, context)
        if self._warns and not (legal := mask[np.arange(len(mask)), actions]).all():
            first = context.row(int(legal.argmin()))
            self.warn_of_illegal(_seed_of(first), first.steps[0], first.seats[0])
        return actions

    def program(self, game: Game) -> Program | None:
        """The player as compiled code calls it, if it is one of our compiled agents."""
        is_compiled = getattr(self.player, "has_program", False) is True and not self.remembers
        return self.player.program(game) if is_compiled else None

    def warn_of_illegal(self, seed: int, step: int, seat: int) -> None:
        """Warn of an illegal action, if this agent warns and has not yet."""
        if self._warns:
            self._warns, where = False, f"on seed {seed}, at step {step} in seat {seat}"
            message = f"{self.name} chose an illegal action {where}. Each one plays a fallback."
            warnings.warn(message, IllegalActions, stacklevel=1)

    def failure(self, error: BaseException, context: Context) -> AgentError:
        """The error that tells a user of this agent's fault."""
        if isinstance(error, AgentError):
            return error
        return AgentError(f"{self.name} failed {_where(context)}: {cause_of(error)}")

    def _shown(self, obs: Any, mask: np.ndarray, context: Context | None) -> Any:
        """Flat observations in the form that the player asks for. Others are passed on as they are."""
        if isinstance(obs, Mapping):
            return dict(obs)
        if not self._form:
            return obs
        if context is None:
            raise UserError(f"{self.name} asks for Dict observations. Give it those, or the env's context().")
        rows = 0 if np.ndim(mask) == 1 else slice(None)
        presentation = Presentation(context.game, *self._form)
        return presentation.show(obs, np.asarray(mask, np.int8), lambda shape: context.grids(shape)[rows])

    def _ask_each(self, obs: Any, mask: np.ndarray, context: Context) -> np.ndarray:
        actions, count = np.empty(len(mask), np.int64), mask.shape[1]
        obs = self._shown(obs, mask, context)
        for row in range(len(mask)):
            own = context.row(row) if self._takes_context or self.remembers else None
            try:
                action = self._act_at(row, obs, mask, own)
                plain = type(action) is int and 0 <= action < count
                actions[row] = action if plain else check_actions(context.game, action, ())
            except (Exception, SystemExit) as error:
                raise self.failure(error, context.row(row)) from error
        return actions

    def _act_at(self, row: int, obs: Any, mask: np.ndarray, context: Context | None) -> Any:
        player = self._copy_for(context) if self.remembers else self.player
        if not self._takes_batches:
            return self._call(player, part_of(obs, row), mask[row], context)
        actions = self._call(player, part_of(obs, slice(row, row + 1)), mask[row : row + 1], context)
        if np.shape(actions) != (1,):
            raise UserError(f"Expected actions of shape (1,), not shape {np.shape(actions)}.")
        return actions[0]

    def _call(self, player: Any, obs: Any, mask: np.ndarray, context: Context | None) -> Any:
        choose = getattr(player, "act", player)
        return choose(obs, mask, context=context) if self._takes_context else choose(obs, mask)

    def _copy_for(self, context: Context | None) -> Any:
        if context is None:
            self._own = self._fresh() if self._own is None else self._own
            return self._own
        table, seat = int(context.tables[0]), int(context.seats[0])
        episode, step, place = int(context.episodes[0]), int(context.steps[0]), (context._batch, table, seat)
        memory, recalled = self._memories.get(place), self._memories.pop((None, table, seat), None)
        if recalled and recalled.step < step:  # Otherwise a reset came after the restore.
            memory, recalled.episode = recalled, episode
        if memory is None or memory.episode != episode:
            memory = _Memory(self._fresh(), episode, step)
        self._memories[place], memory.step = memory, step
        return memory.player

    def _fresh(self) -> Any:
        player = copy.deepcopy(self.player)
        _owner(player).reset()
        return player


def _owner(player: Any) -> Any:
    """The object of a method, such as `bot.act`."""
    return player.__self__ if inspect.ismethod(player) else player


def _form_of(player: Any) -> tuple[str, bool, Any] | None:
    """The arguments of the `Presentation` that a player asks for, or `None` for flat observations."""
    declared, form = getattr(type(player), "observation", None), getattr(player, "observation", None)
    if isinstance(declared, str) and declared not in FORMS:
        raise unknown("observation", declared, FORMS)
    raw = isinstance(form, str) and form == "raw"  # An agent may keep its last observation under this name.
    with_mask = getattr(player, "mask_in_observation", False) is True
    if raw:
        return "raw", with_mask, getattr(player, "grid_size", None)
    return ("flat", True, None) if with_mask else None


def _seed_of(context: Context) -> int:
    return context._batch.states["episode"]["seed"][context.tables[0]]


def _where(context: Context) -> str:
    among = f"in a batch of {len(context.tables)} episodes, the first " if len(context.tables) > 1 else ""
    return f"{among}on seed {_seed_of(context)}, at step {context.steps[0]} in seat {context.seats[0]}"


def cause_of(error: BaseException) -> str:
    """An exception in one line, with the last place in the user's own code that it passed."""
    if isinstance(error, UserError):
        return str(error)
    words = traceback.format_exception_only(error)[-1].strip()[:_LONGEST_CAUSE]
    return words + place_of(error)


def label(agent: Any) -> str:
    """What results and errors call an agent, which may be a name, an object, or `None` for the house."""
    if isinstance(agent, str | os.PathLike):
        return str(agent)
    if isinstance(agent, Seated):
        return agent.name
    return "house" if agent is None else getattr(agent, "__name__", type(agent).__name__)


def set_opponent_loader(entry_point: str) -> None:
    """Name the function that turns an env's `opponents=` into agents, which live in the layer above envs.

    Args:
        entry_point: The `module:attr` of a function `(game, config, opponent, seat)` that returns an agent,
            or `None` for the house. It is imported when an env is first given an opponent.
    """
    global _opponent_loader
    _opponent_loader = entry_point


def seat_opponents(game: Game, config: GameConfig, opponents: Any, seat: int) -> dict[int, Seated]:
    """Load an env's opponents.

    Args:
        game: The game that is played.
        config: Its rules.
        opponents: One agent or name for all the other seats, or a list.
        seat: The learner's seat.

    Returns:
        The agents by seat. Seats that the house plays are left out.
    """
    players = {other: one for other, one in by_seat(opponents, seat, config.seats).items() if one is not None}
    if not players:
        return {}
    load = import_attribute(_opponent_loader)
    found = {other: load(game, config, player, other) for other, player in players.items()}
    return {other: Seated(agent, warns=True) for other, agent in found.items() if agent is not None}


def memories(agents: Iterable[Agent | None], table: int = 0) -> tuple[Any, ...]:
    """Copies of what the agents remember now at one table, for `recall` at the only table of another env."""
    kept = [agent._memories if isinstance(agent, Seated) else {} for agent in agents]
    return tuple(
        {(None, 0, seat): copy.deepcopy(one) for (_, at, seat), one in own.items() if at == table}
        for own in kept
    )


def recall(agents: Iterable[Agent | None], saved: Sequence[Any]) -> None:
    """Give the agents back the memories that they had."""
    for place, agent in enumerate(agents):
        if isinstance(agent, Seated):
            agent._memories = copy.deepcopy(saved[place]) if place < len(saved) else {}


def ask_agents(
    batch: Batch,
    agents: Sequence[Seated | None],
    rows: np.ndarray,
    observations: np.ndarray,
    masks: np.ndarray,
) -> None:
    """Fill in the actions of the agents, one to a column of slots, that have a decision at `rows`."""
    observations, masks = observations.reshape(*batch.slots.shape, -1), masks.reshape(*batch.slots.shape, -1)
    for column, agent in enumerate(agents):
        if agent is not None and len(asked := rows[batch.slots["deciding"][rows, column]]):
            context = Context(batch, asked, column)
            batch.actions[asked, column] = agent.ask(
                observations[asked, column], masks[asked, column], context
            )
