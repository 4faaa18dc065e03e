"""Reads the short notation in which designers write stakes and choices.

Stakes: `+120 credits, -2 hull`, or `nothing`.
A choice: `board her: -1 days; 60% +120 credits; else -2 hull`. Each of the three parts may be left out.
"""

import re
from functools import lru_cache
from typing import Annotated

from ...core import Array, Record, scratch
from ..kinds import CHOICES, HAZARDS, Stake
from ..state import Stakes

MAX_STAKE = 10_000
MAX_LABEL, MAX_CHOICE = 40, 300
_MOST = {Stake.DAYS: 30, Stake.CREW: 6, Stake.ARCHEOTECH: 6}
_NAMES = {name: Stake(number) for number, name in enumerate(Stake.names())} | {"day": Stake.DAYS}
_STAKE = re.compile(r"([+-]\d+(?:\.\d+)?)\s*([a-z]+)", re.ASCII)
_CHOICE = re.compile(
    r"(?:(?P<sure>[^;%]*?)(?:;|$))??\s*(?:(?P<odds>\d{1,3})\s*%(?P<good>[^;]*)(?:;\s*else(?P<bad>[^;]*))?)?",
    re.ASCII,
)


class Choice(Record):
    """One choice of an event: stakes that are sure, and a gamble between two more."""

    odds: float  # Of `good`. Otherwise it is `bad`.
    sure: Stakes
    good: Stakes
    bad: Stakes


class Row(Record):
    """The choices of one event."""

    count: int
    choices: Annotated[Array[Choice], CHOICES]


class Table(Record):
    """A table of hazards, boons or warp effects, in the form that compiled rules can read."""

    weights: Annotated[Array[float], HAZARDS]
    rows: Annotated[Array[Row], HAZARDS]


@lru_cache(maxsize=1024)
def read_stakes(text: str) -> Stakes:
    """Read stakes such as `+120 credits, -2 hull`. A `ValueError` names any fault."""
    stakes, text = scratch(Stakes), text.strip().lower()
    for part in [] if text in ("", "nothing") else text.split(","):
        found = _STAKE.fullmatch(part.strip())
        if not found or found[2] not in _NAMES:
            raise ValueError(
                f"{part.strip()[:40]!r} is not a stake. Write a sign, a number and one of "
                f"{', '.join(Stake.names())}, as in '-2 hull'"
            )
        stake = _NAMES[found[2]]
        stakes.of[stake] += float(found[1])
        if abs(stakes.of[stake]) > _MOST.get(stake, MAX_STAKE):
            raise ValueError(f"{part.strip()[:40]!r} is past the limit of {_MOST.get(stake, MAX_STAKE):,}")
    if stakes.of[Stake.DAYS] > 0 or stakes.of[Stake.ARCHEOTECH] < 0:
        raise ValueError(f"in {text[:60]!r}, days can only be lost and archeotech can only be gained")
    return stakes


def label_of(choice: str) -> str:
    """The words before a choice's colon, with a capital."""
    return choice.partition(":")[0].strip().capitalize()


@lru_cache(maxsize=1024)
def read_choice(text: str) -> Choice:
    """Read a choice such as `board her: 60% +120 credits; else -2 hull`. A `ValueError` names any fault."""
    if len(text) > MAX_CHOICE:
        raise ValueError(f"a choice has at most {MAX_CHOICE} characters, not {len(text):,}")
    label, found = label_of(text), _CHOICE.fullmatch(" ".join(text.partition(":")[2].lower().split()))
    if ":" not in text or not found or int(found["odds"] or 0) > 100:
        raise ValueError(
            f"{text[:60]!r} is not a choice like 'board her: -1 days; 60% +90 credits; else -2 hull'"
        )
    if not (0 < len(label) <= MAX_LABEL and label.isprintable()):
        raise ValueError(f"a choice's label is 1 to {MAX_LABEL} printable characters, not {label[:60]!r}")
    choice = scratch(Choice)
    choice.odds = int(found["odds"] or 100) / 100
    choice.sure, choice.good, choice.bad = (
        read_stakes(found[part] or "") for part in ("sure", "good", "bad")
    )
    return choice


@lru_cache(maxsize=64)
def read_table(rows: tuple[tuple[float, tuple[str, ...]], ...]) -> Table:
    """Read a table from each row's weight and choices."""
    table = scratch(Table)
    for index, (weight, choices) in enumerate(rows):
        table.weights[index], table.rows[index].count = weight, len(choices)
        for place, choice in enumerate(choices):
            table.rows[index].choices[place] = read_choice(choice)
    return table
