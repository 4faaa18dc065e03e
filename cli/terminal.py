"""What commands print. Results go to stdout and progress to stderr, and users' text stays text."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

INTERRUPTED = 130  # The exit status after Ctrl-C.
_WIDTH_OFF_SCREEN = 200  # In a pipe or a file, tables do not wrap.
_LONG_WORK = 5000  # Episodes.


def printable(text: object) -> str:
    """The text with its control characters spelled out, so that a name cannot drive the terminal."""
    return "".join(sign if sign.isprintable() or sign == "\n" else ascii(sign)[1:-1] for sign in str(text))


def say(text: object = "") -> None:
    """Print a part of the result on stdout."""
    print(printable(text))


def say_status(text: object) -> None:
    """Print progress or a remark on stderr, which keeps stdout for the result."""
    print(printable(text), file=sys.stderr)


def say_error(text: object) -> None:
    """Print an error on stderr."""
    say_status(f"Error: {text}")


def say_table(heads: Sequence[str], rows: Iterable[Sequence[object]], numbers: Sequence[int] = ()) -> None:
    """Print a table on stdout. `numbers` are the columns to align on the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, head in enumerate(heads):
        table.add_column(
            Text(printable(head)), justify="right" if column in numbers else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _WIDTH_OFF_SCREEN).print(table)


def fault_lines(illegal_actions: Mapping[str, int], cut_off: int) -> Iterator[str]:
    """A line for each agent that chose illegal actions, and one for episodes that would not end."""
    for name, count in illegal_actions.items():
        yield f"{name} chose {count:,} illegal action{'s' * (count > 1)}, and a fallback was played instead."
    if cut_off:
        yield f"The step limit cut off {cut_off:,} episode{'s' * (cut_off > 1)}, scored as things stood."
        yield "If the rules should have ended them, see that they reach end_game, or end_seat for every seat."


def output_result(data: Any, as_json: bool, out: Path | None, show: Callable[[], None]) -> None:
    """Save a result if asked, and print it as JSON or through `show`. Neither depends on the other."""
    text = json.dumps(data, indent=2, allow_nan=False)
    try:
        if out:
            from ..envs.core.storage.files import write_text

            write_text(out, text + "\n")
            say_status(f"Saved {out}")
    finally:
        print(text) if as_json else show()
        for line in fault_lines(data.get("illegal_actions", {}), data.get("cut_off", 0)):
            (say_status if as_json else say)(line)


@contextmanager
def progress_bar(title: str, total: float | None) -> Iterator[Callable[..., None]]:
    """Yields rich's `update` for one bar, which also takes a `note`. Off a terminal it draws nothing.

    Meanwhile whatever a user's bot prints goes to stderr, which keeps stdout for the result.
    """
    from functools import partial

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(16),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[note]}", markup=False),
    )
    console = Console(stderr=True)
    with (
        Progress(
            *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
        ) as bars,
        redirect_stdout(sys.stderr),
    ):
        yield partial(bars.update, bars.add_task(title, total=total, note=""))


@contextmanager
def episodes_bar() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for the `progress` of `Workers`. Off a terminal, each stage gets one line."""
    from ..playtest.learning.learner import TIMED_STAGES

    stages: list[str] = []

    def progress(stage: str, done: int, total: int) -> None:
        unit = "seconds" if stage in TIMED_STAGES else "episodes"
        update(description=stage, completed=done, total=total, note=f"{done:,} of {total:,} {unit}")
        if not sys.stderr.isatty() and stage not in stages and (total >= _LONG_WORK or stage in TIMED_STAGES):
            stages.append(stage)
            say_status(f"{stage}: {total:,} {unit}")

    with progress_bar("Playing", None) as update:
        yield progress
