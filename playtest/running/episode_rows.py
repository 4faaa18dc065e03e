"""An evaluation's episodes as rows, and as a CSV file."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from ...envs.core.storage.files import PathLike, check_output, replacing
from .matches import Results

_CHUNK = 10_000  # Rows that are Python objects at one time.
_COLUMNS = (
    *("agent", "group", "episode", "seed", "level", "level_set", "seat"),
    *("score", "success", "ending", "steps", "illegal_actions"),
)
# Where a spreadsheet would see a formula begin. Some split cells at a semicolon or a tab, whatever is quoted.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[-=+@\uff0d\uff1d\uff0b\uff20])")


@dataclass(frozen=True)
class Played:
    """One agent's episodes, on either seen or unseen levels."""

    agent: str
    group: str | None
    seat: int
    levels: np.ndarray
    seen: bool
    results: Results
    ending_names: np.ndarray

    @property
    def scores(self) -> np.ndarray:
        """The agent's score on each seed."""
        return self.results.scores[:, self.seat]

    @property
    def successes(self) -> np.ndarray:
        """Whether it succeeded on each seed."""
        return self.results.successes[:, self.seat]

    def columns(self) -> list[str]:
        """The names of a row's values. A game's own number with a name that is taken gets `game.` first."""
        own = self.results.summaries.dtype.names
        return [*_COLUMNS, *(f"game.{name}" if name in _COLUMNS else name for name in own)]

    def rows(self, text: Any = str) -> Iterator[tuple[Any, ...]]:
        """A row of plain values for each episode. Names pass through `text`, and yes or no is 1 or 0."""
        results, seat = self.results, self.seat
        endings = np.array([text(name) for name in self.ending_names], object)
        for first in range(0, len(results.seeds), _CHUNK):
            part = slice(first, first + _CHUNK)
            summaries = results.summaries[part, seat]
            outcomes = (
                self.scores[part],
                self.successes[part],
                endings[results.endings[part, seat]],
                results.steps[part],
                results.illegal_actions[part, seat],
                *(summaries[name] for name in summaries.dtype.names),
            )
            yield from zip(
                repeat(text(self.agent)),
                repeat(text(self.group or "")),
                range(first, first + _CHUNK),
                results.seeds[part].tolist(),
                self.levels[part].tolist(),
                repeat("seen" if self.seen else "unseen"),
                repeat(seat),
                *((one.astype(int) if one.dtype == bool else one).tolist() for one in outcomes),
            )


def write_csv(path: PathLike, played: Sequence[Played]) -> None:
    """Save every episode's row, whole or not at all."""
    check_output(path)
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(played[0].columns())
        for one in played:
            writer.writerows(one.rows(_as_text))


def _as_text(name: object) -> str:
    """A name with an apostrophe before whatever a spreadsheet would run as a formula."""
    return _FORMULA.sub("'", str(name))
