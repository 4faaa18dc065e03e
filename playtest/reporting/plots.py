"""The charts of playtests and sweeps."""

import io
import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from PIL import Image, PngImagePlugin

from ...envs.core.canvas import MUTED, PANEL, TEXT
from ...envs.core.storage.files import replacing
from ..stats.intervals import Estimate
from ..studies.comparisons import Sweep
from .charts import COLOURS, band, figure
from .report import Playtest

_SWEPT = ("score", "success_rate", "clock")
_SWEEP_NOTE = "Freebooter sweep"  # In a PNG, with the checksum of its pixels.


def _rows(axes: Any, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set_ylim(len(names) - 0.4, -0.6)


def _intervals(axes: Any, estimates: Sequence[Estimate | None], shift: float = 0, **style: Any) -> None:
    known = [(row + shift, one.mean, one.low, one.high) for row, one in enumerate(estimates) if one]
    rows, means, lows, highs = np.array(known, float).reshape(-1, 4).T
    axes.errorbar(means, rows, xerr=[means - lows, highs - means], fmt="o", markersize=4, capsize=2, **style)


def _height(rows: int) -> float:
    return 1.1 + 0.3 * rows


def ladder_chart(report: Playtest) -> Figure:
    """Chart each agent's score and success rate."""
    chart, panels = figure(2, height=_height(len(report.ladder)))
    for axes, metric, title in zip(panels, ("score", "success_rate"), ("Score", "Success rate"), strict=True):
        _intervals(axes, [rung.metrics[metric] for rung in report.ladder])
        _rows(axes, [rung.name for rung in report.ladder])
        axes.set_xlabel(title)
    panels[1].xaxis.set_major_formatter(PercentFormatter(1))
    return chart


def luck_chart(report: Playtest) -> Figure:
    """Chart the sources of variance in score and, where there are several seats, each one's wins."""
    seats = len(report.mirrors[0].win_shares) if report.mirrors else 0
    chart, panels = figure(2 if seats else 1, height=_height(max(seats, len(report.variance)) + 1))
    panels[0].barh(range(len(report.variance)), [share.mean for share in report.variance.values()], alpha=0.3)
    _intervals(panels[0], list(report.variance.values()), color=COLOURS[0])
    _rows(panels[0], list(report.variance))
    panels[0].set(xlabel="Share of the variance in score", xlim=(0, 1))
    for number, mirror in enumerate(report.mirrors):
        _intervals(panels[1], mirror.win_shares, 0.2 * number - 0.1, label=f" {mirror.agent} in every seat")
    if seats:
        panels[1].axvline(1 / seats, color=MUTED, linestyle="--", label="even")
        _rows(panels[1], [f"seat {seat}" for seat in range(seats)])
        panels[1].set_xlabel("Share of wins")
        _legend(panels[1])
    for axes in panels:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return chart


def length_chart(report: Playtest) -> Figure:
    """Chart how long each agent's episodes last, and how they end."""
    chart, (lengths, endings) = figure(2, height=_height(len(report.ladder) + 2))
    for row, rung in enumerate(report.ladder):
        deciles = rung.clock_deciles
        lengths.plot([deciles[0], deciles[-1]], [row, row], color=COLOURS[0], linewidth=1)
        lengths.plot(
            [deciles[1], deciles[-2]], [row, row], color=COLOURS[0], linewidth=7, solid_capstyle="butt"
        )
        lengths.plot(deciles[5], row, "D", color=COLOURS[1], markersize=5)
    lengths.set_xlabel("Clock at the end: range, middle 80% and median")
    left = np.zeros(len(report.ladder))
    for metric in (name for name in report.ladder[0].metrics if name.startswith("ending.")):
        shares = [rung.metrics[metric].mean for rung in report.ladder]
        endings.barh(range(len(shares)), shares, left=left, label=metric.partition(".")[2], edgecolor=PANEL)
        left = left + shares
    endings.set(xlabel="Endings", xlim=(0, 1))
    endings.xaxis.set_major_formatter(PercentFormatter(1))
    _legend(endings)
    for axes in (lengths, endings):
        _rows(axes, [rung.name for rung in report.ladder])
    return chart


def trials_chart(report: Playtest) -> Figure:
    """Chart what banning and forcing each action does to the best agent that was offered it."""
    tried = [item for item in report.items if item.trials]
    chart, (banned, forced) = figure(2, height=_height(len(tried)))
    _intervals(banned, [item.trials[0].banned for item in tried])
    _intervals(forced, [item.trials[0].forced for item in tried], color=COLOURS[1])
    for axes, title in ((banned, "when it is banned"), (forced, "when it is taken at every chance")):
        axes.axvline(0, color=MUTED, linewidth=1)
        axes.set_xlabel(f"Change in score {title}")
        _rows(axes, [item.name for item in tried])
    return chart


def _legend(axes: Any) -> None:
    legend = axes.legend(
        frameon=False, labelcolor=TEXT, fontsize="small", ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1)
    )
    for text in legend.get_texts():
        text.set_parse_math(False)


def as_svg(chart: Figure) -> bytes:
    """A chart as SVG, without the date and other metadata."""
    buffer = io.BytesIO()
    chart.savefig(buffer, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return buffer.getvalue()


def save_sweep(sweep: Sweep, path: Path) -> None:
    """Save a picture of score, success rate and length against the swept value."""
    chart, panels = figure(len(_SWEPT), f"{sweep.game}: {sweep.agent}, with 95% intervals")
    numeric = all(type(point.value) in (int, float) for point in sweep.points)
    points = sorted(sweep.points, key=lambda point: point.value) if numeric else sweep.points
    places = [point.value if numeric else index for index, point in enumerate(points)]
    for axes, metric in zip(panels, _SWEPT, strict=True):
        band(
            axes,
            places,
            [(one.mean, one.low, one.high) for one in (point.estimates[metric] for point in points)],
        )
        axes.set_xticks(places, [str(point.value) for point in points], parse_math=False)
        axes.set(xlabel=sweep.key, ylabel=metric.replace("_", " "))
    with replacing(path) as draft:
        chart.savefig(draft)
        if path.suffix.lower() == ".png":
            _sign(draft)


def _sign(path: Path) -> None:
    image, notes = Image.open(io.BytesIO(path.read_bytes())), PngImagePlugin.PngInfo()
    notes.add_text(_SWEEP_NOTE, str(zlib.crc32(image.tobytes())))
    image.save(path, "PNG", pnginfo=notes, dpi=image.info["dpi"])


def is_sweep_plot(path: Path) -> bool:
    """Whether a file is a PNG that `save_sweep` wrote, and that nobody has drawn on since."""
    if not os.path.isfile(path):
        return False
    try:
        with Image.open(path, formats=["PNG"]) as image:
            note = image.info.get(_SWEEP_NOTE)
            return note is not None and note == str(zlib.crc32(image.tobytes()))
    except (OSError, ValueError, Image.DecompressionBombError):
        return False
