"""The terminal's tables of a playtest's worths, learner and drama."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .terminal import say, say_table

if TYPE_CHECKING:
    from ..playtest.drama.measures import Drama
    from ..playtest.learning.results import Learning
    from ..playtest.reporting.report import ItemReport

_MOST_HABITS = 5  # The page has them all.


def show_learning(learning: "Learning | None") -> None:
    """Print what the learner does that the bots do not, and what that is worth."""
    if learning is None:
        return
    run, again = learning.training, learning.retraining
    say(f"\nThe learner began as {run.start}, and took {run.steps:,} steps in {run.minutes:.3g} minutes.")
    rows = [
        (habit.name, f"{habit.by_learner:.2f}", f"{habit.by_bots:.2f}", habit.loss.text("+.3f"))
        for habit in learning.habits[:_MOST_HABITS]
    ]
    if again:
        rows.insert(1, ("  after retraining", "", "", again.worth.text("+.3f")))
    if rows:
        say_table(("its habit", "an episode", "by a bot", "score lost without it"), rows, (1, 2, 3))


def show_drama(dramas: Sequence["Drama"]) -> None:
    """Print how open each agent's games stay, and how good the forecast behind that is."""
    if not dramas:
        return
    columns = [
        (
            drama.comebacks.text(".1%"),
            drama.favourite_changes.text(".2f"),
            drama.decided_at.text(".0%"),
            drama.decided_early.text(".1%"),
            f"{drama.error:.1%}",
        )
        for drama in dramas
    ]
    names = ("comebacks", "lead changes", "decided after", "decided by halfway", "calibration error")
    say("")
    say_table(("drama", *(drama.agent for drama in dramas)), list(zip(names, *columns, strict=True)), (1, 2))


def show_worth(items: Sequence["ItemReport"]) -> None:
    """Print what each upgrade or item adds to the score, and whether that can be measured."""
    worths = [
        (item.full_name, worth.agent, worth.taken_text, worth.gain.text("+.3f"), worth.verdict_text)
        for item in items
        if (worth := item.worth)
    ]
    if worths:
        say()
        say_table(("upgrade or item", "agent", "taken", "worth in score", "verdict"), worths, (2, 3))
