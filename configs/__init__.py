"""Presets (`rules/GAME/NAME.toml`) and training recipes (`train/GAME.toml`), as commented TOML."""

from pathlib import Path

PRESETS = Path(__file__).parent / "rules"
RECIPES = Path(__file__).parent / "train"
