"""Which rules a playtest tested: their name, and how they differ from the game's default."""

import json
import os
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from ...envs.core import ConfigLike, Game, GameConfig
from ...envs.core.config.settings_files import leaves


@dataclass(frozen=True)
class Change:
    """One setting that differs from its default."""

    key: str
    default: Any
    tested: Any

    @property
    def texts(self) -> tuple[str, str]:
        """The default and the tested value, each on one line."""
        return json.dumps(self.default, ensure_ascii=False), json.dumps(self.tested, ensure_ascii=False)


@dataclass(frozen=True)
class RulesTested:
    """The rules of a playtest. `name` is their preset or file, or `custom` if they have neither."""

    name: str
    changes: list[Change]

    @property
    def text(self) -> str:
        """A sentence that names the rules, and counts their changes."""
        count = len(self.changes)
        if not count:
            return (
                "Rules: default."
                if self.name == "default"
                else f"Rules: {self.name}, the same as the default."
            )
        which = f"{count} settings" if count > 3 else ", ".join(change.key for change in self.changes)
        return f"Rules: {self.name}. They differ from the default in {which}."


def rules_tested(game: Game, given: ConfigLike, rules: GameConfig, seat: int) -> RulesTested:
    """Describe `rules`, which were built for `seat` from what the user gave."""
    defaults = _settings(game.configure(seat=seat))
    tested = _settings(rules)
    changes = [Change(key, value, tested[key]) for key, value in defaults.items() if tested[key] != value]
    if isinstance(given, str | os.PathLike):
        return RulesTested(os.fspath(given), changes)
    return RulesTested("custom" if changes else "default", changes)


def _settings(rules: GameConfig) -> dict[str, Any]:
    return {key: to_jsonable_python(value) for key, _, value in leaves(rules)}
