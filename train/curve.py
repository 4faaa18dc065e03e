"""Draws a run's learning curve."""

from pathlib import Path

from matplotlib.ticker import EngFormatter, PercentFormatter

from ..envs.core.storage.files import replacing
from ..playtest.reporting.charts import band, figure
from .runs import Point


def draw_curve(curve: list[Point], title: str, path: Path) -> None:
    """Save a picture of score and success rate over training steps, with their intervals."""
    chart, (scores, successes) = figure(2, title)
    steps = [point.steps for point in curve]
    band(scores, steps, [(point.score, point.score_low, point.score_high) for point in curve])
    band(successes, steps, [(point.success_rate, point.success_low, point.success_high) for point in curve])
    scores.set(ylabel="Score")
    successes.set(ylabel="Success rate", ylim=(-0.02, 1.02))
    successes.yaxis.set_major_formatter(PercentFormatter(1))
    for axes in (scores, successes):
        axes.set(xlabel="Training steps")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    with replacing(path) as draft:
        chart.savefig(draft)
