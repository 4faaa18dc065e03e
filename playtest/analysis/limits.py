"""A designer's limits on a playtest, for their CI."""

import math
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...envs.core import Game, UserError, load_game
from ...envs.core.assets import read_table
from ...envs.core.config.settings_files import flattened
from ...envs.core.errors import echo, unknown
from ...envs.core.storage.files import user_path
from ..reporting.report import FLAWS, Playtest

_ENDS = ("min", "max")


@dataclass(frozen=True)
class Limits:
    """What a playtest must not find. Read them from a file with `load_limits`.

    Attributes:
        forbid: The kinds of flaw that break the limits.
        allow: The subjects whose flaws are intended, in lower case.
        bounds: Each is a metric's name, `min` or `max`, and the value.
    """

    forbid: tuple[str, ...]
    allow: tuple[str, ...]
    bounds: tuple[tuple[str, str, float], ...]

    def broken_by(self, report: Playtest) -> list[str]:
        """Check a playtest against the limits.

        A bound is broken only when the metric's whole interval is past it, which chance seldom does.

        Args:
            report: What `playtest` returned.

        Returns:
            A sentence for each broken limit, so an empty list if all are kept.
        """
        broken = [
            f"{finding.kind}: {finding.text}"
            for finding in report.findings
            if finding.kind in self.forbid and finding.subject.lower() not in self.allow
        ]
        metrics = {name.lower(): value for name, value in report.metrics().items()}
        worths = [f"{rung.name}.worth.{item.full_name}" for rung in report.ladder for item in report.items]
        known = dict.fromkeys([*metrics, *map(str.lower, worths)])
        for name, end, limit in self.bounds:
            if name not in known:
                raise unknown("metric in the limits:", name, known)
            if name not in metrics:
                broken.append(
                    f"{name} was not measured, so its {end} cannot be checked. A playtest weighs a thing "
                    "only for the best agents, and only under rules that can be won."
                )
            elif metrics[name].below(limit) if end == "min" else metrics[name].above(limit):
                broken.append(f"{name} is {metrics[name].text('.4g')}, and its {end} is {limit:g}.")
        return broken


def load_limits(game: str | Game, source: str | os.PathLike[str] | Mapping[str, Any] = "default") -> Limits:
    """Read a playtest's limits from a TOML file.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        source: The file, a dict with the same keys, or `default` for the game's own limits.

    Returns:
        The limits.

    Raises:
        UserError: If the file has an unknown key, a `min` above its `max`, or no limit.
    """
    table = source if isinstance(source, Mapping) else user_path(source)
    table = load_game(game).assets.limits if source == "default" else table
    if table is None:
        raise UserError(f"{load_game(game).name} declares no limits. Give a file, or set Assets.limits.")
    path = (
        table if isinstance(table, str | os.PathLike) else "the dict" if table is source else "Assets.limits"
    )
    words: dict[str, list[str]] = {"forbid": [], "allow": []}
    bounds, seen = [], set()
    for key, value in flattened(read_table(table)):
        name, _, end = key.removeprefix("metrics.").rpartition(".")
        if key in seen:
            raise UserError(f"{path} gives {key} twice, in different spellings.")
        seen.add(key)
        if key in words:
            if not isinstance(value, list) or not all(isinstance(word, str) for word in value):
                raise UserError(f"{key} in {path} must be a list of names, not {echo(value)}.")
            words[key] = [word.strip().lower() for word in value]
        elif not key.startswith("metrics.") or end not in _ENDS:
            raise UserError(
                f"Unknown key {echo(key)} in {path}. It takes forbid, allow, and metrics.NAME.min or .max."
            )
        elif not _is_number(value):
            raise UserError(f"{key} in {path} must be a number, not {echo(value)}.")
        else:
            bounds.append((name, end, float(value)))
    highest = {name: value for name, end, value in bounds if end == "max"}
    for name, end, value in bounds:
        if end == "min" and value > highest.get(name, value):
            raise UserError(
                f"In {path}, the min of {name} is above its max: {value:g} and {highest[name]:g}."
            )
    for kind in set(words["forbid"]) - set(FLAWS):
        raise unknown("flaw", kind, FLAWS)
    if not words["forbid"] and not bounds:
        raise UserError(f"{path} sets no limit, so it could never fail.")
    return Limits(tuple(words["forbid"]), tuple(words["allow"]), tuple(bounds))


def _is_number(value: object) -> bool:
    if type(value) is int:
        return abs(value) <= sys.float_info.max
    return isinstance(value, float) and not math.isnan(value)
