"""The record of a search, from which it resumes."""

import math
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ...envs.core import UserError
from ...envs.core.storage.stored import read_stored
from .space import Candidate
from .targets import Reading


class Measurement(BaseModel):
    """One candidate's episodes on one run of seeds."""

    candidate: Candidate
    offset: int  # Of its first seed from the search's.
    episodes: int
    readings: list[Reading]  # One for each target, or none if the game refused to be played.
    seconds: float


class Journal(BaseModel):
    """All that a search has measured. Its choices follow from these, so it resumes by making them again."""

    format_version: int = 1
    problem: dict[str, Any]
    pilot: list[float] = []  # The metrics of a few episodes, which change if the rules or an agent is edited.
    sizes: list[int] = []  # Each number of episodes that was chosen by the clock, in order.
    measurements: list[Measurement] = []


def resumed(new: Journal, path: Path | None) -> Journal:
    """The journal at `path`, or `new` if there is none. One of a different problem is refused."""
    if path is None or not path.exists():
        return new
    old = read_stored(path, Journal, "search")
    differences = [part for part, value in new.problem.items() if old.problem.get(part) != value]
    if not differences and not (len(old.pilot) == len(new.pilot) and all(map(_agree, old.pilot, new.pilot))):
        differences = ["code of the game or its agents"]
    if differences:
        raise UserError(
            f"{path} holds an unfinished search that differs in the {' and the '.join(differences)}. "
            "Delete it to start anew, or choose another --out."
        )
    knobs, targets = len(new.problem["ranges"]), len(new.pilot)
    if any(len(one.candidate) != knobs or len(one.readings) not in (0, targets) for one in old.measurements):
        raise UserError(f"{path} is damaged. Delete it to start anew.")
    return old


def _agree(old: float, new: float) -> bool:
    return math.isclose(old, new, rel_tol=1e-9, abs_tol=1e-12)
