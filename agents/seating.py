"""Seats agents, given as names or objects, around a table."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from ..envs.core import Game, GameConfig
from ..envs.core.agent import by_seat
from ..envs.core.seated import Seated, label
from .loader import load_agent, warn_of_other_rules

AgentLike = Any
"""Whatever `load_agent` takes as a name, or an agent, or a function `(obs, mask)`."""


def is_name(agent: AgentLike) -> bool:
    """Whether an agent is given by a name or a path, and so has yet to be loaded."""
    return isinstance(agent, str | os.PathLike)


def labelled(
    agents: AgentLike | Sequence[AgentLike] | Mapping[str, AgentLike],
) -> list[tuple[str, AgentLike]]:
    """Each agent with its label. A mapping gives labels, by which its objects are also known in errors."""
    if isinstance(agents, Mapping):
        return [
            (name, one if one is None or is_name(one) else Seated(one, name)) for name, one in agents.items()
        ]
    return [(label(agent), agent) for agent in (agents if isinstance(agents, list | tuple) else [agents])]


def around(agent: AgentLike, opponents: Any, seat: int, seats: int) -> list[AgentLike]:
    """The whole table: `agent` in `seat`, and the opponents, one for all or a list, in the others."""
    others = by_seat(opponents, seat, seats)
    return [others.get(other, agent) for other in range(seats)]


def seated(game: Game, config: GameConfig, agent: AgentLike, seat: int) -> Seated | None:
    """The agent for one seat. The house is `None`, since the compiled driver plays it."""
    if agent is None or (isinstance(agent, str) and agent.lower() == "house"):
        return None
    if is_name(agent):
        return Seated(load_agent(game, agent, config=config, seat=seat), label(agent))
    found = Seated(agent)
    warn_of_other_rules(found.name, found.player, game, config, seat)
    return found


def seated_outside(game: Game, config: GameConfig, agent: AgentLike, seat: int) -> Seated:
    """Like `seated`, but the house too plays from outside the driver, so that each of its steps is seen."""
    return seated(game, config, agent, seat) or Seated(load_agent(game, "house", config=config), "house")


def seated_opponents(game: Game, config: GameConfig, opponents: Any, seat: int) -> list[Seated | None]:
    """The agents of the seats other than `seat`, from one for all or a list."""
    return [
        seated(game, config, agent, other) for other, agent in by_seat(opponents, seat, config.seats).items()
    ]
