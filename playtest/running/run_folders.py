"""What an evaluation needs to know of the training runs that its agents come from."""

from pathlib import Path

from pydantic import BaseModel

from ...agents.loader import BEST_POLICY, LAST_POLICY, agent_names, split_sampling
from ...agents.sb3_files import BEST_MODEL, LAST_MODEL, PREFIX, model_files
from ...agents.seating import AgentLike, is_name
from ...envs.core import Game
from ...envs.core.engine.levels import Levels, check_levels
from ...envs.core.storage.files import user_path
from ...envs.core.storage.stored import read_stored
from .level_sets import parse_levels

RUN_FILE = "run.json"


class Training(BaseModel):
    """The part of a `run.json` that says what chance a run met."""

    format_version: int = 1
    seed: int
    levels: str | list[int] | None = None

    def level_set(self) -> Levels | None:
        """The levels that it trained on, or `None` if each episode had its own."""
        if isinstance(self.levels, str):
            return parse_levels(self.levels, f"The levels of a {RUN_FILE}")
        return check_levels(self.levels)


def training_of(game: Game, agent: AgentLike) -> Training | None:
    """How an agent was trained, if it is a run folder or one of its two policy files."""
    agent = split_sampling(agent)[0]
    if not is_name(agent) or (isinstance(agent, str) and agent.lower() in agent_names(game)):
        return None
    path: Path = model_files(str(agent))[0] if str(agent).lower().startswith(PREFIX) else user_path(agent)
    card = (
        path.parent if path.name in (BEST_POLICY, LAST_POLICY, BEST_MODEL, LAST_MODEL) else path
    ) / RUN_FILE
    return read_stored(card, Training, "run") if card.is_file() else None
