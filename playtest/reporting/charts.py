"""The look that all charts share. Figures are made without pyplot, so they need no screen."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...envs.core.canvas import LINE, MUTED, PANEL, SEAT_COLOURS, TEXT

COLOURS = (SEAT_COLOURS[1], SEAT_COLOURS[0], *SEAT_COLOURS[2:])
_PAGE_WIDTH = 4.2  # Inches. Its text can still be read when it is as wide as a phone.
_TITLE_LETTERS, _KEY_LETTERS, _ROW_LETTERS = 38, 40, 21  # In a line.


def figure(
    panels: int = 1, title: str = "", height: float = 3.6, width: float | None = None
) -> tuple[Figure, list[Any]]:
    """A figure in the shared colours, and its row of `panels` axes. Its sizes are in inches."""
    width = width or max(7.2, 4.6 * panels)
    chart = Figure((width, height), dpi=110, layout="constrained", facecolor=PANEL)
    lines = textwrap.fill(title, round(_TITLE_LETTERS * width / _PAGE_WIDTH))
    chart.suptitle(lines, parse_math=False, color=TEXT)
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


def page_chart(title: str, height: float) -> tuple[Figure, Any]:
    """A figure for a page, and its one axes. A page sets several side by side, or stacks them on a phone."""
    title_height = 0.2 * len(textwrap.wrap(title, _TITLE_LETTERS))
    chart, (axes,) = figure(1, title, height + title_height, _PAGE_WIDTH)
    axes.locator_params(axis="x", nbins=4)
    return chart, axes


def rows_chart(title: str, names: Iterable[str]) -> tuple[Figure, Any]:
    """A `page_chart` with a row for each name, from the top. A long name takes several lines."""
    labels = [textwrap.wrap(name, _ROW_LETTERS) for name in names]
    pitch = 0.09 + 0.17 * max(map(len, labels), default=1)
    chart, axes = page_chart(title, 0.55 + pitch * len(labels))
    axes.set_yticks(range(len(labels)), ["\n".join(lines) for lines in labels], parse_math=False)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    return chart, axes


def add_key(chart: Figure) -> None:
    """Put a key to the labelled lines under a `page_chart`, which grows to hold it."""
    handles, names = chart.axes[0].get_legend_handles_labels()
    labels = [textwrap.fill(name.strip(), _KEY_LETTERS) for name in names]
    columns = max(min(_KEY_LETTERS // (max(map(len, labels)) + 4), 3), 1)
    look: dict[str, Any] = {"frameon": False, "labelcolor": TEXT, "columnspacing": 1, "handlelength": 1.5}
    for text in chart.legend(handles, labels, loc="outside lower center", ncols=columns, **look).get_texts():
        text.set_parse_math(False)
    lines = sum(label.count("\n") + 1 for label in labels)
    chart.set_figheight(chart.get_figheight() + 0.1 + 0.21 * -(-lines // columns))


def band(axes: Any, xs: Sequence[Any], estimates: Sequence[tuple[Any, Any, Any]], label: str = "") -> None:
    """A line of (mean, low, high), with its interval shaded."""
    means, lows, highs = np.array(estimates, float).T
    (line,) = axes.plot(xs, means, marker="o", markersize=3.5, label=label)
    axes.fill_between(xs, lows, highs, color=line.get_color(), alpha=0.2, linewidth=0)
