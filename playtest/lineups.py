"""Seats agents, given as names or objects, around a table."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from ..agents import load_agent
from ..agents.loader import is_reference
from ..envs.core import Agent, Game, GameConfig
from ..envs.core.agent import as_agent, by_seat

AgentLike = Any
"""Whatever `load_agent` takes as a name, or an agent, or a function `(obs, mask)`."""


def label(agent: AgentLike) -> str:
    if isinstance(agent, str | os.PathLike):
        return str(agent)
    return "house" if agent is None else getattr(agent, "__name__", type(agent).__name__)


def labelled(
    agents: AgentLike | Sequence[AgentLike] | Mapping[str, AgentLike],
) -> list[tuple[str, AgentLike]]:
    if isinstance(agents, Mapping):
        return list(agents.items())
    return [(label(agent), agent) for agent in (agents if isinstance(agents, list | tuple) else [agents])]


def is_users_own(agent: AgentLike) -> bool:
    """A `module:attr`, which may keep state of its own."""
    return isinstance(agent, str) and is_reference(agent)


def around(agent: AgentLike, opponents: Any, seat: int, seats: int) -> list[AgentLike]:
    """The whole table: `agent` in `seat`, and the opponents, one for all or a list, in the others."""
    others = by_seat(opponents, seat, seats)
    return [others.get(other, agent) for other in range(seats)]


def seated(game: Game, config: GameConfig, agent: AgentLike, seat: int) -> Agent | None:
    """The agent for one seat. The house is `None`, since the compiled driver plays it."""
    if agent is None or (isinstance(agent, str) and agent.lower() == "house"):
        return None
    if isinstance(agent, str | os.PathLike):
        return load_agent(game, agent, config=config, seat=seat)
    return as_agent(agent)


def seated_outside(game: Game, config: GameConfig, agent: AgentLike, seat: int) -> Agent:
    """Like `seated`, but the house too plays from outside the driver, so that each of its steps is seen."""
    return seated(game, config, agent, seat) or load_agent(game, "house", config=config)


def seated_opponents(game: Game, config: GameConfig, opponents: Any, seat: int) -> list[Agent | None]:
    """The agents of the seats other than `seat`, from one for all or a list."""
    return [
        seated(game, config, agent, other) for other, agent in by_seat(opponents, seat, config.seats).items()
    ]
