"""A table as a JSON-ready view, and a view as text, as a picture or in a window."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..config.settings import GameConfig
from ..episode import NO_ACTION
from ..errors import unknown
from ..game import Game, View
from .event_log import last_lines

RENDER_MODES = ["ansi", "rgb_array", "human"]
RENDER_FPS = 8


def check_render_mode(mode: str | None, known: Sequence[str] = RENDER_MODES) -> str | None:
    """A render mode, or an error that names the nearest known one."""
    if mode is not None and mode not in known:
        raise unknown("render mode", mode, known)
    return mode


def table_view(game: Game, state: Any, config: GameConfig, heard: list[np.ndarray] | None = None) -> View:
    """The game's own view of a table, with what all games share. `last_lines` reads and prunes `heard`."""
    episode, seats = state.episode, range(config.seats)
    last = [int(episode.last_actions[seat]) for seat in seats]
    shared = {
        "game": game.name,
        "seed": int(episode.seed),
        "step": int(episode.steps),
        "endings": [game.endings.name_of(episode.endings[seat]) for seat in seats],
        "last_actions": [None if action == NO_ACTION else game.action_names[action] for action in last],
        "log": last_lines(game, state, config, heard or []),
    }
    return shared | game.view(state, config)


def render_view(game: Game, view: View, mode: str) -> Any:
    """A view as text, as a picture, or in a window."""
    if mode == "ansi":
        return game.text(view)
    frame = game.picture(view)
    if mode == "rgb_array":
        return frame
    from ..canvas.window import show  # Only a window needs pygame.

    return show(frame, f"Freebooter: {game.name}", RENDER_FPS)


def close_window(mode: str | None) -> None:
    """Close the window of the `human` render mode."""
    if mode == "human":
        from ..canvas.window import close

        close()
