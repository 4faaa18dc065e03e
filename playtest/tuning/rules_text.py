"""Writes tuned rules as a commented config that has only what differs from a preset."""

import textwrap
from contextlib import suppress
from typing import Any

from ...envs.core import Game, GameConfig, UserError
from ...envs.core.config.settings_files import leaves
from ...envs.core.config.settings_text import toml_value
from .result import Balance


def rules_toml(result: Balance, game: Game, start: GameConfig, seat: int) -> str:
    """The text of a config that gives the tuned rules. `start` is the rules that tuning started from."""
    lines = [*_comment(f"Rules for {result.game}. {' '.join(result.verdict())}"), "#"]
    for target in result.targets:
        figures = f"was {target.before.text('.3g')}, is {target.after.text('.3g')}"
        lines += _comment(f"{target.name} ({target.wanted}, {target.status}): {figures}")
    base, own = _nearest_preset(game, start, seat)
    kept = {key: value for key, value in own.items() if key not in result.changes}
    if game.assets.versions:  # So that the file means the same by any of the game's names.
        base += f"-v{game.version}"
    if base != "default" or kept:
        lines += ["", "# The rules that tuning started from."]
        lines += [] if base == "default" else [f"base = {toml_value(base)}"]
        lines += [f"{key} = {toml_value(value)}" for key, value in kept.items()]
    for key, field, value in leaves(start):
        if key in result.changes:
            lines += ["", *_comment(f"{field.description or ''} It was {value}.")]
            lines += [f"{key} = {toml_value(result.changes[key])}"]
    return "\n".join([*lines, "", ""])


def _comment(text: str) -> list[str]:
    printable = "".join(sign if sign.isprintable() else " " for sign in text)
    return textwrap.wrap(printable.strip(), 110, initial_indent="# ", subsequent_indent="# ")


def _nearest_preset(game: Game, rules: GameConfig, seat: int) -> tuple[str, dict[str, Any]]:
    """The preset from which the rules differ in the fewest settings, and their values of those."""
    differences = {}
    for name in game.presets():
        with suppress(UserError):  # A preset that is broken is no base.
            pairs = zip(leaves(rules), leaves(game.configure(name, seat=seat)), strict=True)
            differences[name] = {key: value for (key, _, value), (_, _, other) in pairs if value != other}
    return min(differences.items(), key=lambda preset: len(preset[1]))
