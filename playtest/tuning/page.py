"""The page of a search: each target before and after, and which settings mattered."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from ...envs.core.canvas import GOOD, MUTED
from ...envs.core.canvas.pages import write_page
from ..reporting.charts import COLOURS, rows_chart
from ..reporting.plots import embedded
from ..stats.intervals import Estimate
from .result import Balance, TargetReport


def write_balance_page(path: Path, result: Balance, rules: str) -> None:
    """Save one self-contained HTML page. `rules` is the text of the tuned config."""
    charts = [embedded(_target_chart(result, target)) for target in result.targets]
    write_page(path, Path(__file__).with_name("balance.html"), result=result, charts=charts, rules=rules)


def _target_chart(result: Balance, target: TargetReport) -> Figure:
    """Chart one metric before and after, and with each change put back, against its bounds."""
    rows = [("before", target.before, MUTED), ("after", target.after, COLOURS[1])]
    rows += [
        (f"after, but {one.key} = {one.before}", one.put_back[target.name], COLOURS[0])
        for one in result.settings
        if one.put_back and len(result.changes) > 1
    ]
    chart, axes = rows_chart(f"{target.name}: {target.wanted}", (label for label, _, _ in rows))
    for row, (_, estimate, colour) in enumerate(rows):
        _interval(axes, row, estimate, colour)
    for bound in (target.min, target.max):
        if bound is not None:
            axes.axvline(bound, color=GOOD, linewidth=1)
    left, right = axes.get_xlim()
    ends = left if target.min is None else target.min, right if target.max is None else target.max
    axes.axvspan(*ends, color=GOOD, alpha=0.15, linewidth=0)
    axes.set_xlim(left, right)
    return chart


def _interval(axes: Any, row: int, estimate: Estimate, colour: Any) -> None:
    if estimate.low is not None:
        axes.plot([estimate.low, estimate.high], [row, row], color=colour, marker="|")
    axes.plot(estimate.mean, row, "o", color=colour, markersize=5)
