"""The names of one world's factions, ships and places. They follow from the map's seed."""

import random
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ...core import NOBODY
from ..rules.grid import gap, position
from ..rules.powers import is_band, is_faction
from ..state import FIRST_BAND, MAX_HEIGHT, MAX_WIDTH, MONSTERS, State

COMPASS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")
_IN_SIGHT = 3  # A tile this near an island is "off" it.
_NUMERALS = {"C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_SMALL = (
    "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
)  # fmt: skip
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")

Position = tuple[int, int]


def roman(number: int) -> str:
    """A number in Roman numerals."""
    numeral = ""
    for sign, value in _NUMERALS.items():
        numeral, number = numeral + sign * (number // value), number % value
    return numeral


@cache
def words(name: str) -> dict[str, Any]:
    """The contents of `names.toml` or `reasons.toml`, given its name without the suffix."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def shuffled(names: Iterable[str], dice: random.Random) -> list[str]:
    """The names in a random order. Python keeps `random()` the same in every version, but not `shuffle`."""
    return sorted(names, key=lambda _: dice.random())


def varied(name: str, lap: int) -> str:
    """A name with a word before it that is different for each `lap`. Lap 0 is the name itself."""
    epithets = words("names")["again"]["epithets"]
    while lap:
        lap, index = divmod(lap - 1, len(epithets))
        name = f"{epithets[index]} {name}"
    return name


def styled(title: str, name: str) -> str:
    """A person's name with a title before it, unless it begins with one, as "Queen Mab" does."""
    has_one = name.partition(" ")[0].rstrip(".").lower() in words("names")["people"]["honorifics"]
    return name if has_one else f"{title} {name}"


def power_id(power: int) -> str:
    """What the API and the world file call a power."""
    if is_band(power):
        return f"pirates_{power - FIRST_BAND}"
    return f"faction_{power}" if is_faction(power) else "monsters"


def power_sign(power: int) -> str:
    """One character for the owner of a tile: a faction's seat, a band's letter, or a dot for none."""
    if is_band(power):
        return chr(ord("a") + power - FIRST_BAND)
    return str(power) if is_faction(power) else "."


def where_is(tile: int) -> Position:
    """A tile's column and row."""
    column, row = position(tile)
    return column, row


def offset(start: Position, end: Position, width: int, height: int) -> Position:
    """The shortest way from one position to another, across and down."""
    return gap(start[0], end[0], width), gap(start[1], end[1], height)


def bearing(across: int, down: int) -> str:
    """The nearest of the eight compass points to a way across and down, such as "north-east"."""
    return COMPASS[round(np.arctan2(down, across) / (np.pi / 4)) % len(COMPASS)]


class Coasts:
    """Finds the island that is nearest to a tile. `island_at` has each tile's island, or NOBODY, by row."""

    def __init__(self, island_at: np.ndarray, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._rows, self._columns = np.nonzero(island_at != NOBODY)
        self._islands = island_at[self._rows, self._columns]
        self._found: dict[Position, tuple[str, int]] = {}

    def nearest(self, where: Position) -> tuple[str, int]:
        """How a tile lies to the nearest coast, as "on", "off" or "north of", and that island's number."""
        if where not in self._found:
            across = (where[0] - self._columns + self.width // 2) % self.width - self.width // 2
            down = (where[1] - self._rows + self.height // 2) % self.height - self.height // 2
            shore = np.argmin(across * across + down * down)
            way = int(across[shore]), int(down[shore])
            apart = max(map(abs, way))
            word = "on" if apart == 0 else "off" if apart <= _IN_SIGHT else f"{bearing(*way)} of"
            self._found[where] = word, int(self._islands[shore])
        return self._found[where]


class Names:
    """The names in one world, dealt from the lists in `names.toml`. Get it from `names_of`."""

    def __init__(self, key: int, width: int, height: int, islands: bytes) -> None:
        self.key = key
        dice = random.Random(key)
        lists = {name: found for name, found in words("names").items() if isinstance(found, list)}
        self._words = {name: shuffled(found, dice) for name, found in lists.items()}
        self.coasts = Coasts(np.frombuffer(islands, np.int8).reshape(MAX_HEIGHT, MAX_WIDTH), width, height)
        self.sea = f"the {self._words['seas'][0]} Sea"

    def _pair(self, kind: str, number: int, joint: str = " ") -> str:
        """The two-part name of the thing of this kind and number.

        The two lists' lengths share no factor, so every pair comes up before any takes a third word.
        """
        firsts, seconds = self._words[f"{kind}_first"], self._words[f"{kind}_second"]
        pair = firsts[number % len(firsts)] + joint + seconds[number % len(seconds)]
        return varied(pair, number // (len(firsts) * len(seconds)))

    def power(self, power: int) -> str:
        """The name of a faction or a band. Any other power is "the deep"."""
        if is_band(power):
            return f"the {self._pair('band', power - FIRST_BAND)}"
        return self._words["factions"][power] if is_faction(power) else "the deep"

    def realm(self, seat: int) -> str:
        """A faction's full title, in the form "the Kingdom of Ravenna"."""
        return f"the {self._words['realms'][seat]} of {self.power(seat)}"

    def ship(self, serial: int, owner: int) -> str:
        """The name of a ship or a monster, with its "the"."""
        return f"the {self._pair('monster' if owner == MONSTERS else 'ship', serial)}"

    def port(self, site: int) -> str:
        """The name of the dock or city on a site."""
        return self._pair("port", site, "")

    def island(self, number: int) -> str:
        """The name of the island with this number."""
        return self._pair("island", number)

    def place(self, tile: int) -> str:
        """Where a tile is, in words such as "on Gull Rock", "off Gull Rock" or "north of Gull Rock"."""
        word, island = self.coasts.nearest(where_is(tile))
        return f"{word} {self.island(island)}"


_names = lru_cache(maxsize=16)(Names)


def names_of(state: State) -> Names:
    """The names of the world in which a game is played."""
    chart = state.chart
    return _names(
        int(state.name_key), int(chart.width), int(chart.height), np.asarray(chart.island).tobytes()
    )


def capital(text: str) -> str:
    """The text with its first letter in upper case, and the rest as it was."""
    return text[:1].upper() + text[1:]


def counted(count: float, noun: str, plural: str = "") -> str:
    """A rounded count with its noun: "no ships", "1 ship", "2 ships". `plural` is for an irregular one."""
    return f"{round(count) or 'no'} {noun if round(count) == 1 else plural or noun + 's'}"


def spelled(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun, as prose has it: "one ship", "two ships", "20 ships"."""
    number = _SMALL[count] if count < len(_SMALL) else f"{count:,}"
    return f"{number} {noun if count == 1 else plural or noun + 's'}"


def ordinal(number: int) -> str:
    """A place in an order, counted from 1: "first", "tenth", "11th", "22nd"."""
    if number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def listed(parts: Iterable[str]) -> str:
    """The parts as "a, b and c". Empty ones are left out."""
    *rest, last = [part for part in parts if part] or [""]
    return f"{', '.join(rest)} and {last}" if rest else last
