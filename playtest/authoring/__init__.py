"""Starts a game of your own, and checks that it keeps the contract."""

from .conformance import Conformance, Outcome, check
from .scaffold import NewGame, new

__all__ = ["Conformance", "NewGame", "Outcome", "check", "new"]
