"""The look that all charts share. Figures are made without pyplot, so they need no screen."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...envs.core.canvas import LINE, MUTED, PANEL, SEAT_COLOURS, TEXT

COLOURS = (SEAT_COLOURS[1], SEAT_COLOURS[0], *SEAT_COLOURS[2:])


def figure(panels: int = 1, title: str = "", height: float = 3.6) -> tuple[Figure, list[Any]]:
    """A figure in the shared colours, and its row of `panels` axes. `height` is in inches."""
    chart = Figure((max(7.2, 4.6 * panels), height), dpi=110, layout="constrained", facecolor=PANEL)
    chart.suptitle(title, parse_math=False, color=TEXT)
    row = list(chart.subplots(1, panels, squeeze=False)[0])
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[:].set_color(LINE)
        axes.set_facecolor(PANEL)
        axes.tick_params(color=LINE, labelcolor=TEXT)
        for axis in (axes.xaxis, axes.yaxis):
            axis.label.set_color(MUTED)
            axis.get_offset_text().set_color(MUTED)
        axes.grid(color=LINE, alpha=0.6)
        axes.set_axisbelow(True)
        axes.set_prop_cycle(color=COLOURS)
    return chart, row


def band(axes: Any, xs: Sequence[Any], estimates: Sequence[tuple[Any, Any, Any]], label: str = "") -> None:
    """A line of (mean, low, high), with its interval shaded."""
    means, lows, highs = np.array(estimates, float).T
    (line,) = axes.plot(xs, means, marker="o", markersize=3.5, label=label)
    axes.fill_between(xs, lows, highs, color=line.get_color(), alpha=0.2, linewidth=0)
