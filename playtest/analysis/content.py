"""The things whose use a playtest counts: families of actions, and each game's content."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...envs.core import Game
from ..running.playing import CHOSEN, OFFERED

ACTION = "action"
NO_EXAMPLE = np.iinfo(np.int64).max
_INDEX = re.compile(r"_(\d+|[a-z]\d+)$", re.IGNORECASE)


@dataclass(frozen=True)
class Item:
    """One thing whose use is counted: an action, a family of like actions, or a piece of content."""

    group: str  # ACTION, or the name of a family of content.
    name: str
    actions: tuple[str, ...] = ()  # For content, those that choose it.

    @property
    def is_content(self) -> bool:
        """Whether it is a piece of content, and not an action."""
        return self.group != ACTION

    @property
    def full_name(self) -> str:
        """The name that findings give it. For content it is `family.member`, as in a config's `banned`."""
        return f"{self.group}.{self.name}" if self.is_content else self.name


@cache
def items_of(game: Game) -> tuple[Item, ...]:
    """All a game's items: its actions, then its content.

    Actions that differ only in a last number or cell, as `fire_b3` and `fire_c1` do, are one item.
    """
    families: dict[str, list[str]] = {}
    for name in game.actions:
        families.setdefault(_INDEX.sub("_*", name), []).append(name)
    actions = [Item(ACTION, name, tuple(members)) for name, members in families.items()]
    content = [
        Item(group, name, family.actions_of(name, game.actions))
        for group, family in game.assets.content.items()
        for name in family.items.names()
    ]
    return (*actions, *content)


def item_of_action(game: Game) -> np.ndarray:
    """For each action, the place of its item in `items_of`."""
    items = enumerate(items_of(game))
    index = {name: number for number, item in items if not item.is_content for name in item.actions}
    return np.array([index[name] for name in game.actions])


def item_events(game: Game) -> np.ndarray:
    """The events that offer or choose content, as rows of (event kind, column, first item, items)."""
    groups, rows = [item.group for item in items_of(game)], []
    for group, family in game.assets.content.items():
        span = groups.index(group), len(family.items)
        rows += [(family.offered, OFFERED, *span), (family.chosen, CHOSEN, *span)]
    return np.array(rows, np.int64).reshape(-1, 4)


@dataclass(frozen=True)
class Usage:
    """How often each item was offered, chosen and paid for.

    Each array has a row for each item, and the columns OFFERED, CHOSEN and PAID.
    """

    times: np.ndarray
    episodes: np.ndarray  # In which it happened at all.
    example: np.ndarray  # The lowest seed in which it happened, or NO_EXAMPLE.

    @classmethod
    def of(cls, counts: np.ndarray, seeds: np.ndarray) -> "Usage":
        """Sum up counts that are by episode, item and column."""
        examples = np.where(counts > 0, seeds[:, None, None], NO_EXAMPLE).min(axis=0, initial=NO_EXAMPLE)
        return cls(counts.sum(axis=0, dtype=np.int64), (counts > 0).sum(axis=0), examples)

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.times + other.times, self.episodes + other.episodes, np.minimum(self.example, other.example)
        )
