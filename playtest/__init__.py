"""Plays agents against the rules and each other, and reports what happened with intervals."""

from .analysis.limits import Limits, load_limits
from .datasets import Collection, collect
from .reporting.report import Finding, Playtest
from .running.matches import Results, play_matches
from .running.replays import Replay, record_replay
from .running.workers import Match, Workers
from .studies.calibration import Calibration, calibrate
from .studies.comparisons import Comparison, Sweep, compare, sweep
from .studies.difficulties import Difficulties, calibrate_difficulties
from .studies.evaluation import Evaluation, evaluate
from .studies.exploitability import Exploitability, exploitability
from .studies.playtests import playtest
from .studies.tournaments import Tournament, tournament
from .tuning.balancing import balance
from .tuning.result import Balance

__all__ = [
    "Balance",
    "Calibration",
    "Collection",
    "Comparison",
    "Difficulties",
    "Evaluation",
    "Exploitability",
    "Finding",
    "Limits",
    "Match",
    "Playtest",
    "Replay",
    "Results",
    "Sweep",
    "Tournament",
    "Workers",
    "balance",
    "calibrate",
    "calibrate_difficulties",
    "collect",
    "compare",
    "evaluate",
    "exploitability",
    "load_limits",
    "play_matches",
    "playtest",
    "record_replay",
    "sweep",
    "tournament",
]
