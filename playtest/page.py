"""Saves a playtest: one self-contained HTML page, its JSON, and a replay and its page for each finding."""

import json
import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from ..envs.core import game_names
from ..envs.core.files import write_text
from ..envs.core.pages import as_base64, write_page
from . import plots
from .films import save_page
from .report import Finding, Playtest


@dataclass(frozen=True)
class ReportFiles:
    page: Path
    data: Path
    replays: Path

    @classmethod
    def at(cls, out: str | os.PathLike[str]) -> "ReportFiles":
        """`out` names the page or the JSON, and the rest goes beside it. Anything else is their folder."""
        path = Path(out).expanduser()
        path = path if path.suffix.lower() in (".html", ".json") else path / "report.html"
        page, data = (
            path if path.suffix.lower() == end else path.with_suffix(end) for end in (".html", ".json")
        )
        return cls(page, data, path.with_name(f"{path.stem}-replays"))

    def watch_command(self, report: Playtest, finding: Finding) -> str:
        own = [] if report.game in game_names() else ["--game", "MODULE:ATTR"]
        start = ["--from", str(finding.step)] if finding.step else []
        return shlex.join(["freebooter", "watch", str(self.replays / finding.replay), *start, *own])


def save_report(report: Playtest, out: str | os.PathLike[str]) -> ReportFiles:
    files = ReportFiles.at(out)
    for suffix in (".json", ".html"):
        for stale in files.replays.glob(f"[0-9][0-9]-*{suffix}"):  # Of the report that this one replaces.
            stale.unlink()
    for name, replay in report.replays.items():
        replay.save(files.replays / name)
    write_text(files.data, json.dumps(report.as_dict(), indent=2) + "\n")
    drawn = {
        "ladder": plots.ladder_chart,
        "luck": plots.luck_chart,
        "length": plots.length_chart,
        "trials": plots.trials_chart,
    }
    charts = {name: as_base64(plots.as_svg(draw(report))) for name, draw in drawn.items()}
    write_page(
        files.page, Path(__file__).with_name("playtest.html"), report=report, charts=charts, files=files
    )
    for finding in report.findings:
        replay, path = report.replays[finding.replay], files.replays / finding.page
        save_page(report.tested, replay, path, start=finding.step, note=finding.text)
    return files
