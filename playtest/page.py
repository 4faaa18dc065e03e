"""Saves a playtest: one self-contained HTML page, its JSON, and the replays that its findings point to."""

import base64
import json
import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..envs.core.files import write_text
from . import plots
from .report import Finding, Playtest

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)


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

    def watch_command(self, finding: Finding) -> str:
        start = ["--from", str(finding.step)] if finding.step else []
        return shlex.join(["freebooter", "watch", str(self.replays / finding.replay), *start])


def save_report(report: Playtest, out: str | os.PathLike[str]) -> ReportFiles:
    files = ReportFiles.at(out)
    for stale in files.replays.glob("[0-9][0-9]-*.json"):  # Those of the report that this one replaces.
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
    charts = {name: base64.b64encode(plots.as_svg(draw(report))).decode() for name, draw in drawn.items()}
    write_text(
        files.page, _TEMPLATES.get_template("playtest.html").render(report=report, charts=charts, files=files)
    )
    return files
