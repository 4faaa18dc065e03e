"""What a game adds so that a person can play it well in the terminal. All of it is plain Python."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .events import Event


@dataclass(frozen=True)
class Option:
    """One action, as a person meets it. Only the mask decides whether it is allowed."""

    action: str  # Its name.
    key: str  # Empty for an action that is not shown, but has a refusal for whoever names it.
    label: str
    price: Mapping[str, float] = field(default_factory=dict)  # By currency. What is received is negative.
    refusal: str = ""  # Why the rules forbid it now.
    warning: str = ""  # It is allowed, and will hurt. A repeat stops short of it.
    aliases: tuple[str, ...] = ()

    @property
    def tag(self) -> str:
        """Brackets, not colour, tell what is allowed."""
        return f"({self.key})" if self.refusal else f"[{self.key}]"

    @property
    def cost(self) -> str:
        return ", ".join(
            f"{'+' if amount < 0 else ''}{quantity(abs(amount), currency)}"
            for currency, amount in self.price.items()
            if amount
        )

    def line(self, width: int = 0) -> str:
        """The key and the label, with the price at the right end of `width` columns."""
        left = f"{self.tag} {self.label}"
        if not width:
            return f"{left}: {self.cost}" if self.cost else left
        return f"{left} {self.cost:>{max(width - len(left) - 1, 0)}}".ljust(width)


@dataclass(frozen=True)
class Menu:
    scene: str  # It ends the sentence "That is not on offer ...", as "at the market" does.
    options: Sequence[Option]
    usage: str = ""  # For whoever types something else.

    def __getitem__(self, action: str) -> Option:
        return {option.action: option for option in self.options}[action]

    def shown(self, *prefixes: str) -> list[Option]:
        """The options that have a key, or those of them whose action starts with one of `prefixes`."""
        return [option for option in self.options if option.key and option.action.startswith(prefixes or "")]


class Room(NamedTuple):
    """What a screen may fill. In a terminal of 80 by 24 it is 79 by 18."""

    width: int
    height: int


Page = Callable[[Any, int, Any], list[str]]
"""(state, seat, config) to lines, which are wrapped and paged."""


@dataclass(frozen=True, kw_only=True)
class Interface:
    """Each part shows only what `seat` may know. A part that is left out has a plain default."""

    menu: Callable[[Any, int, Any], Menu] | None = None  # state, a seat that decides, config
    # state, seat, config, the menu as the mask and bans leave it, room. At the end the menu is empty.
    screen: Callable[[Any, int, Any, Menu, Room], list[str]] | None = None
    tell: Callable[[Event, Any, int, Any], str] | None = None  # event, the state now, seat, config
    pages: Mapping[str, Page] = field(default_factory=dict)  # By the word that shows each, such as "rules".
    highlights: Mapping[str, str] = field(default_factory=dict)


def quantity(amount: float, currency: str) -> str:
    number = f"{amount:,.2f}".rstrip("0").rstrip(".")
    return f"{number} {currency.removesuffix('s') if amount == 1 else currency}"


def unless(holds: object, refusal: str) -> str:
    """Join these with `or`, and the first need that is not met is the reason."""
    return "" if holds else refusal


def too_dear(price: Mapping[str, float], purse: Mapping[str, float]) -> str:
    """The refusal for a price that the purse cannot pay, or nothing."""
    for currency, held in purse.items():
        if price.get(currency, 0) > held:
            have = math.floor(held * 100) / 100  # Never rounded up to the price.
            return f"It takes {quantity(price[currency], currency)}, and you have {have:,g}."
    return ""
