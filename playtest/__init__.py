"""Plays agents against the rules and each other, and reports what happened with intervals."""

from .evaluation import Evaluation, evaluate
from .matches import Results, play_matches

__all__ = ["Evaluation", "Results", "evaluate", "play_matches"]
