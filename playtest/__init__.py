"""Plays agents against the rules and each other, and reports what happened with intervals."""

from .evaluation import Evaluation, evaluate
from .matches import Results, play_matches
from .replays import Replay, record_replay

__all__ = ["Evaluation", "Replay", "Results", "evaluate", "play_matches", "record_replay"]
