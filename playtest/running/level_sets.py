"""Level sets as text, and levels that lie outside them."""

import re
from collections.abc import Sequence

import numpy as np

from ...configs import EVALUATION_SEED
from ...envs.core import UserError
from ...envs.core.chance import FAMILY, MAX_SEED, TRAINING_SEEDS
from ...envs.core.engine.levels import MAX_LISTED, Levels
from ...envs.core.errors import echo

_PART = re.compile(r"(\d{1,19})(?:\s*-\s*(\d{1,19})(?:/([1-9]\d{0,18}))?)?", re.ASCII)
_SYNTAX = "seeds and ranges with commas between, such as 0-199 or 3,9,20-29"


def parse_levels(text: str, source: str = "--levels") -> Levels:
    """The level set that a text such as `3,9,20-29` names. A range has both its ends, and `/2` is a step.

    Args:
        text: The text.
        source: Where it comes from, for messages.
    """
    parts = []
    for part in text.split(","):
        if not (found := _PART.fullmatch(part.strip())):
            raise UserError(f"{source} takes {_SYNTAX}, and not {echo(text)}.")
        first, last = int(found[1]), int(found[2] or found[1])
        if max(first, last) >= MAX_SEED:
            raise UserError(f"In {source}, {found[0]} is past the highest level, {MAX_SEED - 1}.")
        if last < first:
            raise UserError(f"In {source}, {found[0]} is empty. Write {last}-{first}.")
        if part == text and not found[2] and first:
            raise UserError(
                f"{source} {first} could be a count or a seed. Write 0-{first - 1} for that many levels, "
                f"or {first}-{first} for that one."
            )
        parts.append(range(first, last + 1, int(found[3] or 1)))
    if len(parts) == 1:
        return parts[0]
    if sum(map(len, parts)) > MAX_LISTED:
        raise UserError(f"{source} may list {MAX_LISTED:,} seeds at most. Give one range.")
    return tuple(level for part in parts for level in part)


def levels_text(levels: Levels) -> str:
    """A level set as `parse_levels` reads it, in the same order, so that each seed draws the same level."""
    if len(levels) == 1 or (isinstance(levels, range) and levels.step > 0):
        step = levels[1] - levels[0] if len(levels) > 1 else 1
        return f"{levels[0]}-{levels[-1]}" + (f"/{step}" if step > 1 else "")
    if len(levels) > MAX_LISTED:
        raise UserError("levels is a very long range that counts down. Give one that counts up.")
    spans: list[list[int]] = []
    for level in levels:
        if spans and level == spans[-1][1] + 1:
            spans[-1][1] = level
        else:
            spans.append([level, level])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in spans)


def unseen_levels(seeds: np.ndarray, seen: Sequence[Levels]) -> np.ndarray:
    """A level for each of some consecutive seeds, which shares nothing with any of the `seen` levels.

    Seeds of one family may share parts of their maps, as Voyage's share a pool of worlds. So the levels are
    the seeds themselves only if no seen level is of their family, and otherwise move to a free one.
    """
    spans = sorted({span for levels in seen for span in _families(levels)})
    first, last = int(seeds[0]) // FAMILY, int(seeds[-1]) // FAMILY
    if not any(low <= last and first <= high for low, high in spans):
        return seeds
    free = EVALUATION_SEED // FAMILY
    for low, high in spans:
        if low <= free + last - first and free <= high:
            free = high + 1
    if (free + last - first + 1) * FAMILY > TRAINING_SEEDS:
        raise UserError("levels reaches over all the seeds, so none are left to be unseen. Give fewer.")
    return seeds + (free - first) * FAMILY


def _families(levels: Levels) -> set[tuple[int, int]]:
    """The first and last family of each stretch that the levels touch."""
    if isinstance(levels, range):
        low, high = sorted((levels[0], levels[-1]))
        return {(low // FAMILY, high // FAMILY)}
    return {(level // FAMILY, level // FAMILY) for level in levels}
