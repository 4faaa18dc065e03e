"""What a game adds so that a person can play it well in the terminal. All of it is plain Python."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .events import Event


@dataclass(frozen=True)
class Option:
    """One action, as a person meets it in a menu. Only the mask decides whether it is allowed.

    Attributes:
        action: The action's name.
        key: What to type. An option with none is not shown, but has a refusal for whoever names it.
        label: A few words on what it does.
        price: What it costs, by currency. What is received is negative.
        refusal: Why the rules forbid it now, if they do.
        warning: Why it will hurt, though it is allowed. A repeated command stops short of it.
        aliases: Other words that choose it.
    """

    action: str
    key: str
    label: str
    price: Mapping[str, float] = field(default_factory=dict)
    refusal: str = ""
    warning: str = ""
    aliases: tuple[str, ...] = ()

    @property
    def tag(self) -> str:
        """The key as it is shown: `[k]` if the action is allowed, and `(k)` if it is refused."""
        return f"({self.key})" if self.refusal else f"[{self.key}]"

    @property
    def cost(self) -> str:
        """The price in words, such as `3 coins, +1 pearl`. It is empty for a free action."""
        return ", ".join(
            f"{'+' if amount < 0 else ''}{quantity(abs(amount), currency)}"
            for currency, amount in self.price.items()
            if amount
        )

    def line(self, width: int = 0) -> str:
        """The option as one line of a screen.

        Args:
            width: The columns to fill, with the price at their right end. At 0 the price follows the label.

        Returns:
            The key, the label and the price.
        """
        left = f"{self.tag} {self.label}"
        if not width:
            return f"{left}: {self.cost}" if self.cost else left
        return f"{left} {self.cost:>{max(width - len(left) - 1, 0)}}".ljust(width)


@dataclass(frozen=True)
class Menu:
    """The choices that a person has at one decision. `menu[action]` is the option with that action's name.

    Attributes:
        scene: Words that end the sentence "That is not on offer ...", as "at the market" does.
        options: The actions that belong to this decision, refused ones included.
        usage: Help for whoever types something else.
    """

    scene: str
    options: Sequence[Option]
    usage: str = ""

    def __getitem__(self, action: str) -> Option:
        return {option.action: option for option in self.options}[action]

    def shown(self, *prefixes: str) -> list[Option]:
        """The options that a screen lists.

        Args:
            *prefixes: If any are given, keep only the actions whose names start with one.

        Returns:
            Those options that have a key.
        """
        return [option for option in self.options if option.key and option.action.startswith(prefixes or "")]


class Room(NamedTuple):
    """The space that a screen may fill. In a terminal of 80 by 24 it is 79 by 18.

    Attributes:
        width: Columns.
        height: Lines.
    """

    width: int
    height: int


Page = Callable[[Any, int, Any], list[str]]
"""(state, seat, config) to lines, which are wrapped and paged."""


@dataclass(frozen=True, kw_only=True)
class Interface:
    """A game's menus and screens for `freebooter play`. A part that is left out has a plain default.

    Each part is plain Python, and shows only what `seat` may know.

    Attributes:
        menu: `menu(state, seat, config)` is the `Menu` of a seat that decides.
        screen: `screen(state, seat, config, menu, room)` is a list of lines that fit the `Room`. It gets the
            menu as the mask and bans leave it, which at the end of the game is empty.
        tell: `tell(event, state, seat, config)` is what the seat is told of an event, or `""`.
        pages: More screens, by the word that shows each, such as `rules`. `page(state, seat, config)` is a
            list of lines, which are wrapped and paged.
        highlights: Regular expressions, each with the Rich style for its matches on the screen.
    """

    menu: Callable[[Any, int, Any], Menu] | None = None
    screen: Callable[[Any, int, Any, Menu, Room], list[str]] | None = None
    tell: Callable[[Event, Any, int, Any], str] | None = None
    pages: Mapping[str, Page] = field(default_factory=dict)
    highlights: Mapping[str, str] = field(default_factory=dict)


def quantity(amount: float, currency: str) -> str:
    """An amount in words, such as `1 coin` or `2.5 coins`. `currency` is the plural."""
    number = f"{amount:,.2f}".rstrip("0").rstrip(".")
    return f"{number} {currency.removesuffix('s') if amount == 1 else currency}"


def unless(holds: object, refusal: str) -> str:
    """Word an option's refusal. Join several with `or`, and the first need that is not met is the reason.

    Args:
        holds: Whether the need is met.
        refusal: What to say if it is not.

    Returns:
        The refusal, or `""` if the need is met.
    """
    return "" if holds else refusal


def too_dear(price: Mapping[str, float], purse: Mapping[str, float]) -> str:
    """Word the refusal of a price that cannot be paid.

    Args:
        price: What the option costs, by currency.
        purse: What the seat has, by currency.

    Returns:
        A sentence on the first currency that falls short, or `""` if the purse can pay.
    """
    for currency, held in purse.items():
        if price.get(currency, 0) > held:
            have = math.floor(held * 100) / 100
            return f"It takes {quantity(price[currency], currency)}, and you have {have:,g}."
    return ""
