"""Versions, presets, training recipes, playtest plans, balance limits and difficulties, as commented TOML."""

from pathlib import Path

VERSIONS = Path(__file__).parent / "versions"
PRESETS = Path(__file__).parent / "rules"
PLANS = Path(__file__).parent / "playtest"
RECIPES = Path(__file__).parent / "train"
SKILLS = Path(__file__).parent / "difficulties"
CHAMPIONS = Path(__file__).parent.parent / "agents" / "champions"

# Where evaluations start by default. An env that is given a small seed, or none, never gets this far.
EVALUATION_SEED = 10**15
