"""The charts of a playtest's drama."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...envs.core.canvas import MUTED, SEAT_COLOURS
from ..reporting.charts import add_key, page_chart
from .measures import STAGES, Drama

_HEIGHT = 3  # Inches.


def drama_charts(dramas: Sequence[Drama]) -> Iterator[Figure]:
    """Chart each agent's mean chances over time, and then the forecasts against what happened."""
    for drama in dramas:
        chance = "winning" if len(drama.courses) > 1 else "success"
        chart, axes = page_chart(f"Chance of {chance} for {drama.agent}", _HEIGHT)
        _courses(axes, drama)
        yield _in_shares(chart)
    if dramas:
        chart, axes = page_chart("The forecast against what happened", _HEIGHT)
        axes.plot([0, 1], [0, 1], color=MUTED, linestyle="--", linewidth=1)
        for drama in dramas:
            forecasts, means, lows, highs = np.array(
                [(band.forecast, band.won.mean, band.won.low, band.won.high) for band in drama.bands], float
            ).T
            spans = np.abs([means - lows, highs - means])
            axes.errorbar(forecasts, means, spans, fmt="o", markersize=4, capsize=2, label=f" {drama.agent}")
        axes.set(xlabel="Forecast", ylabel="Won")
        yield _in_shares(chart)


def _in_shares(chart: Figure) -> Figure:
    """The chart with both axes in percent, and with its key."""
    (axes,) = chart.axes
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    add_key(chart)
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
    axes.set_xlabel("Share of the episode gone")
