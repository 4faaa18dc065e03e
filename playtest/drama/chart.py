"""The chart of a playtest's drama."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...envs.core.canvas import MUTED, SEAT_COLOURS, TEXT
from ..reporting.charts import figure
from .measures import STAGES, Drama


def drama_chart(dramas: Sequence[Drama]) -> Figure:
    """Chart each agent's mean chances over time, and then the forecasts against what happened."""
    chart, (*panels, check) = figure(len(dramas) + 1, height=4)
    check.plot([0, 1], [0, 1], color=MUTED, linestyle="--", linewidth=1)
    for axes, drama in zip(panels, dramas, strict=True):
        _courses(axes, drama)
        forecasts, means, lows, highs = np.array(
            [(band.forecast, band.won.mean, band.won.low, band.won.high) for band in drama.bands], float
        ).T
        spans = np.abs([means - lows, highs - means])
        check.errorbar(forecasts, means, spans, fmt="o", markersize=4, capsize=2, label=f" {drama.agent}")
    check.set(xlabel="Forecast", ylabel="Won")
    for axes in (*panels, check):
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1))
        place = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "columnspacing": 1, "handlelength": 1.5}
        for text in axes.legend(frameon=False, labelcolor=TEXT, ncols=4, **place).get_texts():
            text.set_parse_math(False)
    return chart


def _courses(axes: Any, drama: Drama) -> None:
    for course, colour in zip(drama.courses, SEAT_COLOURS, strict=False):
        for estimates, style in ((course.when_it_wins, "-"), (course.when_it_loses, "--")):
            means, lows, highs = (
                np.array([(one.mean, one.low, one.high) for one in estimates]).reshape(-1, 3).T
            )
            axes.plot(STAGES[: len(means)], means, style, color=colour)
            axes.fill_between(STAGES[: len(means)], lows, highs, color=colour, alpha=0.12, linewidth=0)
        if len(drama.courses) > 1:
            axes.plot([], [], color=colour, label=f"seat {course.seat}")
    axes.plot([], [], "-", color=MUTED, label="games won")
    axes.plot([], [], "--", color=MUTED, label="games lost")
    axes.set_xlabel(f"Share of {drama.agent}'s episode gone", parse_math=False)
    axes.set_ylabel("Chance of winning" if len(drama.courses) > 1 else "Chance of success")
