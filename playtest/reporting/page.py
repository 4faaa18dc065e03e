"""Saves a playtest: one self-contained HTML page, its JSON, and a replay and its page for each finding."""

import hashlib
import json
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from matplotlib.figure import Figure

from ...envs.core.canvas.pages import page_tab, write_page
from ...envs.core.registry import is_registered, named_as
from ...envs.core.storage.file_kinds import json_object, stored_kind
from ...envs.core.storage.files import check_output, check_side_file, check_writable, user_path, write_text
from ..drama.chart import drama_charts
from ..films import page_writer
from . import plots
from .report import FLAWS, Finding, Playtest

_REMARKS = (
    "bans",
    "free_action",
    "habit",
    "leading_style",
    "learned",
    "luck",
    "no_clock",
    "random_house",
    "skill",
    "slight_benefit",
    "unchosen",
    "unclear_skill",
    "unseen",
    "unused_action",
    "weak_stalemate",
)


@dataclass(frozen=True)
class ReportFiles:
    """Where a playtest is saved. Only the file that the user `named` is replaced whoever wrote it."""

    page: Path
    data: Path
    replays: Path
    named: Path | None = None

    @classmethod
    def at(cls, out: str | os.PathLike[str]) -> "ReportFiles":
        """The files for `out`, which names the page, the JSON or their folder. The rest go beside it."""
        named = user_path(out)
        path = named if named.suffix.lower() in (".html", ".json") else named / "report.html"
        page, data = (
            path if path.suffix.lower() == end else path.with_suffix(end) for end in (".html", ".json")
        )
        return cls(page, data, path.with_name(f"{path.stem}-replays"), named)

    @classmethod
    def default(cls, game: str) -> "ReportFiles":
        """Where a game's playtest goes if the user names no file."""
        return replace(cls.at(Path("reports", f"{game}.html")), named=None)

    @property
    def record(self) -> Path:
        """The file that has a checksum of each file that the last playtest wrote here."""
        return self.replays / ".written.json"

    def check(self, report: Playtest | None = None) -> list[Path]:
        """Refuse if saving could cost a file that is not an earlier playtest's, as that left it.

        Args:
            report: The playtest to save. Without it, any name that a finding could take counts.

        Returns:
            The earlier playtest's replays and their pages, which the new ones replace.
        """
        check_writable(self.record)
        record, listed = json_object(self.record), self._listed()
        wanted = set(_file_names(report) if report else ())
        for_a_finding = re.compile(rf"\d+-({'|'.join((*FLAWS, *_REMARKS))})\.(json|html)")
        earlier = [
            path
            for path in sorted(self.replays.glob("*"))
            if path.name in wanted or path.name in (record or listed) or for_a_finding.fullmatch(path.name)
        ]
        for path in (self.page, self.data, *earlier):
            if path == self.named:
                check_output(path)
            elif record:
                check_side_file(path, path.is_file() and record.get(path.name) == _digest(path), "playtest")
            else:
                check_side_file(path, self._looks_written(path, listed), "playtest")
        return earlier

    def _listed(self) -> set[str]:
        """The names of the replays and pages that the JSON's findings point to."""
        findings = json_object(self.data).get("findings")
        rows = [row for row in findings if isinstance(row, dict)] if isinstance(findings, list) else []
        names = {str(row.get("replay")) for row in rows}
        return names | {f"{name.removesuffix('.json')}.html" for name in names}

    def _looks_written(self, path: Path, listed: set[str]) -> bool:
        """For a report with no record, such as one whose saving was cut short."""
        if path == self.page:
            return page_tab(path) == "Playtest"
        if path == self.data:
            return {"game", "findings", "ladder", "variance"} <= json_object(path).keys()
        return path.name in listed and (page_tab(path) == "Replay" or stored_kind(path) == "replay")

    def watch_command(self, report: Playtest, finding: Finding) -> str:
        """The shell command that shows a finding's replay from the step to look at."""
        own = [] if is_registered(report.tested) else ["--game", named_as(report.tested)]
        start = ["--from", str(finding.step)] if finding.step else []
        return shlex.join(["freebooter", "watch", str(self.replays / finding.replay), *start, *own])


def _file_names(report: Playtest) -> list[str]:
    return [name for finding in report.findings if finding.replay for name in (finding.replay, finding.page)]


def _digest(path: Path) -> str:
    """Line ends do not count, since Git may change them."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def report_charts(report: Playtest) -> dict[str, Iterator[Figure]]:
    """The charts of each section of the page."""
    return {
        "ladder": plots.ladder_charts(report),
        "luck": plots.luck_charts(report),
        "length": plots.length_charts(report),
        "drama": drama_charts(report.drama),
        "trials": plots.trials_charts(report),
    }


def save_report(report: Playtest, out: str | os.PathLike[str] | ReportFiles) -> ReportFiles:
    """Save a playtest's page, its JSON and its replays, in place of an earlier playtest's.

    Args:
        report: What `playtest` returned.
        out: The page's name, the JSON's, or a folder for them.

    Returns:
        Where they were saved. If another file is in the way, a `UserError` comes before anything is written.
    """
    files = out if isinstance(out, ReportFiles) else ReportFiles.at(out)
    kept = [files.replays / name for name in _file_names(report)]
    for stale in files.check(report):
        if not (stale.is_symlink() and stale in kept):
            stale.unlink()
    files.record.unlink(missing_ok=True)
    write_text(files.data, json.dumps(report.as_dict(), indent=2) + "\n")
    for name, replay in report.replays.items():
        replay.save(files.replays / name)
    charts = {name: list(map(plots.embedded, drawn)) for name, drawn in report_charts(report).items()}
    write_page(
        files.page, Path(__file__).with_name("playtest.html"), report=report, charts=charts, files=files
    )
    writers = {}  # By replay, since findings may share one and drawing takes most of the time.
    for finding in (finding for finding in report.findings if finding.replay):
        replay, path = report.replays[finding.replay], files.replays / finding.page
        note = finding.text + (
            f" This replay is played with {finding.condition}." if finding.condition else ""
        )
        if id(replay) not in writers:
            writers[id(replay)] = page_writer(report.tested, replay)
        writers[id(replay)](path, start=finding.step, note=note, chances=report.chances[finding.replay])
    written = {path.name: _digest(path) for path in (files.page, files.data, *kept)}
    write_text(files.record, json.dumps(written, indent=2) + "\n")
    return files
