"""The look that all charts share. Figures are made without pyplot, so they need no screen."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind people can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7f7f7f", "#b8ad1d")


def figure(panels: int = 1, title: str = "", height: float = 3.6) -> tuple[Figure, list[Any]]:
    sheet = Figure((max(7.2, 4.6 * panels), height), dpi=110, layout="constrained")
    sheet.suptitle(title, parse_math=False)
    row = list(sheet.subplots(1, panels, squeeze=False)[0])
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        axes.set_axisbelow(True)
        axes.set_prop_cycle(color=COLOURS)
    return sheet, row


def band(axes: Any, xs: Sequence[Any], estimates: Sequence[tuple[Any, Any, Any]], label: str = "") -> None:
    """A line of (mean, low, high), with its interval shaded."""
    means, lows, highs = np.array(estimates, float).T
    (line,) = axes.plot(xs, means, marker="o", markersize=3.5, label=label)
    axes.fill_between(xs, lows, highs, color=line.get_color(), alpha=0.2, linewidth=0)
