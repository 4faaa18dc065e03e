"""Plays agents against the rules and each other, and reports what happened with intervals."""

from .calibration import Calibration, calibrate
from .comparisons import Comparison, Sweep, compare, sweep
from .evaluation import Evaluation, evaluate
from .limits import Limits, load_limits
from .matches import Results, play_matches
from .playtests import playtest
from .replays import Replay, record_replay
from .report import Finding, Playtest
from .tournaments import Tournament, tournament
from .workers import Match, Workers

__all__ = [
    "Calibration",
    "Comparison",
    "Evaluation",
    "Finding",
    "Limits",
    "Match",
    "Playtest",
    "Replay",
    "Results",
    "Sweep",
    "Tournament",
    "Workers",
    "calibrate",
    "compare",
    "evaluate",
    "load_limits",
    "play_matches",
    "playtest",
    "record_replay",
    "sweep",
    "tournament",
]
