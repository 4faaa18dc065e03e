"""The charts of playtests and sweeps."""

import io
import os
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from PIL import Image, PngImagePlugin

from ...envs.core.canvas import MUTED, PANEL
from ...envs.core.canvas.pages import as_base64
from ...envs.core.storage.files import replacing
from ..stats.intervals import Estimate
from ..studies.comparisons import Sweep
from .charts import COLOURS, add_key, band, figure, rows_chart
from .report import Playtest

_SWEPT = ("score", "success_rate", "clock")
_SWEEP_NOTE = "Freebooter sweep"  # In a PNG, with the checksum of its pixels.


def _intervals(axes: Any, estimates: Sequence[Estimate | None], shift: float = 0, **style: Any) -> None:
    known = [(row + shift, one.mean, one.low, one.high) for row, one in enumerate(estimates) if one]
    rows, means, lows, highs = np.array(known, float).reshape(-1, 4).T
    axes.errorbar(means, rows, xerr=[means - lows, highs - means], fmt="o", markersize=4, capsize=2, **style)


def ladder_charts(report: Playtest) -> Iterator[Figure]:
    """Chart each agent's score, and its success rate."""
    for metric, title in (("score", "Score"), ("success_rate", "Success rate")):
        chart, axes = rows_chart(title, (rung.name for rung in report.ladder))
        _intervals(axes, [rung.metrics[metric] for rung in report.ladder])
        if metric == "success_rate":
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        yield chart


def luck_charts(report: Playtest) -> Iterator[Figure]:
    """Chart the sources of variance in score and, where there are several seats, each one's wins."""
    chart, axes = rows_chart("Share of the variance in score", report.variance)
    axes.barh(range(len(report.variance)), [share.mean for share in report.variance.values()], alpha=0.3)
    _intervals(axes, list(report.variance.values()), color=COLOURS[0])
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    yield chart
    if report.mirrors:
        seats = len(report.mirrors[0].win_shares)
        chart, axes = rows_chart("Share of wins", (f"seat {seat}" for seat in range(seats)))
        for number, mirror in enumerate(report.mirrors):
            _intervals(axes, mirror.win_shares, 0.2 * number - 0.1, label=f" {mirror.agent} in every seat")
        axes.axvline(1 / seats, color=MUTED, linestyle="--", label="even")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        add_key(chart)
        yield chart


def length_charts(report: Playtest) -> Iterator[Figure]:
    """Chart how long each agent's episodes last, and how they end."""
    names = [rung.name for rung in report.ladder]
    chart, axes = rows_chart("Clock at the end: range, middle 80% and median", names)
    for row, rung in enumerate(report.ladder):
        deciles = rung.clock_deciles
        axes.plot([deciles[0], deciles[-1]], [row, row], color=COLOURS[0], linewidth=1)
        axes.plot([deciles[1], deciles[-2]], [row, row], color=COLOURS[0], linewidth=7, solid_capstyle="butt")
        axes.plot(deciles[5], row, "D", color=COLOURS[1], markersize=5)
    yield chart
    chart, axes = rows_chart("Endings", names)
    left = np.zeros(len(report.ladder))
    for metric in (name for name in report.ladder[0].metrics if name.startswith("ending.")):
        shares = [rung.metrics[metric].mean for rung in report.ladder]
        axes.barh(
            range(len(shares)), shares, left=left, label=f" {metric.partition('.')[2]}", edgecolor=PANEL
        )
        left = left + shares
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    add_key(chart)
    yield chart


def trials_charts(report: Playtest) -> Iterator[Figure]:
    """Chart what banning and forcing each action does to the best agent that was offered it."""
    if not (tried := {item.name: item.trials[0] for item in report.items if item.trials}):
        return
    for trial, how, colour in (
        ("banned", "banned", COLOURS[0]),
        ("forced", "taken at every chance", COLOURS[1]),
    ):
        chart, axes = rows_chart(f"Change in score when it is {how}", tried)
        _intervals(axes, [getattr(one, trial) for one in tried.values()], color=colour)
        axes.axvline(0, color=MUTED, linewidth=1)
        yield chart


def embedded(chart: Figure) -> dict[str, str]:
    """A chart as the `src` and `alt` of an image on a page. It is SVG, with no date or other metadata."""
    buffer = io.BytesIO()
    chart.savefig(buffer, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    source = f"data:image/svg+xml;base64,{as_base64(buffer.getvalue())}"
    return {"src": source, "alt": "Chart. " + " ".join(chart.get_suptitle().split())}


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
