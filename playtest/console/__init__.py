"""A person at the table: the game in progress, its saved file, and the screens and commands of `play`."""

from .console import Console
from .opening import new_game, resumed_game
from .sitting import Sitting

__all__ = ["Console", "Sitting", "new_game", "resumed_game"]
