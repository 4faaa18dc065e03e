"""Lets a person play: the game in progress, its saved file, and the screens and commands of `play`."""

from .console import Console
from .opening import new_game, resumed_game
from .session import Session

__all__ = ["Console", "Session", "new_game", "resumed_game"]
